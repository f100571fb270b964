package vm

// Leaving states: the start of section 8 of the execution rules.

import "github.com/statetree-go/statetree/trace"

// leaveDownTo leaves the states of the path below the first base, from the leaf
// up. Those that lead to next keep their kept tasks.
func (f *frame) leaveDownTo(base int, next *State) {
	for depth := len(f.path) - 1; depth >= base; depth-- {
		s := f.path[depth]
		f.leave(s, depth < f.entered(), s.Contains(next))
		if s.Held != 0 {
			f.discardHeld(s)
		}
	}
}

// leave ends a state's work. Every step of it is marked as done before it is
// taken, so leaving a state again only does what is left over.
func (f *frame) leave(s *State, entered, keep bool) {
	if !entered {
		for i := len(s.Body.Tasks) - 1; i >= 0; i-- {
			if t := s.Body.Tasks[i]; t.Keep && !keep {
				f.exitTask(t)
			}
		}
		return
	}
	if f.faulting {
		f.exitTasks(s.Passing)
	}
	for i := len(s.Body.Tasks) - 1; i >= 0; i-- {
		t := s.Body.Tasks[i]
		if m := f.mark(t); keep && t.Keep && m.running() {
			*m |= markKept
		} else {
			f.exitTask(t)
		}
	}
	f.exitTasks(s.Enter.Tasks)
	if len(s.Cleanup) > 0 && *f.flags(s)&flagEntering == 0 {
		f.cleanUp(s)
	}
	if s.IsRoot() {
		f.exitTasks(s.Tree.Evaluators)
	}
	if s.Cooldown != nil || f.side != nil {
		f.noteLeft(s)
	}
}

func (a *Agent) cleanUp(s *State) {
	for _, t := range s.Cleanup {
		if *a.mark(t) == 0 {
			*a.mark(t) = markExited // so that a binding that faults is not tried again
			a.runInstant(t)
		}
	}
}

func (a *Agent) startCooldown(s *State) {
	if s.Cooldown != nil {
		*a.timer(s.ReadyAt) = a.In(s.Cooldown(a))
	}
}

// noteLeft does the part of leaving that must not be repeated.
func (f *frame) noteLeft(s *State) {
	if f.faulting || f.latched() && f.onPath(s) && s.Depth >= f.live() {
		return
	}
	f.startCooldown(s)
	if f.side != nil {
		f.side.disarm(s)
		f.traceState(trace.StateLeft, s, Unset)
	}
}
