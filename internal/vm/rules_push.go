package vm

// Push and return: the second half of section 8.

import (
	"time"

	"github.com/statetree-go/statetree/trace"
)

// heldBy is what a state that is on the path or suspended holds, or nil.
func (a *Agent) heldBy(s *State) *held {
	if s.Held == 0 {
		return nil
	}
	if h := Cell[held](a, s.Held); h.by != moveNone {
		return h
	}
	return nil
}

func (f *frame) push(m move) {
	old := f.path[len(f.path)-1]
	f.suspendStates(old, m.base, f.entered())
	h := held{leaf: old.ID, entered: f.head.entered, by: moveResume}
	if m.kind == movePushAfresh {
		h.by = moveReenter
	}
	f.cutPath(m.base)
	f.setPath(m.leaf)
	*Cell[held](f.Agent, f.path[m.base].Held) = h
	f.enterWaiting()
}

// suspendStates suspends the states from leaf up to the given depth.
func (a *Agent) suspendStates(leaf *State, base, entered int) {
	for s := leaf; s != nil && s.Depth >= base; s = s.Parent {
		a.shiftTimers(s, s.Depth < entered, -a.now)
		for i := len(s.Tasks) - 1; i >= 0; i-- {
			if t := s.Tasks[i]; a.hasOpen(t, s.Depth < entered) {
				a.notify(t, t.Suspend)
			}
		}
		a.traceState(trace.StateSuspended, s, Unset)
	}
}

// resumeStates resumes the states from the given depth down to leaf.
func (a *Agent) resumeStates(leaf *State, base, entered int) {
	if leaf == nil || leaf.Depth < base {
		return
	}
	a.resumeStates(leaf.Parent, base, entered)
	a.shiftTimers(leaf, leaf.Depth < entered, a.now)
	a.traceState(trace.StateResumed, leaf, Unset)
	for _, t := range leaf.Tasks {
		if a.hasOpen(t, leaf.Depth < entered) {
			a.notify(t, t.Resume)
		}
	}
}

// hasOpen reports whether t is open. In a waiting state only a kept task can
// be, and the other marks are not the state's own yet.
func (a *Agent) hasOpen(t *Task, entered bool) bool {
	return (entered || t.Keep) && a.mark(t).open()
}

// shiftTimers moves a state's timers. While it is suspended they hold the time
// that is left, and not the time when they are due.
func (a *Agent) shiftTimers(s *State, entered bool, by time.Duration) {
	shift := func(at Offset) {
		if due := a.timer(at); *due != never {
			*due = later(*due, by)
		}
	}
	for _, t := range s.Tasks {
		if t.Timer != 0 && a.hasOpen(t, entered) {
			if shift(t.Timer); t.ticksOnBeat() { // an evaluator of an include
				shift(t.Place)
			}
		}
	}
	if !entered {
		return
	}
	for _, r := range s.Timed {
		shift(r.Timer)
	}
	if s.IsRoot() {
		for _, e := range s.Tree.Evaluators {
			if e.Period != nil {
				shift(e.Timer)
				shift(e.Place)
			}
		}
	}
}

// comeBack puts the suspended states in the place of their holder, which has been left.
func (f *frame) comeBack(m move) {
	record := f.heldBy(f.path[m.base])
	leaf, entered := m.leaf, int(record.entered)
	// States cannot go on below one that has since been restarted and still waits.
	afresh := m.kind == moveReenter || entered > m.base && f.entered() < m.base
	if afresh {
		leaf = f.leaveToReenter(leaf, m.base, entered)
	}
	*record = held{}
	f.cutPath(m.base)
	f.setPath(leaf)
	if !afresh {
		if entered > m.base {
			f.head.entered = uint16(entered)
		}
		f.resumeStates(leaf, m.base, entered)
	}
	f.enterWaiting()
}

// leaveToReenter leaves suspended states, and returns the last of them that is
// entered again: a linked tree starts anew.
func (f *frame) leaveToReenter(leaf *State, base, entered int) *State {
	if leaf.Depth < base {
		return leaf
	}
	tree, last := leaf.ancestorAt(base).Tree, leaf
	for s := leaf; s.Depth >= base; s = s.Parent {
		f.leave(s, s.Depth < entered, false)
		if s.Tree != tree {
			f.discardHeld(s)
			last = s.Parent
		}
	}
	return last
}

// discardHeld leaves the states that s holds suspended.
func (f *frame) discardHeld(s *State) {
	h := f.heldBy(s)
	if h == nil {
		return
	}
	for other := f.state(h.leaf); other.Depth >= s.Depth; other = other.Parent {
		f.leave(other, other.Depth < int(h.entered), false)
		f.discardHeld(other)
	}
	*h = held{}
}

// suspended reports whether some state of the path holds s, at any remove.
func (f *frame) suspended(s *State) bool {
	return f.anyHolds(f.path[len(f.path)-1], 1, s)
}

func (f *frame) anyHolds(leaf *State, base int, s *State) bool {
	for holder := leaf; holder.Depth >= base; holder = holder.Parent {
		if h := f.heldBy(holder); h != nil && holder.Depth <= s.Depth {
			if last := f.state(h.leaf); s.Contains(last) || f.anyHolds(last, holder.Depth, s) {
				return true
			}
		}
	}
	return false
}
