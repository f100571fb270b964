package compile

import (
	"reflect"
	"slices"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

func (b *builder) readSchema(t *tree) {
	if t.outer != nil {
		t.schema, t.schemaMissing, t.entity = t.outer.schema, t.outer.schemaMissing, t.entity || t.outer.entity
		return
	}
	t.entity = t.node.Get("storage").Choice(b.problems, "`storage`", "object", "entity") == 1 || t.entity
	n := t.node.Get("schema")
	name, ok := n.Scalar(b.problems, "`schema`")
	if !ok {
		return
	}
	if t.schema = b.registry.Schema(name); t.schema == nil {
		b.problems.Error(n.Pos, "unknown-schema", "there is no schema %q", name).
			Hint("register it from Go, or give the command the game's manifest with --nodes").Suggest(name, b.registry.SchemaNames())
		t.schemaMissing = true
		return
	}
	t.entity = t.entity || t.schema.EntityStorage
	for _, datum := range t.schema.Data {
		if supplied := b.top.schema.Datum(datum.Name); !b.top.schemaMissing && (supplied == nil || supplied.Type != datum.Type) {
			b.problems.Error(n.Pos, "bad-schema", "this tree needs %s, which the schema of %s does not supply", datum.Name, b.top.Name)
		}
	}
}

// violation reports something that the schema of the top tree does not allow.
func (b *builder) violation(pos diag.Pos, format string, args ...any) *diag.Problem {
	return b.problems.Error(pos, "bad-schema", "the schema %s "+format, append([]any{b.top.schema.Name}, args...)...)
}

func (b *builder) checkAllowed(node *catalog.Node, pos diag.Pos) {
	if schema := b.top.schema; schema != nil && schema.Nodes != nil && !slices.Contains(schema.Nodes, node.Name) {
		b.violation(pos, "does not allow the node %s", node.Name)
	}
}

func (b *builder) checkStorage(t *tree, what string, stored *value.Type, pos diag.Pos) {
	if t.entity && !stored.Plain() {
		b.problems.Error(pos, "bad-storage", "%s holds a string, a list or a pointer, and `storage: entity` takes only plain values", what).
			Hint("use a tag, an enum or an entity, or change to `storage: object`")
	}
}

// useSpace makes a record or a service one of the program's requirements.
func (b *builder) useSpace(wanted vm.Space, pos diag.Pos) uint8 {
	spaces := b.program.Spaces
	at := slices.IndexFunc(spaces, func(s vm.Space) bool { return s.Name == wanted.Name && s.Type == wanted.Type })
	if at < 0 && b.alternatives && !wanted.Boxed {
		at = b.sameData(wanted)
	}
	if at >= 0 {
		spaces[at].Writes = spaces[at].Writes || wanted.Writes
		spaces[at].Optional = spaces[at].Optional && wanted.Optional
		return uint8(at + 1)
	}
	if len(spaces) == vm.MaxSpaces {
		b.problems.Error(pos, "too-large", "a tree can use at most %d records and services", vm.MaxSpaces)
		return 1
	}
	b.program.Spaces = append(spaces, wanted)
	return uint8(len(spaces) + 1)
}

// sameData finds the space of another top tree that is the wanted one, though only one of the two has a schema to name it.
func (b *builder) sameData(wanted vm.Space) int {
	spaces := b.program.Spaces
	ofType := func(s vm.Space) bool { return s.Type == wanted.Type }
	at := slices.IndexFunc(spaces, ofType)
	switch {
	case at < 0 || slices.ContainsFunc(spaces[at+1:], ofType):
		return -1
	case spaces[at].Name == "":
		spaces[at].Name, spaces[at].Service = wanted.Name, wanted.Service
	case wanted.Name != "":
		return -1
	}
	return at
}

func spaceOf(datum *catalog.Datum) vm.Space {
	return vm.Space{Name: datum.Name, Type: datum.Type, Service: datum.Service}
}

// datumValue is a record or a service as an expression names it.
func (b *builder) datumValue(datum *catalog.Datum, pos diag.Pos) *expr.Expr {
	space := b.useSpace(spaceOf(datum), pos)
	e := expr.Stored(b.universe.Of(datum.Type), vm.Loc{Space: space})
	e.Reads.Spaces = 1 << space
	e.ReadOnly = "the schema does not mark it writable"
	e.Writable, e.WritableFields = slices.Contains(datum.Writable, "*"), datum.Writable
	return e
}

// noteWrite records that the tree assigns to a place.
func (b *builder) noteWrite(place *expr.Expr) {
	if place.Fixed {
		b.written[place.At] = true
	}
	for i := range b.program.Spaces {
		if place.Reads.Spaces&(1<<(i+1)) != 0 {
			b.program.Spaces[i].Writes = true
		}
	}
}

// handleSpace finds what a node's handle reaches: the schema's entry of that
// type, told apart by the field's name if there are several. A tree without a
// schema may ask its host for anything.
func (b *builder) handleSpace(node *catalog.Node, field *catalog.Field, pos diag.Pos) uint8 {
	wanted := vm.Space{Type: field.Type.Go}
	if schema := b.top.schema; schema != nil {
		datum := datumFor(schema, field.Name, field.Type.Go)
		if datum == nil {
			b.violation(pos, "supplies no one %s, which %s needs for its field %s", field.Type.Name, node.Name, field.Name).
				Hint("add it to the schema; if there are several, name the field after the one that you mean")
			return 0
		}
		wanted = spaceOf(datum)
	}
	wanted.Writes, wanted.Optional = field.Writes, field.Optional
	return b.useSpace(wanted, pos)
}

func datumFor(schema *catalog.Schema, name string, t reflect.Type) (found *catalog.Datum) {
	if named := schema.Datum(name); named != nil && named.Type == t {
		return named
	}
	for i := range schema.Data {
		if schema.Data[i].Type == t {
			if found != nil {
				return nil
			}
			found = &schema.Data[i]
		}
	}
	return found
}
