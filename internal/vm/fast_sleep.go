package vm

// When the tasks of a plan let a crowd's agent sleep.

// CanSleep reports whether step 4 by the plan would only read. If nothing
// happens in that update, the next would only read the same things again.
func (a *Agent) CanSleep(plan *FastPlan, announced uint64) bool {
	for _, step := range plan.Steps {
		t := step.task
		if t != nil && t.Ticking == TickAlways && *a.Mark(t) == MarkRunning &&
			(t.Flow != FlowBehavior || !a.behaviorRests(t, announced)) {
			return false
		}
	}
	return true
}

// behaviorRests reports whether a cycle would only read, and only what changes by the host's word.
func (a *Agent) behaviorRests(behavior *Task, announced uint64) bool {
	if ch := a.chainOf(behavior); ch != nil {
		return ch.reads.Steady(announced) && !ch.leaf.ticksUnasked()
	}
	return a.nodeRests(behavior.Children[0])
}

// nodeRests reports whether a cycle of a running node would do nothing until
// a timer is due or the agent is disturbed.
func (a *Agent) nodeRests(t *Task) bool {
	switch t.Flow {
	case FlowLeaf:
		return a.Mark(t).Running() && !t.ticksUnasked()
	case FlowRun, FlowWhile:
		return false
	case FlowCustom:
		if t.Ticking != TickPolls { // the game has not said that it is passive
			return false
		}
	case FlowDelay:
		if *a.Timer(t.Timer) != Never {
			return a.Mark(t).Running()
		}
	case FlowInclude:
		if t.Tree.evaluates() {
			return false
		}
	default:
		if t.Reactive && (t.Flow == FlowBranch || *a.Place(t) > 0) {
			return false
		}
	}
	running := false
	for _, child := range t.Children {
		if a.Mark(child).Running() {
			if !a.nodeRests(child) {
				return false
			}
			running = true
		}
	}
	return running
}
