package vm

// The way back from the general code to a plan: which one takes the agent, and until when.

import (
	"time"
)

// finishUpdate runs the agent's own path from a step to the end of the update.
// Where step 3 leaves the states at rest, their plan does the ticking.
func (f *Frame) finishUpdate(from step) {
	f.WentGeneral = true
	wasLatched := f.Latched() // then step 5 may have work that it put off
	f.decideFrom(from)
	if from == stepComplete || wasLatched || f.pickup.catchingUp() || !f.tickByPlan() {
		f.tickFrom(from)
		f.Settle()
	}
}

// tickByPlan is steps 4 and 5. It reports false, having done nothing, if they need the general code.
func (f *Frame) tickByPlan() bool {
	if !f.Running() || f.Latched() {
		return false
	}
	plan := f.PlanOf(f.Path[f.Entered()-1])
	if plan.AlwaysGeneral || plan.ticksOnEvents || (plan.unchained != nil || plan.stalledIn != nil) && (f.Side.forcing() || !f.InRanges(&plan.Ranges)) {
		return false
	}
	switch f.Plan, f.Wake = plan, f.quietUntil(plan); {
	case f.Now < f.Wake:
		f.FollowSteps(plan)
	case f.Wake == 0 || !f.tickWithTimers(plan):
		return false
	}
	if f.Side != nil {
		if f.endInbox(); f.Side.hasWork() {
			f.Disturb()
		}
	}
	return true
}

// Settle ends a general update by finding out whether a plan can take the next, and until when.
func (f *Frame) Settle() {
	if !f.Running() {
		return
	}
	plan := f.PlanOf(f.Path[f.Entered()-1])
	f.Plan, f.Wake = plan, 0
	if !plan.AlwaysGeneral && !f.Latched() && (f.Side == nil || !f.Side.hasWork()) {
		f.Wake = f.quietUntil(plan)
	}
}

// quietUntil is when the first timer is due, or zero if the states have other work at hand.
func (a *Agent) quietUntil(plan *FastPlan) time.Duration {
	if a.anyArmed(plan) {
		return 0
	}
	for _, s := range plan.withWork {
		if s != plan.stalledIn && !a.stateRests(s) {
			return 0
		}
		for _, t := range s.Tasks {
			if *a.Mark(t)&MarkPending != 0 {
				return 0
			}
		}
	}
	return a.firstTimer(plan)
}

func (a *Agent) anyArmed(plan *FastPlan) bool {
	for _, rule := range plan.delayed {
		if *a.Timer(rule.Timer) != Never {
			return true
		}
	}
	return false
}

func (a *Agent) firstOf(timers []Offset) time.Duration {
	first := Never
	for _, at := range timers {
		first = min(first, *a.Timer(at))
	}
	return max(first, 0)
}

func (a *Agent) firstTimer(plan *FastPlan) time.Duration {
	first := a.firstOf(plan.timers)
	for i := range plan.timed {
		if t := &plan.timed[i]; *Cell[Mark](a, t.mark) == MarkRunning {
			first = min(first, *a.Timer(t.timer))
		}
	}
	return max(first, 0)
}

// stateRests reports whether step 4 would only tick the state's running rows,
// and step 5 would do nothing for it.
func (a *Agent) stateRests(s *State) bool {
	fl := *a.Flags(s)
	if fl&FlagFinished != 0 {
		return fl&(FlagNews|FlagPassOver) == 0 && (fl&FlagSpent != 0 || !s.claimable[fl.Result()])
	}
	if fl.Result() != Unset {
		return false
	}
	g := &s.Body
	if fl&FlagEntering != 0 {
		// States are entered below an Entry only after a rare return.
		if g = &s.Enter; a.Deepest() != s {
			return false
		}
	}
	return !g.InOrder || a.Mark(g.Tasks[*a.CurrentRow(g)]).Running()
}
