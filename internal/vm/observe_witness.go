package vm

// A Witness is a tracer that is also told exactly which states and rows are
// reached. Records cannot say that: they have no column, and leave out the nodes
// that only steer a behavior tree.
type Witness interface {
	Reached(Site)
}

func (a *Agent) witnessed() bool {
	if a.side == nil {
		return false
	}
	_, ok := a.side.tracer.(Witness)
	return ok
}

func (a *Agent) reach(site *Site) {
	if a.side != nil {
		if witness, ok := a.side.tracer.(Witness); ok {
			witness.Reached(*site)
		}
	}
}
