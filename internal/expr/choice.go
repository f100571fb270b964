package expr

// if and pick: the functions that evaluate only one of their arguments.

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/formula"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

func (c *checker) conditional(tree *ast, hint *value.Type) *Expr {
	given, ok := c.match(tree, []Param{need("condition", nil), need("then", nil), need("else", nil)})
	if !ok {
		return Invalid()
	}
	test := c.typed(given[0], value.Bool)
	yes, no := c.pair(given[1], given[2], hint)
	if !test.Valid() {
		return Invalid()
	}
	return c.choose(whole(value.Int, firstIf(test.Bool)).from(test), []*formula.Formula{test.formula, formula.OfBool(true)}, []*Expr{yes, no}, given[1:], hint)
}

func (c *checker) pick(tree *ast, hint *value.Type) *Expr {
	if len(tree.args) < 2 || tree.args[0].label.text != "" {
		c.errorAt(tree.at, "bad-expression", "pick takes an enum and a value for its members").Hint("write pick(stance, calm = 0, alert = 1)")
		return Invalid()
	}
	enum := c.operand(tree.args[0], nil)
	if enum.Type.Kind != value.KindEnum {
		if enum.Valid() {
			c.errorAt(tree.args[0].start(), "type-mismatch", "pick needs an enum first, and this is %s", enum.Type.Phrase())
		}
		return Invalid()
	}
	var params []Param
	for _, name := range enum.Type.Members {
		params = append(params, Param{Name: name})
	}
	rest := *tree
	rest.args = tree.args[1:]
	given, ok := c.match(&rest, params)
	if !ok {
		return Invalid()
	}
	options := make([]*Expr, len(given))
	cases := make([]*formula.Formula, len(given))
	for i, arg := range given {
		cases[i] = formula.New(formula.Equal, enum.formula, formula.OfInt(int64(i)))
		if arg != nil {
			options[i] = c.operand(arg, hint)
		}
	}
	return c.choose(enum, cases, options, given, hint)
}

// choose evaluates only the option that index names. One that is nil is the zero of their type.
// Each case holds where index names that option, if none before it does.
func (c *checker) choose(index *Expr, cases []*formula.Formula, options []*Expr, trees []*ast, hint *value.Type) *Expr {
	var t *value.Type
	for _, option := range options {
		switch {
		case option == nil:
		case !option.Valid():
			return option
		case t == nil || !t.Accepts(option.Type) && option.Type.Accepts(t):
			t = computed(option.Type)
		}
	}
	if hint != nil && (hint.Kind == value.KindTag || hint.Kind == value.KindEnum) && t.Kind == value.KindString {
		t = hint
	}
	for i, option := range options {
		if option == nil {
			options[i] = Constant(t, t.New())
		} else if options[i] = c.fitted(option, t, trees[i]); !options[i].Valid() {
			return Invalid()
		}
	}
	site := c.site(trees[slices.IndexFunc(trees, func(tree *ast) bool { return tree != nil })])
	e := oneOf(t, bounded(index.Int, len(options), site), options)
	e.formula = firstCase(cases, options, func(option *Expr) *formula.Formula { return option.formula })
	for axis := range e.axes {
		e.axes[axis] = firstCase(cases, options, func(option *Expr) *formula.Formula { return option.axes[axis] })
	}
	return e.from(append(options, index)...)
}

// firstCase is the formula of the first option whose case holds. It faults where none does.
func firstCase(cases []*formula.Formula, options []*Expr, formulaOf func(*Expr) *formula.Formula) *formula.Formula {
	own := formulaOf(options[0])
	switch {
	case own == nil || cases[0] == nil || len(cases) > formula.MaxSize:
		return nil
	case cases[0].Op == formula.Const && cases[0].Bits != 0:
		return own
	case len(cases) == 1:
		return formula.New(formula.If, cases[0], own, formula.Faulting(own.Kind))
	default:
		return formula.New(formula.If, cases[0], own, firstCase(cases[1:], options[1:], formulaOf))
	}
}

// Either is yes while test holds, and otherwise no, which must fit the type of yes.
func Either(test func(agent) bool, yes, no *Expr) *Expr {
	return oneOf(yes.Type, firstIf(test), []*Expr{yes, no}).from(yes, no, &Expr{})
}

func firstIf(test func(agent) bool) func(agent) int64 {
	return func(a agent) int64 {
		if test(a) {
			return 0
		}
		return 1
	}
}

func oneOf(t *value.Type, at func(agent) int64, options []*Expr) *Expr {
	e := &Expr{Type: t}
	switch {
	case t.Kind == value.KindBool:
		e.Bool = branch(at, getters(options, func(e *Expr) func(agent) bool { return e.Bool }))
	case t.Whole():
		e.Int = branch(at, getters(options, func(e *Expr) func(agent) int64 { return e.Int }))
	case t.Kind == value.KindFloat:
		e.Float = branch(at, getters(options, (*Expr).number))
	case t.Kind == value.KindVec:
		e.Vec = branch(at, getters(options, func(e *Expr) func(agent) value.Vec { return e.Vec }))
	case t.Kind == value.KindString:
		e.String = branch(at, getters(options, func(e *Expr) func(agent) string { return e.String }))
	case t.Kind == value.KindList:
		e.List = branch(at, getters(options, func(e *Expr) func(agent) value.List { return e.listAs(t) }))
	default:
		e.Addr = branch(at, getters(options, func(e *Expr) func(agent) unsafe.Pointer { return e.Addr }))
	}
	return e
}

// bounded faults on an enum that the game has set to none of its members.
func bounded(index func(agent) int64, n int, site vm.Site) func(agent) int64 {
	return func(a agent) int64 {
		i := index(a)
		if i < 0 || i >= int64(n) {
			vm.Raise(site, errors.New("the enum's value is none of its members"))
		}
		return i
	}
}

func branch[T any](index func(agent) int64, options []func(agent) T) func(agent) T {
	return func(a agent) T { return options[index(a)](a) }
}

// listAs reads a list with its items stored as those of t.
func (e *Expr) listAs(t *value.Type) func(agent) value.List {
	bind := e.Binder(value.ListOf(t.Elem), vm.Site{})
	if e.Type.Elem.Go == t.Elem.Go {
		return e.List
	}
	return func(a agent) (list value.List) {
		bind(a, unsafe.Pointer(&list))
		return list
	}
}
