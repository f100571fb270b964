package vm

// Updates in which one event waits, and no transition row listens for it. They
// only run its effects and let the tasks see it.

import "slices"

// passEvent runs the update of an agent that has been disturbed, if that is all
// there is to it. Otherwise it reports false, having done nothing.
func (a *Agent) passEvent() bool {
	p := a.host.Program
	in := a.inboxOf(p.Regions[0])
	if in == nil || len(in.queue) != 1 || !a.side.hasOnlyEvents(in) {
		return false
	}
	f := a.open(p.Regions[0])
	plan := a.planOf(f.path[f.entered()-1]) // whatever disturbed the agent may have outdated its own
	if !plan.passesEvents || f.latched() {
		return false
	}
	for _, rule := range plan.eventRows {
		if p.Universe.Tags.Matches(in.queue[0].Tag(), rule.Tag) {
			return false
		}
	}
	wake := a.quietUntil(plan)
	if a.now >= wake {
		return false
	}
	a.plan, a.wake, a.wentGeneral, in.due = plan, wake, true, 1
	r := round{event: f.offer(in), polled: true}
	in.offered = true
	f.runEach(plan.effects, &r)
	if a.wake == 0 || !a.inRanges(&plan.ranges) {
		f.rounds(in, &r)
		f.finishUpdate(stepTick)
		return true
	}
	in.endTurn()
	a.followSteps(plan)
	in.endUpdate()
	return true
}

func (s *side) hasOnlyEvents(in *inbox) bool {
	return len(in.requests)+len(in.broadcasts)+len(s.echoes) == 0 && s.unattended()
}

func (plan *fastPlan) deriveEventRows() {
	for _, rule := range plan.rules {
		if rule.Trigger == OnEvent {
			plan.eventRows = append(plan.eventRows, rule)
		}
	}
	continuous := func(effect *Rule) bool { return effect.Trigger == Continuous }
	plan.passesEvents = plan.simple && !plan.ticksOnEvents && !slices.ContainsFunc(plan.effects, continuous)
}
