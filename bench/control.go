package main

import (
	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/control"
)

// newControlled is the crowd with a stack, a queue and commands, and with no
// command or plan under way. Every other agent runs its tree in the Squad layer.
func newControlled(w *workload, bodies []Body, workers int) (runner, error) {
	own, err := w.load()
	if err != nil {
		return nil, err
	}
	order, err := statetree.Load(trees, "trees/order.tree.yaml", own.Registry())
	if err != nil {
		return nil, err
	}
	tree, err := control.Compile(control.Config{
		Tree: own, Steps: []*statetree.Tree{order},
		Commands: []control.Definition{{Name: "attack", Variants: []statetree.Runnable{order}, Range: 2}},
		OnLayer:  func(control.Agent, control.Switch) {},
	})
	if err != nil {
		return nil, err
	}
	return guardsOf(tree, w, bodies, workers, func(n int, agent *statetree.Instance) error {
		if n%2 == 0 {
			return nil
		}
		return control.Of(agent).SetLayer(control.SquadLayer, own, "")
	})
}
