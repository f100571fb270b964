package compile

import (
	"slices"

	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// link is a use of another tree: by link, candidates, run or include.
type link struct {
	*vm.Link
	tree *tree
	// node holds with, share and a candidate's if. It may be just the tree's name.
	node     *syntax.Node
	override *Override // set for a tree that the host can put in a slot
}

// findLinked reads the name of a tree, or a mapping that has it under `tree`.
func (b *builder) findLinked(user *tree, n *syntax.Node, what string, keys ...string) (definition, bool) {
	included := what == "include"
	if n.Kind != syntax.Map {
		return b.findTree(user, n, included)
	}
	if misspelt := b.checkKeys(n, what, append(keys, "tree", "with", "share")); n.Get("tree") == nil && !misspelt {
		b.problems.Error(n.Pos, "missing-tree", "%s needs its `tree`", what).Hint("give it the name of a subtree, or a path")
	}
	return b.findTree(user, n.Get("tree"), included)
}

func (b *builder) addLink(s *state, d definition, n *syntax.Node) *link {
	t := b.readTree(d, s.tree, s, s.Tree.Region)
	l := newLink(t, n)
	s.links, s.Links = append(s.links, l), append(s.Links, l.Link)
	return l
}

func newLink(t *tree, n *syntax.Node) *link {
	for _, pair := range pairsOf(n.Get("share")) {
		if v := t.variables[pair.Key.Text]; v != nil {
			v.placed = true
		}
	}
	return &link{Link: &vm.Link{Tree: t.Tree}, tree: t, node: n}
}

func (b *builder) readLinks(s *state) {
	if n := s.node.Get("link"); n != nil {
		if d, ok := b.findLinked(s.tree, n, "`link`", "slot"); ok {
			if s.Slot = b.readTag(n.Get("slot")); s.Slot != 0 {
				b.slots = append(b.slots, s)
			}
			b.addLink(s, d, n)
		}
		return
	}
	s.Candidates = true
	var fallback *syntax.Node
	rows := slices.Clone(s.node.Get("candidates").Sequence(b.problems, "`candidates`"))
	rows = slices.DeleteFunc(rows, func(n *syntax.Node) bool {
		switch {
		case !n.Get("enabled").Bool(b.problems, "`enabled`", true):
			return true
		case !n.Get("default").Bool(b.problems, "`default`", false):
			return false
		case fallback != nil:
			b.problems.Error(n.Key("default").Pos, "bad-state", "%s has two default candidates", s.Name).Hint("keep `default` on one")
			return false
		case n.Get("if") != nil:
			b.problems.Error(n.Key("if").Pos, "bad-state", "the default candidate cannot have an `if`").Hint("it is taken when no other is eligible")
		}
		fallback = n
		return true
	})
	if fallback != nil {
		rows = append(rows, fallback)
	}
	for _, n := range rows {
		if d, ok := b.findLinked(s.tree, n, "a candidate", "if", "default", "enabled"); ok {
			b.addLink(s, d, n)
		}
	}
	s.Candidates = len(s.links) > 0
}

func (b *builder) readRun(r *row, n *syntax.Node) {
	d, ok := b.findLinked(r.tree, n, "run")
	switch {
	case !ok:
		return
	case r.usage == asNode:
		b.problems.Error(r.pos, "bad-state", "a behavior tree cannot run a state tree").Hint("for another behavior tree, write include")
		return
	}
	region := b.newRegion()
	t := b.readTree(d, r.tree, nil, region)
	t.runner = r.state
	region.Roots, region.Task = []*vm.State{t.Root}, r.Task
	t.root.wantRecord(&region.Head, vm.HeadSize+1, plain)
	r.link, r.Tree = newLink(t, n), t.Tree
	r.state.alongside = append(r.state.alongside, t)
	r.SetRunHooks()
	r.build = func(sc scope) {
		b.bindArguments(r.link, sc)
		b.compileTree(t)
	}
}

// compileLink compiles a link or a candidate. The scope is the linking state's.
func (b *builder) compileLink(l *link, sc scope) {
	b.bindArguments(l, sc)
	b.compileTree(l.tree)

	// The conditions are compiled apart, so that a secret in one leaves the other alone.
	var conds []*vm.Cond
	if own := l.node.Get("if"); own != nil {
		conds = append(conds, sc.condition(own))
	}
	if root := l.tree.node.Get("if"); root != nil {
		conds = append(conds, scope{builder: b, tree: l.tree, outputs: l.tree.outputs, unstarted: true}.condition(root))
	}
	if len(conds) == 1 {
		l.Eligible = conds[0]
	} else if len(conds) == 2 {
		first, second := conds[0].Test, conds[1].Test
		l.Eligible = &vm.Cond{Test: func(a agent) bool { return first(a) && second(a) }, Reads: conds[0].Reads.With(conds[1].Reads)}
		l.Eligible.Written = slices.Concat(conds[0].Written, conds[1].Written)
	}
}

// bindArguments compiles share and with, and gives the tree its Bind and Refresh.
func (b *builder) bindArguments(l *link, sc scope) {
	t := l.tree
	b.eachArgument(l, "share", func(v *variable, n *syntax.Node) { b.share(l, v, n, sc) })
	values := map[*variable]*expr.Expr{}
	b.eachArgument(l, "with", func(v *variable, n *syntax.Node) {
		if v.placed {
			b.problems.Error(n.Pos, "bad-value", "%s is shared, so it has its value already", v.Name).Hint("keep it under `with` or `share`, and not both")
			return
		}
		values[v], v.preview = sc.compiler().Value(n, v.Type), sc.selecting().compiler().Value(n, v.Type)
		v.secret = v.secret || values[v].Secret
	})
	var bind, refresh []func(agent)
	for _, v := range t.ordered {
		if v.placed {
			v.preview = expr.Invalid()
			if v.shared != nil {
				v.preview = v.place()
			}
			continue
		}
		e := values[v]
		if e == nil {
			e, v.preview, v.unbound = v.initial(), v.initial(), true
		}
		v.preview.Secret = v.preview.Secret || v.secret
		if !e.Valid() {
			continue
		}
		if e.Const && values[v] != nil {
			v.Given = v.Type.New()
			sc.compiler().Store(e, v.Type, v.Given, l.node.Pos)
		}
		assign := v.place().Assign(e, expr.SiteAt("with", l.node.Pos))
		first, again := l.override.overriding(v, assign)
		if bind = append(bind, first); v.Param && !e.Const {
			refresh, t.RefreshReads = append(refresh, again), t.RefreshReads.With(e.Reads)
		}
	}
	t.Bind, t.Refresh = expr.Sequence(bind), expr.Sequence(refresh)
}

func (b *builder) eachArgument(l *link, key string, use func(*variable, *syntax.Node)) {
	n := l.node.Get(key)
	if !n.Mapping(b.problems, "`"+key+"`") || l.tree.namesMissing {
		return
	}
	for _, pair := range n.Pairs {
		if v := l.tree.variables[pair.Key.Text]; v != nil {
			use(v, pair.Value)
			continue
		}
		var names []string
		for _, v := range l.tree.ordered {
			names = append(names, v.Name)
		}
		b.problems.Error(pair.Key.Pos, "unknown-name", "%s has no param or var %q", l.tree.Name, pair.Key.Text).Suggest(pair.Key.Text, names)
	}
}

func (b *builder) share(l *link, theirs *variable, n *syntax.Node, sc scope) {
	theirs.shared = expr.Invalid()
	switch ours := sc.compiler().Place(n); {
	case theirs.Param:
		b.problems.Error(n.Pos, "read-only", "%s is a param of %s, so it cannot be shared", theirs.Name, l.tree.Name).Hint("bind it under `with`")
	case !ours.Valid() || theirs.Type == value.Unknown:
	case !ours.Type.Same(theirs.Type):
		b.problems.Error(n.Pos, "type-mismatch", "%s is %s, and %s of %s is %s", n.Text, ours.Type.Phrase(), theirs.Name, l.tree.Name, theirs.Type.Phrase()).
			Hint("a shared var has one type; to pass a copy, use `with`")
	default:
		theirs.shared = ours
	}
}
