package vm

// Finding what a question is about, and the moments that bear on it.

import (
	"slices"

	"github.com/statetree-go/statetree/trace"
)

// An Explainer answers questions about the agents of one program.
type Explainer struct {
	program *Program
	clauses map[*Cond][]Clause
}

// NewExplainer takes the parts of a program's conditions from its explained twin.
func NewExplainer(p, twin *Program) *Explainer {
	x := &Explainer{p, map[*Cond][]Clause{}}
	own := p.conditions()
	for i, c := range twin.conditions() {
		if c != nil {
			x.clauses[own[i]] = c.Written
		}
	}
	return x
}

func (p *Program) conditions() (all []*Cond) {
	for _, s := range p.States[1:] {
		all = append(all, s.If)
		for _, rule := range s.rules() {
			all = append(all, rule.If)
		}
		for _, link := range s.Links {
			all = append(all, link.Eligible)
		}
	}
	for _, t := range p.Tasks[1:] {
		all = append(all, t.Cond)
	}
	return all
}

// Forcing is what Probe.Attach takes to force each condition for which verdict gives a value.
func (x *Explainer) Forcing(verdict func(trace.Row) (value, forced bool)) map[*Cond]*Cond {
	standIns := map[*Cond]*Cond{}
	for c, clauses := range x.clauses {
		parts, some := slices.Clone(clauses), false
		for i, clause := range parts {
			if value, forced := verdict(clause.Site.Row()); forced {
				parts[i].forced, some = &value, true
			}
		}
		if some {
			standIns[c] = &Cond{Written: parts, Test: func(a *Agent) bool {
				return !slices.ContainsFunc(parts, func(part Clause) bool { return !part.holds(a) })
			}}
		}
	}
	return standIns
}

// A Question is about one state, row or node, in each of the copies that links have made of it.
type Question struct {
	*Explainer
	states []*State
	rules  []*Rule
	tasks  []*Task
}

// Ask finds what is written at a place. It is nil if the program has nothing there.
func (x *Explainer) Ask(here func(trace.Row) bool) *Question {
	q := &Question{Explainer: x}
	for _, s := range x.program.States[1:] {
		if here(s.Site.Row()) {
			q.states = append(q.states, s)
		}
		for _, rule := range s.rules() {
			if here(rule.Site.Row()) && rule.Site != s.Site { // the compiler adds a row to a behavior tree's root
				q.rules = append(q.rules, rule)
			}
		}
	}
	for _, t := range x.program.Tasks[1:] {
		if t.Mark != 0 && t.Flow != FlowBehavior && here(t.Site.Row()) {
			q.tasks = append(q.tasks, t)
		}
	}
	if len(q.states)+len(q.rules)+len(q.tasks) == 0 {
		return nil
	}
	return q
}

// Concerns reports whether the scan of a moment had a say in the matter.
func (q *Question) Concerns(m *Moment) bool {
	if m.agent.host.Program != q.program {
		return false
	}
	return slices.ContainsFunc(q.rules, m.scanned) || slices.ContainsFunc(q.states, m.passedOver)
}

// scanned reports whether the rule was up for the scan, with its event if it needs one.
func (m *Moment) scanned(rule *Rule) bool {
	if rule == m.winner {
		return true
	}
	if rule.State.Tree.Region != m.region || !m.agent.isLive(rule.State) {
		return false
	}
	if rule.Trigger == OnEvent {
		return m.offers(rule)
	}
	return m.winner != nil && rule.Target != NoTarget
}

func (m *Moment) offers(rule *Rule) bool {
	return m.event != nil && rule.State.Tree.Region == m.region && m.agent.host.Program.Universe.Tags.Matches(m.event.Tag(), rule.Tag)
}

// passedOver reports whether the winner's selection chose a sibling of s in its place.
func (m *Moment) passedOver(s *State) bool {
	if m.winner == nil || s.IsRoot() || m.move.kind != moveSwitch && m.move.kind != movePush && m.move.kind != movePushAfresh {
		return false
	}
	named := m.winner.Destination(m.agent.host.Program)
	return s.Depth >= m.move.base && s.Parent.Contains(m.move.leaf) && !s.Contains(m.move.leaf) && (named == nil || named.Depth < s.Depth)
}
