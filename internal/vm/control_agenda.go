package vm

// The agenda: the steps of a plan that the game has decided, run one after
// another on a path of their own.

import (
	"errors"
	"unsafe"

	"github.com/statetree-go/statetree/trace"
)

// MaxSteps bounds the steps that wait in one agent's agenda.
const MaxSteps = 256

// ErrPlanFull is the answer to one step too many.
var ErrPlanFull = errors.New("at most 256 steps can wait in a plan")

// Agenda is what a program needs to run plans.
type Agenda struct {
	Region *Region
	Steps  []*Callable // by their place among the region's roots
	At     Offset      // an agendaRecord
}

// agendaRecord is what outlasts a plan, for the tasks that await one.
type agendaRecord struct {
	serial uint32 // of the latest plan
	failed uint32 // bit n is set if the nth plan before that was settled without success
}

// AgendaSize is the room for an agendaRecord, which is aligned to 4.
const AgendaSize = uint32(unsafe.Sizeof(agendaRecord{}))

// agenda is the plan that an agent has under way.
type agenda struct {
	steps []Call // the current one first
	done  int    // how many have succeeded
	// open says that the plan is not settled, and dispatched that it is no anonymous work.
	open, dispatched bool
	// started says that the path belongs to the first of steps. A path that runs
	// without it has been abandoned, and is stopped before the update is over.
	started bool
}

func (a *Agent) agendaRecord() *agendaRecord { return Cell[agendaRecord](a, a.host.Program.Agenda.At) }

// OpenPlan makes room for some steps, which the caller then adds with AddStep
// before it calls ClosePlan. With replace they are a dispatch, whose outcome goes to watcher.
func (a *Agent) OpenPlan(steps int, replace bool, watcher Watcher) error {
	if a.Ended() {
		return ErrEnded
	}
	if g := a.governance(); g != nil && !replace {
		steps += len(g.agenda.steps)
	}
	if steps > MaxSteps {
		return ErrPlanFull
	}
	g := a.needGovernance()
	if replace {
		a.endAgenda(Outcome{Progress: WorkCanceled, Reason: ReasonReplaced})
	}
	if !g.agenda.open {
		record := a.agendaRecord()
		record.serial, record.failed = record.serial+1, record.failed<<1
		g.agenda.open, g.agenda.dispatched, g.dispatcher = true, replace, watcher
	}
	return nil
}

// AddStep appends a step, and returns it for its arguments to be filled in.
func (a *Agent) AddStep(call Call) *Call {
	q := &a.side.governance.agenda
	q.steps = append(q.steps, call)
	return &q.steps[len(q.steps)-1]
}

// ClosePlan ends what OpenPlan began.
func (a *Agent) ClosePlan() { a.afterRequest() }

// PlanSerial numbers the agent's latest plan, from 1.
func (a *Agent) PlanSerial() uint32 { return a.agendaRecord().serial }

// PlanResult is Running while the plan with a serial is open. One that is too old to be remembered has failed.
func (a *Agent) PlanResult(serial uint32) Status {
	record := a.agendaRecord()
	age := record.serial - serial
	if g := a.governance(); age == 0 && g != nil && g.agenda.open {
		return Running
	}
	return StatusOf(age < 32 && record.failed>>age&1 == 0)
}

// CancelPlan reports whether there was a plan.
func (a *Agent) CancelPlan() bool {
	if g := a.governance(); g == nil || !g.agenda.open {
		return false
	}
	a.endAgenda(Outcome{Progress: WorkCanceled, Reason: ReasonCanceled})
	a.afterRequest()
	return true
}

// PlanSteps gives the steps that have yet to succeed, to read; how many have;
// and whether the first is running.
func (a *Agent) PlanSteps() (steps []Call, done int, started bool) {
	if g := a.governance(); g != nil {
		return g.agenda.steps, g.agenda.done, g.agenda.started
	}
	return nil, 0, false
}

// endAgenda settles the open plan, if there is one. It calls no node.
func (a *Agent) endAgenda(outcome Outcome) {
	g := a.governance()
	if g == nil || !g.agenda.open {
		return
	}
	if outcome.Progress != WorkSucceeded {
		a.agendaRecord().failed |= 1
	}
	outcome.Step = g.agenda.done
	watcher := g.dispatcher
	g.agenda, g.dispatcher = agenda{steps: emptied(g.agenda.steps)}, nil
	a.disturb() // a task may be awaiting this
	if a.traced() {
		a.traceControl(trace.PlanSettled, outcome.String())
	}
	if watcher != nil {
		watcher(a, outcome)
	}
}
