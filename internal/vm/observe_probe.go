package vm

// What a debugger puts on the one agent that it follows. It takes the place of
// the agent's tracer, so other agents pay no more for it than for tracing.

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/trace"
)

// A game may update an agent any number of times between two looks at its probe.
const (
	maxProbeRecords = 1000
	maxProbeMoments = 16
)

// A Probe gathers an agent's records, and copies the agent wherever a scan
// decides something. The agent's own tracer still gets every record.
type Probe struct {
	inner   trace.Tracer
	records []trace.Record
	moments []*Moment
	host    *Host // of the latest copy, to be shared with the next
}

// A Moment is a copy of an agent that never runs. It has its own records, and shares the host's services.
type Moment struct {
	agent *Agent

	// These are set for one from the middle of a scan.
	region *Region
	event  *payload.Event // on offer
	winner *Rule
	move   move
}

// Agent is the copy, to read.
func (m *Moment) Agent() *Agent { return m.agent }

// Size is roughly the memory that the copy takes.
func (m *Moment) Size() int {
	const overhead = 512
	size := overhead + int(m.agent.host.Program.BlockSize)
	for _, space := range m.agent.host.Program.Spaces {
		if space.Boxed {
			size += int(m.agent.host.Program.Boxed.Size())
		} else if !space.Service {
			size += int(space.Type.Size())
		}
	}
	if !m.agent.host.Program.keys().shares {
		return size
	}
	held := &scale{}
	m.agent.attempt(func() { m.agent.walker(held, false).agent() })
	return size + held.bytes
}

// scale is the sink that weighs what a copy has detached.
type scale struct {
	detacher
	bytes int
}

func (s *scale) value(_ string, f *form.Form, at, _ unsafe.Pointer) { s.bytes += f.Held(at) }

func (s *scale) data(_ *Task, data *nodeData, at unsafe.Pointer, open bool) {
	for i := range data.parts {
		if p := &data.parts[i]; (open || p.public) && !data.leftToHooks(p) {
			s.bytes += p.form.Held(p.in(at))
		}
	}
	if open && data.hooks.form != nil {
		s.bytes += data.hooks.form.Held(data.hooks.in(at))
	}
}

func (s *side) probe() (p *Probe) {
	if s != nil {
		p, _ = s.tracer.(*Probe)
	}
	return p
}

func (s *side) forcing() bool { return s != nil && s.forced != nil }

// Heeded is c, unless a probe has forced it.
func (a *Agent) Heeded(c *Cond) *Cond {
	if a.side.forcing() {
		if forced := a.side.forced[c]; forced != nil {
			return forced
		}
	}
	return c
}

// Attach puts the probe on an agent, or leaves it there. Forced has conditions
// to be tested in the place of the agent's own; it is kept, and must not be changed.
// While it has any, the agent stays off its plans, which know only its own.
func (p *Probe) Attach(a *Agent, forced map[*Cond]*Cond) {
	s := a.needSide()
	if other := s.probe(); other == nil {
		p.inner = s.tracer
	} else {
		p.inner = other.inner
	}
	s.tracer = p
	if s.forced = nil; len(forced) > 0 {
		s.forced = forced
		a.disturb()
		a.Touch()
		a.forgetChains()
	}
}

// forgetChains has each behavior tree visit its nodes again. Under a witness it notes no new chain.
func (a *Agent) forgetChains() {
	for _, t := range a.host.Program.Tasks[1:] {
		if t.Flow == FlowBehavior && a.isLive(t.State) {
			*Cell[uint16](a, t.Place) = 0
		}
	}
}

// Detach gives the agent its own tracer and conditions back.
func (p *Probe) Detach(a *Agent) {
	if s := a.side; s.probe() == p {
		if s.tracer, s.forced = p.inner, nil; p.inner == nil && s.tap == nil {
			s.last = nil
		}
	}
}

// Trace keeps the record, and passes it on.
func (p *Probe) Trace(record trace.Record) {
	if len(p.records) < maxProbeRecords {
		p.records = append(p.records, record)
	}
	if p.inner != nil {
		p.inner.Trace(record)
	}
}

// Reached passes the site on.
func (p *Probe) Reached(site Site) {
	if witness, ok := p.inner.(Witness); ok {
		witness.Reached(site)
	}
}

// Take gives what has been gathered since it was last called.
func (p *Probe) Take() (records []trace.Record, scans []*Moment) {
	records, scans, p.records, p.moments = p.records, p.moments, nil, nil
	return records, scans
}

// noteRound is called before the scan of a round that offers an event.
func (p *Probe) noteRound(f *frame, event *payload.Event) {
	if len(p.moments) < maxProbeMoments {
		m := p.Copy(f.Agent)
		m.region, m.event = f.region, new(*event)
		p.moments = append(p.moments, m)
	}
}

// noteWinner is called when a row has won, and has yet to change anything.
func (p *Probe) noteWinner(f *frame, rule *Rule, event *payload.Event, to move) {
	if event != nil && rule.Delay == nil && len(p.moments) > 0 {
		if round := p.moments[len(p.moments)-1]; round.event != nil && round.winner == nil {
			round.winner, round.move = rule, to
		}
	} else if len(p.moments) < maxProbeMoments {
		m := p.Copy(f.Agent)
		m.region, m.winner, m.move = f.region, rule, to
		if event != nil {
			m.event = new(*event)
		}
		if !slices.Contains(rule.State.rules(), rule) { // a request lies in an inbox, which is used again
			m.winner = new(*rule)
		}
		p.moments = append(p.moments, m)
	}
}

// Copy is the agent as it stands.
func (p *Probe) Copy(a *Agent) *Moment {
	program := a.host.Program
	twin := program.allocateLone()
	twin.host, twin.side = p.hostFor(a), &side{}
	for i, space := range program.Spaces {
		switch n, at := uint8(i+1), a.SpaceAt(uint8(i+1)); {
		case space.Boxed || at == nil:
		case space.Service:
			twin.SetSpace(n, at)
		default:
			own := reflect.New(space.Type)
			own.Elem().Set(reflect.NewAt(space.Type, at).Elem())
			twin.SetSpace(n, own.UnsafePointer())
		}
	}
	// What cannot be copied is shared, and shows as it is at the time of looking.
	twin.attempt(func() { _ = twin.CopyFrom(a) })
	if a.side != nil {
		twin.side.forced = a.side.forced
	}
	return &Moment{agent: twin}
}

// hostFor gives surroundings that stay with the agent when its crowd's cursor moves on.
func (p *Probe) hostFor(a *Agent) *Host {
	from, known := a.host, p.host
	same := known != nil && known.Program == from.Program && known.Client == from.Client && known.Self == from.Self
	if same && (from.cursor == nil || known.cursor.chunk == from.cursor.chunk) {
		return known
	}
	p.host = &Host{Program: from.Program, Logger: from.Logger, Client: from.Client, Self: from.Self, Owner: from.Owner}
	if c := from.cursor; c != nil {
		p.host.cursor = &Cursor{pool: c.pool, chunk: c.chunk, at: c.at}
	}
	return p.host
}
