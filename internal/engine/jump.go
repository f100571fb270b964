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
	// then is where the update goes on: stepTick after a scan, and stepComplete
	// after the start or a search. For a search, finished is whose result it takes.
	then     step
	finished *State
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

const maxJumps = 1<<16 - 1

// planJump returns nil for a move that needs the general code. The start has no from and no rule.
func (p *Program) planJump(from, finished *State, rule *Rule, m move) *jump {
	if m.kind != moveSwitch || len(p.jumps) > maxJumps || m.leaf.Plan == nil || m.leaf.Plan.restless || m.leaf.Depth < m.base {
		return nil
	}
	if rule != nil && (rule.Set != nil || len(rule.Do) > 0) || finished != nil && finished.Depth < m.base {
		return nil
	}
	j := &jump{
		id: uint16(len(p.jumps)), leaf: m.leaf.ID, entered: uint16(m.leaf.Depth + 1),
		plan: m.leaf.Plan, finished: finished, change: change{source: from, target: m.leaf, base: m.base},
	}
	if j.then = stepTick; from == nil || finished != nil {
		j.then = stepComplete
	}
	if rule != nil && rule.Trigger == After && rule.State.Depth < m.base {
		j.spent = rule.Timer
	}
	for s := from; s != nil && s.Depth >= m.base; s = s.Parent {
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
		if !s.plain() || len(s.Enter.Tasks) > 0 {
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

// plain reports whether the body of s is only a plain list of tasks.
func (s *State) plain() bool {
	if s.IsRoot() && (s.Parent != nil || len(s.Tree.Evaluators) > 0) || len(s.Links) > 0 || s.Body.InOrder || s.Repeat || len(s.Outputs) > 0 {
		return false
	}
	for _, t := range s.Body.Tasks {
		if t.Keep || t.Flow != FlowLeaf {
			return false
		}
	}
	return true
}

// leaveRange finishes an update in which a folded row may hold.
func (a *Agent) leaveRange(plan *Plan) {
	if plan.unchained != nil {
		a.plan, a.stirred = plan.unchained, true
		a.follow(plan.unchained)
		return
	}
	if a.side == nil {
		if j := a.decide(&plan.shortcut); j != nil {
			a.take(j)
			return
		}
	}
	a.takeOver(stepScan, pickup{})
}

// take makes a jump, and goes on with the rest of the update.
func (a *Agent) take(j *jump) {
	a.jump, a.wake = j.id, never
	if j.change.source != nil {
		a.countTransition()
	}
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
	switch {
	case j.then == stepComplete:
		if a.wake == 0 {
			a.takeOver(stepComplete, pickup{})
		}
	case a.now >= a.wake:
		a.takeOver(stepTick, pickup{})
	case plan.soleTask != nil:
		a.followTask(plan.soleTask)
	case len(plan.steps) > 0:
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
	if j.finished != nil {
		f.markOnce(j.finished, rowTaken)
	}
	f.update(j.then)
	f.settle()
}
