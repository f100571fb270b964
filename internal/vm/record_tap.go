package vm

// What a recorder hears of one agent as it runs: its records, and the mail that it takes.

import (
	"time"

	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/trace"
)

// Tap is a recorder's hold on an agent. The recorder empties it between updates.
type Tap struct {
	Records []trace.Record
	// Mail is what the agent has taken, or in a replay what it is to take next.
	Mail []form.Doc
	// Err is why some mail could not be written down, or delivered.
	Err error

	// Begin and End surround each start and update of a lone agent, but not the host's callbacks.
	Begin func(start bool, dt time.Duration)
	End   func()
	// Unpack is set in a replay. It makes a parcel for a task of a value as it was written down.
	Unpack func(a *Agent, t *Task, goType string, encoded any) (Parcel, error)

	open bool
}

func (tap *Tap) begin(start bool, dt time.Duration) {
	if tap != nil && tap.Begin != nil {
		tap.open = true
		tap.Begin(start, dt)
	}
}

func (a *Agent) endTapped() {
	switch tap := a.side.tap; {
	case tap == nil:
	case tap.open:
		tap.open = false
		tap.End()
	case tap.Unpack != nil && a.side.governance != nil:
		a.side.governance.notices = nil // the recording has what those callbacks did
	}
}

// Tapped reports whether the agent has a tap.
func (a *Agent) Tapped() bool { return a.side != nil && a.side.tap != nil }

// SetTap takes the tap away for nil. In a crowd the agent must be one that is stored afterwards.
func (a *Agent) SetTap(tap *Tap) {
	if tap != nil || a.side != nil {
		a.needSide().setTap(tap)
	}
}

func (s *side) setTap(tap *Tap) {
	if s.tap = tap; tap == nil {
		if box := s.mailbox; box != nil && box.program == nil { // no handle has used it
			s.mailbox = nil
		}
		return
	}
	if s.mailbox == nil { // with one, a lone agent is never updated by the shortest way, which has no hook
		s.mailbox = &mailbox{deaf: tap.Unpack != nil}
	}
}

// SetTap is [Agent.SetTap] for the agent in a slot.
func (p *Pool) SetTap(slot int, tap *Tap) {
	ch, i := p.locate(slot)
	if ch.sides == nil {
		ch.sides = new([ChunkSize]*side)
	}
	if ch.sides[i] == nil {
		ch.sides[i], ch.lane[i] = p.spare.take(), 0
	}
	ch.sides[i].setTap(tap)
}

// DropTaps takes every agent's tap away.
func (p *Pool) DropTaps() {
	for _, ch := range p.chunks {
		for _, s := range ch.eachSide {
			s.setTap(nil)
		}
	}
}

// TakeAlerts wakes the agents that have mail now, in place of the next Advance.
// So a recorder sees all who are awake for the step.
func (p *Pool) TakeAlerts() {
	p.takeAlerts()
	p.alertsTaken = true
}
