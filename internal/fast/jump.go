package fast

import (
	"slices"

	"github.com/statetree-go/statetree/internal/vm"
)

// A jump is a switch of states as flat lists of what there is to do on the way.
type jump struct {
	rule *vm.Rule // nil for the start
	// acts says that the rule has a set, a do or a timer to spend.
	acts bool
	// finished is the task whose success a search takes. The jump is then made in step 5, and otherwise in step 3.
	finished *vm.Task
	then     vm.Step
	// attended is the step for an agent whose tracer, listeners or handles must hear of what ends.
	attended *Step

	change  uint16 // its place in Program.Changes
	leaf    *vm.State
	exits   []exit
	clear   []vm.MaskedWord
	entries []entry

	// to is the plan afterwards. It is nil where that depends on the states that stay.
	to    *Plan
	plans *Plans
}

// exit exits a task, or ends a state that has a cleanup or a cooldown.
type exit struct {
	task  *vm.Task
	state *vm.State
}

type entry struct {
	kind    entryKind
	entered uint16 // how many states are entered by then
	task    *vm.Task
	timer   *vm.Rule
	state   *vm.State
}

type entryKind uint8

const (
	bodyRow entryKind = iota // which is expected to run
	startTimer
	beginEntry
	entryRow // which is expected to succeed
	endEntry
)

// take makes the jump, and returns the step to go on with. That is nil if the update is over.
func (j *jump) take(a *vm.Agent) *Step {
	if j.rule != nil {
		if !a.Unattended() {
			return j.attended
		}
		j.leave(a)
	}
	a.Change = j.change
	a.ClearWords(j.clear)
	head := vm.Cell[vm.Head](a, 0)
	head.Leaf = j.leaf.ID
	for i := range j.entries {
		e := &j.entries[i]
		head.Entered = e.entered
		if e.kind == bodyRow {
			if answer := a.EnterTask(e.task); answer != vm.Running {
				return j.handOver(a, e, answer)
			}
		} else if answer := e.take(a); answer != vm.Succeeded {
			return j.handOver(a, e, answer)
		}
	}
	head.Entered, a.Change = uint16(j.leaf.Depth+1), 0
	return j.arrive(a)
}

func (j *jump) leave(a *vm.Agent) {
	a.CountTransition()
	if j.finished != nil {
		*a.Mark(j.finished) = vm.Mark(vm.Succeeded)
	}
	if j.acts {
		a.ApplyRow(j.rule, nil)
	}
	a.Change = j.change
	for _, e := range j.exits {
		if e.task != nil {
			a.ExitTask(e.task)
		} else {
			a.CleanUp(e.state)
			a.StartCooldown(e.state)
		}
	}
}

func (e *entry) take(a *vm.Agent) vm.Status {
	switch e.kind {
	case startTimer:
		a.StartTimer(e.timer)
	case beginEntry:
		*a.Flags(e.state) = vm.FlagEntering
	case endEntry:
		a.ExitTasks(e.state.Enter.Tasks)
		*a.Flags(e.state) = 0
	default:
		return a.EnterTask(e.task)
	}
	return vm.Succeeded
}

func (j *jump) arrive(a *vm.Agent) *Step {
	plan := j.to
	if plan == nil {
		plan = j.plans.Choose(a)
	}
	if a.Wake == 0 || plan == nil {
		a.UpdateFrom(j.then, vm.CatchUp{})
		return nil
	}
	plan.Give(a)
	a.Wake = a.FirstTimer(plan.summary)
	switch {
	case j.then == vm.StepComplete:
		return nil
	case a.Now < a.Wake:
		return plan.quietTicks
	case a.Wake == 0:
		a.UpdateFrom(j.then, vm.CatchUp{})
		return nil
	default:
		return plan.ticks
	}
}

// handOver lets the general rules go on from an Enter that has not answered as expected.
func (j *jump) handOver(a *vm.Agent, e *entry, answer vm.Status) *Step {
	a.Change = 0
	f := a.Open(a.OwnRegion())
	f.CatchUp = vm.CatchUp{Task: e.task, Answer: answer}
	f.SetChange(a.Program().Changes[j.change])
	if e.kind == entryRow {
		f.BeginEntry(e.state)
	} else {
		f.BeginBody(e.state)
	}
	f.EnterWaiting()
	f.SetChange(vm.Change{})
	if j.finished != nil {
		f.NoteRowTaken(j.finished.State)
	}
	f.FinishUpdate(j.then)
	return nil
}

// maxJumpSize bounds a jump. Each has its own lists, so many rows that lead to one vast state would multiply.
const maxJumpSize = 256

// newJump is nil for a switch that needs the general rules. The start has no rule.
func (b *builder) newJump(rule *vm.Rule, m vm.Move, finished *vm.Task) *jump {
	j := &jump{rule: rule, finished: finished, then: vm.StepComplete, leaf: m.Leaf, plans: b.plans}
	change := vm.Change{Target: m.Leaf, Base: m.Base}
	if rule != nil {
		change.Source = b.deepest
		j.acts = rule.Set != nil || len(rule.Do) > 0 || rule.Trigger == vm.After
		if finished == nil {
			j.then = vm.StepTick
		}
	}
	if m.Leaf.Depth < m.Base || finished != nil && finished.State.Depth < m.Base || m.Leaf.Summary == nil {
		return nil
	}
	for s := change.Source; s != nil && s.Depth >= m.Base; s = s.Parent {
		if !b.covered(rule, whyNotLeft(s)) {
			return nil
		}
		j.addExits(s)
	}
	for _, s := range m.Leaf.Summary.Path[m.Base:] {
		if !b.knows(s) || !b.covered(rule, whyNotEntered(s)) {
			return nil
		}
		j.addEntries(s)
	}
	size := len(j.exits) + len(j.entries) + len(j.clear) + m.Leaf.Depth
	if !b.spend(1+size/4) || size > maxJumpSize || len(b.program.Changes) > maxID {
		return nil
	}
	j.change = uint16(len(b.program.Changes))
	b.program.Changes = append(b.program.Changes, change)
	b.jumps = append(b.jumps, j)
	return j
}

func (j *jump) addExits(s *vm.State) {
	for _, t := range slices.Backward(s.Body.Tasks) {
		if t.Exit != nil || t.Flow != vm.FlowLeaf { // the other marks are about to be overwritten
			j.exits = append(j.exits, exit{task: t})
		}
	}
	if len(s.Cleanup) > 0 || s.Cooldown != nil {
		j.exits = append(j.exits, exit{state: s})
	}
}

func (j *jump) addEntries(s *vm.State) {
	add := func(e entry) {
		e.entered, e.state = uint16(s.Depth+1), s
		j.entries = append(j.entries, e)
	}
	j.clear = vm.AddSpans(j.clear, s.Clear)
	if len(s.Enter.Tasks) > 0 {
		add(entry{kind: beginEntry})
	}
	for _, rule := range s.Timed {
		add(entry{kind: startTimer, timer: rule})
	}
	for _, t := range s.Enter.Tasks {
		add(entry{kind: entryRow, task: t})
	}
	if len(s.Enter.Tasks) > 0 {
		add(entry{kind: endEntry})
	}
	for _, t := range s.Body.Tasks {
		add(entry{kind: bodyRow, task: t})
	}
}

// aim gives the jump its plan, if the states that it enters are all that decides that.
func (j *jump) aim(base int) {
	own := &j.plans.states[j.leaf.ID]
	for _, s := range j.leaf.Summary.Path[:base] {
		if canBeUnusual(s) {
			return
		}
	}
	j.to = own.active
}
