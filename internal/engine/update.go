package engine

// Start, update and stop: section 3 of the execution rules.

import (
	"errors"
	"time"

	"github.com/statetree-go/statetree/internal/value"
)

// step is how far an update has come.
type step uint8

const (
	stepClock    step = iota // nothing has been done
	stepScan                 // the evaluators have been ticked
	stepTick                 // no row won
	stepComplete             // the states have been ticked
)

// ErrRunning is the answer to starting a tree twice.
var ErrRunning = errors.New("the tree is already running")

// Start starts the tree, and returns its fault if it has one.
func (a *Agent) Start() error {
	if a.busy || a.Status() == Running {
		return ErrRunning
	}
	if err := a.Supplied(); err != nil {
		return err
	}
	if cursor := a.host.cursor; cursor != nil {
		cursor.restartClock()
	} else {
		a.now, a.updates = 0, 0
	}
	a.start()
	return a.Err()
}

func (a *Agent) start() {
	a.busy = true
	defer a.conclude(Unset)
	a.begin()
}

func (a *Agent) begin() {
	a.delta, a.stirred = 0, true
	if a.side != nil {
		a.side.fault, a.side.last = nil, nil
	}
	f := a.open(a.host.Program.Regions[0])
	f.start()
	f.settle()
}

// Update runs one update of a lone agent. Most need only what is here.
func (a *Agent) Update(dt time.Duration) Status {
	plan, now := a.plan, a.now+dt
	if plan == nil || !plan.simple || a.busy || a.visiting || a.side != nil || dt < 0 || uint64(now) >= uint64(a.wake) {
		return a.updateFully(dt)
	}
	// A loop over the ranges would end at a point that depends on the state, and be guessed wrong.
	var within bool
	switch pair, base := &plan.pair, a.At(plan.ranges.base); plan.pairOf {
	case value.F32:
		within = pair[0].holds(floatAt[float32](base, &pair[0])) && pair[1].holds(floatAt[float32](base, &pair[1]))
	case value.F64:
		within = pair[0].holds(floatAt[float64](base, &pair[0])) && pair[1].holds(floatAt[float64](base, &pair[1]))
	default:
		within = a.inRanges(&plan.ranges)
	}
	if !within {
		return a.updateFully(dt)
	}
	a.now, a.delta = now, dt
	a.updates++
	if len(plan.steps) == 0 { // nothing so far can panic, so an agent that only waits is spared the defer
		return Running
	}
	a.tickGuarded(plan)
	return a.Status()
}

func (a *Agent) tickGuarded(plan *Plan) {
	defer func() {
		if a.busy {
			a.concludeWith(Running, recover())
		}
	}()
	a.busy, a.stirred = true, false
	if t := plan.soleTask; t == nil {
		a.followSteps(plan)
	} else if *a.mark(t) == markRunning { // followTask, without the call
		a.task = t.ID
		if answer := t.Tick(a.DataOf(t), a); answer != Running || a.now >= a.wake {
			a.takeOverAfter(t, answer)
		}
	}
	a.busy = a.stirred || a.run != nil // only then is there anything to conclude
}

func (a *Agent) updateFully(dt time.Duration) Status {
	a.updateGuarded(dt)
	return a.Status()
}

func (a *Agent) updateGuarded(dt time.Duration) {
	if a.plan == nil || a.busy || a.visiting {
		return
	}
	if a.side != nil {
		if a.side.paused {
			return
		}
		a.checkMail()
	}
	a.delta = max(dt, 0)
	a.now = min(later(a.now, a.delta), never-1)
	a.updates++
	a.busy = true
	defer a.conclude(Running)
	a.advance()
}

// advance runs an update whose clock has been set.
func (a *Agent) advance() {
	if a.now < a.wake {
		a.follow(a.plan)
	} else {
		a.ring(a.plan)
	}
}

// Stop stops the tree: at once, or at the end of the update that asks for it.
func (a *Agent) Stop() {
	if a.Status() != Running {
		return
	}
	a.stopAsked = true
	a.disturb()
	if !a.busy {
		a.busy, a.delta = true, 0 // no time passes for the ticks of the exit groups
		a.concludeWith(Running, nil)
	}
}

// conclude ends a start or an update. It must be deferred directly, so that it
// can turn a panic into a fault.
func (a *Agent) conclude(before Status) { a.concludeWith(before, recover()) }

func (a *Agent) concludeWith(before Status, panicked any) {
	if panicked == nil && a.stopAsked && a.Status() == Running {
		panicked = a.attempt(func() { a.open(a.host.Program.Regions[0]).stop(Stopped) })
	}
	if panicked != nil {
		a.unwind(panicked)
	}
	status := a.Status()
	if status != Running {
		a.retire(status)
	}
	a.busy, a.stopAsked = false, false
	if a.run != nil {
		a.returnRunner()
	}
	if status != before && a.host.OnStatus != nil {
		a.host.OnStatus(a, status)
	}
}

func (a *Agent) retire(status Status) {
	a.plan, a.wake = nil, never
	if s := a.side; s != nil {
		s.armed, s.echoes, s.hearing = emptied(s.armed), s.echoes[:0], false
		s.mailbox.discard()
		a.traceEnd(status)
	}
}

// takeOver runs the general code from some point of an update to its end.
func (a *Agent) takeOver(from step, at pickup) {
	f := a.open(a.host.Program.Regions[0])
	f.pickup, a.stirred = at, true
	if from == stepClock && a.side != nil {
		a.takeMail()
		a.echo()
	}
	f.update(from)
	f.settle()
}

func (f *frame) start() {
	f.head.leaf, f.head.entered, f.head.status = 0, 0, Running
	f.unlatch()
	outer := f.setChange(change{})
	started := f.startTree(f.rootOf(f.region).Tree)
	f.setChange(outer)
	if !started {
		f.end(Failed)
	}
	f.complete()
}

func (f *frame) update(from step) {
	if from == stepClock {
		if in := f.inboxOf(f.region); in != nil {
			in.due = len(in.queue)
		}
		for _, s := range f.path[:f.live()] {
			if s.IsRoot() {
				f.evaluate(s.Tree)
			}
		}
	}
	if from <= stepScan {
		if f.latched() {
			f.advanceLatch()
		}
		if f.running() && !f.latched() {
			f.scanStep()
		}
	}
	if from <= stepTick {
		f.tickStates()
		f.pickup = pickup{}
	}
	f.complete()
	if in := f.inboxOf(f.region); in != nil {
		in.endUpdate()
	}
}

func (f *frame) stop(status Status) {
	if f.entered() > 0 {
		f.stopTree(f.path[0])
	}
	f.end(status)
}
