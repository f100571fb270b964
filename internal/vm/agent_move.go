package vm

// Giving an agent another program, or another of its program's trees.

import (
	"slices"
)

// Supplied names a required record or service that the host has not supplied.
func (a *Agent) Supplied() error {
	for i, space := range a.host.Program.Spaces {
		if !space.Optional && a.SpaceAt(uint8(i+1)) == nil {
			return space.Missing(a.host.Program)
		}
	}
	return nil
}

// Extend moves a lone agent, between updates, to an extension of its program.
func (a *Agent) Extend(p *Program) {
	had := len(a.host.Program.Variables)
	a.moveIn(p, true)
	for _, v := range p.Variables[had:] { // a step of a plan may bring its own
		v.Type.Copy(a.At(v.At), v.Default)
	}
	if a.plan != nil {
		a.plan = p.plans[1]
		a.disturb()
	}
	if a.side != nil {
		a.side.repoint(p)
	}
}

// repoint makes the side record refer to the twins of its tasks and rows in p.
func (s *side) repoint(p *Program) {
	for i := range s.inboxes {
		in := &s.inboxes[i]
		for j := range in.requests {
			in.requests[j].State = p.States[in.requests[j].State.ID]
		}
		// An extension adds no field to an event that is known, so these cannot fail.
		for j := range in.queue {
			_ = p.adopt(&in.queue[j])
		}
		_ = p.adopt(&in.carried.event)
	}
	for i := range s.armed {
		rule := s.armed[i].rule
		s.armed[i].rule = p.States[rule.State.ID].Timed[slices.Index(rule.State.Timed, rule)]
	}
	for i := range s.listeners {
		s.listeners[i].task = p.Tasks[s.listeners[i].task.ID]
	}
	if box := s.mailbox; box != nil {
		box.mu.Lock()
		defer box.mu.Unlock()
		box.program = p
		for i := range box.activations {
			box.activations[i].task = p.Tasks[box.activations[i].task.ID]
		}
	}
}

// Become gives a lone agent that is not running another program. Its random
// stream goes on, and so do its vars where p has one of the same name and type.
// The caller supplies its records and services again.
func (a *Agent) Become(p *Program) {
	before := *a
	before.host = new(*a.host)
	a.moveIn(p, false)
	a.resetVariables()
	a.Seed(*before.stream())
	for _, v := range p.Variables {
		for _, old := range before.host.Program.Variables {
			if old.Name == v.Name && !old.Param && !v.Param && old.Type.Same(v.Type) {
				v.Type.Copy(a.At(v.At), before.At(old.At))
			}
		}
	}
	if a.side != nil {
		a.side.inboxes = nil
	}
}

// ChooseRoot makes an agent that is not running start another of its program's
// top trees, with that tree's params at their defaults.
func (a *Agent) ChooseRoot(index int) {
	if at := a.ownRegion().RootAt; at != 0 {
		*Cell[uint16](a, at) = uint16(index)
	}
	for _, v := range a.Top().Variables {
		if v.Param {
			v.Type.Copy(a.At(v.At), v.Default)
		}
	}
}
