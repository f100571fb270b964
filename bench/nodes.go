package main

// The guard's nodes, written as docs/nodes.md teaches.

import "github.com/statetree-go/statetree"

// Rest only notes that its leaf was entered.
type Rest struct {
	Leaf int `tree:"param"`
	Body statetree.Write[Body]
}

// Enter notes the leaf.
func (r *Rest) Enter(c *statetree.Context) statetree.Status {
	body := r.Body.Get(c)
	body.Acc = body.Acc*31 + uint32(r.Leaf)
	return statetree.Running
}

// Walk moves the agent along x.
type Walk struct {
	Rest
	Speed float64 `tree:"param"`
}

// Tick takes a step.
func (w *Walk) Tick(c *statetree.Context) statetree.Status {
	w.Body.Get(c).X += float32(float32(w.Speed) * stride) // the outer conversion forbids a fused multiply-add
	return statetree.Running
}

// Strike counts a hit in each frame.
type Strike struct{ Rest }

// Tick counts a hit.
func (s *Strike) Tick(c *statetree.Context) statetree.Status {
	s.Body.Get(c).Hits++
	return statetree.Running
}

func ordinaryTasks(nodes *statetree.Registry) {
	statetree.RegisterTask[Rest](nodes, "rest")
	statetree.RegisterTask[Walk](nodes, "walk")
	statetree.RegisterTask[Strike](nodes, "strike")
}

// BatchWalk is Walk with a TickBatch.
type BatchWalk struct{ Walk }

// TickBatch is Tick for a crowd.
func (*BatchWalk) TickBatch(batch statetree.Batch[BatchWalk]) {
	for w, agent := range batch.All() {
		w.Body.Of(agent).X += float32(float32(w.Speed) * stride)
	}
}

// BatchStrike is Strike with a TickBatch.
type BatchStrike struct{ Strike }

// TickBatch is Tick for a crowd.
func (*BatchStrike) TickBatch(batch statetree.Batch[BatchStrike]) {
	for s, agent := range batch.All() {
		s.Body.Of(agent).Hits++
	}
}

func batchTasks(nodes *statetree.Registry) {
	statetree.RegisterTask[Rest](nodes, "rest")
	statetree.RegisterTask[BatchWalk](nodes, "walk")
	statetree.RegisterTask[BatchStrike](nodes, "strike")
}

// Breathe counts frames, whatever the agent does.
type Breathe struct{ Body statetree.Write[Body] }

// Tick counts a breath.
func (b *Breathe) Tick(c *statetree.Context) statetree.Status {
	b.Body.Get(c).Breaths++
	return statetree.Running
}

// Alive holds while the agent has health.
type Alive struct{ Body statetree.Read[Body] }

// Test is the condition.
func (a *Alive) Test(c *statetree.Context) bool { return a.Body.Get(c).Health > 0 }

// Hurt holds while the agent's health is low.
type Hurt struct {
	Below float64 `tree:"param"`
	Body  statetree.Read[Body]
}

// Test is the condition.
func (h *Hurt) Test(c *statetree.Context) bool { return float64(h.Body.Get(c).Health) < h.Below }

// Near holds while the intruder is within range.
type Near struct {
	Range float64 `tree:"param"`
	Body  statetree.Read[Body]
}

// Test is the condition.
func (n *Near) Test(c *statetree.Context) bool { return float64(n.Body.Get(c).Dist) < n.Range }

// Perceive is an evaluator that offers what the sensor wrote.
type Perceive struct {
	Health float64 `tree:"output"`
	Dist   float64 `tree:"output"`
	Body   statetree.Read[Body]
}

// Tick reads the record.
func (p *Perceive) Tick(c *statetree.Context) {
	body := p.Body.Get(c)
	p.Health, p.Dist = float64(body.Health), float64(body.Dist)
}

// guardNodes has all but rest, walk and strike, which a variant chooses.
func guardNodes() *statetree.Registry {
	nodes := statetree.NewRegistry()
	statetree.RegisterSchema(nodes, "guard", statetree.CrowdSchema(statetree.DataOf[Body]("body")))
	statetree.RegisterTask[Breathe](nodes, "breathe")
	statetree.RegisterCondition[Alive](nodes, "alive")
	statetree.RegisterCondition[Hurt](nodes, "hurt")
	statetree.RegisterCondition[Near](nodes, "near")
	statetree.RegisterEvaluator[Perceive](nodes, "perceive")
	return nodes
}
