package inspect

// The values within a condition.

import (
	"strconv"

	"github.com/statetree-go/statetree/internal/vm"
	"github.com/statetree-go/statetree/trace"
)

func clauseHolds(c vm.Clause, a *vm.Agent) bool {
	if c.Forced != nil {
		return *c.Forced
	}
	return (!c.Secret || !a.IsClient()) && c.Term.Read(a) == "true"
}

// Finding is a clause with its values.
type Finding struct {
	Row    trace.Row
	Forced string // true, false or empty
	Hidden bool   // it names a value that a client may not read
	Value  TermValue
}

// TermValue is a term with its value, which is empty if it was not asked for.
type TermValue struct {
	Text, Value string
	Fault       string
	Varies      bool // another test may give another value
	Needless    bool // an earlier part has decided
	Parts       []TermValue
}

// findings reads each part of a condition, or with unread only lists its clauses.
func (a asking) findings(c *vm.Cond, unread bool) (findings []Finding) {
	clauses := a.clauses[c]
	if heeded := a.Heeded(c); heeded != c {
		clauses = heeded.Written
	}
	for _, clause := range clauses {
		finding := Finding{Row: clause.Site.Row(), Hidden: clause.Secret && a.IsClient(), Value: TermValue{Text: clause.Term.Text}}
		if clause.Forced != nil {
			finding.Forced = strconv.FormatBool(*clause.Forced)
		}
		if !unread && !finding.Hidden {
			a.try(func() { finding.Value = a.read(clause.Term, false) })
		}
		findings = append(findings, finding)
	}
	return findings
}

// read gives the parts the very numbers that the whole drew, and leaves the stream as the whole did.
func (a asking) read(t *vm.Term, needless bool) TermValue {
	v := TermValue{Text: t.Text, Varies: t.Calls, Needless: needless}
	if needless && t.Calls {
		return v
	}
	after := *a.Stream()
	v.Fault = a.try(func() {
		v.Value = t.Read(a.Agent)
		after = *a.Stream()
	})
	for _, part := range t.Parts {
		read := a.read(part, needless)
		v.Parts, needless = append(v.Parts, read), needless || t.Decisive != "" && read.Value == t.Decisive
	}
	a.Seed(after)
	return v
}

// passes tests a condition as the rules would.
func (a asking) passes(c *vm.Cond) bool {
	defer a.Seed(*a.Stream())
	return a.Heeded(c).Holds(a.Agent)
}
