package vm

// Finding the rows that are open, to tell them of a restore or to shed them.

import "slices"

// Restores reports whether any node has a Restored method.
func (p *Program) Restores() bool { return p.keys().restores }

// Reissue tells the open rows of an agent that has been restored.
func (a *Agent) Reissue() {
	defer a.deliverNotices()
	if s := a.side; s != nil {
		a.warnStranded(s.stranded)
		s.stranded = emptied(s.stranded)
	}
	a.resumeBackend()
	if a.host.Program.Restores() {
		a.betweenUpdates(a.tellRestored)
	}
}

func (a *Agent) tellRestored() {
	if a.host.Program.Restores() {
		a.eachOpenRow(func(t *Task) {
			if a.mark(t).running() {
				a.notify(t, t.Restored)
			}
		})
	}
}

// eachLive visits the states from leaf up to the given depth, and those that they hold.
func (a *Agent) eachLive(leaf *State, base, entered int, visit func(s *State, entered bool)) {
	for s := leaf; s != nil && s.Depth >= base; s = s.Parent {
		visit(s, s.Depth < entered)
		if h := a.heldBy(s); h != nil {
			a.eachLive(a.state(h.leaf), s.Depth, int(h.entered), visit)
		}
	}
}

// eachOpen visits the open rows of a path and of the paths within it, in the order in which they would be exited.
func (a *Agent) eachOpen(region *Region, visit func(*Task)) {
	if h := Cell[head](a, region.Head); h.status == Running {
		a.eachLive(a.state(h.leaf), 0, int(h.entered), func(s *State, entered bool) {
			a.eachOpenOf(a.host.Program.keys().states[s.ID].rows, entered, visit)
		})
	}
}

func (a *Agent) eachOpenOf(tasks []*Task, entered bool, visit func(*Task)) {
	for _, t := range slices.Backward(tasks) {
		if !a.hasOpen(t, entered) {
			continue
		}
		if a.eachOpenOf(t.Children, entered, visit); t.Flow == FlowRun {
			a.eachOpen(t.Tree.Region, visit)
		}
		visit(t)
	}
}

func (a *Agent) openRows() (rows []*Task) {
	a.eachOpenRow(func(t *Task) { rows = append(rows, t) })
	return rows
}

// eachOpenRow is eachOpen for the plan's step, and then for the agent's own path.
func (a *Agent) eachOpenRow(visit func(*Task)) {
	if region := a.runningStep(); region != nil {
		a.eachOpen(region, visit)
	}
	a.eachOpen(a.ownRegion(), visit)
}
