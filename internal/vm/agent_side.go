package vm

import (
	"slices"
	"time"

	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/trace"
)

// side holds what few agents need at any moment. It is taken on first use; a
// crowd takes it back once it is empty.
type side struct {
	inboxes []inbox // by region

	armed     []armedEvent
	listeners []listener
	echoes    []value.Tag // broadcasts made by listeners
	hearing   bool        // a listener is being called
	mailbox   *mailbox

	governance *governance

	fault       *Fault
	tracer      trace.Tracer
	forced      map[*Cond]*Cond // what a probe has put in the place of conditions
	tap         *Tap
	last        *trace.Transition
	paths       pathMemo
	description string
	paused      bool
	// In a crowd, an agent that has been paused lags behind the clock of its pool.
	pausedAt, lag time.Duration

	stranded []*Task // in a snapshot, and in an agent that is being restored from it
}

func (a *Agent) needSide() *side {
	if a.side == nil {
		if cursor := a.host.cursor; cursor != nil {
			a.side = cursor.takeSide()
		} else {
			a.side = &side{}
		}
	}
	return a.side
}

// emptied keeps a slice's room and lets go of what it pointed to.
func emptied[T any](items []T) []T { return slices.Delete(items, 0, len(items)) }

// hasWork reports whether the next update has work here.
func (s *side) hasWork() bool {
	return len(s.inboxes) > 0 && s.inboxes[0].waiting() || len(s.echoes) > 0 || s.forcing()
}

// unattended reports whether nothing needs to be told when a task or a state ends.
func (a *Agent) unattended() bool { return a.side == nil || a.side.unattended() }

func (s *side) unattended() bool {
	return s.tracer == nil && s.tap == nil && len(s.armed) == 0 && len(s.listeners) == 0 && s.mailbox.vacant() && !s.governance.active()
}

// vacant reports whether the agent would be the same without its side record.
func (s *side) vacant() bool {
	for i := range s.inboxes {
		if s.inboxes[i].waiting() || s.inboxes[i].carried.present {
			return false
		}
	}
	return s.unattended() && s.governance.vacant() && len(s.echoes) == 0 && s.fault == nil && s.description == "" && !s.paused && s.lag == 0
}

// reset empties the side record of an agent that is not running.
func (s *side) reset() {
	for i := range s.inboxes {
		s.inboxes[i].reset()
	}
	*s = side{inboxes: s.inboxes, armed: s.armed, listeners: s.listeners, echoes: s.echoes, mailbox: s.mailbox, governance: s.governance}
}

// Describe gives the agent a name for faults and dumps.
func (a *Agent) Describe(description string) { a.needSide().description = description }

// Description is what Describe set.
func (a *Agent) Description() string {
	if a.side == nil {
		return ""
	}
	return a.side.description
}

// SetPaused makes the agent ignore updates, or heed them again.
func (a *Agent) SetPaused(paused bool) {
	if paused == a.Paused() {
		return
	}
	a.needSide().paused = paused
	a.disturb()
}

// Paused reports whether the agent ignores updates.
func (a *Agent) Paused() bool { return a.side != nil && a.side.paused }
