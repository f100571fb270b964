package expr

import (
	"cmp"

	"github.com/statetree-go/statetree/internal/formula"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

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
	e := boolean(func(a agent) bool { return l(a) && r(a) }).as(formula.New(formula.And, left.formula, right.formula))
	if op == vm.Or {
		e = boolean(func(a agent) bool { return l(a) || r(a) }).as(formula.New(formula.Or, left.formula, right.formula))
	}
	e.connective, e.left, e.right = op, left, right
	return e.from(left, right)
}

func not(operand *Expr) *Expr {
	if !operand.Valid() {
		return operand
	}
	test := operand.Bool
	e := boolean(func(a agent) bool { return !test(a) }).as(formula.New(formula.Not, operand.formula))
	e.connective, e.left = vm.Not, operand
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
