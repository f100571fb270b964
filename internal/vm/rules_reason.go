package vm

import "github.com/statetree-go/statetree/internal/payload"

// change is the transition that is under way, if any.
type change struct {
	source, target *State
	base           int
	event          *payload.Event
	stop           bool
}

func (f *frame) setChange(c change) (outer change) {
	outer, f.run.change = f.run.change, c
	return outer
}

func (f *frame) changeFor(m move, event *payload.Event) change {
	c := change{source: f.path[max(f.entered(), 1)-1], target: m.leaf, base: m.base, event: event}
	if m.kind == moveSucceed || m.kind == moveFail {
		c.target = nil
	}
	return c
}

// Reason tells a task why it is being entered or exited.
type Reason struct {
	Source, Target                    *State
	Restart, Finished, Canceled, Stop bool
	Event                             *payload.Event
}

// Reason explains the call that the current node is in.
func (a *Agent) Reason() Reason {
	var c change
	if a.jump != 0 {
		c = a.host.Program.jumps[a.jump].change
	} else if a.run != nil {
		c = a.run.change
	}
	reason := Reason{Source: c.source, Target: c.target, Stop: c.stop, Event: c.event}
	if t := a.Current(); t != nil && t.Mark != 0 {
		s, m := t.State, *a.mark(t)
		reason.Restart = s.Depth >= c.base && s.Contains(c.source) && s.Contains(c.target)
		reason.Finished = m.status() != Running
		reason.Canceled = m.status() == Running && m&markExited != 0
	}
	return reason
}
