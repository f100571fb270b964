package pool

// Timing the states and nodes of a pool.

import (
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/fast"
	"github.com/statetree-go/statetree/internal/vm"
)

// Profile is where a cursor's time goes. It reads the wall clock, but nothing
// that an agent does depends on it.
type Profile struct {
	States []Cost // whole updates, by the ID of the state in which they began
	Tasks  []Cost // the hooks of a node, by its ID
}

// Cost is the time that some calls took.
type Cost struct {
	Calls int
	Time  time.Duration
}

// NewProfile is for a cursor over an instrumented program.
func NewProfile(p *vm.Program) *Profile {
	return &Profile{make([]Cost, len(p.States)), make([]Cost, len(p.Tasks))}
}

func (cost *Cost) add(since time.Time) {
	cost.Calls++
	cost.Time += time.Since(since)
}

func (p *Profile) advance(plans *fast.Plans, a *vm.Agent) (reads uint64) {
	defer p.States[a.Deepest().ID].add(time.Now())
	return plans.Advance(a)
}

// Instrument makes a program time its nodes for the cursors that have a
// Profile. Nobody else may hold the program yet. Since that is a copy, the
// programs that are not profiled pay nothing.
func Instrument(p *vm.Program) {
	for _, t := range p.Tasks[1:] {
		if t.Flow != vm.FlowLeaf {
			continue // its time is that of the nodes below it
		}
		t.Enter, t.Tick = timed(t, t.Enter), timed(t, t.Tick)
		if exit := t.Exit; exit != nil {
			timedExit := timed(t, func(node unsafe.Pointer, a *vm.Agent) vm.Status {
				exit(node, a)
				return vm.Unset
			})
			t.Exit = func(node unsafe.Pointer, a *vm.Agent) { timedExit(node, a) }
		}
	}
}

func timed(t *vm.Task, hook vm.Hook) vm.Hook {
	if hook == nil {
		return nil
	}
	return func(node unsafe.Pointer, a *vm.Agent) vm.Status {
		if c := CursorOf(a); c != nil && c.Profile != nil {
			defer c.Profile.Tasks[t.ID].add(time.Now())
		}
		return hook(node, a)
	}
}
