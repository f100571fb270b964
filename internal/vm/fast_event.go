package vm

// Updates in which one event waits, and no transition row listens for it. They
// only run its effects and let the tasks see it.

import "slices"

// passEvent runs the update of an agent that has been disturbed, if that is all
// there is to it. Otherwise it reports false, having done nothing.
func (a *Agent) passEvent() bool {
	p := a.host.Program
	in := a.InboxOf(p.Regions[0])
	if in == nil || len(in.Queue) != 1 || !a.Side.hasOnlyEvents(in) {
		return false
	}
	f := a.Open(p.Regions[0])
	plan := a.PlanOf(f.Path[f.Entered()-1]) // whatever disturbed the agent may have outdated its own
	if !plan.passesEvents || f.Latched() {
		return false
	}
	for _, rule := range plan.eventRows {
		if p.Universe.Tags.Matches(in.Queue[0].Tag(), rule.Tag) {
			return false
		}
	}
	wake := a.quietUntil(plan)
	if a.Now >= wake {
		return false
	}
	a.Plan, a.Wake, a.WentGeneral, in.due = plan, wake, true, 1
	r := round{event: f.offer(in), polled: true}
	in.Offered = true
	f.runEach(plan.effects, &r)
	if a.Wake == 0 || !a.InRanges(&plan.Ranges) {
		f.rounds(in, &r)
		f.finishUpdate(stepTick)
		return true
	}
	in.endTurn()
	a.FollowSteps(plan)
	in.endUpdate()
	return true
}

func (s *Side) hasOnlyEvents(in *Inbox) bool {
	return len(in.Requests)+len(in.Broadcasts)+len(s.DeferredBroadcasts) == 0 && s.unattended()
}

func (plan *FastPlan) deriveEventRows() {
	for _, rule := range plan.rules {
		if rule.Trigger == OnEvent {
			plan.eventRows = append(plan.eventRows, rule)
		}
	}
	continuous := func(effect *Rule) bool { return effect.Trigger == Continuous }
	plan.passesEvents = plan.Simple && !plan.ticksOnEvents && !slices.ContainsFunc(plan.effects, continuous)
}
