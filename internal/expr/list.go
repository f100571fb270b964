package expr

import (
	"strings"
	"unsafe"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/formula"
	"github.com/statetree-go/statetree/internal/value"
)

// listOf compiles a list that is written out, in YAML or in an expression.
func (c *Compiler) listOf(n int, want *value.Type, pos diag.Pos, item func(int, *value.Type) (*Expr, diag.Pos)) *Expr {
	var elem *value.Type
	if want != nil {
		elem = want.Elem
	}
	given := elem != nil
	items, places := make([]*Expr, n), make([]diag.Pos, n)
	for i := range items {
		items[i], places[i] = item(i, elem)
		if t := computed(items[i].Type); !given && items[i].Valid() && (elem == nil || !elem.Accepts(t) && t.Accepts(elem)) {
			elem = t
		}
	}
	if n == 0 && elem == nil {
		c.Problems.Error(pos, "type-mismatch", "nothing says what this empty list would hold").
			Hint("declare it with its type, as in {type: list of int}")
	}
	valid := elem != nil
	stores := make([]func(agent, unsafe.Pointer), n)
	for i := range items {
		items[i] = c.fit(items[i], elem, places[i])
		if valid = valid && items[i].Valid(); valid {
			stores[i] = items[i].Storer(elem, SiteAt("a list", pos))
		}
	}
	if !valid {
		return Invalid()
	}
	list := &Expr{Type: value.ListOf(elem), items: items, List: func(a agent) value.List {
		l := elem.NewList(n)
		for i, store := range stores {
			store(a, l.At(elem, i))
		}
		return l
	}}
	return list.from(items...)
}

// contains is the operator in.
func (c *checker) contains(tree *ast) *Expr {
	var item, among *Expr
	if tree.args[1].form == formList {
		item = c.operand(tree.args[0], nil)
		hint := computed(item.Type)
		if hint.Kind == value.KindInt && len(tree.args[1].args) > 0 {
			among = c.operand(tree.args[1], nil) // it may hold floats too
		} else {
			among = c.operand(tree.args[1], value.ListOf(hint))
		}
	} else {
		among = c.operand(tree.args[1], nil)
		item = c.operand(tree.args[0], among.Type.Elem)
	}
	switch {
	case !item.Valid() || !among.Valid():
		return Invalid()
	case among.Type.Kind == value.KindString && item.Type.Kind == value.KindString:
		part, all := item.String, among.String
		return boolean(func(a agent) bool { text := part(a); return strings.Contains(all(a), text) }).from(item, among)
	case among.Type.Kind != value.KindList:
		c.errorAt(tree.at, "type-mismatch", "in needs a list on its right, and this is %s", among.Type.Phrase())
		return Invalid()
	}
	if !item.Type.Numeric() || !among.Type.Elem.Numeric() {
		item = c.fitted(item, among.Type.Elem, tree.args[0])
	}
	if e := among.has(item); e != nil {
		return e.as(among.hasFormula(item)).from(item, among)
	}
	if item.Valid() {
		c.errorAt(tree.at, "type-mismatch", "in cannot compare %s", item.Type.Phrase())
	}
	return Invalid()
}

func (e *Expr) has(item *Expr) *Expr {
	repr := e.Type.Elem.Repr
	switch {
	case item.Type.Whole() && e.Type.Elem.Whole():
		return search(e, item.Int, repr.LoadInt, func(e *Expr) func(agent) int64 { return e.Int })
	case item.Type.Numeric():
		return search(e, item.number(), repr.LoadFloat, (*Expr).number)
	case item.Bool != nil:
		return search(e, item.Bool, load[bool], func(e *Expr) func(agent) bool { return e.Bool })
	case item.Vec != nil:
		return search(e, item.Vec, load[value.Vec], func(e *Expr) func(agent) value.Vec { return e.Vec })
	case item.String != nil:
		return search(e, item.String, load[string], func(e *Expr) func(agent) string { return e.String })
	default:
		return nil
	}
}

// hasFormula is nil unless the list is written out, and its items are compared as they are.
func (e *Expr) hasFormula(item *Expr) *formula.Formula {
	if len(e.items) == 0 || len(e.items) > formula.MaxSize || item.String != nil {
		return nil
	}
	found := compare("==", item, e.items[0]).formula
	for _, other := range e.items[1:] {
		found = formula.New(formula.Or, found, compare("==", item, other).formula)
	}
	return found
}

func load[T any](p unsafe.Pointer) T { return *(*T)(p) }

func search[T comparable](list *Expr, item func(agent) T, read func(unsafe.Pointer) T, getter func(*Expr) func(agent) T) *Expr {
	if list.items != nil && !list.Const { // compared one by one, so that no list is built
		others := getters(list.items, getter)
		return boolean(func(a agent) bool {
			wanted := item(a)
			for _, other := range others {
				if other(a) == wanted {
					return true
				}
			}
			return false
		})
	}
	elem, get := list.Type.Elem, list.List
	return boolean(func(a agent) bool {
		wanted, l := item(a), get(a)
		for i := range l.Len {
			if read(l.At(elem, i)) == wanted {
				return true
			}
		}
		return false
	})
}
