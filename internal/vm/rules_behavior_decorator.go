package vm

// The decorators of a behavior tree that keep a count or a time, and include.

import (
	"time"
)

// runAgain runs the child once in each cycle for as long as it gives the result again.
func (a *Agent) runAgain(t *Task, again Status, fresh bool, rival *Task) Status {
	left := Cell[int64](a, t.Place)
	if fresh && t.Count != nil {
		if *left = t.Count(a); *left <= 0 {
			return again
		}
	}
	result := a.runNode(t.Children[0], rival)
	if result != again {
		return result
	}
	if t.Count != nil {
		if *left--; *left == 0 {
			return again
		}
	}
	return Running
}

func (a *Agent) runTimed(t *Task, fresh bool, rival *Task) Status {
	due := a.timer(t.Timer)
	if fresh {
		*due = min(a.In(t.Period(a)), never-1)
		a.wake = min(a.wake, *due)
	}
	switch {
	case t.Flow == FlowTimeout && a.Due(*due):
		return Failed
	case t.Flow == FlowDelay && *due != never:
		if !a.Due(*due) {
			return Running
		}
		*due = never
	}
	return a.runNode(t.Children[0], rival)
}

func (a *Agent) runCooled(t *Task, fresh bool, rival *Task) Status {
	readyAt := Cell[time.Duration](a, t.Place)
	if fresh && !a.Due(*readyAt) {
		return Failed
	}
	result := a.runNode(t.Children[0], rival)
	if result != Running {
		*readyAt = a.In(t.Period(a))
	}
	return result
}

func (a *Agent) runIncluded(t *Task, fresh bool, rival *Task) Status {
	evaluators := t.Tree.Evaluators
	if fresh {
		if t.Tree.Bind != nil {
			t.Tree.Bind(a)
		}
		a.startEvaluators(t.Tree)
	} else {
		a.evaluate(t.Tree)
	}
	// The evaluators come first among the children, so that they are stopped last.
	return a.runNode(t.Children[len(evaluators)], rival)
}
