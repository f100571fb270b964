package vm

// Running an agenda's steps, after the layer's tree in each update.

import (
	"fmt"
	"slices"

	"github.com/statetree-go/statetree/trace"
)

func (a *Agent) stepStatus() Status {
	if agenda := a.host.Program.Agenda; agenda != nil {
		return Cell[head](a, agenda.Region.Head).status
	}
	return Unset
}

// dropPlan cancels the plan and stops its step. What that step dispatches as it exits goes too.
func (a *Agent) dropPlan(reason string) {
	a.endAgenda(Outcome{Progress: WorkCanceled, Reason: reason})
	a.guardStep(a.dropAbandonedStep)
	a.endAgenda(Outcome{Progress: WorkCanceled, Reason: reason})
	if agenda := a.host.Program.Agenda; agenda != nil {
		if in := a.inboxOf(agenda.Region); in != nil {
			in.reset()
		}
	}
}

func (a *Agent) dropAbandonedStep() {
	if g := a.governance(); a.stepStatus() == Running && !g.agenda.started {
		g.dropping = true
		defer func() { g.dropping = false }()
		a.timeless(func() { a.open(a.host.Program.Agenda.Region).stop(Stopped) })
	}
}

// guardStep is guard for work on the step's path, which is where a fault is then said to be.
func (a *Agent) guardStep(work func()) {
	if fault, _ := a.attempt(work).(*Fault); fault != nil {
		fault.State = a.deepestIn(a.host.Program.Agenda.Region).Path()
		a.rescue(fault)
	}
}

// runAgenda updates one step, and starts the steps that follow as far as they end at once.
// A node may replace the plan in any of the calls that it makes.
func (a *Agent) runAgenda() {
	g, region := a.side.governance, a.host.Program.Agenda.Region
	q, updated := &g.agenda, false
	for starts := len(q.steps); q.open; {
		if !q.started {
			if a.dropAbandonedStep(); len(q.steps) == 0 {
				a.endAgenda(Outcome{Progress: WorkSucceeded, Reason: ReasonFinished})
				return
			}
			if starts--; starts < 0 || g.holding {
				return
			}
			a.startStep(q)
		}
		if q.started && !updated && a.stepStatus() == Running {
			updated = true
			a.open(region).updateMarked(g.holding)
		}
		switch status := a.stepStatus(); {
		case !q.started:
		case status == Running:
			return
		case status == Succeeded:
			q.steps, q.done, q.started = slices.Delete(q.steps, 0, 1), q.done+1, false
		default:
			a.endAgenda(Outcome{Progress: WorkFailed, Reason: ReasonFinished})
		}
	}
}

func (a *Agent) startStep(q *agenda) {
	agenda, call := a.host.Program.Agenda, &q.steps[0]
	step := agenda.Steps[call.root]
	a.choose(step, call)
	q.started, a.wentGeneral = true, true
	if a.traced() {
		a.traceText(trace.StepStarted, fmt.Sprintf("%d of %d: %s", q.done+1, q.done+len(q.steps), step.describe(*call)))
	}
	a.timeless(a.open(agenda.Region).start)
}

// restAgenda keeps the agent from its fast paths, and from sleep, unless its step only waits.
// In a driven pool a step, like any tree, is ticked and polled only when something wakes the agent.
func (a *Agent) restAgenda(g *governance) {
	agenda := a.host.Program.Agenda
	if agenda == nil {
		return
	}
	in := a.inboxOf(agenda.Region)
	if !g.agenda.open {
		if in != nil {
			in.reset()
		}
		return
	}
	if a.stepStatus() != Running || in != nil && in.waiting() || a.latchedIn(agenda.Region) {
		a.disturb()
		return
	}
	deepest := a.deepestIn(agenda.Region)
	plan := a.planOf(deepest)
	waits := plan.simple && len(plan.steps) == 0 && len(plan.ranges.list) == 0 && len(deepest.Enter.Tasks) == 0
	if cursor := a.host.cursor; waits || cursor != nil && cursor.pool.Driven && !plan.alwaysGeneral {
		a.wake = min(a.wake, a.quietUntil(plan))
	} else {
		a.disturb()
	}
}

// anyLatched reports whether the layer's tree or the step is in a handoff.
func (a *Agent) anyLatched() bool {
	p := a.host.Program
	return a.latchedIn(p.Regions[0]) || p.Agenda != nil && a.latchedIn(p.Agenda.Region)
}

// runningStep is the region of the step that runs, or nil.
func (a *Agent) runningStep() *Region {
	if a.stepStatus() != Running {
		return nil
	}
	return a.host.Program.Agenda.Region
}
