package vm

// An update by the plan.

// Follow runs an update by the agent's plan, as far as that goes.
func (a *Agent) Follow(plan *FastPlan) {
	if len(plan.trees) > 0 {
		for _, tree := range plan.trees {
			a.evaluate(tree)
		}
		if a.Now >= a.Wake {
			a.takeOver(stepScan, pickup{})
			return
		}
	}
	if !a.InRanges(&plan.Ranges) {
		a.leaveRange(plan)
		return
	}
	for _, rule := range plan.guards {
		if rule.If.Test(a) {
			a.takeOver(stepScan, pickup{rule: rule})
			return
		}
	}
	a.FollowSteps(plan)
}

// FollowSteps is step 4 by the plan. It reports whether the plan still has the update.
func (a *Agent) FollowSteps(plan *FastPlan) bool {
	for _, step := range plan.Steps {
		if step.task != nil && !a.followTask(step.task) || step.task == nil && !a.followCandidates(step.state, step.current) {
			return false
		}
	}
	return true
}

// followTask ticks a task, and reports whether the plan still has the update.
func (a *Agent) followTask(t *Task) bool {
	if *a.Mark(t) != MarkRunning {
		return true
	}
	a.Task = t.ID
	if answer := t.Tick(a.DataOf(t), a); answer != Running || a.Now >= a.Wake {
		a.TakeOverAfter(t, answer)
		return false
	}
	return true
}

func (a *Agent) followCandidates(s *State, current *Tree) bool {
	if *a.Flags(s)&(FlagEntering|FlagFinished) != 0 {
		return true
	}
	if winner := a.firstEligible(s); winner != current || a.Now >= a.Wake {
		a.takeOver(stepTick, pickup{state: s, winner: winner})
		return false
	}
	return true
}
