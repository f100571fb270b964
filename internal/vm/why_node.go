package vm

// Why a task row or a behavior tree node is not running: sections 5 and 11, asked backwards.

import "slices"

func aboutTask(t *Task) Why { return Why{Subject: t.Site.Name, Row: t.Site.Row()} }

// node is the whole answer for a task row or a behavior tree node.
func (a asking) node(t *Task) Why {
	why, s := aboutTask(t), t.State
	if !a.isLive(s) {
		why.Clauses = a.findings(t.Cond, true)
		return why.is(VerdictIdle, "It does not run, since %s %s.", s.title(), a.absence(s)).because(a.reached(s))
	}
	why.Clauses = a.findings(t.Cond, false)
	switch {
	case a.mark(t).running() && t.Cond != nil && t.Flow == FlowLeaf:
		return why.is(VerdictWaiting, "It is running, and waits for its condition.")
	case a.mark(t).running():
		return why.is(VerdictYes, "It is running.")
	case slices.Contains(s.Exit.Tasks, t) || slices.Contains(s.Cleanup, t):
		return why.is(VerdictWaiting, "It runs when %s is left.", s.title())
	case slices.Contains(s.Passing, t):
		return why.is(VerdictWaiting, "It runs when its transition or effect acts.")
	case slices.Contains(s.Enter.Tasks, t):
		return a.inGroup(t, &s.Enter, why)
	case a.flags(s).entryFailed():
		return why.is(VerdictIdle, "It does not run, since the Entry of %s failed.", s.title())
	case a.flags(s).inEntry():
		return why.is(VerdictWaiting, "It waits for the Entry of %s to end.", s.title())
	case slices.Contains(s.Body.Tasks, t):
		return a.inGroup(t, &s.Body, why)
	}
	if blocked, ok := a.blocked(t, why); ok {
		return blocked
	}
	return a.outcome(t, why)
}

func (a asking) inGroup(t *Task, g *Group, why Why) Why {
	for _, earlier := range g.Tasks[:slices.Index(g.Tasks, t)] {
		switch m := *a.mark(earlier); {
		case *a.mark(t) != 0:
		case m.status() == Failed && !earlier.Background:
			return why.is(VerdictIdle, "It was skipped, since %s failed before it.", earlier.Site.Name).because(a.node(earlier))
		case g.InOrder && m.status() != Succeeded:
			return why.is(VerdictWaiting, "The rows run in order, and %s has yet to finish.", earlier.Site.Name).because(a.node(earlier))
		}
	}
	return a.outcome(t, why)
}

// outcome is for a node that is not running, and that nothing holds back.
func (a asking) outcome(t *Task, why Why) Why {
	switch status := a.mark(t).status(); {
	case status == Unset:
		return why.is(VerdictWaiting, "It has yet to be reached.")
	case status == Running:
		return why.is(VerdictIdle, "It was canceled while it ran.")
	case status == Succeeded:
		return why.is(VerdictYes, "It has succeeded.")
	case t.Cond != nil && !a.passes(t.Cond) && (t.Flow != FlowBranch || len(t.Children) == 1):
		return why.is(VerdictFalse, "It has failed: its condition is false.")
	case t.Flow == FlowCooldown && !a.Due(*a.timer(t.Place)):
		return why.is(VerdictDeclined, "It fails while it cools down, for %v more.", a.left(t.Place))
	case t.Flow == FlowTimeout && a.Due(*a.timer(t.Timer)):
		return why.is(VerdictFalse, "It has failed: its time ran out.")
	}
	for _, child := range t.Children {
		if a.mark(child).status() == Failed {
			if why = why.because(a.node(child)); t.Flow != FlowSelector && t.Flow != FlowRandomSelector && t.Flow != FlowParallel {
				break
			}
		}
	}
	return why.is(VerdictFalse, "It has failed.")
}

// blocked finds the outermost node that keeps a cycle from reaching t. Below that, marks may be from earlier cycles.
func (a asking) blocked(t *Task, why Why) (Why, bool) {
	at := slices.IndexFunc(t.State.Tasks, func(node *Task) bool { return slices.Contains(node.Children, t) })
	if at < 0 {
		return why, false
	}
	parent := t.State.Tasks[at]
	if above, ok := a.blocked(parent, why); ok {
		return above, true
	}
	place := slices.Index(parent.Children, t)
	switch name := parent.Site.Name; parent.Flow {
	case FlowSequence, FlowMemorySequence, FlowSelector, FlowRandomSelector:
		return a.blockedInTurn(parent, place, why)
	case FlowWhile, FlowBranch:
		if a.passes(parent.Cond) != (place == 0) {
			reason := aboutTask(parent).is(VerdictFalse, "Its condition is %v.", place != 0)
			reason.Clauses = a.findings(parent.Cond, false)
			return why.is(VerdictIdle, "The condition of the %s above it leads elsewhere.", name).because(reason), true
		}
	case FlowDelay:
		if a.mark(parent).running() && *a.timer(parent.Timer) != never {
			return why.is(VerdictWaiting, "The %s above it has %v to go.", name, a.left(parent.Timer)), true
		}
	case FlowCooldown:
		if !a.mark(parent).running() && !a.Due(*a.timer(parent.Place)) {
			return why.is(VerdictIdle, "The %s above it has %v to go.", name, a.left(parent.Place)), true
		}
	default:
	}
	return why, false
}

func (a asking) blockedInTurn(parent *Task, place int, why Why) (Why, bool) {
	earlier, ends := parent.Children[:place], Succeeded
	if parent.Flow == FlowSequence || parent.Flow == FlowMemorySequence {
		ends = Failed
	} else if parent.Flow == FlowRandomSelector && *a.mark(parent.Children[place]) == 0 {
		earlier = parent.Children
	}
	for _, sibling := range earlier {
		verdict, how := VerdictBeaten, "is running"
		if m := *a.mark(sibling); m.status() == ends {
			how = "has " + ends.String()
		} else if !m.running() {
			continue
		}
		if ends == Failed {
			verdict = VerdictIdle
		}
		return why.is(verdict, "Earlier in the %s, %s %s.", parent.Site.Name, sibling.Site.Name, how).because(a.node(sibling)), true
	}
	return why, false
}
