package vm

// Snapshots of one agent. A snapshot is an agent that never runs, so taking one
// and restoring it are the same copy. The invariant of the raw pointers here:
// both agents have the same program.

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/form"
)

// CopyFrom makes a lone agent the same as another of its program. Its own
// handles die, and it keeps its tracer and its surroundings.
func (a *Agent) CopyFrom(from *Agent) error {
	a.orphan()
	a.copyMemory(from)
	a.copySide(from.side)
	a.plan, a.now, a.wake, a.delta, a.updates = from.plan, from.now, from.wake, from.delta, from.updates
	return a.detach()
}

// Forget makes an agent of a crowd one that has not started, and calls no node.
func (a *Agent) Forget() {
	a.orphanAs(ReasonDiscarded)
	a.copyMemory(a.host.cursor.pool.prototype)
	a.copySide(nil)
	a.plan = nil
}

// MoveTo gives a lone agent fresh memory for another program. The caller supplies its records and services again.
func (a *Agent) MoveTo(p *Program) {
	if p != a.host.Program {
		a.moveIn(p, false)
	}
}

func (a *Agent) copyMemory(from *Agent) {
	p := a.host.Program
	copyBytes(a.block, from.block, p.BlockSize)
	if k := p.keys(); k.boxed != nil {
		k.boxed.Copy(a.SpaceAt(k.boxedSpace), from.SpaceAt(k.boxedSpace))
	}
}

func (a *Agent) copySide(from *side) {
	if from != nil {
		a.needSide()
	}
	a.side.copyFrom(from)
}

// copyFrom takes all that is the agent's own state from another record, which may be nil.
func (s *side) copyFrom(from *side) {
	if s == nil {
		return
	}
	if from == nil {
		from = &side{}
	}
	s.mailbox.closeAll()
	s.inboxes = slices.Grow(s.inboxes[:0], len(from.inboxes))[:len(from.inboxes)]
	for i := range s.inboxes {
		to, in := &s.inboxes[i], &from.inboxes[i]
		*to = inbox{
			queue: refilled(to.queue, in.queue), visible: emptied(to.visible), offered: in.offered, carried: in.carried,
			requests: refilled(to.requests, in.requests), broadcasts: refilled(to.broadcasts, in.broadcasts),
		}
	}
	s.armed, s.listeners, s.echoes = refilled(s.armed, from.armed), refilled(s.listeners, from.listeners), refilled(s.echoes, from.echoes)
	s.stranded = from.strandedRows(emptied(s.stranded))
	s.fault, s.last, s.description = from.fault, from.last, from.description
	s.paused, s.pausedAt, s.lag = from.paused, from.pausedAt, from.lag
	s.copyGovernance(from.governance)
}

func refilled[T any](room, items []T) []T { return append(emptied(room), items...) }

// closeAll ends every activation, and forgets the messages. Serials are never
// restored, so a handle from before stays dead though its task runs again.
func (box *mailbox) closeAll() {
	if box == nil {
		return
	}
	box.mu.Lock()
	for _, live := range box.activations {
		if live.cancel != nil {
			live.cancel()
		}
	}
	box.open, box.activations = 0, emptied(box.activations)
	box.mu.Unlock()
	box.discard()
}

// detach gives an agent that has just been copied its own lists, and whatever its nodes' hooks copy.
func (a *Agent) detach() error {
	if !a.host.Program.keys().shares {
		return nil
	}
	d := &detacher{}
	a.walker(d, false).agent()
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

func (d *detacher) data(t *Task, data *nodeData, at unsafe.Pointer, open bool) {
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
			d.err = cmp.Or(d.err, t.blame("copy", p.name, p.form.Detach(p.in(at))))
		}
	}
	if own != nil && err == nil {
		err = form.Coder{}.Decode(data.hooks.form, data.hooks.in(at), own)
	}
	d.err = cmp.Or(d.err, t.blame("copy", "its hooks", err))
}
