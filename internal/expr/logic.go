package expr

import (
	"cmp"
	"math"

	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

var infinity = math.Inf(1)

// maxTerms bounds a formula. A longer condition is only ever called.
const maxTerms = 32

// Condition compiles an expression, a list, or a mapping with all, any or test.
func (c *Compiler) Condition(n *syntax.Node) *Expr { return c.notes.compiled(n, c.condition(n)) }

func (c *Compiler) condition(n *syntax.Node) *Expr {
	switch {
	case n.Kind == syntax.List:
		return c.junction(vm.And, n.Items)
	case n.Kind != syntax.Map || n.LooksLikeText():
		return c.Value(n, value.Bool)
	}
	n.Mapping(c.Problems, "a condition", "all", "any", "test", "force")
	all, either, test, force := n.Get("all"), n.Get("any"), n.Get("test"), n.Get("force")
	switch {
	case all != nil && either == nil && test == nil && force == nil:
		return c.junction(vm.And, all.Sequence(c.Problems, "`all`"))
	case either != nil && all == nil && test == nil && force == nil:
		return c.junction(vm.Or, either.Sequence(c.Problems, "`any`"))
	case test != nil && all == nil && either == nil:
		tested := c.Condition(test)
		if force == nil || !tested.Valid() {
			return tested
		}
		forced := force.Bool(c.Problems, "`force`", false)
		c.Problems.Warn(n.Key("force").Pos, "forced-condition", "this condition is forced to be %v", forced).
			Hint("remove `force` when you have finished debugging")
		e := constBool(forced)
		e.Secret = tested.Secret
		return e
	case all != nil || either != nil || test != nil || force != nil || len(n.Pairs) == 0:
		c.Problems.Error(n.Pos, "bad-value", "a condition takes one of `all`, `any` and `test`, and `force` only beside `test`").
			Hint("to use several, nest them or put them in a list")
	}
	return Invalid()
}

func (c *Compiler) junction(op vm.Connective, nodes []*syntax.Node) *Expr {
	parts := make([]*Expr, len(nodes))
	for i, n := range nodes {
		parts[i] = c.Condition(n)
	}
	return Join(op, parts...)
}

// Join is the and, or the or, of some bools. It stops early.
func Join(op vm.Connective, parts ...*Expr) *Expr {
	switch len(parts) {
	case 0:
		return constBool(op == vm.And)
	case 1:
		return parts[0]
	}
	left, right := Join(op, parts[:len(parts)/2]...), Join(op, parts[len(parts)/2:]...)
	if !left.Valid() || !right.Valid() {
		return Invalid()
	}
	l, r := left.Bool, right.Bool
	e := boolean(func(a agent) bool { return l(a) && r(a) })
	if op == vm.Or {
		e.Bool = func(a agent) bool { return l(a) || r(a) }
	}
	if e.terms = left.terms + right.terms + 1; left.formula != nil && right.formula != nil && e.terms < maxTerms {
		e.formula = &vm.Formula{Op: op, Left: left.formula, Right: right.formula}
	}
	return e.from(left, right)
}

func not(operand *Expr) *Expr {
	if !operand.Valid() {
		return operand
	}
	test := operand.Bool
	e := boolean(func(a agent) bool { return !test(a) })
	if e.terms = operand.terms + 1; operand.formula != nil && e.terms < maxTerms {
		e.formula = &vm.Formula{Op: vm.Not, Left: operand.formula}
	}
	return e.from(operand)
}

// pair compiles two operands, each as a hint to the other.
func (c *checker) pair(leftTree, rightTree *ast, hint *value.Type) (left, right *Expr) {
	if _, first := leftTree.dotted(); hint == nil && c.isFree(first) {
		right = c.operand(rightTree, nil)
		return c.operand(leftTree, right.Type), right
	}
	left = c.operand(leftTree, hint)
	return left, c.operand(rightTree, cmp.Or(hint, left.Type))
}

func (c *checker) comparison(tree *ast) *Expr {
	left, right := c.pair(tree.args[0], tree.args[1], nil)
	switch {
	case !left.Valid() || !right.Valid():
		return Invalid()
	case left.Type.Numeric() && right.Type.Numeric():
	case left.Type.Kind == value.KindString && right.Type.Whole():
		left = c.fitted(left, right.Type, tree.args[0])
	case left.Type.Numeric() && right.Type.Kind == value.KindDuration && left.Const:
		left = c.fitted(left, right.Type, tree.args[0])
	default:
		right = c.fitted(right, computed(left.Type), tree.args[1])
	}
	if !left.Valid() || !right.Valid() {
		return Invalid()
	}
	ordered := left.Type.Numeric() || left.Type.Kind == value.KindDuration || left.Type.Kind == value.KindString
	switch kind := left.Type.Kind; {
	case kind == value.KindList || kind == value.KindHost:
		c.errorAt(tree.at, "type-mismatch", "%s cannot be compared", left.Type.Phrase())
	case !ordered && tree.text != "==" && tree.text != "!=":
		c.errorAt(tree.at, "type-mismatch", "%s has no order, so %s cannot be applied to it", left.Type.Phrase(), tree.text).Hint("use == or !=")
	case tree.text == "!=":
		return not(compare("==", left, right))
	default:
		return compare(tree.text, left, right)
	}
	return Invalid()
}

func compare(op string, left, right *Expr) *Expr {
	if left.Const && !right.Const {
		mirrored := map[string]string{"<": ">", "<=": ">=", "==": "==", ">=": "<=", ">": "<"}
		return compare(mirrored[op], right, left)
	}
	if e := inRange(op, left, right); e != nil {
		return e.from(left, right)
	}
	var test func(agent) bool
	switch {
	case left.Type.Whole() && right.Type.Whole():
		test = order(op, left.Int, right.Int)
	case left.Type.Numeric():
		test = order(op, left.number(), right.number())
	case left.String != nil:
		test = order(op, left.String, right.String)
	case left.Vec != nil:
		test = equal(left.Vec, right.Vec)
	case right.Const && right.Bool(nil):
		return Join(vm.And, left, right)
	case right.Const:
		return not(left).from(left, right)
	default:
		test = equal(left.Bool, right.Bool)
	}
	return boolean(test).from(left, right)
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

// inRange compiles the comparison of a stored number with a constant as one
// step, with its formula. It is nil for any other comparison.
func inRange(op string, left, right *Expr) *Expr {
	if !left.Fixed || !right.Const || !left.Type.Whole() && !left.Type.Numeric() {
		return nil
	}
	bound := right.number()(nil)
	if !(math.Abs(bound) < 1<<53) { // beyond, a float cannot tell neighbouring ints apart
		return nil
	}
	low, high := -infinity, infinity
	switch op {
	case "<":
		high = math.Nextafter(bound, -infinity)
	case "<=":
		high = bound
	case ">":
		low = math.Nextafter(bound, infinity)
	case ">=":
		low = bound
	default:
		low, high = bound, bound
	}
	r := vm.Range{Field: left.field(), Low: low, High: high}
	e := boolean(r.Test())
	e.formula = &vm.Formula{Range: r}
	return e
}
