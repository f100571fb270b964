package vm

// How a tree starts and ends, whether it is the agent's own, a linked one or
// that of a run task: sections 3 and 10 of the execution rules.

import (
	"time"

	"github.com/statetree-go/statetree/trace"
)

// startTree adds a tree to the end of the path and enters it. If nothing in it
// can be selected, it takes it off again and reports false.
func (f *frame) startTree(tree *Tree) bool {
	root := tree.Root
	f.setPath(root)
	f.prepare(root)
	if tree.Bind != nil {
		tree.Bind(f.Agent)
	}
	f.startEvaluators(tree)
	f.startTimers(root)

	leaf := f.selectAtStart(root)
	if leaf == nil {
		f.leave(root, true, false)
		f.cutPath(root.Depth)
		return false
	}
	f.setPath(leaf)
	if root.Parent == nil {
		if f.region.Index == 0 {
			f.traceState(trace.Started, leaf, Unset)
		}
		f.run.change.target = leaf
	}
	f.beginBody(root)
	f.enterWaiting()
	return true
}

func (f *frame) selectAtStart(root *State) *State {
	if !f.test(root.If) {
		return nil
	}
	return f.selectBelow(root, nil)
}

// endTree leaves a root whose states have been left, and hands on its result.
func (f *frame) endTree(root *State, result Status) {
	f.cutPath(root.Depth + 1)
	f.leave(root, true, false)
	f.cutPath(root.Depth)
	if root.Parent == nil {
		f.end(result)
	} else {
		f.finish(root.Parent, result)
	}
}

// stopTree ends a tree on the path from outside, running its exit groups at once.
func (f *frame) stopTree(root *State) {
	outer := f.setChange(change{source: f.deepestOf(f.head), stop: true})
	f.leaveDownTo(root.Depth+1, nil)
	if !f.faulting {
		f.runExitGroups(root.Depth + 1)
	}
	f.leave(root, true, false)
	f.cutPath(root.Depth)
	f.setChange(outer)
}

// end gives the whole path its last status.
func (f *frame) end(status Status) {
	f.head.status = status
	f.unlatch()
	if in := f.inboxOf(f.region); in != nil && f.region.KeepsEvents {
		in.carryOver()
	} else if in != nil {
		in.reset()
	}
}

func (a *Agent) startEvaluators(tree *Tree) {
	for _, e := range tree.Evaluators {
		a.enterTask(e)
	}
	for _, e := range tree.Evaluators {
		a.tickEvaluator(e, 0)
	}
}

// evaluates reports whether evaluate could have anything to do for the tree.
func (tree *Tree) evaluates() bool { return tree.Refresh != nil || len(tree.Evaluators) > 0 }

// evaluate is step 2 of an update for one tree.
func (a *Agent) evaluate(tree *Tree) {
	if tree.Refresh != nil {
		tree.Refresh(a)
	}
	for _, e := range tree.Evaluators {
		if e.Period == nil {
			a.tickEvaluator(e, a.delta)
		} else if a.Due(*a.timer(e.Timer)) {
			a.tickEvaluator(e, a.now-*a.timer(e.Place))
		}
	}
}

func (a *Agent) tickEvaluator(e *Task, dt time.Duration) {
	if e.Period != nil {
		// It keeps the beat, as an every row does. The first tick sets it.
		if dt == 0 {
			*a.timer(e.Timer) = a.now
		}
		a.nextBeat(e.Timer, e.Period(a))
		*a.timer(e.Place) = a.now
	}
	if e.Tick != nil {
		whole := a.delta
		a.task, a.delta = e.ID, dt
		e.Tick(a.DataOf(e), a)
		a.delta = whole
	}
}
