package vm

// Start, update and stop: section 3 of the execution rules.

import "errors"

// step is how far an update has come.
type step uint8

const (
	stepClock    step = iota // nothing has been done
	stepScan                 // the evaluators have been ticked
	stepRows                 // the effects that need no event have run, and nothing waited in the inbox
	stepTick                 // the scan is over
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
	if a.side != nil {
		a.side.tap.begin(true, 0)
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
	a.delta, a.wentGeneral = 0, true
	if a.side != nil {
		a.side.fault, a.side.last = nil, nil
	}
	if a.host.Program.governed {
		a.beginGoverned()
	} else {
		a.startMain()
	}
}

func (a *Agent) startMain() {
	if p := a.host.Program; a.side == nil && a.Top() == p.Main() {
		if j := a.decide(&p.start); j != nil {
			Cell[head](a, 0).status = Running
			a.take(j)
			return
		}
	}
	f := a.open(a.ownRegion())
	f.start()
	f.settle()
}

// advance runs an update whose clock has been set.
func (a *Agent) advance() {
	if a.now < a.wake {
		a.follow(a.plan)
	} else {
		a.followTimers(a.plan)
	}
}

// Stop stops the tree: at once, or at the end of the update that asks for it.
func (a *Agent) Stop() {
	if a.Status() == Unset || a.Ended() {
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
	if a.host.Program.governed {
		a.govern(panicked)
		panicked = nil
	} else if panicked == nil && a.stopAsked && a.Status() == Running {
		panicked = a.attempt(func() { a.open(a.ownRegion()).stop(Stopped) })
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
	if a.side != nil {
		a.endTapped()
	}
	if status != before && a.host.OnStatus != nil {
		a.host.OnStatus(a, status)
	}
	if a.side != nil {
		a.deliverNotices()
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
	f.decideFrom(from)
	f.tickFrom(from)
}

// decideFrom is what is left of steps 1 to 3.
func (f *frame) decideFrom(from step) {
	if from == stepClock {
		f.markDue(f.region)
		f.evaluateTrees()
	}
	if from <= stepScan {
		if f.latched() {
			f.advanceLatch()
		}
		if f.running() && !f.latched() {
			f.scanStep()
		}
	} else if from == stepRows {
		f.scan(&round{polled: true})
	}
}

// tickFrom is what is left of steps 4 and 5.
func (f *frame) tickFrom(from step) {
	if from <= stepTick {
		f.tickStates()
		f.pickup = pickup{}
	}
	f.complete()
	f.endInbox()
}

func (f *frame) endInbox() {
	if in := f.inboxOf(f.region); in != nil {
		in.endUpdate()
	}
}

func (a *Agent) markDue(region *Region) {
	if in := a.inboxOf(region); in != nil {
		in.due = len(in.queue)
	}
}

func (f *frame) evaluateTrees() {
	for _, s := range f.path[:f.live()] {
		if s.IsRoot() {
			f.evaluate(s.Tree)
		}
	}
}

func (f *frame) stop(status Status) {
	if f.entered() > 0 {
		f.stopTree(f.path[0])
	}
	f.end(status)
}
