package vm

// An update by the plan.

// follow runs an update by the agent's plan, as far as that goes.
func (a *Agent) follow(plan *fastPlan) {
	if len(plan.trees) > 0 {
		for _, tree := range plan.trees {
			a.evaluate(tree)
		}
		if a.now >= a.wake {
			a.takeOver(stepScan, pickup{})
			return
		}
	}
	if !a.inRanges(&plan.ranges) {
		a.leaveRange(plan)
		return
	}
	for _, rule := range plan.guards {
		if rule.If.Test(a) {
			a.takeOver(stepScan, pickup{rule: rule})
			return
		}
	}
	a.followSteps(plan)
}

// followSteps is step 4 by the plan. It reports whether the plan still has the update.
func (a *Agent) followSteps(plan *fastPlan) bool {
	for _, step := range plan.steps {
		if step.task != nil && !a.followTask(step.task) || step.task == nil && !a.followCandidates(step.state, step.current) {
			return false
		}
	}
	return true
}

// followTask ticks a task, and reports whether the plan still has the update.
func (a *Agent) followTask(t *Task) bool {
	if *a.mark(t) != markRunning {
		return true
	}
	a.task = t.ID
	if answer := t.Tick(a.DataOf(t), a); answer != Running || a.now >= a.wake {
		a.takeOverAfter(t, answer)
		return false
	}
	return true
}

func (a *Agent) followCandidates(s *State, current *Tree) bool {
	if *a.flags(s)&(flagEntering|flagFinished) != 0 {
		return true
	}
	if winner := a.firstEligible(s); winner != current || a.now >= a.wake {
		a.takeOver(stepTick, pickup{state: s, winner: winner})
		return false
	}
	return true
}
