package vm

// Behavior trees: section 11 of the execution rules. Every node is a Task, so
// that leaving, suspending and observing a state treat it like any other row.

// runNode gives a node its part in a cycle. The rival is the later child of a
// reactive node above, to be canceled before anything lasting is entered.
func (a *Agent) runNode(t *Task, rival *Task) Status {
	a.reach(&t.Site)
	m := a.mark(t)
	var result Status
	switch t.Flow {
	case FlowCheck:
		result = StatusOf(a.Heeded(t.Cond).Test(a))
		*m = mark(result) | markExited
		return result
	case FlowLeaf, FlowRun, FlowCustom:
		return a.runHooked(t, rival)
	}
	fresh := !m.running()
	*m = markRunning
	if result = a.runFlow(t, fresh, rival); result != Running {
		*m = mark(result)
		a.exitTasks(t.Children)
		*m |= markExited
	}
	return result
}

func (a *Agent) runHooked(t *Task, rival *Task) Status {
	result := Running
	a.resuming = false
	if !a.mark(t).running() {
		if rival != nil && !t.Instant && t.Flow == FlowLeaf {
			a.exitTask(rival)
		}
		result = a.enterTask(t)
		if t.Timer != 0 {
			a.wake = min(a.wake, *a.timer(t.Timer))
		}
	}
	if result == Running {
		if t.Flow == FlowCustom && *a.mark(t)&markPending == 0 {
			a.task = t.ID
			result = a.record(t, t.Compose(a.DataOf(t), a, Children{a, t, rival}))
		} else {
			result = a.tickTask(t)
		}
	}
	if result != Running {
		a.exitTask(t)
	}
	return result
}

func (a *Agent) place(t *Task) *int32 { return Cell[int32](a, t.Place) }

func (a *Agent) runFlow(t *Task, fresh bool, rival *Task) Status {
	switch t.Flow {
	case FlowSequence, FlowMemorySequence:
		return a.runInTurn(t, Succeeded, fresh, rival)
	case FlowSelector:
		return a.runInTurn(t, Failed, fresh, rival)
	case FlowRandomSelector:
		return a.runShuffled(t, fresh, rival)
	case FlowParallel:
		return a.runParallel(t, fresh, rival)
	case FlowBranch:
		return a.runBranch(t, fresh, rival)
	case FlowRepeat:
		return a.runAgain(t, Succeeded, fresh, rival)
	case FlowRetry:
		return a.runAgain(t, Failed, fresh, rival)
	case FlowTimeout, FlowDelay:
		return a.runTimed(t, fresh, rival)
	case FlowCooldown:
		return a.runCooled(t, fresh, rival)
	case FlowInclude:
		return a.runIncluded(t, fresh, rival)
	case FlowWhile:
		if !a.resuming && !a.Heeded(t.Cond).Test(a) {
			return Failed
		}
	default:
	}
	switch result := a.runNode(t.Children[0], rival); {
	case result == Running || t.Flow == FlowWhile:
		return result
	case t.Flow == FlowInvert:
		return StatusOf(result == Failed)
	default:
		return StatusOf(t.Flow == FlowForceSuccess)
	}
}

// runInTurn runs children for as long as they give the result goOn.
func (a *Agent) runInTurn(t *Task, goOn Status, fresh bool, rival *Task) Status {
	place := a.place(t)
	if fresh && t.Flow != FlowMemorySequence {
		*place = 0
	}
	i := int(*place)
	if t.Reactive && i > 0 && !a.resuming {
		later, yielding := t.Children[i], t.Children[i]
		if t.PreemptAfter {
			yielding = rival
		}
		for earlier, child := range t.Children[:i] {
			if result := a.runNode(child, yielding); result != goOn {
				a.exitTask(later)
				*place = int32(earlier)
				return result
			}
		}
	}
	for ; i < len(t.Children); i++ {
		if result := a.runNode(t.Children[i], rival); result != goOn {
			*place = int32(i)
			return result
		}
	}
	*place = 0
	return goOn
}

// runShuffled draws each child from those not tried yet, which is the same as
// shuffling at the start and needs no room for the order.
func (a *Agent) runShuffled(t *Task, fresh bool, rival *Task) Status {
	if fresh {
		a.forget(t.Children)
	}
	for {
		child := a.nextShuffled(t)
		if child == nil {
			return Failed
		}
		if result := a.runNode(child, rival); result != Failed {
			return result
		}
	}
}

func (a *Agent) nextShuffled(t *Task) *Task {
	untried := uint64(0)
	for _, child := range t.Children {
		if m := *a.mark(child); m.running() {
			return child
		} else if m == 0 {
			untried++
		}
	}
	skip := uint64(0)
	if untried > 1 {
		skip = a.below(untried)
	}
	for _, child := range t.Children {
		if *a.mark(child) == 0 {
			if skip == 0 {
				return child
			}
			skip--
		}
	}
	return nil
}

func (a *Agent) forget(nodes []*Task) {
	for _, node := range nodes {
		*a.mark(node) = 0
	}
}

func (a *Agent) runParallel(t *Task, fresh bool, rival *Task) Status {
	if fresh {
		a.forget(t.Children)
		*a.place(t) = int32(len(t.Children))
		if t.Count != nil {
			*a.place(t) = int32(min(max(t.Count(a), 0), int64(len(t.Children))+1))
		}
	}
	needed := int(*a.place(t))
	var tally [4]int // by status
	for _, child := range t.Children {
		if m := *a.mark(child); m&markExited != 0 {
			tally[m.status()]++
		}
	}
	for _, child := range t.Children {
		if *a.mark(child)&markExited != 0 {
			continue
		}
		tally[a.runNode(child, rival)]++
		if tally[Succeeded] >= needed {
			return Succeeded
		}
		if len(t.Children)-tally[Failed] < needed {
			return Failed
		}
	}
	return Running
}

func (a *Agent) runBranch(t *Task, fresh bool, rival *Task) Status {
	place := a.place(t)
	var abandoned *Task
	if fresh || t.Reactive && !a.resuming {
		chosen := int32(1)
		if a.Heeded(t.Cond).Test(a) {
			chosen = 0
		}
		if !fresh && chosen != *place {
			abandoned = t.Children[*place]
		}
		*place = chosen
	}
	if int(*place) == len(t.Children) {
		return Failed
	}
	if abandoned != nil && !t.PreemptAfter {
		a.exitTask(abandoned)
	}
	result := a.runNode(t.Children[*place], rival)
	if abandoned != nil {
		a.exitTask(abandoned)
	}
	return result
}
