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
	if a.Busy || a.Status() == Running {
		return ErrRunning
	}
	if err := a.Supplied(); err != nil {
		return err
	}
	a.beginRecorded(true, 0)
	if seat := a.host.Seat; seat != nil {
		seat.RestartClock()
	} else {
		a.Now, a.Updates = 0, 0
	}
	a.start()
	return a.Err()
}

func (a *Agent) start() {
	a.Busy = true
	defer a.conclude(Unset)
	a.Begin()
}

// Begin is update 0. The caller has made the agent busy, and concludes it.
func (a *Agent) Begin() {
	a.Dt, a.WentGeneral = 0, true
	if a.Side != nil {
		a.Side.Fault, a.Side.Last = nil, nil
	}
	if a.host.Program.Controlled {
		a.beginControlled()
	} else {
		a.startMain()
	}
}

func (a *Agent) startMain() {
	if p := a.host.Program; a.Side == nil && a.Top() == p.Main() {
		if j := a.Decide(&p.start); j != nil {
			Cell[Head](a, 0).Status = Running
			a.Take(j)
			return
		}
	}
	f := a.Open(a.OwnRegion())
	f.start()
	f.Settle()
}

// Advance runs an update whose clock has been set.
func (a *Agent) Advance() {
	if a.Now < a.Wake {
		a.Follow(a.Plan)
	} else {
		a.FollowTimers(a.Plan)
	}
}

// Stop stops the tree: at once, or at the end of the update that asks for it.
func (a *Agent) Stop() {
	if a.Status() == Unset || a.Ended() {
		return
	}
	a.StopAsked = true
	a.Disturb()
	if !a.Busy {
		a.Busy, a.Dt = true, 0 // no time passes for the ticks of the exit groups
		a.ConcludeWith(Running, nil)
	}
}

// conclude ends a start or an update. It must be deferred directly, so that it
// can turn a panic into a fault.
func (a *Agent) conclude(before Status) { a.ConcludeWith(before, recover()) }

// ConcludeWith ends a start or an update, with what was recovered from it.
func (a *Agent) ConcludeWith(before Status, panicked any) {
	if a.host.Program.Controlled {
		a.concludeControlled(panicked)
		panicked = nil
	} else if panicked == nil && a.StopAsked && a.Status() == Running {
		panicked = a.Attempt(func() { a.Open(a.OwnRegion()).stop(Stopped) })
	}
	if panicked != nil {
		a.unwind(panicked)
	}
	status := a.Status()
	if status != Running {
		a.retire(status)
	}
	a.Busy, a.StopAsked = false, false
	if a.Run != nil {
		a.returnRunner()
	}
	if a.Recorded() {
		a.Side.Recorder.EndUpdate(a)
	}
	if status != before && a.host.OnStatus != nil {
		a.host.OnStatus(a, status)
	}
	if a.Side != nil {
		a.DeliverNotices()
	}
}

func (a *Agent) retire(status Status) {
	a.Plan, a.Wake = nil, Never
	if s := a.Side; s != nil {
		s.Armed, s.DeferredBroadcasts, s.hearing = Emptied(s.Armed), s.DeferredBroadcasts[:0], false
		s.Mailbox.discard()
		a.traceEnd(status)
	}
}

func (f *Frame) start() {
	f.Head.Leaf, f.Head.Entered, f.Head.Status = 0, 0, Running
	f.Unlatch()
	outer := f.SetChange(Change{})
	started := f.startTree(f.RootOf(f.Region).Tree)
	f.SetChange(outer)
	if !started {
		f.end(Failed)
	}
	f.complete()
}

func (f *Frame) update(from step) {
	f.decideFrom(from)
	f.tickFrom(from)
}

// decideFrom is what is left of steps 1 to 3.
func (f *Frame) decideFrom(from step) {
	if from == stepClock {
		f.markDue(f.Region)
		f.evaluateTrees()
	}
	if from <= stepScan {
		if f.Latched() {
			f.advanceLatch()
		}
		if f.Running() && !f.Latched() {
			f.scanStep()
		}
	} else if from == stepRows {
		f.scan(&round{polled: true})
	}
}

// tickFrom is what is left of steps 4 and 5.
func (f *Frame) tickFrom(from step) {
	if from <= stepTick {
		f.tickStates()
		f.pickup = pickup{}
	}
	f.complete()
	f.endInbox()
}

func (f *Frame) endInbox() {
	if in := f.InboxOf(f.Region); in != nil {
		in.endUpdate()
	}
}

func (a *Agent) markDue(region *Region) {
	if in := a.InboxOf(region); in != nil {
		in.due = len(in.Queue)
	}
}

func (f *Frame) evaluateTrees() {
	for _, s := range f.Path[:f.Live()] {
		if s.IsRoot() {
			f.evaluate(s.Tree)
		}
	}
}

func (f *Frame) stop(status Status) {
	if f.Entered() > 0 {
		f.stopTree(f.Path[0])
	}
	f.end(status)
}
