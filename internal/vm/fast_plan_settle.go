package vm

// The way back from the general code to a plan: which one takes the agent, and until when.

import (
	"time"
)

// finishUpdate runs the agent's own path from a step to the end of the update.
// Where step 3 leaves the states at rest, their plan does the ticking.
func (f *frame) finishUpdate(from step) {
	f.wentGeneral = true
	wasLatched := f.latched() // then step 5 may have work that it put off
	f.decideFrom(from)
	if from == stepComplete || wasLatched || f.pickup.catchingUp() || !f.tickByPlan() {
		f.tickFrom(from)
		f.settle()
	}
}

// tickByPlan is steps 4 and 5. It reports false, having done nothing, if they need the general code.
func (f *frame) tickByPlan() bool {
	if !f.running() || f.latched() {
		return false
	}
	plan := f.planOf(f.path[f.entered()-1])
	if plan.alwaysGeneral || plan.ticksOnEvents || (plan.unchained != nil || plan.stalledIn != nil) && (f.side.forcing() || !f.inRanges(&plan.ranges)) {
		return false
	}
	switch f.plan, f.wake = plan, f.quietUntil(plan); {
	case f.now < f.wake:
		f.followSteps(plan)
	case f.wake == 0 || !f.tickWithTimers(plan):
		return false
	}
	if f.side != nil {
		if f.endInbox(); f.side.hasWork() {
			f.disturb()
		}
	}
	return true
}

// settle ends a general update by finding out whether a plan can take the next, and until when.
func (f *frame) settle() {
	if !f.running() {
		return
	}
	plan := f.planOf(f.path[f.entered()-1])
	f.plan, f.wake = plan, 0
	if !plan.alwaysGeneral && !f.latched() && (f.side == nil || !f.side.hasWork()) {
		f.wake = f.quietUntil(plan)
	}
}

// quietUntil is when the first timer is due, or zero if the states have other work at hand.
func (a *Agent) quietUntil(plan *fastPlan) time.Duration {
	if a.anyArmed(plan) {
		return 0
	}
	for _, s := range plan.withWork {
		if s != plan.stalledIn && !a.stateRests(s) {
			return 0
		}
		for _, t := range s.Tasks {
			if *a.mark(t)&markPending != 0 {
				return 0
			}
		}
	}
	return a.firstTimer(plan)
}

func (a *Agent) anyArmed(plan *fastPlan) bool {
	for _, rule := range plan.delayed {
		if *a.timer(rule.Timer) != never {
			return true
		}
	}
	return false
}

func (a *Agent) firstOf(timers []Offset) time.Duration {
	first := never
	for _, at := range timers {
		first = min(first, *a.timer(at))
	}
	return max(first, 0)
}

func (a *Agent) firstTimer(plan *fastPlan) time.Duration {
	first := a.firstOf(plan.timers)
	for i := range plan.timed {
		if t := &plan.timed[i]; *Cell[mark](a, t.mark) == markRunning {
			first = min(first, *a.timer(t.timer))
		}
	}
	return max(first, 0)
}

// stateRests reports whether step 4 would only tick the state's running rows,
// and step 5 would do nothing for it.
func (a *Agent) stateRests(s *State) bool {
	fl := *a.flags(s)
	if fl&flagFinished != 0 {
		return fl&(flagNews|flagPassOver) == 0 && (fl&flagSpent != 0 || !s.claimable[fl.result()])
	}
	if fl.result() != Unset {
		return false
	}
	g := &s.Body
	if fl&flagEntering != 0 {
		// States are entered below an Entry only after a rare return.
		if g = &s.Enter; a.Deepest() != s {
			return false
		}
	}
	return !g.InOrder || a.mark(g.Tasks[*a.currentRow(g)]).running()
}
