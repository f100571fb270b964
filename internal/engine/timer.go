package engine

import "slices"

// Updates in which a timer is due. Three kinds are so common that they have
// shortcuts: an after row that switches, a wait that finishes its state, and an
// effect that only assigns.

// timerShortcut decides an update in which its timer, and no other, is due.
type timerShortcut struct {
	timer Offset
	// With neither of these, it is for an after row.
	wait   *Task
	effect *Rule
	tree   shortcut
}

// ring runs an update in which a timer is due, or the agent has been disturbed.
func (a *Agent) ring(plan *Plan) {
	switch s := a.shortcutFor(plan); {
	case s == nil:
	case s.effect != nil:
		a.runTimedEffect(plan, s.effect)
		return
	case s.wait == nil:
		if j := a.decide(&s.tree); j != nil {
			a.take(j)
			return
		}
	case a.inRanges(&plan.ranges):
		a.finishWait(plan, s)
		return
	}
	a.takeOver(stepClock, pickup{})
}

func (a *Agent) shortcutFor(plan *Plan) *timerShortcut {
	if len(plan.timerShortcuts) == 0 || a.wake == 0 || a.side != nil {
		return nil
	}
	var due Offset
	count := 0
	for _, at := range plan.timers {
		if a.Due(*a.timer(at)) {
			due, count = at, count+1
		}
	}
	for _, t := range plan.timed {
		if *a.mark(t) == markRunning && a.Due(*a.timer(t.Timer)) {
			due, count = t.Timer, count+1
		}
	}
	for i := 0; count == 1 && i < len(plan.timerShortcuts); i++ {
		if plan.timerShortcuts[i].timer == due {
			return &plan.timerShortcuts[i]
		}
	}
	return nil
}

// runTimedEffect is the effects of step 3, after which the plan has the update again.
func (a *Agent) runTimedEffect(plan *Plan, effect *Rule) {
	if effect.Trigger == Every {
		a.useBeat(effect)
	}
	if effect.If.Holds(a) {
		a.spendAfter(effect)
		effect.Set(a)
	}
	if a.wake = a.firstTimer(plan); a.now < a.wake {
		a.follow(plan)
	} else { // an after whose if does not hold, which may be asked again
		a.takeOver(stepScan, pickup{})
	}
}

// onlyAssigns reports whether an effect has a timer, and no other can tell when it runs.
func (plan *Plan) onlyAssigns(effect *Rule) bool {
	return effect.Timer != 0 && effect.Set != nil && len(effect.Do) == 0 && len(plan.trees) == 0 &&
		(effect.Trigger == Every || effect.If == nil || !effect.If.Reads.Calls) &&
		!slices.ContainsFunc(plan.effects, func(other *Rule) bool { return other.Trigger == Continuous })
}

// finishWait is steps 4 and 5 for a state that its wait finishes. Nobody can
// tell when the wait is ticked, so the general code ticks it if it takes over.
func (a *Agent) finishWait(plan *Plan, s *timerShortcut) {
	a.wake = never
	for _, step := range plan.steps {
		if !a.followTask(step.task) {
			return
		}
	}
	if j := a.decide(&s.tree); j != nil {
		a.take(j)
	} else {
		a.takeOver(stepTick, pickup{allTicked: true})
	}
}

// finishesQuietly reports whether t is a wait whose end finishes its state, with nothing told to anyone.
func (plan *Plan) finishesQuietly(t *Task) bool {
	s := t.State
	if t.Ticking != TickOnTimer || !t.counted() || !s.plain() || s.Body.Needed != 1 || s.EmitSuccess != 0 || !plan.simple {
		return false
	}
	for _, other := range plan.worked {
		for _, t := range other.Tasks {
			if t.Completed != nil || t.Flow == FlowBehavior {
				return false
			}
		}
	}
	return true
}
