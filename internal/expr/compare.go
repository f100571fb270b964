package expr

// Comparisons. The invariant of the raw pointers here is that of place.go.

import (
	"cmp"

	"github.com/statetree-go/statetree/internal/formula"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

func compare(op string, left, right *Expr) *Expr {
	if left.Const && !right.Const {
		mirrored := map[string]string{"<": ">", "<=": ">=", "==": "==", ">=": "<=", ">": "<"}
		return compare(mirrored[op], right, left)
	}
	var e *Expr
	switch {
	case left.Type.Whole() && right.Type.Whole():
		e = boolean(orderNumbers(op, left, right, left.Int, right.Int)).as(orderFormula(op, left.formula, right.formula))
	case left.Type.Numeric():
		e = boolean(orderNumbers(op, left, right, left.number(), right.number())).as(orderFormula(op, left.floatFormula(), right.floatFormula()))
	case left.String != nil:
		e = boolean(order(op, left.String, right.String))
	case left.Vec != nil:
		e = boolean(equal(left.Vec, right.Vec)).as(left.axes.Equal(right.axes))
	case right.Const && right.Bool(nil):
		e = new(*left)
		e.Addr, e.Fixed, e.Writable = nil, false, false
	case right.Const:
		e = not(left)
	default:
		e = boolean(equal(left.Bool, right.Bool)).as(formula.New(formula.Equal, left.formula, right.formula))
	}
	return e.from(left, right)
}

// orderFormula writes a test and its opposite with the same operands in the same order, so that they are worked out together.
func orderFormula(op string, left, right *formula.Formula) *formula.Formula {
	switch op {
	case "<":
		return formula.New(formula.Less, left, right)
	case ">=":
		return formula.New(formula.AtLeast, left, right)
	case ">":
		return formula.New(formula.Less, right, left)
	case "<=":
		return formula.New(formula.AtLeast, right, left)
	default:
		return formula.New(formula.Equal, left, right)
	}
}

func equal[T comparable](l, r func(agent) T) func(agent) bool {
	return func(a agent) bool { return l(a) == r(a) }
}

func order[T cmp.Ordered](op string, l, r func(agent) T) func(agent) bool {
	switch op {
	case "<":
		return func(a agent) bool { return l(a) < r(a) }
	case "<=":
		return func(a agent) bool { return l(a) <= r(a) }
	case ">":
		return func(a agent) bool { return l(a) > r(a) }
	case ">=":
		return func(a agent) bool { return l(a) >= r(a) }
	default:
		return equal(l, r)
	}
}

// orderNumbers is order, in one call where the operands are stored values of the usual types or constants.
func orderNumbers[T int64 | float64](op string, left, right *Expr, l, r func(agent) T) (test func(agent) bool) {
	switch left.storedAs() {
	case value.F32:
		test = orderStored[float32](op, left.At, right, r)
	case value.F64:
		test = orderStored[float64](op, left.At, right, r)
	case value.I32:
		test = orderStored[int32](op, left.At, right, r)
	case value.I64:
		test = orderStored[int64](op, left.At, right, r)
	default:
	}
	if test == nil {
		return order(op, l, r)
	}
	return test
}

func orderStored[L, T scalar](op string, at vm.Loc, right *Expr, r func(agent) T) func(agent) bool {
	if right.Const {
		return againstConstant[L](op, at, r(nil))
	}
	switch right.storedAs() {
	case value.F32:
		return againstStored[L, float32, T](op, at, right.At)
	case value.F64:
		return againstStored[L, float64, T](op, at, right.At)
	case value.I64:
		return againstStored[L, int64, T](op, at, right.At)
	default:
		return nil
	}
}

// againstConstant is not inlined, for the same reason as loader.
//
//go:noinline
func againstConstant[L, T scalar](op string, at vm.Loc, k T) func(agent) bool {
	switch op {
	case "<":
		return func(a agent) bool { return T(*(*L)(a.At(at))) < k }
	case "<=":
		return func(a agent) bool { return T(*(*L)(a.At(at))) <= k }
	case ">":
		return func(a agent) bool { return T(*(*L)(a.At(at))) > k }
	case ">=":
		return func(a agent) bool { return T(*(*L)(a.At(at))) >= k }
	default:
		return func(a agent) bool { return T(*(*L)(a.At(at))) == k }
	}
}

//go:noinline
func againstStored[L, R, T scalar](op string, l, r vm.Loc) func(agent) bool {
	switch op {
	case "<":
		return func(a agent) bool { return T(*(*L)(a.At(l))) < T(*(*R)(a.At(r))) }
	case "<=":
		return func(a agent) bool { return T(*(*L)(a.At(l))) <= T(*(*R)(a.At(r))) }
	case ">":
		return func(a agent) bool { return T(*(*L)(a.At(l))) > T(*(*R)(a.At(r))) }
	case ">=":
		return func(a agent) bool { return T(*(*L)(a.At(l))) >= T(*(*R)(a.At(r))) }
	default:
		return func(a agent) bool { return T(*(*L)(a.At(l))) == T(*(*R)(a.At(r))) }
	}
}
