package persist

// Snapshots of one agent. A snapshot is an agent that never runs, so taking one
// and restoring it are the same copy. The invariant of the raw pointers here:
// both agents have the same program.

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/pool"
	"github.com/statetree-go/statetree/internal/vm"
)

// Copy makes a lone agent the same as another of its program. Its own
// handles die, and it keeps its tracer and its surroundings.
func Copy(a *vm.Agent, from *vm.Agent) error {
	cancelForRestore(a)
	copyMemory(a, from)
	copySide(a, from.Side)
	a.Plan, a.Now, a.Wake, a.Dt, a.Updates = from.Plan, from.Now, from.Wake, from.Dt, from.Updates
	return detach(a)
}

// Forget makes an agent of a crowd one that has not started, and calls no node.
func Forget(a *vm.Agent) {
	cancelWatchers(a, vm.ReasonDiscarded)
	copyMemory(a, pool.CursorOf(a).Pool().Prototype())
	copySide(a, nil)
	a.Plan = nil
}

func copyMemory(a *vm.Agent, from *vm.Agent) {
	p := a.Program()
	vm.CopyBytes(a.Block, from.Block, p.BlockSize)
	if k := keysOf(p); k.boxed != nil {
		k.boxed.Copy(a.SpaceAt(k.boxedSpace), from.SpaceAt(k.boxedSpace))
	}
}

func copySide(a *vm.Agent, from *vm.Side) {
	if from != nil {
		a.NeedSide()
	}
	a.Side.CopyFrom(from)
}

// detach gives an agent that has just been copied its own lists, and whatever its nodes' hooks copy.
func detach(a *vm.Agent) error {
	if !keysOf(a.Program()).shares {
		return nil
	}
	d := &detacher{}
	newWalker(a, d, false).agent()
	return d.err
}

// detacher is the sink that detaches each live value.
type detacher struct {
	hasher // for all that is only numbers and names
	err    error
}

// field leaves an event's alone, since those are never changed.
func (*detacher) field(string, *form.Form, unsafe.Pointer) {}

func (d *detacher) value(key string, f *form.Form, at, _ unsafe.Pointer) {
	if err := f.Detach(at); err != nil {
		d.err = cmp.Or(d.err, fmt.Errorf("cannot copy %s: %w", key, err))
	}
}

func (d *detacher) data(t *vm.Task, data *nodeData, at unsafe.Pointer, open bool) {
	var own any
	var err error
	if open = open && !t.DataType.Plain(); open && data.hooks.form != nil {
		own, err = form.Coder{}.Encode(data.hooks.form, data.hooks.in(at))
	}
	for i := range data.parts {
		switch p := &data.parts[i]; {
		case open && data.leftToHooks(p):
			p.form.Zero(p.in(at))
		case (open || p.public) && !data.leftToHooks(p):
			d.err = cmp.Or(d.err, blame(t, "copy", p.name, p.form.Detach(p.in(at))))
		}
	}
	if own != nil && err == nil {
		err = form.Coder{}.Decode(data.hooks.form, data.hooks.in(at), own)
	}
	d.err = cmp.Or(d.err, blame(t, "copy", "its hooks", err))
}

// HeldBytes is roughly the memory that a copy of the agent takes beyond its block and its spaces.
func HeldBytes(a *vm.Agent) int {
	if !keysOf(a.Program()).shares {
		return 0
	}
	held := &scale{}
	a.Attempt(func() { newWalker(a, held, false).agent() })
	return held.bytes
}

// scale is the sink that weighs what a copy has detached.
type scale struct {
	detacher
	bytes int
}

func (s *scale) value(_ string, f *form.Form, at, _ unsafe.Pointer) { s.bytes += f.Held(at) }

func (s *scale) data(_ *vm.Task, data *nodeData, at unsafe.Pointer, open bool) {
	for i := range data.parts {
		if p := &data.parts[i]; (open || p.public) && !data.leftToHooks(p) {
			s.bytes += p.form.Held(p.in(at))
		}
	}
	if open && data.hooks.form != nil {
		s.bytes += data.hooks.form.Held(data.hooks.in(at))
	}
}

// What a restore, a load or a reload means for plans and commands. Their state is
// copied like any other. The host's watchers are not state: those from before a
// restore are told that they are dead, and a reload keeps them.

// takeWatchers leaves the agent with none.
func takeWatchers(a *vm.Agent) (taken vm.Watchers) {
	if g := a.Control(); g != nil {
		taken, g.Watchers = g.Watchers, vm.Watchers{}
	}
	return taken
}

// cancelForRestore ends the host's holds on an agent whose state is about to be replaced.
func cancelForRestore(a *vm.Agent) { cancelWatchers(a, vm.ReasonRestored) }

func cancelWatchers(a *vm.Agent, reason string) {
	_, done, _ := a.PlanSteps()
	taken := takeWatchers(a)
	for _, watcher := range [...]vm.Watcher{taken.Dispatcher, taken.Backend} {
		if watcher != nil {
			watcher(a, vm.Outcome{Progress: vm.WorkCanceled, Reason: reason, Step: done})
		}
	}
}

// resumeBackend hands a command that was running in a snapshot or a save to its backend.
func resumeBackend(a *vm.Agent) {
	if g := a.Control(); g != nil && g.Backed && g.Backend == nil {
		a.CallBackend(true)
	}
}

// CancelWatchers is for a pool whose agents are about to be replaced by those of a snapshot or a save.
func CancelWatchers(c *pool.Cursor) {
	if c.Pool().Program().Controlled {
		c.VisitWhere(func(s *vm.Side) bool { return watched(s.Control) }, cancelForRestore)
	}
}

func watched(g *vm.ControlState) bool { return g != nil && (g.Dispatcher != nil || g.Backend != nil) }

// Snapshots of a pool. As for one agent, a snapshot is a pool that never runs.

// CopyPool makes the pool the same as another of its program, in the memory that
// it has. Its own handles die. An agent that is in both keeps its tracer.
func CopyPool(p *pool.Pool, from *pool.Pool) error {
	p.CopyMemory(from)
	if !keysOf(p.Program()).shares {
		return nil
	}
	for a := range p.Agents() {
		if err := detach(a); err != nil {
			return err
		}
	}
	return nil
}

// ReissuePool is [Reissue] for every agent of a pool that has been restored.
func ReissuePool(c *pool.Cursor) {
	switch p := c.Pool(); {
	case Restores(p.Program()):
		for slot := range p.Running {
			c.VisitQuietly(slot, Reissue)
		}
	case p.Program().Controlled || p.HasLostHandles():
		c.VisitWhere(func(s *vm.Side) bool { return len(s.LostHandles) > 0 || s.Control != nil && s.Control.Backed }, Reissue)
	}
}
