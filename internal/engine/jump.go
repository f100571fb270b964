package engine

// A jump is a switch worked out at compile time, between states that have
// nothing to do on the way but exit and enter a plain list of tasks.
type jump struct {
	id     uint16 // its place in Program.jumps
	rule   *Rule
	change change
	exits  []*Task // those with an Exit, in the order of leaving
	states []*State
	plan   *Plan
}

// timerShortcut decides an update in which one after row, and no other timer, is due.
type timerShortcut struct {
	timer Offset
	tree  *decision
}

const maxJumps = 1<<16 - 1

// planJump returns nil for a move that needs the general code.
func (p *Program) planJump(from *State, rule *Rule, m move) *jump {
	if m.kind != moveSwitch || rule.Set != nil || len(rule.Do) > 0 || len(p.jumps) > maxJumps ||
		m.leaf.Plan == nil || m.leaf.Plan.restless || m.leaf.Depth < m.base {
		return nil
	}
	j := &jump{
		id: uint16(len(p.jumps)), rule: rule, change: change{source: from, target: m.leaf, base: m.base},
		states: m.leaf.chain()[m.base:], plan: m.leaf.Plan,
	}
	for s := from; s.Depth >= m.base; s = s.Parent {
		if !s.plain() || len(s.Exit.Tasks) > 0 || len(s.Cleanup) > 0 || s.Cooldown != nil || s.Held != 0 {
			return nil
		}
		for i := len(s.Body.Tasks) - 1; i >= 0; i-- {
			if t := s.Body.Tasks[i]; t.Exit != nil {
				j.exits = append(j.exits, t)
			}
		}
	}
	for _, s := range j.states {
		if !s.plain() {
			return nil
		}
	}
	p.jumps = append(p.jumps, j)
	return j
}

// plain reports whether entering s is only starting its timers and a plain list of tasks.
func (s *State) plain() bool {
	if s.IsRoot() || len(s.Links) > 0 || len(s.Enter.Tasks) > 0 || s.Body.InOrder || s.Repeat || len(s.Outputs) > 0 {
		return false
	}
	for _, t := range s.Body.Tasks {
		if t.Keep || t.Flow != FlowLeaf {
			return false
		}
	}
	return true
}

// decide follows a decision tree to its jump, or to nil.
func (a *Agent) decide(d *decision) *jump {
	for d != nil && d.jump == nil {
		if a.Within(&d.test) {
			d = d.yes
		} else {
			d = d.no
		}
	}
	if d == nil {
		return nil
	}
	return d.jump
}

// Within reports whether a range holds.
func (a *Agent) Within(r *Range) bool {
	v := r.Repr.LoadFloat(a.At(r.At))
	return v >= r.Low && v <= r.High
}

// leaveRange finishes an update in which a folded row may hold.
func (a *Agent) leaveRange(plan *Plan) {
	if a.side == nil {
		if j := a.decide(plan.shortcut); j != nil {
			a.take(j)
			return
		}
	}
	a.takeOver(stepScan, pickup{})
}

// ring runs an update in which a timer is due, or the agent has been disturbed.
func (a *Agent) ring(plan *Plan) {
	if len(plan.timerShortcuts) > 0 && a.wake != 0 && a.side == nil {
		if j := a.decide(a.shortcutForTimer(plan)); j != nil {
			a.take(j)
			return
		}
	}
	a.takeOver(stepClock, pickup{})
}

func (a *Agent) shortcutForTimer(plan *Plan) *decision {
	due := 0
	for _, at := range plan.timers {
		if a.Due(*a.timer(at)) {
			due++
		}
	}
	for _, shortcut := range plan.timerShortcuts {
		if due == 1 && a.Due(*a.timer(shortcut.timer)) {
			return shortcut.tree
		}
	}
	return nil
}

// take makes a jump, and goes on with step 4.
func (a *Agent) take(j *jump) {
	a.jump, a.stirred, a.wake = j.id, true, never
	a.transitions++
	if j.rule.Trigger == After {
		*a.timer(j.rule.Timer) = never
	}
	for _, t := range j.exits {
		a.exitTask(t)
	}
	h := Cell[head](a, 0)
	h.leaf, h.entered = j.change.target.ID, uint16(j.change.base)
	for _, s := range j.states {
		for _, span := range s.Clear {
			a.zero(span)
		}
		h.entered++
		a.startTimers(s)
		for _, t := range s.Body.Tasks {
			if result := a.enterTask(t); result != Running {
				a.finishJump(j, t, result)
				return
			}
		}
	}
	a.jump, a.plan = 0, j.plan
	if a.wake != 0 {
		a.wake = a.firstTimer(j.plan)
	}
	if a.now >= a.wake {
		a.takeOver(stepTick, pickup{})
		return
	}
	a.followSteps(j.plan)
}

// finishJump hands over to the general code when a task has finished in its Enter.
func (a *Agent) finishJump(j *jump, t *Task, result Status) {
	a.jump = 0
	f := a.open(a.host.Program.Regions[0])
	f.pickup = pickup{task: t, answer: result}
	f.setChange(j.change)
	f.beginBody(t.State)
	f.enterWaiting()
	f.setChange(change{})
	f.update(stepTick)
	f.settle()
}
