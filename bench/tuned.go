package main

// The guard's tasks at their quickest: value receivers, narrow fields and TickBatch.

import "github.com/statetree-go/statetree"

// TunedRest only notes that its leaf was entered.
type TunedRest struct {
	Leaf uint8 `tree:"param"`
	Body statetree.Write[Body]
}

// Enter notes the leaf.
func (r TunedRest) Enter(c *statetree.Context) statetree.Status {
	body := r.Body.Get(c)
	body.Acc = body.Acc*31 + uint32(r.Leaf)
	return statetree.Running
}

// TunedWalk moves the agent along x.
type TunedWalk struct {
	TunedRest
	Speed float32 `tree:"param"`
}

// Tick takes a step.
func (w TunedWalk) Tick(c *statetree.Context) statetree.Status {
	w.Body.Get(c).X += float32(w.Speed * stride) // the conversion forbids a fused multiply-add
	return statetree.Running
}

// TickBatch is Tick for a crowd.
func (TunedWalk) TickBatch(batch statetree.Batch[TunedWalk]) {
	for w, agent := range batch.All() {
		w.Body.Of(agent).X += float32(w.Speed * stride)
	}
}

// TunedStrike counts a hit in each frame.
type TunedStrike struct{ TunedRest }

// Tick counts a hit.
func (s TunedStrike) Tick(c *statetree.Context) statetree.Status {
	s.Body.Get(c).Hits++
	return statetree.Running
}

// TickBatch is Tick for a crowd.
func (TunedStrike) TickBatch(batch statetree.Batch[TunedStrike]) {
	for s, agent := range batch.All() {
		s.Body.Of(agent).Hits++
	}
}

func tunedTasks(nodes *statetree.Registry) {
	statetree.RegisterTask[TunedRest](nodes, "rest")
	statetree.RegisterTask[TunedWalk](nodes, "walk")
	statetree.RegisterTask[TunedStrike](nodes, "strike")
}
