package main

import (
	"embed"

	"github.com/statetree-go/statetree"
)

//go:embed trees
var trees embed.FS

// Rest only notes that its leaf was entered.
type Rest struct {
	Leaf uint8 `tree:"param"`
	Body statetree.Write[Body]
}

// Enter notes the leaf.
func (r Rest) Enter(c *statetree.Context) statetree.Status {
	body := r.Body.Get(c)
	body.Acc = body.Acc*31 + uint32(r.Leaf)
	return statetree.Running
}

// Walk moves the agent along x.
type Walk struct {
	Rest
	Speed float32 `tree:"param"`
}

// Tick takes a step.
func (w Walk) Tick(c *statetree.Context) statetree.Status {
	w.Body.Get(c).X += float32(w.Speed * stride) // the conversion forbids a fused multiply-add
	return statetree.Running
}

// TickBatch is Tick for a crowd.
func (Walk) TickBatch(batch statetree.Batch[Walk]) {
	for w, agent := range batch.All() {
		w.Body.Of(agent).X += float32(w.Speed * stride)
	}
}

// Strike counts a hit in each frame.
type Strike struct{ Rest }

// Tick counts a hit.
func (s Strike) Tick(c *statetree.Context) statetree.Status {
	s.Body.Get(c).Hits++
	return statetree.Running
}

// TickBatch is Tick for a crowd.
func (Strike) TickBatch(batch statetree.Batch[Strike]) {
	for s, agent := range batch.All() {
		s.Body.Of(agent).Hits++
	}
}

func loadTree(name string) (*statetree.Tree, error) {
	nodes := statetree.NewRegistry()
	statetree.RegisterSchema(nodes, "guard", statetree.CrowdSchema(statetree.DataOf[Body]("body")))
	statetree.RegisterTask[Rest](nodes, "rest")
	statetree.RegisterTask[Walk](nodes, "walk")
	statetree.RegisterTask[Strike](nodes, "strike")
	return statetree.Load(trees, "trees/"+name, nodes)
}
