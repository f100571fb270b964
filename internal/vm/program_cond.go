package vm

// Conditions, and what plans can know of them.

import (
	"math"
	"slices"

	"github.com/statetree-go/statetree/internal/value"
)

// Cond is a compiled condition. A nil *Cond holds.
type Cond struct {
	Test  func(*Agent) bool
	Reads Reads
	// Formula says the same as Test in a form that plans can reason about. It
	// is nil unless the condition only compares stored values with constants.
	Formula *Formula
	// Written is nil unless the program was compiled to be explained.
	Written []Clause
}

// Holds tests the condition.
func (c *Cond) Holds(a *Agent) bool { return c == nil || c.Test(a) }

// Reads says what, besides the agent's own data, a value depends on.
type Reads struct {
	Spaces uint64 // a bit for each of the host's records and services
	// Volatile values may change by themselves: they read the clock, draw a
	// random number, follow a pointer or call the game.
	Volatile bool
	// Calls says that asking for the value can be noticed: it draws a random number or calls the game.
	Calls bool
}

// With joins two sets.
func (r Reads) With(other Reads) Reads {
	return Reads{r.Spaces | other.Spaces, r.Volatile || other.Volatile, r.Calls || other.Calls}
}

// Steady reports whether the value changes only when the agent is told, given
// the spaces whose changes the host announces.
func (r Reads) Steady(announced uint64) bool { return !r.Volatile && r.Spaces&^announced == 0 }

// Connective is the shape of a formula.
type Connective uint8

// The shapes.
const (
	InRange Connective = iota
	Not
	And
	Or
	True
	False
)

// Formula is a boolean combination of ranges.
type Formula struct {
	Op          Connective
	Range       Range
	Left, Right *Formula
}

// Field is a stored number or bool.
type Field struct {
	At   Loc
	Repr value.Repr
}

// Range holds while its field is from Low to High. It never holds for NaN.
type Range struct {
	Field
	Low, High float64
}

// fold narrows a list of ranges, one for each field, so that the condition has
// the given value while they all hold. It fails, with no change, if ranges cannot say that.
func (c *Cond) fold(want bool, into []Range) ([]Range, bool) {
	if c.Formula == nil {
		return into, false
	}
	ranges, ok := c.Formula.ranges(want, nil)
	for i := 0; ok && i < len(ranges); i++ {
		into = narrow(into, ranges[i])
	}
	return into, ok
}

// AnyValue is the range that only NaN is outside.
func AnyValue(field Field) Range { return Range{field, math.Inf(-1), math.Inf(1)} }

// narrow adds r to a list that has one range for each field.
func narrow(ranges []Range, r Range) []Range {
	at := slices.IndexFunc(ranges, func(known Range) bool { return known.Field == r.Field })
	if at < 0 {
		return append(ranges, r)
	}
	ranges[at].Low, ranges[at].High = max(ranges[at].Low, r.Low), min(ranges[at].High, r.High)
	return ranges
}

// ranges appends ranges that all hold exactly when the formula has the given
// value, NaN aside. It fails where that needs a choice between ranges.
func (f *Formula) ranges(want bool, all []Range) ([]Range, bool) {
	switch f.Op {
	case Not:
		return f.Left.ranges(!want, all)
	case And, Or:
		if want != (f.Op == And) {
			return all, false
		}
		all, ok := f.Left.ranges(want, all)
		if !ok {
			return all, false
		}
		return f.Right.ranges(want, all)
	case True, False:
		return all, want == (f.Op == True)
	default:
		if want {
			return append(all, f.Range), true
		}
		outside, ok := f.Range.complement()
		return append(all, outside), ok
	}
}

func (r Range) complement() (Range, bool) {
	switch {
	case math.IsInf(r.Low, -1) && !math.IsInf(r.High, 1):
		return Range{r.Field, math.Nextafter(r.High, math.Inf(1)), math.Inf(1)}, true
	case math.IsInf(r.High, 1) && !math.IsInf(r.Low, -1):
		return Range{r.Field, math.Inf(-1), math.Nextafter(r.Low, math.Inf(-1))}, true
	default:
		return r, false
	}
}

// Clause is one `if` as it is written. A link's condition may join two.
type Clause struct {
	Site   Site
	Secret bool // it is false as a whole for a client
	Term   *Term
	Forced *bool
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
