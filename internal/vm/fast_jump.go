package vm

// Making a jump, which fast_jump_derive.go has worked out.

// A Jump is a switch worked out at compile time, as flat lists of what there is to do on the way.
type Jump struct {
	id            uint16 // its place in Program.jumps
	leaf, entered uint16 // the head afterwards
	// then is where the update goes on: stepTick after a scan, and stepComplete after the start or a search.
	then step
	// mayBeArmed says that a state which stays has a delayed row, which may be armed.
	mayBeArmed bool
	// departs says that it has a set or exits, and ticksLast that its last step enters the plan's sole task, a shared row.
	departs, ticksLast bool

	plan  *FastPlan
	set   func(*Agent) // the row's
	exits []exitStep
	clear []maskedWord
	steps *enterStep // a list, since a loop over it has least to save around its calls

	change   Change
	finished *State // whose result a search takes
}

// exitStep exits a task, or ends a state that has a cleanup or a cooldown.
type exitStep struct {
	task  *Task
	state *State
}

type enterStep struct {
	kind    enterKind
	entered uint16 // how many states are entered by then
	task    *Task
	timer   *Rule
	state   *State
	next    *enterStep
}

type enterKind uint8

const (
	enterBodyRow   enterKind = iota // which is expected to run
	enterSharedRow                  // the same, with nothing to do but call its Enter
	enterTimer
	enterBeginEntry
	enterEntryRow // which is expected to succeed
	enterEndEntry
)

// leaveRange finishes an update in which a folded row may hold.
func (a *Agent) leaveRange(plan *FastPlan) {
	if plan.unchained != nil {
		a.Plan, a.WentGeneral = plan.unchained, true
		a.Follow(plan.unchained)
		return
	}
	if j := a.Decide(&plan.Shortcut); j != nil && a.unattended() {
		a.Take(j)
		return
	}
	a.takeOver(stepScan, pickup{})
}

// Take makes a jump, and goes on with the rest of the update.
func (a *Agent) Take(j *Jump) {
	if j.change.Source != nil {
		a.countTransition()
	}
	if a.Wake = Never; j.departs {
		a.depart(j)
	}
	a.jump = j.id
	a.clearWords(j.clear)
	Cell[Head](a, 0).Leaf = j.leaf
	for step := j.steps; step != nil; step = step.next {
		switch Cell[Head](a, 0).Entered = step.entered; step.kind {
		case enterSharedRow:
			t := step.task
			a.Task, *a.Mark(t) = t.ID, MarkRunning
			if answer := t.Enter(t.Shared, a); answer != Running || *a.Mark(t) != MarkRunning {
				a.finishJump(j, step, a.recordResult(t, a.Mark(t), answer))
				return
			}
		case enterBodyRow:
			if result := a.EnterTask(step.task); result != Running {
				a.finishJump(j, step, result)
				return
			}
		case enterTimer:
			a.StartTimer(step.timer)
		default:
			if !a.takeEntryStep(j, step) {
				return
			}
		}
	}
	plan := j.plan
	if j.mayBeArmed {
		plan = a.heedArmed(plan)
	}
	Cell[Head](a, 0).Entered, a.jump, a.Plan = j.entered, 0, plan
	if len(plan.timed) > 0 {
		a.Wake = min(a.Wake, a.firstTimer(plan))
	} else if len(plan.timers) > 0 {
		a.Wake = min(a.Wake, a.firstOf(plan.timers))
	}
	switch t := plan.SoleTask; {
	case j.then == stepComplete:
		// With something sent, the next update has to be a general one anyway.
		if a.Wake == 0 && (a.Side == nil || !a.Side.hasWork()) {
			a.takeOver(stepComplete, pickup{})
		}
	case a.Now >= a.Wake:
		a.takeOver(stepTick, pickup{})
	case j.ticksLast: // which is known to run, and is the current node
		if answer := t.Tick(t.Shared, a); answer != Running || a.Now >= a.Wake {
			a.TakeOverAfter(t, answer)
		}
	case t != nil:
		a.followTask(t)
	case len(plan.Steps) > 0:
		a.FollowSteps(plan)
	}
}

func (a *Agent) depart(j *Jump) {
	if j.set != nil {
		j.set(a)
	}
	a.jump = j.id
	for _, step := range j.exits {
		if step.task != nil {
			a.ExitTask(step.task)
		} else {
			a.cleanUp(step.state)
			a.startCooldown(step.state)
		}
	}
}

// heedArmed is the plan to follow in place of one whose delayed rows may be armed.
func (a *Agent) heedArmed(plan *FastPlan) *FastPlan {
	switch {
	case !a.anyArmed(plan):
	case plan.armed != nil && !plan.armed.AlwaysGeneral:
		return plan.armed
	default:
		a.Disturb()
	}
	return plan
}

// takeEntryStep reports whether the jump goes on.
func (a *Agent) takeEntryStep(j *Jump, step *enterStep) bool {
	switch step.kind {
	case enterBeginEntry:
		*a.Flags(step.state) = FlagEntering
	case enterEndEntry:
		a.exitTasks(step.state.Enter.Tasks)
		*a.Flags(step.state) = 0
	default:
		if result := a.EnterTask(step.task); result != Succeeded {
			a.finishJump(j, step, result)
			return false
		}
	}
	return true
}

// finishJump hands over to the general code when a task's Enter has not answered as expected.
func (a *Agent) finishJump(j *Jump, step *enterStep, result Status) {
	a.jump = 0
	f := a.Open(a.OwnRegion())
	f.pickup = pickup{task: step.task, answer: result}
	f.SetChange(j.change)
	if step.kind == enterEntryRow {
		f.beginEntry(step.state)
	} else {
		f.beginBody(step.state)
	}
	f.EnterWaiting()
	f.SetChange(Change{})
	if j.finished != nil {
		f.markOnce(j.finished, rowTaken)
	}
	f.finishUpdate(j.then)
}
