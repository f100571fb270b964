package main

import (
	"errors"
	"strings"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
)

// A runner is the AI of all agents. Frame 0 starts them too.
type runner interface {
	frame(number int, changed []int) error
}

// maker prepares a runner of guards.
type maker func(w *workload, bodies []Body, workers int) (runner, error)

func makerOf(impl string) maker {
	switch impl {
	case "baseline":
		return newBaseline
	case "crowd":
		return newCrowd
	case "control":
		return newControlled
	case "followed":
		return newFollowed
	case "instance":
		return newInstances
	case "behavior":
		return newBehavior
	case "stateless":
		return newStateless
	default:
		return nil
	}
}

type crowdRunner struct {
	world     *crowd.World
	agents    []statetree.Entity
	signalled []statetree.Entity
}

func newCrowd(w *workload, bodies []Body, workers int) (runner, error) {
	tree, err := w.load()
	if err != nil {
		return nil, err
	}
	return guardsOf(tree, w, bodies, workers, nil)
}

func guardsOf(tree *statetree.Tree, w *workload, bodies []Body, workers int, setUp func(int, *statetree.Instance) error) (runner, error) {
	data := crowd.Slice(func() []Body { return bodies })
	if w.accessor {
		data = crowd.Accessor(newStore(bodies).body)
	}
	if w.announces {
		data = crowd.Announced(data)
	}
	r := &crowdRunner{world: crowd.NewWorld(crowd.Options{Workers: workers}), agents: make([]statetree.Entity, len(bodies))}
	population, err := r.world.AddPopulation(crowd.Config{Tree: tree, Data: []crowd.Data{data}})
	if err != nil {
		return nil, err
	}
	return r, population.SpawnMany(r.agents, func(n int, agent *statetree.Instance) error {
		if w.own {
			if err := agent.Configure(ownParams(n)...); err != nil {
				return err
			}
		}
		if setUp == nil {
			return nil
		}
		return setUp(n, agent)
	})
}

// store finds a component as an ECS with sparse sets does: by a table from the entity to its row.
type store struct {
	rows   []int32
	bodies []Body
}

func newStore(bodies []Body) *store {
	s := &store{make([]int32, len(bodies)), bodies}
	for i := range s.rows {
		s.rows[i] = int32(i)
	}
	return s
}

func (s *store) body(agent statetree.Entity) *Body {
	index := crowd.Index(agent)
	if index >= len(s.rows) {
		return nil
	}
	return &s.bodies[s.rows[index]]
}

func (r *crowdRunner) frame(number int, changed []int) error {
	r.signalled = r.signalled[:0]
	for _, i := range changed {
		r.signalled = append(r.signalled, r.agents[i])
	}
	err := r.world.Signal(crowd.Activate, r.signalled...)
	r.world.Step(deltaOf(number))
	return err
}

func newBehavior(w *workload, bodies []Body, workers int) (runner, error) {
	if w.tree != "guard.tree.yaml" && w.tree != "params.tree.yaml" {
		return nil, errors.New("only the guard, with constants or params, has been written as a behavior tree")
	}
	twin := *w
	twin.tree = strings.Replace(w.tree, ".tree.", ".bt.", 1)
	return newCrowd(&twin, bodies, workers)
}

type instances []*statetree.Instance

func newInstances(w *workload, bodies []Body, _ int) (runner, error) {
	if w.accessor {
		return nil, errors.New("only a crowd takes an Accessor")
	}
	tree, err := w.load()
	all := make(instances, len(bodies))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = tree.New(statetree.Supply(&bodies[i]))
		if w.own && err == nil {
			err = all[i].Configure(ownParams(i)...)
		}
	}
	return all, err
}

func (all instances) frame(number int, _ []int) error {
	for i := 0; number == 0 && i < len(all); i++ {
		if err := all[i].Start(); err != nil {
			return err
		}
	}
	dt := deltaOf(number)
	for _, instance := range all {
		instance.Update(dt)
	}
	return nil
}
