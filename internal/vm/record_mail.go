package vm

// The mail of latent tasks, as a recording holds it.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/statetree-go/statetree/internal/form"
)

// DropHandles ends the activations of an agent that is thrown away, so that work which waits on their contexts ends too.
func (a *Agent) DropHandles() {
	if a.side != nil {
		a.side.mailbox.closeAll()
	}
}

// Expect has the agent's next update take the mail of its tap. In a crowd it must also be roused.
func (a *Agent) Expect() { a.side.mailbox.full.Store(true) }

// noteMail writes down a message that is about to be applied. An event has no task.
func (a *Agent) noteMail(t *Task, m *message) {
	tap, p := a.side.tap, a.host.Program
	if tap == nil {
		return
	}
	letter := form.Doc{}
	switch {
	case t == nil:
		e := &exporter{stack: []container{{doc: letter}}}
		a.walker(e, true).event("event", &m.event)
		tap.Err = cmp.Or(tap.Err, e.err)
	case m.parcel != nil:
		of, at := m.parcel.Value()
		posted, err := form.Coder{}.Encode(form.NewMaker(p.Universe).For(of), at)
		letter["post"], letter["type"], tap.Err = posted, of.String(), cmp.Or(tap.Err, t.blame("record a post to", of.String(), err))
	case m.result != Unset:
		letter["finish"] = m.result.String()
	default:
		rule := m.request.rule(p, t.State, t.Site)
		a.walker(&exporter{stack: []container{{doc: letter}}}, false).request("request", &rule)
	}
	if t != nil {
		letter["row"] = p.keys().rowNameOf(t)
	}
	tap.Mail = append(tap.Mail, letter)
}

// replayMail applies the mail of a recording.
func (a *Agent) replayMail() {
	tap := a.side.tap
	if tap == nil || tap.Unpack == nil {
		return
	}
	letters := tap.Mail
	tap.Mail = nil
	for _, letter := range letters {
		tap.Err = cmp.Or(tap.Err, a.replayLetter(tap, letter))
	}
}

func (a *Agent) replayLetter(tap *Tap, letter form.Doc) (err error) {
	r := &rebuilder{Agent: a, keys: a.host.Program.keys()}
	if letter["event"] != nil {
		event, known := r.event(r.doc(letter, "event"))
		if !known || r.err != nil {
			return cmp.Or(r.err, errors.New("the tree does not know the event"))
		}
		a.sendOrReport(&event)
		return nil
	}
	rows, name := a.openRows(), r.text(letter, "row")
	at := slices.IndexFunc(rows, func(t *Task) bool { return r.keys.rowNameOf(t) == name })
	if at < 0 {
		return fmt.Errorf("%s is not entered", name)
	}
	t, m := rows[at], message{}
	switch {
	case letter["post"] != nil:
		m.parcel, err = tap.Unpack(a, t, r.text(letter, "type"), letter["post"])
	case letter["finish"] != nil:
		m.result = r.status(letter, "finish", Failed)
		r.demand(m.result == Succeeded || m.result == Failed, "a task finishes with no result")
	default:
		rule, known := r.request(r.rootOf(t.State.Tree.Region), r.doc(letter, "request"))
		m.request = Request{To: rule.Target, Priority: rule.Priority, Fallback: rule.Fallback}
		if r.demand(known, "a request names no state") && rule.Target > 0 {
			m.request.To = a.state(uint16(rule.Target)).AsTarget()
		}
	}
	if err = cmp.Or(err, r.err); err == nil {
		a.apply(t, &m)
	}
	return err
}
