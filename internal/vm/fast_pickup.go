package vm

// How the general code picks up an update that a fast path has begun.

// pickup is what a plan found out before it handed an update to the general
// code, which must not ask or tick anything a second time.
type pickup struct {
	rule *Rule // the first continuous row whose if holds

	task   *Task // the last task that was ticked
	answer Status

	state  *State // the state whose candidates were last reviewed
	winner *Tree
}

// catchingUp reports whether step 4 is still passing over what the plan has done.
func (p *pickup) catchingUp() bool { return p.task != nil || p.state != nil }

// recall gives what a task has answered already. Catching up ends with the last that was called.
func (p *pickup) recall(t *Task) (answer Status, last bool) {
	if t != p.task {
		return Running, false
	}
	answer, *p = p.answer, pickup{}
	return answer, true
}

func (f *Frame) tick(t *Task) Status {
	if !f.pickup.catchingUp() || t.Ticking == TickOnTimer {
		return f.tickTask(t)
	}
	if answer, last := f.pickup.recall(t); last {
		return f.record(t, answer)
	}
	return Running
}

// enter is enterTask, except for the rows that a jump has entered already.
func (f *Frame) enter(t *Task) Status {
	if !f.pickup.catchingUp() {
		return f.EnterTask(t)
	}
	answer, _ := f.pickup.recall(t)
	return answer
}

// TakeOverAfter is a function of its own to keep the frames of its callers small.
//
//go:noinline
func (a *Agent) TakeOverAfter(t *Task, answer Status) {
	if t.behavior != nil {
		t, answer = t.behavior, a.answerFor(t.behavior, t, answer)
	}
	a.takeOver(stepTick, pickup{task: t, answer: answer})
}

// takeOver runs the general code from some point of an update to its end.
func (a *Agent) takeOver(from step, at pickup) {
	f := a.Open(a.OwnRegion())
	f.pickup, a.WentGeneral = at, true
	if from == stepClock && a.Side != nil {
		a.takeMail()
		a.broadcastDeferred()
		if g := a.Side.Control; g.Active() {
			a.updateControlled(g)
			return
		}
	}
	f.finishUpdate(from)
}
