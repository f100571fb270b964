package vm

// Latent tasks. Other goroutines never touch an agent: they leave messages in
// its mailbox, and step 1 of the next update takes them in.

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/statetree-go/statetree/internal/payload"
)

type mailbox struct {
	// full lets an update skip the lock when there is nothing to take.
	full atomic.Bool
	// open counts the activations, for the agent's own goroutine to read freely.
	open int

	mu          sync.Mutex
	program     *Program
	serial      uint64 // never reused, though the mailbox may pass to another agent
	activations []activation
	messages    []message
	events      int          // among the messages
	alert       func(uint32) // wakes an agent of a crowd
	slot        uint32
	deaf        bool // in a replay, where the recording has the messages

	taken []message // being applied
}

// activation is one stretch from a task's Enter to its Exit.
type activation struct {
	serial   uint64
	task     *Task
	finished bool
	context  context.Context
	cancel   context.CancelFunc
}

type message struct {
	serial  uint64
	result  Status
	event   payload.Event
	request Request
	parcel  Parcel
}

func (box *mailbox) ofTask(t *Task) *activation {
	if at := slices.IndexFunc(box.activations, func(a activation) bool { return a.task == t }); at >= 0 {
		return &box.activations[at]
	}
	return nil
}

func (box *mailbox) ofSerial(serial uint64) *activation {
	if at := slices.IndexFunc(box.activations, func(a activation) bool { return a.serial == serial }); at >= 0 {
		return &box.activations[at]
	}
	return nil
}

// finished tells handles that t has a result already.
func (box *mailbox) finished(t *Task) {
	if box == nil || box.open == 0 {
		return
	}
	box.mu.Lock()
	defer box.mu.Unlock()
	if live := box.ofTask(t); live != nil {
		live.finished = true
	}
}

// close ends t's activation.
func (box *mailbox) close(t *Task) {
	if box == nil || box.open == 0 {
		return
	}
	box.mu.Lock()
	defer box.mu.Unlock()
	if live := box.ofTask(t); live != nil {
		if live.cancel != nil {
			live.cancel()
		}
		box.open--
		box.activations = slices.DeleteFunc(box.activations, func(a activation) bool { return a.task == t })
	}
}

func (box *mailbox) vacant() bool { return box == nil || box.open == 0 && !box.full.Load() }

// collect moves the messages to box.taken.
func (box *mailbox) collect() {
	box.mu.Lock()
	defer box.mu.Unlock()
	box.taken, box.messages, box.events = box.messages, emptied(box.taken), 0
	box.full.Store(false)
}

// discard forgets the messages of a tree that has ended.
func (box *mailbox) discard() {
	if box != nil {
		box.collect()
		box.taken = emptied(box.taken)
	}
}

func (a *Agent) checkMail() {
	if box := a.side.mailbox; box != nil && box.full.Load() {
		a.disturb()
	}
}

func (a *Agent) takeMail() {
	box := a.side.mailbox
	if box == nil || !box.full.Load() {
		return
	}
	box.collect()
	a.replayMail()
	for i := range box.taken {
		m := &box.taken[i]
		if m.event.Tag() != 0 { // it was accepted, so it arrives though its sender has gone
			a.noteMail(nil, m)
			a.sendOrReport(&m.event)
			continue
		}
		var t *Task
		if (Handle{box, m.serial}).with(func(live *activation) bool { t = live.task; return true }) {
			a.noteMail(t, m)
			a.apply(t, m)
		}
	}
	box.taken = emptied(box.taken)
}

func (a *Agent) apply(t *Task, m *message) {
	a.task = t.ID
	switch {
	case m.parcel != nil:
		if result := m.parcel.Deliver(a.DataOf(t), a); result != Running {
			a.finishTask(t, result)
		}
	case m.result != Unset:
		a.finishTask(t, m.result)
	default:
		if err := a.requestFor(t, m.request); err != nil {
			a.Logger().Warn("request dropped", "agent", a.name(), "cause", err)
		}
	}
}
