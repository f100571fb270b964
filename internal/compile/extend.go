package compile

import (
	"fmt"
	"slices"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/engine"
	"github.com/statetree-go/statetree/internal/value"
)

// Extension is a further tree for a program: for the slots with a tag, or, with
// no tag, to run in place of the main tree.
type Extension struct {
	Slot value.Tag
	Tree *Unit
}

// Overrides lists the copies of the trees that can go into slots.
func (u *Unit) Overrides() []*Override { return u.overrides }

// RootIndex is the place among the program's roots of a tree that may run in place of the main one.
func (u *Unit) RootIndex(tree *Unit) (int, bool) {
	if tree == u.base {
		return 0, true
	}
	index := 0
	for _, e := range u.extensions {
		if e.Slot == 0 {
			if index++; e.Tree == tree {
				return index, true
			}
		}
	}
	return 0, false
}

// Has reports whether the unit holds an extension.
func (u *Unit) Has(e Extension) bool { return slices.Contains(u.extensions, e) }

// Extend returns a unit that also holds the given trees. The result for one
// more is remembered, so that instances which make the same choice share it.
func (u *Unit) Extend(problems *diag.List, more ...Extension) (*Unit, error) {
	all := slices.Clone(u.extensions)
	for _, e := range more {
		if e.Tree.registry != u.registry {
			return nil, fmt.Errorf("%s and %s were loaded with different registries", e.Tree.program.Name, u.program.Name)
		}
		if !slices.Contains(all, e) && e != (Extension{Tree: u.base}) {
			all = append(all, e)
		}
	}
	if len(all) == len(u.extensions) {
		return u, nil
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if known := u.extended[more[0]]; known != nil && len(more) == 1 {
		return known, nil
	}
	longer, err := u.compileWith(all, problems)
	if longer != nil && len(more) == 1 {
		u.extended[more[0]] = longer
	}
	return longer, err
}

func (u *Unit) compileWith(all []Extension, problems *diag.List) (*Unit, error) {
	b := newBuilder(u.registry, u.options, problems)
	b.alternatives = slices.ContainsFunc(all, func(e Extension) bool { return e.Slot == 0 })
	b.compileMain(u.source)
	done := map[slotFilling]bool{}
	for i, e := range all {
		if e.Slot == 0 {
			b.addAlternative(e.Tree)
		}
		for at := 0; at < len(b.slots) && !problems.Failed(); at++ { // an override may bring more slots
			for _, e := range all[:i+1] {
				if s := b.slots[at]; s.Slot == e.Slot && !done[slotFilling{s, e}] {
					done[slotFilling{s, e}] = true
					b.addOverride(s, e)
				}
			}
		}
	}
	if problems.Failed() {
		return nil, nil
	}
	for _, e := range all {
		if e.Slot != 0 && !slices.ContainsFunc(b.overrides, func(o *Override) bool { return o.Extension == e }) {
			var names []string
			for _, s := range b.slots {
				names = append(names, b.universe.Tags.Name(s.Slot))
			}
			return nil, Unknown(u.program.Name, "slot", b.universe.Tags.Name(e.Slot), names)
		}
	}
	longer := b.finish(u.source, all)
	longer.base, longer.warnings = u.base, u.warnings
	return longer, nil
}

type slotFilling struct {
	state     *state
	extension Extension
}

func (b *builder) startExtension() { b.states, b.trees = nil, nil }

func (b *builder) addOverride(s *state, e Extension) {
	d := e.Tree.source.definition()
	for above := s; above != nil; above = above.user() {
		if o := above.tree.filledSlot; o != nil && o.Extension == e || above.tree.node == d.node {
			b.problems.Error(s.node.Get("link").Get("slot").Pos, "link-cycle", "%s would reach itself through this slot", e.Tree.program.Name)
			return
		}
	}
	if !b.weigh(d.node, s.pos) {
		return
	}
	b.startExtension()
	l := b.addLink(s, d, s.node.Get("link"))
	l.override = &Override{Extension: e, State: s.State, index: len(s.links) - 1, params: map[string]*argument{}}
	l.tree.filledSlot, b.overrides = l.override, append(b.overrides, l.override)
	root := l.tree.root
	for _, v := range l.tree.ordered {
		if v.Param {
			argument := &argument{of: v.Type}
			l.override.params[v.Name] = argument
			b.wantValue(root, &argument.at, v.Type)
			root.want(&argument.given, 1, plain)
			root.want(&argument.taken, 1, plain)
		}
	}
	if b.layOutExtension(root) {
		b.compileLink(l, s.scope)
	}
}

// user is the state above, or the one whose run task holds this root.
func (s *state) user() *state {
	if s.parent != nil {
		return s.parent
	}
	return s.tree.runner
}

func (b *builder) layOutExtension(root *state) bool {
	if !b.overflow {
		b.shapeEvents()
		b.layOut(root, uint64(b.program.BlockSize))
	}
	return !b.overflow
}

// addAlternative adds a tree that agents may run in place of the main one. Vars
// of the same name are one variable, so they outlive a change of tree.
func (b *builder) addAlternative(u *Unit) {
	b.startExtension()
	region := b.program.Regions[0]
	t := b.readTree(u.source.definition(), b.top, nil, region)
	region.Roots = append(region.Roots, t.Root)
	b.program.MaxEvents = max(b.program.MaxEvents, u.program.MaxEvents)
	var own []*engine.Variable
	for _, v := range t.ordered {
		at := slices.IndexFunc(b.program.Variables, func(known *engine.Variable) bool { return known.Name == v.Name && !known.Param })
		switch {
		case v.Param || at < 0:
			own = append(own, v.Variable)
		case !b.program.Variables[at].Type.Same(v.Type):
			b.problems.Error(v.key.Pos, "type-mismatch", "%s is %s here, and %s in another tree of the same agents",
				v.Name, v.Type.Phrase(), b.program.Variables[at].Type.Phrase())
		default:
			v.At, v.placed = b.program.Variables[at].At, true
		}
	}
	b.program.Variables = slices.Concat(b.program.Variables, own)
	if b.layOutExtension(t.root) {
		b.compileTree(t)
	}
}
