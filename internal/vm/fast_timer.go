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

// FollowTimers runs an update in which a timer is due, or the agent has been disturbed.
func (a *Agent) FollowTimers(plan *FastPlan) {
	if a.Wake == 0 || !a.unattended() {
		if !a.passEvent() {
			a.takeOver(stepClock, pickup{})
		}
		return
	}
	for _, tree := range plan.evaluated {
		a.evaluate(tree)
	}
	if a.Wake == 0 {
		a.takeOver(stepScan, pickup{})
		return
	}
	for _, effect := range plan.polledEffects {
		if (effect.Timer == 0 || a.Due(*a.Timer(effect.Timer)) && a.comesUp(effect)) && effect.If.Holds(a) {
			a.runEffect(effect, nil)
		}
	}
	if a.Wake == 0 || !a.InRanges(&plan.Ranges) {
		a.takeOver(stepRows, pickup{})
		return
	}
	for i := range plan.polled {
		row := &plan.polled[i]
		if due := row.timer != 0 && a.Due(*a.Timer(row.timer)); (due || row.guard) && a.tryPolled(row, due) {
			return
		}
	}
	if a.Wake == 0 || !a.tickWithTimers(plan) {
		a.takeOver(stepTick, pickup{})
	}
}

// tryPolled reports whether a row won, and has then finished the update.
func (a *Agent) tryPolled(row *polledRow, due bool) bool {
	rule := row.rule
	if due && a.Wake != 0 {
		if j := a.Decide(&row.shortcut); j != nil {
			if rule.Trigger == Every {
				a.useBeat(rule)
			} else {
				*a.Timer(row.timer) = Never
			}
			a.Take(j)
			return true
		}
	}
	f := a.Open(a.OwnRegion())
	if f.tryRow(rule, &round{polled: true}) {
		f.finishUpdate(stepTick)
		return true
	}
	if rule.Delay != nil { // being armed or disarmed calls for another plan
		a.Disturb()
	}
	return false
}

// tickWithTimers is steps 4 and 5 by the plan, when a task's timer may be due. It
// reports false, having done nothing, if they need the general code.
func (a *Agent) tickWithTimers(plan *FastPlan) bool {
	var ended *timedTask
	first := Never
	for i := range plan.timed {
		t := &plan.timed[i]
		switch due := *a.Timer(t.timer); {
		case *Cell[Mark](a, t.mark) != MarkRunning:
		case !a.Due(due):
			first = min(first, due)
		case ended != nil || !t.quiet || !a.unattended():
			return false
		default:
			ended = t
		}
	}
	// Nobody can tell when a quiet wait is ticked, so it comes last.
	switch a.Wake = Never; {
	case plan.SoleTask != nil && !a.followTask(plan.SoleTask):
	case plan.SoleTask == nil && len(plan.Steps) > 0 && !a.FollowSteps(plan):
	case ended != nil:
		a.finishWait(ended)
	default:
		a.Wake = min(a.Wake, max(first, 0), a.firstOf(plan.timers))
	}
	return true
}

func (a *Agent) finishWait(t *timedTask) {
	if j := a.Decide(&t.shortcut); j != nil {
		a.Take(j)
		return
	}
	f := a.Open(a.OwnRegion())
	f.EndPass(t.task.State, f.record(t.task, Succeeded))
	f.finishUpdate(stepComplete)
}

func (plan *FastPlan) finishesQuietly(t *Task) bool {
	s := t.State
	if t.Ticking != TickOnTimer || !t.Counted() || s.Body.Needed != 1 || !s.plain() || s.EmitSuccess != 0 {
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
