package expr

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/engine"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
)

// checker turns the parsed text of one node into closures.
type checker struct {
	*Compiler
	node *syntax.Node
}

func (c *checker) errorAt(at int, code, format string, args ...any) *diag.Problem {
	return c.Problems.Error(c.node.PosAt(at), code, format, args...)
}

func (c *checker) site(tree *ast) engine.Site { return SiteAt("an expression", c.node.PosAt(tree.at)) }

// typed compiles tree to a value of type want.
func (c *checker) typed(tree *ast, want *value.Type) *Expr {
	return c.fitted(c.operand(tree, want), want, tree)
}

func (c *checker) fitted(e *Expr, want *value.Type, tree *ast) *Expr {
	if want == nil || e.Type == want {
		return e
	}
	return c.fit(e, want, c.node.PosAt(tree.start()))
}

// operand compiles tree to a value. The hint, which may be nil, only settles
// what a bare name or a list means.
func (c *checker) operand(tree *ast, hint *value.Type) *Expr {
	e := c.check(tree, hint)
	if e.Members != nil {
		c.errorAt(tree.start(), "type-mismatch", "%s is not a value by itself", e.Members.What).Suggest("", e.Members.Names)
		return Invalid()
	}
	return e
}

func (c *checker) check(tree *ast, hint *value.Type) *Expr {
	if hint != nil && hint.Kind == value.KindTag {
		if name, first := tree.dotted(); c.isFree(first) {
			return c.tag(name, c.node.PosAt(tree.start()))
		}
	}
	switch tree.form {
	case formNumber:
		return c.number(tree, "")
	case formText:
		return text(constant(tree.text)).asConst()
	case formName:
		return c.name(tree, hint)
	case formList:
		if hint != nil && hint.Kind == value.KindVec {
			return c.vec(tree, nil)
		}
		return c.listOf(len(tree.args), hint, c.node.PosAt(tree.at), func(i int, hint *value.Type) (*Expr, diag.Pos) {
			return c.operand(tree.args[i], hint), c.node.PosAt(tree.args[i].start())
		})
	case formUnary:
		return c.unary(tree)
	case formBinary:
		return c.binary(tree)
	case formMember:
		return c.member(tree)
	case formIndex:
		return c.index(tree)
	default:
		return c.call(tree, hint)
	}
}

func (c *checker) number(tree *ast, sign string) *Expr {
	written := sign + strings.ReplaceAll(tree.text, "_", "")
	base := 10 // a leading zero does not mean octal
	if strings.HasPrefix(tree.text, "0x") {
		base = 0
	}
	n, err := strconv.ParseInt(written, base, 64)
	if err == nil {
		return Whole(value.Int, n)
	}
	if !errors.Is(err, strconv.ErrRange) || strings.ContainsAny(written, ".eE") {
		if f, err := strconv.ParseFloat(written, 64); err == nil {
			return float(constant(f)).asConst()
		}
		if d, err := time.ParseDuration(written); err == nil {
			return Whole(value.Duration, int64(d))
		}
	}
	c.errorAt(tree.at, "bad-expression", "%s is not a number or a duration that fits in 64 bits", tree.text).
		Hint("write 3, 2.5, 250ms, 1.5s, 2m or 1h")
	return Invalid()
}

func member(enum *value.Type, name string) *Expr {
	if enum != nil {
		if index := slices.Index(enum.Members, name); index >= 0 {
			return Whole(enum, int64(index))
		}
	}
	return nil
}

func (c *checker) name(tree *ast, hint *value.Type) *Expr {
	name := tree.text
	if truth, ok := boolLiteral(name); ok {
		return constBool(truth)
	}
	known, wanted := c.Scope.Lookup(name), member(hint, name)
	switch {
	case wanted != nil && (known == nil || !hint.Same(known.Type)):
		return wanted
	case known != nil:
		return known
	case name == "none" && hint != nil && hint.Kind == value.KindTag:
		return Whole(value.TagType, 0)
	case name == "none":
		return Whole(value.EntityType, 0)
	case name == "self":
		return whole(value.EntityType, func(a agent) int64 { return int64(a.Self()) })
	}
	return c.unknownName(tree, hint)
}

// unknownName is a member of the one enum that has it, or a mistake.
func (c *checker) unknownName(tree *ast, hint *value.Type) *Expr {
	name := tree.text
	var found *Expr
	for _, enum := range c.Scope.Enums() {
		if e := member(enum, name); e != nil && found != nil && !found.Type.Same(enum) {
			c.errorAt(tree.at, "unknown-name", "%q is a member of more than one enum", name).Hint("compare it with a value of the enum that you mean")
			return Invalid()
		} else if e != nil {
			found = e
		}
	}
	if found != nil {
		return found
	}
	names := c.Scope.Names()
	if hint != nil {
		names = append(names, hint.Members...)
	}
	problem := c.errorAt(tree.at, "unknown-name", "unknown name %q", name)
	switch {
	case name == "event":
		problem.Hint("only a row with `event:` can read the event's fields")
	case builtin(name) != nil || slices.Contains(c.Scope.FunctionNames(), name):
		problem.Hint("it is a function: write %s(...)", name)
	case slices.Contains([]string{"yes", "no", "on", "off"}, strings.ToLower(name)):
		problem.Hint("write true or false")
	default:
		problem.Suggest(name, names)
	}
	return Invalid()
}

func (c *checker) member(tree *ast) *Expr {
	owner, name := c.check(tree.args[0], nil), tree.text
	switch {
	case owner.Members != nil:
		if e := owner.Members.Get(name); e != nil {
			return e
		}
		c.errorAt(tree.at, "unknown-name", "%s has no %q", owner.Members.What, name).Suggest(name, owner.Members.Names)
		return Invalid()
	case !owner.Valid():
		return owner
	case owner.Type.Kind == value.KindVec && owner.Addr == nil:
		if axis := strings.Index("xyz", name); axis >= 0 && len(name) == 1 {
			get := owner.Vec
			return float(func(a agent) float64 { v := get(a); return [...]float64{v.X, v.Y, v.Z}[axis] }).from(owner)
		}
	case owner.Type.Go.Kind() == reflect.Pointer:
		owner = c.follow(owner, tree)
	}
	var names []string
	for _, field := range c.Universe.Fields(owner.Type.Go) {
		if names = append(names, field.Name); field.Name == name {
			part := owner.part(field.Type, field.Offset)
			part.Writable = part.Writable || slices.Contains(owner.WritableFields, name)
			return part
		}
	}
	c.errorAt(tree.at, "unknown-name", "%s has no field %q", owner.Type.Phrase(), name).Suggest(name, names)
	return Invalid()
}

// follow is what a pointer of the game's points at.
func (c *checker) follow(pointer *Expr, tree *ast) *Expr {
	addr, site := pointer.Addr, c.site(tree)
	target := Indirect(c.Universe.Of(pointer.Type.Go.Elem()), func(a agent) unsafe.Pointer {
		p := *(*unsafe.Pointer)(addr(a))
		if p == nil {
			engine.Raise(site, fmt.Errorf("cannot read %s through a nil pointer", tree.text))
		}
		return p
	})
	target.WritableFields = pointer.WritableFields
	return target.Volatile(pointer)
}

func (c *checker) index(tree *ast) *Expr {
	list, index := c.operand(tree.args[0], nil), c.typed(tree.args[1], value.Int)
	if !list.Valid() || !index.Valid() {
		return Invalid()
	}
	if list.Type.Kind != value.KindList {
		c.errorAt(tree.at, "type-mismatch", "only a list can be indexed, and this is %s", list.Type.Phrase())
		return Invalid()
	}
	items, at, elem, site := list.List, index.Int, list.Type.Elem, c.site(tree)
	item := Indirect(elem, func(a agent) unsafe.Pointer {
		l, i := items(a), at(a)
		if i < 0 || i >= int64(l.Len) {
			engine.Raise(site, fmt.Errorf("index %d is outside a list of %d", i, l.Len))
		}
		return l.At(elem, int(i))
	})
	item.ReadOnly = "assign the whole list"
	return item.from(list, index)
}

func (c *checker) unary(tree *ast) *Expr {
	if tree.text == "not" {
		return not(c.typed(tree.args[0], value.Bool))
	}
	if tree.args[0].form == formNumber {
		return c.number(tree.args[0], tree.text) // the least int has no positive twin
	}
	e := c.operand(tree.args[0], nil)
	switch kind := e.Type.Kind; {
	case kind == value.Invalid:
		return e
	case !e.Type.Numeric() && kind != value.KindDuration && kind != value.KindVec:
		c.errorAt(tree.at, "type-mismatch", "%s cannot be applied to %s", tree.text, e.Type.Phrase())
		return Invalid()
	case tree.text == "+":
		return e
	case kind == value.KindVec:
		return vector(apply(e.Vec, func(v value.Vec) value.Vec { return value.Vec{}.Sub(v) })).from(e)
	case kind == value.KindFloat:
		return float(apply(e.Float, func(v float64) float64 { return -v })).from(e)
	default:
		return whole(computed(e.Type), apply(e.Int, func(v int64) int64 { return -v })).from(e)
	}
}

// computed is the type of a value worked out from one that is stored as t.
func computed(t *value.Type) *value.Type {
	for _, builtin := range value.Builtins() {
		if builtin.Kind == t.Kind {
			return builtin
		}
	}
	return t
}

func apply[From, To any](get func(agent) From, f func(From) To) func(agent) To {
	return func(a agent) To { return f(get(a)) }
}

// toWhole converts a float that has been rounded, and faults where no int is that number.
func toWhole(v float64, site engine.Site) int64 {
	if !(v >= math.MinInt64 && v < math.MaxInt64) {
		engine.Raise(site, fmt.Errorf("%v does not fit in 64 bits", v))
	}
	return int64(v)
}
