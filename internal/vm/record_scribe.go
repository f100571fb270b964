package vm

// An agent as a recording holds it. That is a save's mapping whose times are
// fixed points, so that it stays the same while the agent only waits.

import (
	"maps"
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/trace"
)

// Setting is what the agents of a pool have in common. It is zero for a lone agent.
type Setting struct {
	Now     time.Duration
	Updates uint32
}

// timeFixer is the sink that fixes the times of an agent of a crowd, on their way to another.
type timeFixer struct {
	sink
	now    time.Duration
	paused bool
	depth  int
	paced  bool // the walk has come to the schedule
}

func (s *timeFixer) open(key string)     { s.depth++; s.sink.open(key) }
func (s *timeFixer) openList(key string) { s.depth++; s.sink.openList(key) }
func (s *timeFixer) close()              { s.depth--; s.sink.close() }

func (s *timeFixer) number(key string, n int64) {
	switch top := s.depth == 0; {
	case top && key == "update":
	case top && key == "time" && !s.paused:
		s.sink.number("started", int64(s.now)-n)
	case s.paced && key == "behind":
		s.sink.number("updated", int64(s.now)-n)
	default:
		s.sink.number(key, n)
	}
}

// Scribe writes agents down, and keeps its memory from one to the next.
type Scribe struct {
	Signals  []string // of the world
	fixer    timeFixer
	hasher   hasher
	exporter exporter
}

func (s *Scribe) walk(a *Agent, to sink, whole bool) {
	w := a.walker(to, whole)
	if w.origin = a.Elapsed(); !a.InCrowd() {
		w.agent()
		return
	}
	s.fixer = timeFixer{sink: to, now: a.host.cursor.pool.now, paused: a.Paused()}
	w.to = &s.fixer
	w.agent()
	s.fixer.paced = true
	w.scheduled(s.Signals)
}

// Print is a quick sum of the whole of [Scribe.State], to tell when that has changed.
func (s *Scribe) Print(a *Agent) form.Hash {
	s.hasher.Hash = 0
	s.walk(a, &s.hasher, true)
	return s.hasher.Hash
}

// State is the agent's mapping. Unless it is whole, it has only what decides what the agent does next.
func (s *Scribe) State(a *Agent, whole bool) (form.Doc, error) {
	e := &s.exporter
	e.stack, e.err = append(e.stack[:0], container{}), nil
	s.walk(a, e, whole)
	return e.stack[0].doc, e.err
}

// DebugLines has what the open rows' Debug methods say, by row. It is nil for none.
func (a *Agent) DebugLines() (lines form.Doc) {
	outer := a.task
	a.eachOpenRow(func(t *Task) {
		if t.Debug == nil {
			return
		}
		if lines == nil {
			lines = form.Doc{}
		}
		lines[a.host.Program.keys().rowNameOf(t)] = observer{Agent: a}.debugLine(t)
	})
	a.task = outer
	return lines
}

// LastTransition is nil unless the agent has made one while it was traced.
func (a *Agent) LastTransition() *trace.Transition {
	if a.side == nil {
		return nil
	}
	return a.side.last
}

// unfix is the save's mapping for a state, with how to read it.
func unfix(state form.Doc, in Setting) (form.Doc, Loading) {
	var r reader // the rebuilder will find what is wrong
	doc := form.Doc{"update": int64(in.Updates)}
	if maps.Copy(doc, state); state["started"] != nil {
		doc["time"] = int64(in.Now) - r.number(state, "started")
	}
	if schedule := maps.Clone(r.doc(state, "schedule")); schedule["updated"] != nil {
		schedule["behind"], doc["schedule"] = int64(in.Now)-r.number(schedule, "updated"), schedule
	}
	return doc, Loading{origin: time.Duration(r.number(doc, "time"))}
}

// recordedLines is the owner of an agent that is only there to be read.
type recordedLines form.Doc

// UseRecordedLines has the rows of a program of stand-ins show the Debug lines that [Program.Revive] is given.
func (p *Program) UseRecordedLines() {
	for _, t := range p.Tasks[1:] {
		t.Debug = func(_ unsafe.Pointer, a *Agent) (line string) {
			if lines, _ := a.host.Owner.(recordedLines); len(lines) > 0 {
				line, _ = lines[p.keys().rowNameOf(t)].(string)
			}
			return line
		}
	}
}

// Revive makes a lone agent of one that a scribe wrote down. The program's nodes may be stand-ins.
func (p *Program) Revive(state, lines form.Doc, in Setting) (*Agent, error) {
	doc, how := unfix(state, in)
	how.lenient = true
	rebuilt, err := New(p).Rebuild(p, doc, how)
	if err != nil {
		return nil, err
	}
	rebuilt.agent.OwnHost().Owner = recordedLines(lines)
	return rebuilt.agent, nil
}
