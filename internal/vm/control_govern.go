package vm

// An agent is governed if its program has a stack of layers or an agenda of
// plans. Whatever asks something of those gives the agent a side record and
// disturbs it, which brings its update here. So the fast paths know nothing of
// them, and an agent that only sits in a layer is like any other.

import (
	"slices"
	"time"
)

// governance is the part of a side record that serves a governed agent.
type governance struct {
	agenda agenda
	// pending says that the stack has work for the next safe point.
	pending bool
	// backed says that a command is running which the game carries out.
	backed bool

	// These last only as long as an update or a call.
	outside  bool // what is being concluded is no update
	holding  bool // a switch waits for a handoff, so no new one may begin
	dropping bool // the step of a plan that is settled is being stopped

	// These are the host's, and no part of the agent's state.
	watchers
	notices    []func()
	delivering bool
}

func (g *governance) active() bool { return g != nil && (g.pending || g.agenda.open) }

func (g *governance) vacant() bool { return g == nil || !g.active() && !g.backed }

func (a *Agent) needGovernance() *governance {
	s := a.needSide()
	if s.governance == nil {
		s.governance = &governance{}
	}
	return s.governance
}

// governance is nil for an agent that has never needed one.
func (a *Agent) governance() *governance {
	if a.side == nil {
		return nil
	}
	return a.side.governance
}

// deriveGovernance lets the host reach the whole blackboard, whichever tree runs.
func (p *Program) deriveGovernance() {
	p.governed = p.Stack != nil || p.Agenda != nil
	for _, root := range p.Regions[0].Roots {
		tree := root.Tree
		tree.Reach = slices.Clip(tree.Variables)
		if !p.governed {
			continue
		}
		named := map[string]bool{}
		for _, v := range tree.Variables {
			named[v.Name] = true
		}
		for _, v := range p.Variables {
			if !v.Param && !named[v.Name] {
				tree.Reach = append(tree.Reach, v)
			}
		}
	}
}

// Ended reports whether the agent has run, and runs no longer. Between the end
// of one layer's tree and the start of the next, it has not.
func (a *Agent) Ended() bool {
	status := a.Status()
	return status != Running && status != Unset && (!a.busy || !a.host.Program.governed)
}

func (a *Agent) beginGoverned() {
	if a.host.Program.Stack == nil {
		a.outsideUpdate(a.startMain)
		return
	}
	a.outsideUpdate(func() {
		if a.switchWanted() { // only after a load: an agent that is not running follows each request at once
			a.chooseRequested()
		}
		a.startChosen()
		a.notePending()
	})
}

// outsideUpdate runs work whose conclusion is not that of an update: it neither
// runs the plan nor applies a request. Where there can be neither, it takes no side record.
func (a *Agent) outsideUpdate(work func()) {
	quiet := false
	defer func() {
		if !quiet && a.host.Program.governed {
			a.needGovernance().outside = true
		}
	}()
	work()
	quiet = a.governance() == nil && a.Status() == Running
}

// updateGoverned is steps 1 to 5 for the layer's tree. The start of an update is a safe point.
func (a *Agent) updateGoverned(g *governance) {
	p := a.host.Program
	if g.agenda.open {
		a.markDue(p.Agenda.Region)
	}
	if g.pending {
		a.arbitrate(true)
		if g.holding = a.switchWanted() && a.anyLatched(); a.Status() != Running {
			return
		}
	}
	a.markDue(p.Regions[0])
	f := a.open(p.Regions[0])
	f.updateMarked(g.holding)
	f.settle()
}

// updateMarked is update for a path whose due events have been marked. While a
// switch is held up, handoffs go on and tasks tick, but no row is taken: or a
// tree that went from one latch straight into the next would never let it through.
func (f *frame) updateMarked(holding bool) {
	f.evaluateTrees()
	if !holding {
		f.update(stepScan)
		return
	}
	if f.latched() {
		f.advanceLatch()
	}
	f.tickStates()
	f.endInbox()
}

// govern ends an update, a start, a stop or a call of the host's: it runs the
// plan, and is a safe point. It deals with any fault, and leaves nothing to stop.
func (a *Agent) govern(panicked any) {
	g := a.governance()
	if panicked != nil {
		a.rescue(panicked)
	} else if g == nil && !a.stopAsked && a.Status() == Running {
		return
	}
	updating := g == nil || !g.outside && !a.side.paused
	if g != nil && g.agenda.open && updating && !a.stopAsked && a.Status() == Running {
		a.guardStep(a.runAgenda)
	}
	a.guardStep(a.dropAbandonedStep)
	if a.host.Program.Stack != nil {
		a.arbitrate(updating)
		a.guardStep(a.dropAbandonedStep) // the new tree may have dispatched
		a.arbitrate(false)
	}
	if a.stopAsked || a.Status() != Running {
		a.dissolve()
	}
	if g = a.governance(); g != nil {
		g.outside, g.holding = false, false
		a.restAgenda(g)
		if g.pending {
			a.disturb()
		}
	}
}

// guard runs work whose fault ends the layer's tree.
func (a *Agent) guard(work func()) {
	if fault := a.attempt(work); fault != nil {
		a.rescue(fault)
	}
}

func (a *Agent) rescue(panicked any) {
	a.unwind(panicked)
	a.endAgenda(Outcome{Progress: WorkFailed, Reason: ReasonFault, Fault: a.Fault()})
}

// dissolve stops all that an agent which is ending has under way.
func (a *Agent) dissolve() {
	a.dropPlan(ReasonEnded)
	a.stopMain()
	a.Abandon()
	for i := 0; a.side != nil && i < len(a.side.inboxes); i++ {
		a.side.inboxes[i].reset()
	}
}

// Abandon settles the plan and the command of an agent that is not running, and will not.
func (a *Agent) Abandon() {
	a.endAgenda(Outcome{Progress: WorkCanceled, Reason: ReasonEnded})
	if a.host.Program.Stack != nil {
		a.settleCommand(Outcome{Progress: WorkCanceled, Reason: ReasonEnded})
		a.chooseRequested()
		if g := a.governance(); g != nil {
			g.pending = false
		}
	}
}

func (a *Agent) stopMain() {
	if a.Status() == Running {
		a.guard(func() { a.open(a.ownRegion()).stop(Stopped) })
	}
}

// afterRequest follows whatever a node or the host asks of the stack or the agenda.
func (a *Agent) afterRequest() {
	if !a.busy && a.Status() != Running {
		if g := a.governance(); g != nil && !g.agenda.open {
			a.restAgenda(g)
		}
		a.deliverNotices()
		return
	}
	g := a.needGovernance()
	a.notePending()
	if a.disturb(); !a.busy {
		a.busy, a.delta, g.outside = true, 0, true
		a.concludeWith(Running, nil)
	}
}

// timeless runs work in which no time passes for the tasks that are ticked.
func (a *Agent) timeless(work func()) {
	defer func(delta time.Duration) { a.delta = delta }(a.delta)
	a.delta = 0
	work()
}
