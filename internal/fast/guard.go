package fast

import (
	"math"

	"github.com/statetree-go/statetree/internal/formula"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// A guard is a part of a test that one agent must pass for its update to be a quiet one.
type guard struct {
	next *guard // a list, since a loop over it has least to save around its calls
	margin
	test      func(*vm.Agent) bool
	want      bool
	otherwise *Step
}

// margin is how far a stored float is on the wanted side of its bound. While that is
// more than zero the guard passes, and needs no call. The zero margin never is.
type margin struct {
	at, bound     vm.Loc
	double, moves bool // the float is a float64; the bound is stored too
	fixed, sign   float64
}

func marginOf(f *formula.Formula, want bool) margin {
	for f != nil && f.Op == formula.Not {
		f, want = f.Operands[0], !want
	}
	if f == nil || f.Op != formula.Less && f.Op != formula.AtLeast || f.Operands[0].Kind != formula.Float {
		return margin{}
	}
	stored, bound, sign := f.Operands[0], f.Operands[1], 1.0
	if want == (f.Op == formula.Less) {
		sign = -sign
	}
	if stored.Op != formula.Load || bound.Place.Repr == value.F32 {
		stored, bound, sign = bound, stored, -sign
	}
	moves := bound.Op == formula.Load && bound.Place.Repr == value.F64
	if stored.Op != formula.Load || !moves && bound.Op != formula.Const {
		return margin{}
	}
	return margin{locOf(stored), locOf(bound), stored.Place.Repr == value.F64, moves, math.Float64frombits(bound.Bits), sign}
}

func locOf(f *formula.Formula) vm.Loc {
	return vm.Loc{Space: f.Place.Space, Offset: vm.Offset(f.Place.Offset)}
}

// appendGuards takes a condition apart as far as each part must be as wanted.
func appendGuards(link **guard, c *vm.Cond, want bool, otherwise *Step) **guard {
	switch {
	case c.Connective == vm.Not:
		return appendGuards(link, c.Left, !want, otherwise)
	case c.Connective == vm.And && want, c.Connective == vm.Or && !want:
		return appendGuards(appendGuards(link, c.Left, want, otherwise), c.Right, want, otherwise)
	default:
		*link = &guard{margin: marginOf(c.Formula, want), test: c.Test, want: want, otherwise: otherwise}
		return &(*link).next
	}
}

// PastGuards is the step that a quiet update comes to after the guards. It cannot panic.
func (p *Plan) PastGuards(a *vm.Agent) *Step {
	for g := p.guards; g != nil; g = g.next {
		at, bound := a.At(g.at), g.fixed
		if g.moves {
			bound = *(*float64)(a.At(g.bound))
		}
		stored := float64(*(*float32)(at))
		if g.double {
			stored = *(*float64)(at)
		}
		if isClear := (stored-bound)*g.sign > 0; !isClear && g.test(a) != g.want {
			return g.otherwise
		}
	}
	return p.guarded
}

// Guarded is the step for an agent that passes all the guards, with their Reads.
func (p *Plan) Guarded() (step *Step, reads uint64) { return p.guarded, p.guardsRead }
