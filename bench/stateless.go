//go:build peers

package main

import (
	"context"
	"errors"

	"github.com/qmuntal/stateless"
)

const hasPeers = true

// statelessRunner is the guard as one shared machine of qmuntal/stateless, with
// each agent's state in its record and one trigger for the frame.
type statelessRunner struct {
	machine *stateless.StateMachine
	bodies  []Body
	body    *Body // the agent whose turn it is
	now     int32
	times   [idle + 1]int32
}

const (
	unborn   = uint8(0)
	newFrame = "frame"
)

func newStateless(w *workload, bodies []Body, _ int) (runner, error) {
	if w.baseline != "" {
		return nil, errors.New("only the guard has been written for stateless")
	}
	r := &statelessRunner{bodies: bodies}
	r.times[patrol], r.times[idle] = w.patrol, w.idle
	r.machine = stateless.NewStateMachineWithExternalStorage(
		func(context.Context) (stateless.State, error) { return r.body.leaf, nil },
		func(_ context.Context, state stateless.State) error {
			r.body.leaf, _ = state.(uint8)
			return nil
		},
		stateless.FiringImmediate,
	)
	r.machine.OnUnhandledTrigger(func(context.Context, stateless.State, stateless.Trigger, []string) error { return nil })
	for from := unborn; from <= idle; from++ {
		state := r.machine.Configure(from).OnEntry(func(context.Context, ...any) error {
			r.body.enter(from)
			r.body.due = r.now + r.times[from]
			return nil
		})
		for to := uint8(dead); to <= idle; to++ {
			if to != from && (to != idle || from == patrol) {
				state.Permit(newFrame, to, func(context.Context, ...any) bool { return r.wanted() == to })
			}
		}
	}
	return r, nil
}

func (r *statelessRunner) wanted() uint8 {
	switch b := r.body; {
	case b.Health <= 0:
		return dead
	case b.Dist >= 10 && (b.leaf == patrol && r.now >= b.due || b.leaf == idle && r.now < b.due):
		return idle
	case b.Dist >= 10:
		return patrol
	case b.Health < 25:
		return flee
	case b.Dist < 2:
		return attack
	default:
		return chase
	}
}

func (r *statelessRunner) frame(number int, _ []int) error {
	r.now = int32(number)
	for i := range r.bodies {
		r.body = &r.bodies[i]
		if err := r.machine.Fire(newFrame); err != nil {
			return err
		}
		switch r.body.leaf {
		case patrol:
			r.body.X += stride
		case chase:
			r.body.X += 2 * stride
		case flee:
			r.body.X += -4 * stride
		case attack:
			r.body.Hits++
		}
	}
	return nil
}
