package vm

// Mending the states that a push holds suspended.

import (
	"slices"
)

// mendHeld leaves suspended states as they are. If they need mending, the return enters them afresh.
func (r *repairs) mendHeld(f *frame, holder *State) {
	h := f.heldBy(holder)
	if h == nil {
		return
	}
	leaf := f.state(h.leaf)
	if r.anyEdited(f.Agent, leaf, holder.Depth, int(h.entered)) {
		h.by = moveReenter
		if f.latched() && f.latch().kind == moveResume && f.path[min(f.live(), len(f.path)-1)] == holder {
			f.latch().kind = moveReenter
		}
	}
	if leaf.Depth >= holder.Depth && slices.Contains(r.grown, leaf) {
		if below := f.selectBelow(leaf, nil); below != nil {
			h.leaf = below.ID
		}
	}
	for s := leaf; s.Depth >= holder.Depth; s = s.Parent {
		r.mendHeld(f, s)
	}
}

func (r *repairs) anyEdited(a *Agent, leaf *State, base, entered int) (edited bool) {
	for s := leaf; s != nil && s.Depth >= base; s = s.Parent {
		if s.Depth < entered {
			a.pruneBehavior(s)
			edited = edited || r.stateEdited(a, s) || s == leaf && a.awaitsLink(s)
		}
		for _, t := range s.Tasks {
			if t.Flow == FlowRun && a.hasOpen(t, s.Depth < entered) && a.mark(t).running() {
				region := t.Tree.Region
				h := Cell[head](a, region.Head)
				arrives := slices.ContainsFunc(r.arrivals, func(pending arrival) bool { return pending.region == region })
				edited = r.anyEdited(a, a.state(h.leaf), 0, a.open(region).live()) || edited || arrives || slices.Contains(r.reselect, region)
			}
		}
	}
	return edited
}

// stateEdited reports whether mendState would have work to do.
func (r *repairs) stateEdited(a *Agent, s *State) bool {
	fl, g := *a.flags(s), &s.Body
	if fl.inEntry() {
		g = &s.Enter
	}
	atRest := func(t *Task) bool { return *a.mark(t) == 0 }
	startsNew := func(t *Task) bool {
		return t.Flow == FlowInclude && a.mark(t).running() && slices.ContainsFunc(t.Tree.Evaluators, atRest)
	}
	switch {
	case slices.ContainsFunc(r.timers, func(rule *Rule) bool { return rule.State == s }),
		s.IsRoot() && slices.ContainsFunc(s.Tree.Evaluators, atRest), slices.ContainsFunc(s.Tasks, startsNew):
		return true
	case fl.entryFailed() || len(g.Tasks) == 0:
		return false
	case g.InOrder:
		return fl.result() == Unset && a.lastIsOver(g)
	default:
		return slices.ContainsFunc(g.Tasks, func(t *Task) bool { return a.wanted(t, fl.result()) }) || fl.result() == Unset && a.resultOf(g) != Running
	}
}
