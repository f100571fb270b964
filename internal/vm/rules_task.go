package vm

// Entering, ticking and exiting one task: section 5 of the execution rules.

import (
	"fmt"

	"github.com/statetree-go/statetree/trace"
)

// mark is how far a task has come. Zero is at rest.
type mark uint8

const (
	markStatus  mark = 0b11
	markRunning      = mark(Running)
	markExited  mark = 1 << 2
	markKept    mark = 1 << 3 // carried through a restart, and waiting for its body
	// The result that a task gave outside its Enter or Tick waits here for step 4.
	pendingShift      = 4
	markPending  mark = 0b11 << pendingShift
)

func (m mark) status() Status { return Status(m & markStatus) }

// open reports whether the task has had its Enter and not its Exit.
func (m mark) open() bool { return m&markStatus != 0 && m&markExited == 0 }

func (m mark) running() bool { return m&(markStatus|markExited) == markRunning }

func (a *Agent) mark(t *Task) *mark { return Cell[mark](a, t.Mark) }

// Current is the node that is being called.
func (a *Agent) Current() *Task { return a.host.Program.Tasks[a.task] }

// Calling makes t the node that is being called, and returns the ID to put back.
func (a *Agent) Calling(id uint32) (outer uint32) {
	outer, a.task = a.task, id
	return outer
}

func (a *Agent) enterTask(t *Task) Status {
	a.task = t.ID
	data := a.DataOf(t)
	if t.wordSized {
		*(*[8]byte)(data) = *(*[8]byte)(t.Template)
	} else if t.Template != nil {
		t.DataType.Copy(data, t.Template)
	}
	if t.Bind != nil {
		t.Bind(a)
	}
	m := a.mark(t)
	*m = markRunning // before the call: an Enter that panics still gets its Exit
	if a.traced() {
		a.reach(&t.Site)
		a.traceTask(trace.TaskEntered, t, Unset)
	}
	if t.Enter == nil {
		return Running
	}
	if answer := t.Enter(data, a); answer != Running || *m != markRunning {
		return a.recordResult(t, m, answer)
	}
	return Running
}

// tickTask ticks a running task.
func (a *Agent) tickTask(t *Task) Status { return a.record(t, a.askTask(t)) }

// askTask calls a running task's Tick, if there is reason to.
func (a *Agent) askTask(t *Task) Status {
	if t.Tick == nil || *a.mark(t)&markPending != 0 || t.Ticking == TickOnEvents && !a.seesEvents(t) {
		return Running
	}
	a.task = t.ID
	return t.Tick(a.DataOf(t), a)
}

// holdAnswer keeps a task's result for record to find.
func (a *Agent) holdAnswer(t *Task, answer Status) {
	if m := a.mark(t); answer != Running {
		a.checkResult(t, answer)
		*m = *m&^markPending | mark(answer)<<pendingShift
	}
}

func (a *Agent) checkResult(t *Task, answer Status) {
	if answer != Succeeded && answer != Failed {
		a.task = t.ID
		panic(fmt.Errorf("answered %q; a task answers Running, Succeeded or Failed", answer))
	}
}

// record notes what a running task answered.
func (a *Agent) record(t *Task, answer Status) Status {
	m := a.mark(t)
	if answer == Running && *m&markPending == 0 {
		return Running
	}
	return a.recordResult(t, m, answer)
}

func (a *Agent) recordResult(t *Task, m *mark, result Status) Status {
	if result == Running {
		result = Status(*m & markPending >> pendingShift)
	}
	a.checkResult(t, result)
	*m = mark(result)
	if a.side != nil {
		a.side.mailbox.finished(t)
		a.traceTask(trace.TaskFinished, t, result)
	}
	return result
}

// exitTask exits t if it is open. A second call does nothing, which lets the
// unwinding after a fault simply start over when an Exit panics.
func (a *Agent) exitTask(t *Task) {
	m := a.mark(t)
	if !m.open() {
		return
	}
	for i := len(t.Children) - 1; i >= 0; i-- {
		a.exitTask(t.Children[i])
	}
	if t.Flow == FlowRun {
		a.stopRun(t)
	}
	a.task = t.ID
	if t.BindOnExit && !a.faulting {
		t.Bind(a)
	}
	*m = *m&markStatus | markExited
	if a.side != nil {
		a.side.release(t)
		a.traceTask(trace.TaskExited, t, m.status())
	}
	if t.Exit != nil {
		t.Exit(a.DataOf(t), a)
	}
}

func (a *Agent) exitTasks(tasks []*Task) {
	for i := len(tasks) - 1; i >= 0; i-- {
		a.exitTask(tasks[i])
	}
}

// runInstant runs a row of cleanup or do, whose result nobody wants.
func (a *Agent) runInstant(t *Task) {
	a.enterTask(t)
	a.exitTask(t)
}

func (a *Agent) notify(t *Task, hook Notice) {
	if hook != nil {
		a.task = t.ID
		hook(a.DataOf(t), a)
	}
}

// Finish gives the current task a result, which its group takes when it next
// reaches the task.
func (a *Agent) Finish(result Status) { a.finishTask(a.currentTask("Finish"), result) }

func (a *Agent) finishTask(t *Task, result Status) {
	if result != Succeeded && result != Failed {
		panic(fmt.Errorf("finished as %q; a task finishes as Succeeded or Failed", result))
	}
	if m := a.mark(t); m.running() && *m&markPending == 0 {
		*m |= mark(result) << pendingShift
		if a.side != nil {
			a.side.mailbox.finished(t)
		}
		a.disturb()
	}
}

// currentTask is the node being called, for something that a function or a
// condition may not do because selection only reads.
func (a *Agent) currentTask(what string) *Task {
	if !a.busy {
		panic(fmt.Errorf("%s needs the Context of a call that is under way, other than Debug: to reach the agent later, take a Handle", what))
	}
	t := a.Current()
	if t == nil || t.Mark == 0 {
		panic(fmt.Errorf("%s is for tasks and evaluators; a condition or a function only reads", what))
	}
	return t
}

// release ends what a task that is being exited still has outstanding.
func (s *side) release(t *Task) {
	s.unbind(t, 0)
	s.mailbox.close(t)
}

// Act panics unless the node that is being called may change its agent.
func (a *Agent) Act(what string) { a.currentTask(what) }
