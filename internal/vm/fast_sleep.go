package vm

// When the tasks of a plan let a crowd's agent sleep.

// canSleep reports whether step 4 by the plan would only read. If nothing
// happens in that update, the next would only read the same things again.
func (a *Agent) canSleep(plan *fastPlan, announced uint64) bool {
	for _, step := range plan.steps {
		t := step.task
		if t != nil && t.Ticking == TickAlways && *a.mark(t) == markRunning &&
			(t.Flow != FlowBehavior || !a.behaviorRests(t, announced)) {
			return false
		}
	}
	return true
}

// behaviorRests reports whether a cycle would only read, and only what changes by the host's word.
func (a *Agent) behaviorRests(behavior *Task, announced uint64) bool {
	if ch := a.chainOf(behavior); ch != nil {
		return ch.reads.steady(announced) && !ch.leaf.ticksUnasked()
	}
	return a.nodeRests(behavior.Children[0])
}

// nodeRests reports whether a cycle of a running node would do nothing until
// a timer is due or the agent is disturbed.
func (a *Agent) nodeRests(t *Task) bool {
	switch t.Flow {
	case FlowLeaf:
		return a.mark(t).running() && !t.ticksUnasked()
	case FlowRun, FlowWhile:
		return false
	case FlowCustom:
		if t.Ticking != TickPolls { // the game has not said that it is passive
			return false
		}
	case FlowDelay:
		if *a.timer(t.Timer) != never {
			return a.mark(t).running()
		}
	case FlowInclude:
		if t.Tree.evaluates() {
			return false
		}
	default:
		if t.Reactive && (t.Flow == FlowBranch || *a.place(t) > 0) {
			return false
		}
	}
	running := false
	for _, child := range t.Children {
		if a.mark(child).running() {
			if !a.nodeRests(child) {
				return false
			}
			running = true
		}
	}
	return running
}
