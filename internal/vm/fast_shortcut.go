package vm

// Shortcuts: decision trees that lead from the values of a few fields to a jump.

import (
	"github.com/statetree-go/statetree/internal/value"
)

// decision is a tree of comparisons. A leaf has no branches, and has a jump
// unless the update needs the general code.
type decision struct {
	test    Range
	yes, no *decision
	jump    *Jump
}

// shortcut is a decision tree, which may be nil, with the family of its tests.
type shortcut struct {
	top *decision
	family
}

func (d *decision) next(v float64) *decision {
	if d.test.Holds(v) {
		return d.yes
	}
	return d.no
}

// Decide follows a decision tree to its jump, or to nil.
func (a *Agent) Decide(s *shortcut) *Jump {
	d := s.top
	if d == nil {
		return nil
	}
	switch base := a.At(s.base); s.repr {
	case value.F32:
		for d.yes != nil {
			d = d.next(floatAt[float32](base, &d.test))
		}
	case value.F64:
		for d.yes != nil {
			d = d.next(floatAt[float64](base, &d.test))
		}
	default:
		for d.yes != nil {
			d = d.next(d.test.Repr.LoadFloat(a.At(d.test.At)))
		}
	}
	return d.jump
}
