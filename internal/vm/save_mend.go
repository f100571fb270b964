package vm

// Bringing an agent that has been restored or rebuilt back under the rules. For
// a tree that has not been edited, mending finds nothing to do.

import "slices"

// Assume gives the agent the memory of one that was rebuilt for its program. Mend must follow.
func (a *Agent) Assume(r *Rebuilt) {
	a.orphan()
	a.copyMemory(r.agent)
	a.copySide(r.agent.side)
	a.now, a.plan, a.wake = r.agent.now, r.agent.plan, 0
	if cursor := a.host.cursor; cursor != nil {
		cursor.assume(r.elapsed)
	} else {
		a.updates = r.agent.updates
	}
}

// Mend enters what is new in the tree, and selects again where a state is gone.
// First, with restored, it tells the open rows that their work needs reissuing.
func (a *Agent) Mend(r *Rebuilt, restored bool) {
	defer a.deliverNotices()
	a.warnStranded(r.stranded)
	a.resumeBackend()
	a.betweenUpdates(func() {
		if restored {
			a.tellRestored()
		}
		r.mendPath(a.open(a.ownRegion()))
		if step := a.runningStep(); step != nil {
			r.mendPath(a.open(step))
		}
	})
}

// betweenUpdates runs rules and nodes between two updates, with no time passing.
func (a *Agent) betweenUpdates(work func()) {
	if a.Status() != Running {
		return
	}
	a.busy, a.delta = true, 0
	defer a.conclude(Running)
	a.outsideUpdate(work)
}

func (r *repairs) mendPath(f *frame) {
	outer := f.setChange(change{})
	for _, pending := range r.arrivals {
		if pending.region == f.region {
			f.arrive(pending.move)
		}
	}
	for depth := 0; depth < len(f.path); depth++ {
		s := f.path[depth]
		r.mendHeld(f, s)
		if depth < f.live() {
			r.mendState(f, s)
		} else {
			r.mendRuns(f.Agent, s, false)
		}
	}
	if f.running() && !f.latched() {
		f.enterWaiting()
		r.extendPath(f)
	}
	if f.setChange(outer); f.region.Index == 0 {
		f.settle()
	}
}

func (r *repairs) mendRuns(a *Agent, s *State, entered bool) {
	for _, t := range s.Tasks {
		if t.Flow == FlowRun && a.hasOpen(t, entered) && a.mark(t).running() {
			r.mendPath(a.open(t.Tree.Region))
		}
	}
}

func (r *repairs) mendState(f *frame, s *State) {
	r.mendRuns(f.Agent, s, true)
	if s.IsRoot() {
		f.startNew(s.Tree.Evaluators)
	}
	for _, rule := range r.timers {
		if rule.State == s {
			f.startTimer(rule)
		}
	}
	f.pruneBehavior(s)
	for _, t := range s.Tasks {
		if t.Flow == FlowInclude && f.mark(t).running() {
			f.startNew(t.Tree.Evaluators)
		}
	}
	switch fl := f.flags(s); {
	case fl.inEntry():
		result := f.mendGroup(&s.Enter, fl.result())
		if result == Running && s.Enter.Needed == 0 {
			result = Succeeded
		}
		if fl.result() == Unset && result != Running {
			*fl |= flags(result) // the next update ends the Entry
		}
	case *fl&flagEntering == 0 && len(s.Body.Tasks) > 0:
		if result := f.mendGroup(&s.Body, fl.result()); result != Running && fl.result() == Unset {
			f.endPass(s, result)
		}
	}
}

func (a *Agent) startNew(evaluators []*Task) {
	for _, e := range evaluators {
		if *a.mark(e) == 0 {
			a.enterTask(e)
			a.tickEvaluator(e, 0)
		}
	}
}

// wanted reports whether a row of a group that runs together has yet to be entered.
func (a *Agent) wanted(t *Task, decided Status) bool {
	return *a.mark(t) == 0 && (decided == Unset || decided == Succeeded && !t.counted())
}

// mendGroup enters a group's new rows, and gives the result that it now has.
func (f *frame) mendGroup(g *Group, decided Status) Status {
	if g.InOrder {
		if f.lastIsOver(g) {
			return Succeeded
		}
		return Running
	}
	for _, t := range g.Tasks {
		if f.wanted(t, decided) && f.enterTask(t) == Failed && !t.Background {
			return Failed
		}
	}
	return f.resultOf(g)
}

func (a *Agent) lastIsOver(g *Group) bool {
	return int(*a.currentRow(g)) == len(g.Tasks)-1 && *a.mark(g.Tasks[len(g.Tasks)-1])&markExited != 0
}

// pruneBehavior exits the open nodes that no cycle would come back to.
func (a *Agent) pruneBehavior(s *State) {
	for _, t := range s.Tasks {
		for i, child := range t.Children {
			if !a.mark(t).running() || t.keepsPlace() && int(*a.place(t)) != i {
				a.exitTask(child)
			}
		}
	}
}

// awaitsLink reports whether the last state of a path, which is entered, should have a linked tree below it.
func (a *Agent) awaitsLink(s *State) bool {
	return len(s.Links) > 0 && !s.Candidates && *a.flags(s)&(flagEntering|flagFinished) == 0
}

// extendPath selects below the end of the path, where states are gone or have been added.
// If nothing can be selected there, a state that is gone takes its parent along.
func (r *repairs) extendPath(f *frame) {
	cut := slices.Contains(r.reselect, f.region)
	for {
		s := f.path[len(f.path)-1]
		if s.Depth < f.entered() && f.awaitsLink(s) {
			f.beginLink(s)
			return
		}
		if !cut && !slices.Contains(r.grown, s) {
			return
		}
		switch leaf := f.selectBelow(s, nil); {
		case leaf != nil:
			f.run.change.target = leaf
			f.setPath(leaf)
			f.enterWaiting()
			return
		case !cut:
			return
		case s.IsRoot():
			f.endTree(s, Failed)
			return
		}
		f.dropFrom(s.Depth)
	}
}

// dropFrom takes the states from a depth on off the path, with their exit groups run at once.
func (f *frame) dropFrom(depth int) {
	f.leaveDownTo(depth, nil)
	f.runExitGroups(depth)
	f.cutPath(depth)
}
