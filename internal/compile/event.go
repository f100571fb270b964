package compile

import (
	"cmp"
	"maps"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

type eventDeclaration struct {
	tag    value.Tag
	key    *syntax.Node
	fields []eventField
}

type eventField struct {
	catalog.Declaration
	key *syntax.Node
}

func (b *builder) readEvents(t *tree) {
	n := t.node.Get("events")
	if n == nil {
		b.program.Closed = b.program.Closed && t.outer != nil
		return
	}
	t.events = map[value.Tag]*eventDeclaration{}
	pairs := n.Pairs
	if n.Kind == syntax.List { // tags without payloads
		for _, item := range n.Items {
			pairs = append(pairs, syntax.Pair{Key: item})
		}
	} else if !n.Mapping(b.problems, "`events`") {
		t.events = nil // or every tag would be a problem too
	}
	for _, pair := range pairs {
		event := &eventDeclaration{tag: b.readTag(pair.Key), key: pair.Key}
		if pair.Value.Mapping(b.problems, "an event's fields") {
			for _, field := range pair.Value.Pairs {
				event.fields = append(event.fields, b.readEventField(t, field))
			}
		}
		if event.tag != 0 {
			t.events[event.tag] = event
		}
	}
}

func (b *builder) readEventField(t *tree, pair syntax.Pair) eventField {
	if !expr.IsName(pair.Key.Text) {
		b.problems.Error(pair.Key.Pos, "bad-name", "%q cannot be named in an expression", pair.Key.Text).Hint("use letters, digits and underscores")
	}
	field := eventField{b.registry.Declare(pair.Value, b.problems), pair.Key}
	b.checkStorage(t, pair.Key.Text, field.Type, pair.Value.Pos)
	return field
}

func (b *builder) readTag(n *syntax.Node) value.Tag {
	name, ok := n.Scalar(b.problems, "a tag")
	if ok && !value.ValidTag(name) {
		b.problems.Error(n.Pos, "bad-name", "%q is not a tag", name).Hint("a tag is words joined by dots, such as damage.fire")
		return 0
	}
	return b.universe.Tags.Intern(name)
}

// eventTag reads the tag of an event that t uses.
func (b *builder) eventTag(t *tree, n *syntax.Node) value.Tag {
	tag := b.readTag(n)
	b.tags.add(&b.universe.Tags, tag)
	closed, declared := false, false
	for at := t; at != nil; at = at.outer {
		closed = closed || at.events != nil
		for above := tag; above != 0; above = b.universe.Tags.Parent(above) {
			declared = declared || at.events[above] != nil
		}
	}
	if tag == 0 || declared || !closed || b.problems.Full() {
		return tag
	}
	var names []string
	for ; t != nil; t = t.outer {
		names = append(names, namesIn(t.node.Get("events"))...)
	}
	b.problems.Error(n.Pos, "unknown-event", "the event %q is not declared", n.Text).Hint("add it under `events`").Suggest(n.Text, names)
	return 0
}

// tagUse records the tags that rows name, as true, and the tags above them, as false.
type tagUse map[value.Tag]bool

func (u tagUse) add(tags *value.Tags, tag value.Tag) {
	u[tag] = true
	for tag = tags.Parent(tag); tag != 0; tag = tags.Parent(tag) {
		if _, known := u[tag]; !known {
			u[tag] = false
		}
	}
}

// touches reports whether a row names the tag, one below it, or one above it.
func (u tagUse) touches(tags *value.Tags, tag value.Tag) bool {
	_, touched := u[tag]
	for ; tag != 0 && !touched; tag = tags.Parent(tag) {
		touched = u[tag]
	}
	return touched
}

// shapeEvents joins what the new trees declare. They share one queue, so a tag
// has one shape, with the fields that any of them gives it.
func (b *builder) shapeEvents() {
	byTag := map[value.Tag][]*eventDeclaration{}
	for _, t := range b.trees {
		for tag, event := range t.events {
			byTag[tag] = append(byTag[tag], event)
		}
	}
	settled := slices.Clone(b.program.Shapes)
	for _, tag := range slices.Sorted(maps.Keys(byTag)) { // a parent has the smaller number
		shape := b.shapes[tag]
		// Closures of an earlier pass hold the offsets of a settled shape.
		frozen := shape != nil || slices.ContainsFunc(settled, func(s *payload.Shape) bool { return b.universe.Tags.Matches(s.Tag, tag) })
		if shape == nil {
			shape = payload.NewShape(b.universe, tag, b.shapeAbove(tag))
			b.shapes[tag] = shape
		}
		for _, event := range byTag[tag] {
			b.addEventFields(shape, event, frozen)
		}
	}
	b.program.Shapes = slices.SortedFunc(maps.Values(b.shapes), func(a, b *payload.Shape) int { return cmp.Compare(a.Tag, b.Tag) })
}

func (b *builder) shapeAbove(tag value.Tag) *payload.Shape {
	for ; tag != 0; tag = b.universe.Tags.Parent(tag) {
		if shape := b.shapes[tag]; shape != nil {
			return shape
		}
	}
	return nil
}

func (b *builder) addEventFields(shape *payload.Shape, event *eventDeclaration, frozen bool) {
	const maxFields = 256
	for _, field := range event.fields {
		name, pos := field.key.Text, field.key.Pos
		switch known := shape.Field(name); {
		case known != nil && !known.Type.Same(field.Type) && known.Type.Kind != value.Invalid && field.Type.Kind != value.Invalid:
			b.problems.Error(pos, "type-mismatch", "%s.%s is %s here, and %s where it is declared too",
				event.key.Text, name, field.Type.Phrase(), known.Type.Phrase()).Hint("the trees of one agent share a queue, so give it one type")
		case known != nil:
		case frozen:
			b.problems.Error(pos, "type-mismatch", "the event %s of %s has no field %q", event.key.Text, b.top.Name, name).
				Hint("declare the field in that tree too")
		case len(shape.Fields) == maxFields:
			b.problems.Error(pos, "too-large", "an event can have at most %d fields", maxFields)
			return
		default:
			shape.Add(name, field.Type, field.Default)
		}
	}
}

// eventValue is `event`, as a row on tag reads it.
func (b *builder) eventValue(tag value.Tag, onRead func()) *expr.Expr {
	if tag == 0 {
		return expr.Invalid() // the tag has been refused
	}
	shape := b.program.ShapeOf(tag)
	names := append(fieldNames(shape), "tag", "origin")
	get := func(name string) *expr.Expr {
		var e *expr.Expr
		switch field := shape.Field(name); {
		case field != nil:
			e = expr.Indirect(field.Type, func(a *vm.Agent) unsafe.Pointer { return field.In(a.RowEvent()) })
		case name == "tag":
			e = &expr.Expr{Type: value.TagType, Int: func(a *vm.Agent) int64 { return int64(a.RowEvent().Tag()) }}
		case name == "origin":
			e = &expr.Expr{Type: value.EntityType, Int: func(a *vm.Agent) int64 { return int64(a.RowEvent().Origin()) }}
		default:
			return nil
		}
		onRead()
		e.ReadOnly = "an event cannot be changed"
		return e
	}
	return &expr.Expr{Type: value.Unknown, Members: &expr.Bundle{What: "the event " + b.universe.Tags.Name(tag), Names: names, Get: get}}
}

func fieldNames(shape *payload.Shape) []string {
	var names []string
	for i := 0; shape != nil && i < len(shape.Fields); i++ {
		names = append(names, shape.Fields[i].Name)
	}
	return names
}

// EachField pairs the entries of a `with` with the fields of an event's shape, which may be nil.
func EachField(shape *payload.Shape, tag string, n *syntax.Node, problems *diag.List, each func(*payload.Field, *syntax.Node)) {
	if !n.Mapping(problems, "`with`") {
		return
	}
	for _, pair := range n.Pairs {
		if field := shape.Field(pair.Key.Text); field != nil {
			each(field, pair.Value)
		} else {
			problems.Error(pair.Key.Pos, "unknown-key", "the event %s has no field %q", tag, pair.Key.Text).
				Hint("declare it under `events`").Suggest(pair.Key.Text, fieldNames(shape))
		}
	}
}
