package vm

// What waits for the next scan of one path: events, requests and broadcasts.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/internal/value"
)

// inbox is what waits for one path's next scan.
type inbox struct {
	queue []payload.Event
	// next is the first event of the queue that has not had its turn, and due
	// the first that must wait for another update.
	next, due int
	offered   bool // the effects of the next event have run
	visible   []sighting
	carried   carriedEvent

	requests   []Rule
	broadcasts []value.Tag
}

func (a *Agent) needInbox(region *Region) *inbox {
	s := a.needSide()
	if len(s.inboxes) <= region.Index {
		// All at once, since a frame holds on to its inbox.
		s.inboxes = append(s.inboxes, make([]inbox, len(a.host.Program.Regions)-len(s.inboxes))...)
	}
	return &s.inboxes[region.Index]
}

// inboxOf is nil when nothing has ever been sent to the region.
func (a *Agent) inboxOf(region *Region) *inbox {
	if a.side == nil || len(a.side.inboxes) <= region.Index {
		return nil
	}
	return &a.side.inboxes[region.Index]
}

func (in *inbox) waiting() bool {
	return len(in.queue) > 0 || len(in.requests) > 0 || len(in.broadcasts) > 0
}

func (in *inbox) reset() {
	*in = inbox{
		queue: emptied(in.queue), visible: emptied(in.visible),
		requests: emptied(in.requests), broadcasts: in.broadcasts[:0],
	}
}

// carryOver is reset for a path whose next tree is to get the events that this one never saw.
func (in *inbox) carryOver() {
	seen := in.next
	if last := len(in.visible) - 1; last >= 0 && in.visible[last].turn == in.next {
		seen++
	}
	unseen := slices.Delete(in.queue, 0, seen)
	in.queue = nil
	in.reset()
	in.queue = unseen
}

// sighting is an event that has had, or is having, its turn in this update.
type sighting struct {
	payload.Event
	turn     int // its place in the queue, or -1
	consumed bool
}

// carriedEvent is the event that won a latched handoff.
type carriedEvent struct {
	event         payload.Event
	present, keep bool
}

func (in *inbox) endTurn() {
	in.next++
	in.offered = false
}

func (in *inbox) endUpdate() {
	if len(in.visible) > 0 {
		if last := &in.visible[len(in.visible)-1]; last.turn == in.next && last.consumed {
			in.endTurn()
		}
		in.dropServed()
	}
	in.next, in.due = 0, 0
}

// dropServed forgets the events that have had their turn. Only their boxes could keep memory alive.
func (in *inbox) dropServed() {
	for i := range in.visible {
		in.visible[i].Release()
	}
	left := len(in.queue) - in.next
	for i := range in.queue {
		if i < left {
			in.queue[i] = in.queue[in.next+i]
		} else {
			in.queue[i].Release()
		}
	}
	in.queue, in.visible = in.queue[:left], in.visible[:0]
}
