package vm

// A task is stranded if its handle dies in a restore or a load, and it has no Restored
// to take another. It may then wait for ever, so snapshots and saves note it, to warn.

import "slices"

// strandedRows appends the rows that a copy of the record leaves stranded.
func (s *side) strandedRows(rows []*Task) []*Task {
	rows = append(rows, s.stranded...)
	if box := s.mailbox; box != nil && box.open > 0 {
		box.mu.Lock()
		defer box.mu.Unlock()
		for i := range box.activations {
			if t := box.activations[i].task; t.Restored == nil {
				rows = append(rows, t)
			}
		}
	}
	return rows
}

func (s *side) strands(t *Task) bool { return s != nil && slices.Contains(s.strandedRows(nil), t) }

// warnStranded warns once for each row of the program, since a game may roll back in every frame.
func (a *Agent) warnStranded(rows []*Task) {
	for _, t := range rows {
		waits := *a.mark(t)&^markKept == markRunning
		if waits && !a.host.Program.keys().warned[t.ID].Swap(true) {
			a.Logger().Warn("a task has lost its handle in a restore or a load, and has no Restored method to reissue its work",
				"node", t.Written.Node, "at", t.Site.place(), "state", t.State.Path(), "agent", a.name())
		}
	}
}
