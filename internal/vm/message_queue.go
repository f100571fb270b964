package vm

// The event queue, and which events tasks can see: section 7.

import (
	"errors"
	"iter"
	"slices"

	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/trace"
)

// Why an event was refused.
var (
	ErrQueueFull = errors.New("the event queue is full")
	ErrEnded     = errors.New("the tree has ended")
)

// armedEvent is the event that armed a delayed row which reads it.
type armedEvent struct {
	rule  *Rule
	event payload.Event
}

// Send queues an event for the next update.
func (a *Agent) Send(event *payload.Event) error {
	p := a.host.Program
	if a.Ended() {
		return ErrEnded
	}
	if err := p.adopt(event); err != nil {
		return err
	}
	in := a.needInbox(p.Regions[0])
	if len(in.queue)-in.next >= p.MaxEvents {
		return ErrQueueFull
	}
	in.queue = append(in.queue, *event)
	if g := a.side.governance; g != nil && g.agenda.open {
		a.forward(event, p.Agenda.Region)
	}
	a.disturb()
	return nil
}

// sendOrReport is for senders that have nobody to tell of a full queue.
func (a *Agent) sendOrReport(event *payload.Event) {
	if event.Origin() == 0 {
		event.SetOrigin(a.Self())
	}
	if err := a.Send(event); err != nil && !errors.Is(err, ErrEnded) {
		a.reportDropped(event)
	}
}

// forward gives a further path its own copy of an event, since each path consumes only for itself.
func (a *Agent) forward(event *payload.Event, to *Region) {
	if in := a.needInbox(to); len(in.queue)-in.next < a.host.Program.MaxEvents {
		in.queue = append(in.queue, *event)
	} else {
		a.reportDropped(event)
	}
}

func (a *Agent) reportDropped(event *payload.Event) {
	text := event.Describe(a.host.Program.Universe)
	a.Logger().Warn("event dropped", "event", text, "agent", a.name(), "max_events", a.host.Program.MaxEvents)
	a.traceText(trace.EventDropped, text)
}

// offer returns the oldest due event that has not had its turn, and lets tasks see it.
func (f *frame) offer(in *inbox) *payload.Event {
	for ; in.next < in.due; in.endTurn() {
		event := &in.queue[in.next]
		last := len(in.visible) - 1
		if last < 0 || in.visible[last].turn != in.next {
			in.visible = append(in.visible, sighting{Event: *event, turn: in.next})
			if f.traced() && !in.offered {
				f.traceText(trace.EventOffered, event.Describe(f.host.Program.Universe))
			}
			return event
		}
		if !in.visible[last].consumed { // else a node took it while a polled row won
			return event
		}
	}
	return nil
}

// spend ends the turn of the event with which a row has won.
func (f *frame) spend(in *inbox, winner *Rule) {
	if f.latched() {
		in.carried = carriedEvent{in.queue[in.next], true, winner.KeepEvent}
	}
	if !winner.KeepEvent {
		in.visible[len(in.visible)-1].consumed = true
	}
	in.endTurn()
}

// showCarried lets the destination of a latched handoff see the event that won.
func (f *frame) showCarried() (event *payload.Event, shown bool) {
	in := f.inboxOf(f.region)
	if in == nil || !in.carried.present {
		return nil, false
	}
	in.visible = append(in.visible, sighting{Event: in.carried.event, turn: -1})
	return &in.carried.event, true
}

func (f *frame) dropCarried(shown bool) {
	if in := f.inboxOf(f.region); shown && f.running() {
		if !in.carried.keep {
			in.visible[0].consumed = true
		}
		in.carried = carriedEvent{}
	}
}

func (a *Agent) eventsOf(region *Region) iter.Seq[*sighting] {
	return func(yield func(*sighting) bool) {
		in := a.inboxOf(region)
		for i := 0; in != nil && i < len(in.visible); i++ {
			if seen := &in.visible[i]; !seen.consumed && !yield(seen) {
				return
			}
		}
	}
}

func (a *Agent) seesEvents(t *Task) bool {
	for range a.eventsOf(t.State.Tree.Region) {
		return true
	}
	return a.Signals() != 0
}

// Visit is what a node wants after it has looked at an event.
type Visit uint8

// The choices. VisitConsume goes on to the next event too.
const (
	VisitNext Visit = iota
	VisitStop
	VisitConsume
)

// VisitEvents shows the current node the events that it can see, oldest first.
func (a *Agent) VisitEvents(visit func(*payload.Event) Visit) {
	for seen := range a.eventsOf(a.Current().State.Tree.Region) {
		switch visit(&seen.Event) {
		case VisitStop:
			return
		case VisitConsume:
			a.currentTask("consuming an event")
			seen.consumed = true
		default:
		}
	}
}

// FindEvent is the oldest event at or below tag that the current node can see, or nil.
func (a *Agent) FindEvent(tag value.Tag, consume bool) *payload.Event {
	for seen := range a.eventsOf(a.Current().State.Tree.Region) {
		if a.host.Program.Universe.Tags.Matches(seen.Tag(), tag) {
			if consume {
				a.currentTask("consuming an event")
				seen.consumed = true
			}
			return &seen.Event
		}
	}
	return nil
}

// Draft starts an event in memory that lasts until the next call.
func (a *Agent) Draft(tag value.Tag) *payload.Event {
	r := a.runner()
	r.draft = a.host.Program.Event(tag)
	r.draft.SetOrigin(a.Self())
	return &r.draft
}

// RowEvent is the event that a row's expressions read.
func (a *Agent) RowEvent() *payload.Event { return a.run.event }

// takeArmed gives back the event that armed rule. It stays valid until another row is armed.
func (s *side) takeArmed(rule *Rule) *payload.Event {
	at := slices.IndexFunc(s.armed, func(armed armedEvent) bool { return armed.rule == rule })
	last := len(s.armed) - 1
	s.armed[at], s.armed[last] = s.armed[last], s.armed[at]
	event := &s.armed[last].event
	s.armed = s.armed[:last]
	return event
}

func (s *side) disarm(state *State) {
	if len(s.armed) > 0 {
		s.armed = slices.DeleteFunc(s.armed, func(armed armedEvent) bool { return armed.rule.State == state })
	}
}
