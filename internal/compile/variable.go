package compile

import (
	"strings"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// variable is a var or a param of one copy of a tree.
type variable struct {
	*vm.Variable
	key    *syntax.Node
	secret bool

	// placed says that it needs no memory of its own.
	placed bool
	// onBoard says that it is a var of the blackboard, and twin is the one that was there first under its name.
	onBoard bool
	twin    *vm.Variable
	// unbound says that its tree is linked, and the link gives it nothing.
	unbound bool
	// shared is the place that stands for it, if a link shares it.
	shared *expr.Expr
	// preview is its value while its tree is only being considered.
	preview *expr.Expr
}

func (b *builder) readVariables(t *tree, key string) {
	n := t.node.Get(key)
	if !n.Mapping(b.problems, "`"+key+"`") {
		_, misspelt := diag.Nearest(key, keysOf(t.node))
		t.namesMissing = t.namesMissing || n != nil || misspelt
		return
	}
	isParam := key == "params"
	if schema := b.top.schema; isParam && schema != nil && schema.NoParams && len(n.Pairs) > 0 {
		b.violation(t.node.Key(key).Pos, "allows no params")
	}
	listed := map[string]bool{} // enums, by their members
	for _, pair := range n.Pairs {
		name := pair.Key.Text
		declared := b.registry.Declare(pair.Value, b.problems, "authority")
		if !b.checkNewName(t, pair.Key) {
			continue
		}
		v := &variable{
			Variable: &vm.Variable{Name: name, Type: declared.Type, Default: declared.Default, Param: isParam},
			key:      pair.Key,
			secret:   pair.Value.Get("authority").Choice(b.problems, "`authority`", "server", "any") == 0,
		}
		if members := strings.Join(v.Type.Members, " "); v.Type.Kind == value.KindEnum && !listed[members] {
			t.enums, listed[members] = append(t.enums, v.Type), true
		}
		b.checkStorage(t, name, v.Type, pair.Value.Pos)
		t.variables[name], t.ordered, t.Variables = v, append(t.ordered, v), append(t.Variables, v.Variable)
	}
}

// checkNewName reports a name that expressions could not use, or use for something else.
func (b *builder) checkNewName(t *tree, n *syntax.Node) bool {
	switch name := n.Text; {
	case !expr.IsName(name):
		b.problems.Error(n.Pos, "bad-name", "%q cannot be named in an expression", name).Hint("use letters, digits and underscores")
	case expr.IsReserved(name):
		b.problems.Error(n.Pos, "bad-name", "%q is a reserved word", name).Hint("choose another name")
	case t.variables[name] != nil:
		b.problems.Error(n.Pos, "duplicate-name", "%q is declared already, on line %d", name, t.variables[name].key.Pos.Line).Hint("rename one")
	case t.schema.Datum(name) != nil:
		b.problems.Error(n.Pos, "duplicate-name", "%q is a name of the schema %s", name, t.schema.Name).Hint("choose another name")
	default:
		return true
	}
	return false
}

// place is where the variable lies, as something to read or, for a var, to assign to.
func (v *variable) place() *expr.Expr {
	if v.shared != nil {
		e := *v.shared
		e.Secret = e.Secret || v.secret
		return &e
	}
	e := expr.Stored(v.Type, v.At)
	e.Secret, e.Writable = v.secret, !v.Param
	e.ReadOnly = v.Name + " is a param; declare it under `vars` to assign to it"
	return e
}

func (v *variable) initial() *expr.Expr {
	e := expr.Constant(v.Type, v.Default)
	e.Secret = v.secret
	return e
}
