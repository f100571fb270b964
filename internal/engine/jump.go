package engine

import (
	"encoding/binary"
	"math"
)

// A jump is a switch worked out at compile time, between states that have
// nothing to do on the way but exit and enter a plain list of tasks.
type jump struct {
	id            uint16 // its place in Program.jumps
	leaf, entered uint16 // the head afterwards
	spent         Offset // the timer of the after row that won, or zero
	plan          *Plan
	exits         []*Task // those with an Exit, in the order of leaving
	clear         []maskedWord
	steps         []jumpStep
	change        change
}

// maskedWord zeroes some of the eight bytes at an offset.
type maskedWord struct {
	at   Offset
	keep uint64
}

// jumpStep starts a timer or enters a task.
type jumpStep struct {
	entered uint16 // how many states are entered by then
	timer   *Rule
	task    *Task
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
		id: uint16(len(p.jumps)), leaf: m.leaf.ID, entered: uint16(m.leaf.Depth + 1),
		plan: m.leaf.Plan, change: change{source: from, target: m.leaf, base: m.base},
	}
	if rule.Trigger == After && rule.State.Depth < m.base {
		j.spent = rule.Timer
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
	for _, s := range m.leaf.chain()[m.base:] {
		if !s.plain() {
			return nil
		}
		j.addEntry(s)
	}
	p.jumps = append(p.jumps, j)
	return j
}

func (j *jump) addEntry(s *State) {
	for _, span := range s.Clear {
		for at := span.Start; at < span.Start+span.Size; at++ {
			if last := len(j.clear) - 1; last < 0 || j.clear[last].at != at&^7 {
				j.clear = append(j.clear, maskedWord{at &^ 7, math.MaxUint64})
			}
			var one [8]byte
			one[at%8] = 0xff
			j.clear[len(j.clear)-1].keep &^= binary.NativeEndian.Uint64(one[:])
		}
	}
	entered := uint16(s.Depth + 1)
	for _, r := range s.Timed {
		j.steps = append(j.steps, jumpStep{entered: entered, timer: r})
	}
	for _, t := range s.Body.Tasks {
		j.steps = append(j.steps, jumpStep{entered: entered, task: t})
	}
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
	for d != nil {
		switch r := &d.test; {
		case d.jump != nil:
			return d.jump
		case r.holds(r.Repr.LoadFloat(a.At(r.At))):
			d = d.yes
		default:
			d = d.no
		}
	}
	return nil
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
	if j := a.jumpForTimer(plan); j != nil {
		a.take(j)
	} else {
		a.takeOver(stepClock, pickup{})
	}
}

func (a *Agent) jumpForTimer(plan *Plan) *jump {
	if len(plan.timerShortcuts) == 0 || a.wake == 0 || a.side != nil {
		return nil
	}
	due := 0
	for _, at := range plan.timers {
		if a.Due(*a.timer(at)) {
			due++
		}
	}
	for _, shortcut := range plan.timerShortcuts {
		if due == 1 && a.Due(*a.timer(shortcut.timer)) {
			return a.decide(shortcut.tree)
		}
	}
	return nil
}

// take makes a jump, and goes on with step 4.
func (a *Agent) take(j *jump) {
	a.jump, a.wake = j.id, never
	a.countTransition()
	if j.spent != 0 {
		*a.timer(j.spent) = never
	}
	for _, t := range j.exits {
		a.exitTask(t)
	}
	for _, w := range j.clear {
		*Cell[uint64](a, w.at) &= w.keep
	}
	h := Cell[head](a, 0)
	h.leaf = j.leaf
	for i := range j.steps {
		step := &j.steps[i]
		h.entered = step.entered
		if r := step.timer; r != nil {
			a.startTimer(r)
		} else if result := a.enterTask(step.task); result != Running {
			a.finishJump(j, step.task, result)
			return
		}
	}
	plan := j.plan
	h.entered, a.jump, a.plan = j.entered, 0, plan
	if a.wake != 0 && plan.hasTimers {
		a.wake = a.firstTimer(plan)
	}
	if a.now >= a.wake {
		a.takeOver(stepTick, pickup{})
	} else if len(plan.steps) > 0 {
		a.followSteps(plan)
	}
}

// finishJump hands over to the general code when a task has finished in its Enter.
func (a *Agent) finishJump(j *jump, t *Task, result Status) {
	a.jump, a.stirred = 0, true
	f := a.open(a.host.Program.Regions[0])
	f.pickup = pickup{task: t, answer: result}
	f.setChange(j.change)
	f.beginBody(t.State)
	f.enterWaiting()
	f.setChange(change{})
	f.update(stepTick)
	f.settle()
}
