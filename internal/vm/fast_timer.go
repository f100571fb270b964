package vm

// Updates in which a timer is due and nothing else is at hand. While the plan's
// ranges hold, steps 3 to 5 concern only the few rows that are listed here.

// polledRow is a transition row that can win while the ranges hold.
type polledRow struct {
	rule     *Rule
	timer    Offset   // zero for none
	guard    bool     // it is continuous, and was not folded
	shortcut shortcut // for when its timer is due
}

// timedTask is a task whose timer counts while it runs.
type timedTask struct {
	mark, timer Offset
	task        *Task
	// quiet says that it is a wait whose end finishes its state, with nothing told to anyone.
	quiet    bool
	shortcut shortcut // the search for that result
}

// followTimers runs an update in which a timer is due, or the agent has been disturbed.
func (a *Agent) followTimers(plan *fastPlan) {
	if a.wake == 0 || !a.unattended() {
		if !a.passEvent() {
			a.takeOver(stepClock, pickup{})
		}
		return
	}
	for _, tree := range plan.evaluated {
		a.evaluate(tree)
	}
	if a.wake == 0 {
		a.takeOver(stepScan, pickup{})
		return
	}
	for _, effect := range plan.polledEffects {
		if (effect.Timer == 0 || a.Due(*a.timer(effect.Timer)) && a.comesUp(effect)) && effect.If.holds(a) {
			a.runEffect(effect, nil)
		}
	}
	if a.wake == 0 || !a.inRanges(&plan.ranges) {
		a.takeOver(stepRows, pickup{})
		return
	}
	for i := range plan.polled {
		row := &plan.polled[i]
		if due := row.timer != 0 && a.Due(*a.timer(row.timer)); (due || row.guard) && a.tryPolled(row, due) {
			return
		}
	}
	if a.wake == 0 || !a.tickWithTimers(plan) {
		a.takeOver(stepTick, pickup{})
	}
}

// tryPolled reports whether a row won, and has then finished the update.
func (a *Agent) tryPolled(row *polledRow, due bool) bool {
	rule := row.rule
	if due && a.wake != 0 {
		if j := a.decide(&row.shortcut); j != nil {
			if rule.Trigger == Every {
				a.useBeat(rule)
			} else {
				*a.timer(row.timer) = never
			}
			a.take(j)
			return true
		}
	}
	f := a.open(a.ownRegion())
	if f.tryRow(rule, &round{polled: true}) {
		f.finishUpdate(stepTick)
		return true
	}
	if rule.Delay != nil { // being armed or disarmed calls for another plan
		a.disturb()
	}
	return false
}

// tickWithTimers is steps 4 and 5 by the plan, when a task's timer may be due. It
// reports false, having done nothing, if they need the general code.
func (a *Agent) tickWithTimers(plan *fastPlan) bool {
	var ended *timedTask
	first := never
	for i := range plan.timed {
		t := &plan.timed[i]
		switch due := *a.timer(t.timer); {
		case *Cell[mark](a, t.mark) != markRunning:
		case !a.Due(due):
			first = min(first, due)
		case ended != nil || !t.quiet || !a.unattended():
			return false
		default:
			ended = t
		}
	}
	// Nobody can tell when a quiet wait is ticked, so it comes last.
	switch a.wake = never; {
	case plan.soleTask != nil && !a.followTask(plan.soleTask):
	case plan.soleTask == nil && len(plan.steps) > 0 && !a.followSteps(plan):
	case ended != nil:
		a.finishWait(ended)
	default:
		a.wake = min(a.wake, max(first, 0), a.firstOf(plan.timers))
	}
	return true
}

func (a *Agent) finishWait(t *timedTask) {
	if j := a.decide(&t.shortcut); j != nil {
		a.take(j)
		return
	}
	f := a.open(a.ownRegion())
	f.endPass(t.task.State, f.record(t.task, Succeeded))
	f.finishUpdate(stepComplete)
}

func (plan *fastPlan) finishesQuietly(t *Task) bool {
	s := t.State
	if t.Ticking != TickOnTimer || !t.counted() || s.Body.Needed != 1 || !s.plain() || s.EmitSuccess != 0 {
		return false
	}
	for _, other := range plan.withWork {
		for _, t := range other.Tasks {
			if t.Completed != nil || t.Flow == FlowBehavior {
				return false
			}
		}
	}
	return true
}
