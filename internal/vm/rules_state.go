package vm

// The life of a state: section 6 of the execution rules.

import "github.com/statetree-go/statetree/trace"

// flags is where an entered state stands. Zero is active with no result.
type flags uint8

const (
	flagResult   flags = 0b11   // of the enter group while entering, then of the body
	flagEntering flags = 1 << 2 // it stays set when Entry fails
	flagFinished flags = 1 << 3
	flagNews     flags = 1 << 4 // finished, and Completed has not been sent
	flagPassOver flags = 1 << 5 // a pass ended, and step 5 has not searched for it
	flagSpent    flags = 1 << 6 // a row was taken for the result
)

func (fl flags) result() Status { return Status(fl & flagResult) }

func (fl flags) inEntry() bool { return fl&(flagEntering|flagFinished) == flagEntering }

func (fl flags) entryFailed() bool {
	return fl&(flagEntering|flagFinished) == flagEntering|flagFinished
}

// betweenPasses reports whether a repeating state is to start its next pass.
func (fl flags) betweenPasses() bool { return fl&^flagResult == 0 && fl != 0 }

func (a *Agent) flags(s *State) *flags { return Cell[flags](a, s.Flags) }

// enterWaiting enters the waiting states, from the top down, as far as it can.
func (f *frame) enterWaiting() {
	for n := f.entered(); n < len(f.path) && *f.flags(f.path[n-1])&flagEntering == 0; n = f.entered() {
		f.enterState(f.path[n])
	}
}

func (f *frame) enterState(s *State) {
	f.prepare(s)
	if len(s.Enter.Tasks) == 0 {
		f.beginBody(s)
	} else {
		f.beginEntry(s)
	}
}

func (f *frame) beginEntry(s *State) {
	result := f.startGroup(s, &s.Enter, workedEnter)
	if result == Running && s.Enter.Needed == 0 {
		result = Succeeded
	}
	if result != Running {
		f.endEntry(s, result)
	}
}

// prepare makes s entered, with fresh memory and timers.
func (f *frame) prepare(s *State) {
	f.clearWords(s.clear)
	for _, t := range s.Body.Tasks {
		// The mark of a row that can be kept lies outside its state's memory.
		if t.Keep && *f.mark(t)&markKept == 0 {
			*f.mark(t) = 0
		}
	}
	for _, t := range s.Outputs {
		if t.Template != nil && *f.mark(t)&markKept == 0 {
			t.DataType.Copy(f.DataOf(t), t.Template)
		}
	}
	if len(s.Enter.Tasks) > 0 {
		*f.flags(s) = flagEntering
	}
	f.head.entered++
	if f.traced() {
		f.reach(&s.Site)
		f.traceState(trace.StateEntered, s, Unset)
	}
	if !s.IsRoot() { // a root's timers may read its params, which come later
		f.startTimers(s)
	}
}

func (f *frame) endEntry(s *State, result Status) {
	f.exitTasks(s.Enter.Tasks)
	if result == Succeeded {
		*f.flags(s) = 0
		f.beginBody(s)
		return
	}
	f.finish(s, Failed)
	f.dropBelow(s)
	f.exitTasks(s.Body.Tasks) // kept rows, whose body will not begin
}

func (f *frame) beginBody(s *State) {
	switch {
	case len(s.Body.Tasks) > 0:
		if f.startPass(s) == Failed && !s.Repeat {
			f.dropBelow(s)
		}
	case len(s.Links) > 0:
		f.beginLink(s)
	}
}

func (f *frame) startPass(s *State) Status {
	if s.Repeat {
		*Cell[uint32](f.Agent, s.Passes)++
	}
	result := f.startGroup(s, &s.Body, workedBody)
	if result != Running {
		f.endPass(s, result)
	}
	return result
}

func (f *frame) endPass(s *State, result Status) {
	if !s.Repeat {
		f.finish(s, result)
		*f.flags(s) |= flagPassOver
		return
	}
	*f.flags(s) = flags(result) | flagPassOver
	f.traceState(trace.PassEnded, s, result)
	f.emit(s, result)
}

func (f *frame) finish(s *State, result Status) {
	fl := f.flags(s)
	*fl = *fl&flagEntering | flags(result) | flagFinished | flagNews
	f.traceState(trace.StateFinished, s, result)
	f.emit(s, result)
}

func (f *frame) emit(s *State, result Status) {
	tag := s.EmitSuccess
	if result == Failed {
		tag = s.EmitFailure
	}
	if tag != 0 {
		event := f.host.Program.Event(tag)
		f.sendOrReport(&event)
	}
}

// dropBelow takes the states below s off the path.
func (f *frame) dropBelow(s *State) {
	f.leaveDownTo(s.Depth+1, nil)
	f.cutPath(s.Depth + 1)
}
