package vm

// What a restore, a load or a reload means for plans and commands. Their state is
// copied like any other. The host's watchers are not state: those from before a
// restore are told that they are dead, and a reload keeps them.

// watchers are the host's holds on an agent's work.
type watchers struct{ dispatcher, backend Watcher }

func (s *side) copyGovernance(from *governance) {
	if from == nil && s.governance == nil {
		return
	}
	if from == nil {
		from = &governance{}
	}
	if s.governance == nil {
		s.governance = &governance{}
	}
	g := s.governance
	steps := refilled(g.agenda.steps, from.agenda.steps)
	g.agenda, g.pending, g.backed = from.agenda, from.pending, from.backed
	g.agenda.steps = steps
}

// takeWatchers leaves the agent with none.
func (a *Agent) takeWatchers() (taken watchers) {
	if g := a.governance(); g != nil {
		taken, g.watchers = g.watchers, watchers{}
	}
	return taken
}

// orphan ends the host's holds on an agent whose state is about to be replaced.
func (a *Agent) orphan() { a.orphanAs(ReasonRestored) }

func (a *Agent) orphanAs(reason string) {
	_, done, _ := a.PlanSteps()
	taken := a.takeWatchers()
	for _, watcher := range [...]Watcher{taken.dispatcher, taken.backend} {
		if watcher != nil {
			watcher(a, Outcome{Progress: WorkCanceled, Reason: reason, Step: done})
		}
	}
}

// resumeBackend hands a command that was running in a snapshot or a save to its backend.
func (a *Agent) resumeBackend() {
	if g := a.governance(); g != nil && g.backed && g.backend == nil {
		a.callBackend(true)
	}
}

// Orphan is for a pool whose agents are about to be replaced by those of a snapshot or a save.
func (c *Cursor) Orphan() {
	if c.pool.program.governed {
		c.visitWhere(func(s *side) bool { return s.governance.watched() }, (*Agent).orphan)
	}
}

func (g *governance) watched() bool { return g != nil && (g.dispatcher != nil || g.backend != nil) }
