package vm

// Completion: section 9 of the execution rules, step 5 of an update.

func (f *frame) complete() {
	for f.running() && !f.latched() {
		if !f.announce() {
			return
		}
		if !f.takeResult() {
			f.cancelFinished()
			return
		}
	}
}

// announce sends Completed for each state that has newly finished. It reports
// whether any state has a result at all.
func (f *frame) announce() (results bool) {
	for _, s := range f.path[:f.entered()] {
		fl := f.flags(s)
		results = results || fl.result() != Unset
		if *fl&flagNews != 0 {
			*fl &^= flagNews
			f.sendCompleted(s, fl.result())
		}
	}
	return results
}

func (f *frame) sendCompleted(finished *State, result Status) {
	for depth := len(f.path) - 1; depth >= 0; depth-- {
		tasks := f.path[depth].Tasks
		for i := len(tasks) - 1; i >= 0; i-- {
			if t := tasks[i]; t.Completed != nil && f.hasOpen(t, depth < f.entered()) {
				f.task = t.ID
				t.Completed(f.DataOf(t), f.Agent, result, finished)
			}
		}
	}
}

// takeResult takes one row for a result, if there is one to take.
func (f *frame) takeResult() bool {
	for _, s := range f.path[:f.entered()] {
		if fl := *f.flags(s); (fl.unclaimed() || fl&flagPassOver != 0) && f.once[s.ID]&rowTaken == 0 && f.search(s) {
			return true
		}
	}
	return false
}

// unclaimed reports whether the state holds a result that no row has taken.
func (fl flags) unclaimed() bool { return fl&(flagFinished|flagSpent) == flagFinished }

// search looks for a row that wants the result of s, from s up to its tree's root.
func (f *frame) search(s *State) bool {
	fl := f.flags(s)
	result, holding, passOver := fl.result(), fl.unclaimed(), *fl&flagPassOver != 0
	*fl &^= flagPassOver
	for at := s; at != nil && at.Tree == s.Tree; at = at.Parent {
		for _, rule := range at.OnResult {
			wanted := holding && rule.Trigger == OnResult || passOver && rule.Trigger == OnIteration && at == s
			if !wanted || rule.Result != Unset && rule.Result != result || !f.test(rule.If) {
				continue
			}
			if rule.EndsSearch {
				f.reach(&rule.Site)
				return false
			}
			m := f.resolve(rule, result)
			if m.kind == moveNone {
				continue
			}
			if holding {
				*fl |= flagSpent
			}
			f.markOnce(s, rowTaken)
			f.commit(rule, nil, m)
			return true
		}
	}
	return false
}

func (s *State) canClaim(result Status) bool {
	for _, rule := range s.OnResult {
		if rule.Trigger == OnResult && (rule.Result == Unset || rule.Result == result) {
			return !rule.EndsSearch
		}
	}
	return !s.IsRoot() && s.Parent.claimable[result]
}

// cancelFinished cancels the counted rows that still run in finished states.
func (f *frame) cancelFinished() {
	for depth := f.entered() - 1; depth >= 0; depth-- {
		s := f.path[depth]
		if *f.flags(s)&flagFinished == 0 {
			continue
		}
		for i := len(s.Body.Tasks) - 1; i >= 0; i-- {
			if t := s.Body.Tasks[i]; t.counted() && f.mark(t).running() {
				f.exitTask(t)
			}
		}
	}
}
