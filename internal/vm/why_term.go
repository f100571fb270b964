package vm

// The values within a condition.

import (
	"strconv"

	"github.com/statetree-go/statetree/trace"
)

// Clause is one `if` as it is written. A link's condition may join two.
type Clause struct {
	Site   Site
	Secret bool // it is false as a whole for a client
	Term   *Term
	forced *bool
}

// Term is a part of a condition.
type Term struct {
	Text  string
	Read  func(*Agent) string
	Calls bool // it draws a random number or calls the game
	// Decisive is the value of a part that makes the later ones needless, or empty.
	Decisive string
	Parts    []*Term
}

func (c Clause) holds(a *Agent) bool {
	if c.forced != nil {
		return *c.forced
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
func (a asking) findings(c *Cond, unread bool) (findings []Finding) {
	clauses := a.clauses[c]
	if heeded := a.Heeded(c); heeded != c {
		clauses = heeded.Written
	}
	for _, clause := range clauses {
		finding := Finding{Row: clause.Site.Row(), Hidden: clause.Secret && a.IsClient(), Value: TermValue{Text: clause.Term.Text}}
		if clause.forced != nil {
			finding.Forced = strconv.FormatBool(*clause.forced)
		}
		if !unread && !finding.Hidden {
			a.try(func() { finding.Value = a.read(clause.Term, false) })
		}
		findings = append(findings, finding)
	}
	return findings
}

// read gives the parts the very numbers that the whole drew, and leaves the stream as the whole did.
func (a asking) read(t *Term, needless bool) TermValue {
	v := TermValue{Text: t.Text, Varies: t.Calls, Needless: needless}
	if needless && t.Calls {
		return v
	}
	after := *a.stream()
	v.Fault = a.try(func() {
		v.Value = t.Read(a.Agent)
		after = *a.stream()
	})
	for _, part := range t.Parts {
		read := a.read(part, needless)
		v.Parts, needless = append(v.Parts, read), needless || t.Decisive != "" && read.Value == t.Decisive
	}
	a.Seed(after)
	return v
}

// passes tests a condition as the rules would.
func (a asking) passes(c *Cond) bool {
	defer a.Seed(*a.stream())
	return a.Heeded(c).holds(a.Agent)
}
