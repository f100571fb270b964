package expr

import (
	"unsafe"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
)

// Place compiles the name of something that may be assigned to.
func (c *Compiler) Place(n *syntax.Node) *Expr {
	e := c.Value(n, nil)
	if e.Valid() && !e.Writable {
		problem := c.Problems.Error(n.Pos, "read-only", "%s cannot be assigned to", n.Text)
		if problem.Hint("only a var, or a context field that the schema marks writable, can be"); e.ReadOnly != "" {
			problem.Hint("%s", e.ReadOnly)
		}
		return Invalid()
	}
	if c.OnWrite != nil {
		c.OnWrite(e)
	}
	return e
}

// Assignments compiles the mapping of a set.
func (c *Compiler) Assignments(n *syntax.Node) func(agent) {
	if !n.Mapping(c.Problems, "`set`") {
		return nil
	}
	var actions []func(agent)
	for _, pair := range n.Pairs {
		place := c.Place(pair.Key)
		if !place.Valid() {
			continue
		}
		assigning := *c
		assigning.assigned = pair.Key.Text
		if v := assigning.Value(pair.Value, place.Type); v.Valid() && c.Fits(v, place.Type, pair.Value.Pos) {
			actions = append(actions, place.Assign(v, SiteAt("set", pair.Value.Pos)))
		}
	}
	return Sequence(actions)
}

// Fits reports a constant that is too large for the Go type that is to hold it.
func (c *Compiler) Fits(e *Expr, t *value.Type, pos diag.Pos) bool {
	return !e.Const || c.Store(e, t, t.New(), pos)
}

// Store writes e, which must be a constant, to memory of type t.
func (c *Compiler) Store(e *Expr, t *value.Type, p unsafe.Pointer, pos diag.Pos) bool {
	if !e.Valid() {
		return false
	}
	if !e.Const {
		c.Problems.Error(pos, "bad-value", "this must be a constant").Hint("write a literal; it cannot read a variable, draw a number or divide by zero")
		return false
	}
	err := e.evaluate(t, p)
	if err != nil {
		c.Problems.Error(pos, "bad-value", "%v", err)
	}
	return err == nil
}
