package vm

// Why a row did not win, a state was not selected or a node did not run. The
// questions are put to a Moment, so the agent itself is never touched, and the
// answers come from the rules' own tests wherever those only read.

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/statetree-go/statetree/trace"
)

// Verdict is the short of an answer.
type Verdict string

// The verdicts.
const (
	VerdictYes      Verdict = "yes"
	VerdictFalse    Verdict = "false"    // a condition does not hold
	VerdictBeaten   Verdict = "beaten"   // something else came first
	VerdictDeclined Verdict = "declined" // it cannot be selected
	VerdictWaiting  Verdict = "waiting"  // for its trigger or its turn
	VerdictIdle     Verdict = "idle"     // it is not reached
)

// Why is an answer, with the answers that it rests on.
type Why struct {
	Subject string
	Row     trace.Row
	Verdict Verdict
	Text    string
	Clauses []Finding
	Because []Why
}

// maxBecause bounds each list of further answers.
const maxBecause = 12

// asking is a question put to a moment.
type asking struct {
	*Explainer
	*Moment
	*Agent
}

// Answer explains the copy that is nearest to running.
func (q *Question) Answer(m *Moment) (why Why) {
	a := asking{q.Explainer, m, m.agent}
	defer func() { a.run = nil }() // moments are many, and a runner is large
	fault := a.try(func() {
		switch {
		case len(q.rules) > 0:
			why = a.rule(nearest(a.Agent, q.rules, func(r *Rule) *State { return r.State }))
		case len(q.tasks) > 0:
			why = a.node(nearest(a.Agent, q.tasks, func(t *Task) *State { return t.State }))
		default:
			why = a.reached(nearest(a.Agent, q.states, func(s *State) *State { return s }))
		}
	})
	if fault != "" {
		return Why{Verdict: VerdictIdle, Text: "Testing it would fault the agent: " + fault + "."}
	}
	return why
}

// try does work that only reads, and takes back what it drew. It gives the cause of a fault.
func (a asking) try(work func()) (fault string) {
	stream := *a.stream()
	defer a.Seed(stream)
	if raised, ok := a.attempt(work).(*Fault); ok {
		return raised.Cause.Error()
	}
	return ""
}

func nearest[T any](a *Agent, copies []T, stateOf func(T) *State) T {
	distance := func(item T) (steps int) {
		for s := stateOf(item); !a.isLive(s); steps++ {
			if s = s.user(); s == nil {
				return len(a.host.Program.States)
			}
		}
		return steps
	}
	return slices.MinFunc(copies, func(x, y T) int { return cmp.Compare(distance(x), distance(y)) })
}

// user is the state above, or the one whose run task holds this root.
func (s *State) user() *State {
	if t := s.Tree.Region.Task; s.Parent == nil && t != nil {
		return t.State
	}
	return s.Parent
}

// title names a state in a sentence.
func (s *State) title() string {
	if s.IsRoot() {
		return s.Tree.Name
	}
	return s.Name
}

func (w Why) is(verdict Verdict, format string, args ...any) Why {
	w.Verdict, w.Text = verdict, fmt.Sprintf(format, args...)
	return w
}

func (w Why) because(reasons ...Why) Why {
	w.Because = append(w.Because, reasons[:min(len(reasons), maxBecause)]...)
	return w
}

// left is the time until a timer is due.
func (a asking) left(timer Offset) time.Duration {
	return max(*a.timer(timer)-a.now, 0).Round(time.Millisecond)
}
