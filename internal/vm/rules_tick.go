package vm

// Ticking the entered states: step 4 of an update.

// tickStates is step 4 of an update.
func (f *frame) tickStates() {
	// A state that is entered in this step and fails at once ends it too.
	known := f.live()
	for depth := 0; depth < f.live(); depth++ {
		s := f.path[depth]
		if len(s.Tasks) == 0 && len(s.Links) == 0 {
			continue
		}
		fl := f.flags(s)
		finishedBefore := depth < known && *fl&flagFinished != 0
		if fl.inEntry() {
			f.tickEntry(s)
		}
		switch {
		case *fl&flagEntering != 0:
			return
		case len(s.Body.Tasks) > 0:
			f.tickBody(s)
		case s.Candidates && *fl&flagFinished == 0 && !f.latched():
			if f.reviewCandidates(s) {
				known = depth
			}
		}
		if !finishedBefore && *fl&flagFinished != 0 && fl.result() == Failed {
			return
		}
	}
}

func (f *frame) tickEntry(s *State) {
	fl := f.flags(s)
	result := f.tickGroup(s, &s.Enter, fl.result() != Unset, workedEnter)
	if fl.result() == Unset && result != Running {
		*fl |= flags(result)
	}
	if fl.result() != Unset && !f.latched() {
		f.endEntry(s, fl.result())
		f.enterWaiting()
	}
}

func (f *frame) tickBody(s *State) {
	fl := f.flags(s)
	if fl.betweenPasses() {
		f.restartPass(s)
	}
	decided := fl.result() != Unset
	if result := f.tickGroup(s, &s.Body, decided, workedBody); result != Running && !decided {
		f.endPass(s, result)
	}
}

func (f *frame) restartPass(s *State) {
	outer := f.setChange(change{source: s, target: s, base: s.Depth})
	f.exitTasks(s.Body.Tasks)
	for _, t := range s.Body.Tasks {
		*f.mark(t) = 0
	}
	*f.flags(s) = 0
	f.startPass(s)
	f.setChange(outer)
}
