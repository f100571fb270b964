package compile

import (
	"slices"
	"strings"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// state is an vm.State with what the compiler knows of it.
type state struct {
	*vm.State
	node     *syntax.Node
	pos      diag.Pos
	tree     *tree
	parent   *state
	children []*state

	enter, body, exit, cleanup []*row
	rules                      []*rule
	links                      []*link
	// alongside holds the trees of its run tasks, and spares those that are only checked.
	alongside, spares []*tree

	memory []*request
	holder bool  // a push can enter it as the topmost new state
	scope  scope // what its link's arguments see, for overrides that come later
	// laterHold says that its later siblings are all holders already.
	laterHold bool

	// The rest is for warnings.
	assigns     *bool       // assignsOnEntry, once it has been asked
	choice      bool        // its parent's selection may take it
	alwaysDrawn bool        // its utility is a constant above zero
	usesGame    bool        // it has a node of the game's
	requested   []*vm.State // the targets that those nodes are given
	findsChild  *bool
}

func stateKeys() []string {
	return append(rootKeys(),
		"score", "weight", "inertia", "manual", "cooldown", "enter", "exit", "cleanup", "repeat", "behavior",
		"link", "candidates", "interruptible", "emit", "enabled", "description", "was")
}

func (b *builder) newState(t *tree, parent *state, name string, n *syntax.Node, pos diag.Pos) *state {
	s := &state{
		State: &vm.State{ID: uint16(len(b.program.States)), Name: name, Tree: t.Tree, Site: expr.SiteAt(name, pos)},
		node:  n, pos: pos, tree: t, parent: parent,
	}
	if parent != nil {
		s.Parent, s.Depth = parent.State, parent.Depth+1
	}
	b.program.States, b.states, t.states = append(b.program.States, s.State), append(b.states, s), append(t.states, s)
	return s
}

func (b *builder) readChildren(s *state) {
	n := s.node.Get("states")
	if n != nil && n.Kind == syntax.List {
		b.problems.Error(n.Pos, "type-mismatch", "`states` must be a mapping from names to states").Hint("remove the dashes, and end each name with a colon")
		return
	}
	if !n.Mapping(b.problems, "`states`") {
		return
	}
	for _, pair := range n.Pairs {
		if b.overflow {
			return
		}
		name := pair.Key.Text
		if targetWord(name) != vm.NoTarget || name == "" || name != strings.TrimSpace(name) || strings.Contains(name, "/") {
			b.problems.Error(pair.Key.Pos, "bad-name", "%q cannot name a state", name).
				Hint("a name has no slash and no space at either end, and is none of root, next, stay, return, succeed, fail and finish")
		}
		child := b.newState(s.tree, s, name, pair.Value, pair.Key.Pos)
		s.children, s.Children = append(s.children, child), append(s.Children, child.State)
		if pair.Value.Mapping(b.problems, "a state", stateKeys()...) {
			b.readOwnKeys(child)
			b.readBodyAndRows(child)
		}
	}
}

// readOwnKeys reads the keys that a root does not have.
func (b *builder) readOwnKeys(s *state) {
	n := s.node
	s.Disabled = !n.Get("enabled").Bool(b.problems, "`enabled`", true)
	s.Manual = n.Get("manual").Bool(b.problems, "`manual`", false)
	s.Uninterruptible = !n.Get("interruptible").Bool(b.problems, "`interruptible`", true)
	if description := n.Get("description"); given(description) {
		s.Description, _ = description.Scalar(b.problems, "`description`")
	}
	former := []*syntax.Node{n.Get("was")}
	if was := former[0]; was != nil && was.Kind != syntax.Scalar {
		former = was.Sequence(b.problems, "`was`")
	}
	for _, item := range former {
		if name, ok := item.Scalar(b.problems, "a former name"); ok {
			s.Was = append(s.Was, name)
		}
	}
	if n.Get("repeat").Bool(b.problems, "`repeat`", false) && n.Get("link") == nil && n.Get("candidates") == nil {
		s.Repeat = true
		s.want(&s.Passes, 4, cleared)
	}
	if n.Get("cooldown") != nil {
		s.tree.root.want(&s.ReadyAt, 8, cleared) // it outlives its state
	}
	b.readEmit(s)
	s.enter = b.readGroup(s, &s.Enter, "enter", asEnter)
}

func (b *builder) readEmit(s *state) {
	n := s.node.Get("emit")
	if !n.Mapping(b.problems, "`emit`", "success", "failure") {
		return
	}
	s.EmitSuccess, s.EmitFailure = b.eventTag(s.tree, n.Get("success")), b.eventTag(s.tree, n.Get("failure"))
	if s.EmitSuccess != 0 && s.EmitSuccess == s.EmitFailure {
		b.problems.Error(n.Get("failure").Pos, "bad-state", "`emit` has one event for both results").
			Hint("give each its own tag, such as done.success and done.failure; a row on done hears both")
	}
}

func (b *builder) readBodyAndRows(s *state) {
	b.readBody(s)
	if !s.IsRoot() {
		s.exit = b.readGroup(s, &s.Exit, "exit", asExit)
		s.cleanup, s.Cleanup = b.readInstants(s, s.node.Get("cleanup"), "`cleanup`")
	}
	if s.IsRoot() && s.node.Get("behavior") != nil {
		return
	}
	b.readChildren(s)
	b.readSelection(s)
	b.readRules(s)
}

func (b *builder) readBody(s *state) {
	n := s.node
	keys := []string{"tasks", "behavior", "link", "candidates"}
	if s.IsRoot() {
		keys = keys[:2]
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return n.Get(key) == nil })
	if len(keys) == 0 {
		n.Get("complete").Choice(b.problems, "`complete`", "all", "any")
		return
	}
	if len(keys) > 1 && !s.IsRoot() {
		b.problems.Error(n.Key(keys[1]).Pos, "bad-state", "%s has two bodies, `%s` and `%s`", s.Name, keys[0], keys[1]).
			Hint("keep one, and move the other to a parent or a child")
	}
	switch keys[len(keys)-1] {
	case "tasks":
		s.body = b.readGroup(s, &s.Body, "tasks", asBody)
	case "behavior":
		b.readBehavior(s)
	default:
		if given(n.Get("states")) {
			b.problems.Error(n.Key("states").Pos, "bad-state", "%s has children beside its `%s`", s.Name, keys[len(keys)-1]).
				Hint("the linked tree's states are its children; move the link to a child of its own")
		}
		b.readLinks(s)
	}
	if n.Get("complete").Choice(b.problems, "`complete`", "all", "any") == 1 {
		s.Body.Needed = min(s.Body.Needed, 1)
	}
}

func (b *builder) readSelection(s *state) {
	n := s.node
	s.Select = vm.Selection(max(0, n.Get("select").Choice(b.problems, "`select`", "first", "self", "random", "best", "weighted")))
	start := n.Get("start")
	if start != nil && n.Get("select") != nil {
		b.problems.Error(n.Key("start").Pos, "bad-state", "`start` and `select` both say which child is chosen").Hint("keep one")
	}
	name, hasStart := start.Scalar(b.problems, "`start`")
	found := false
	for _, child := range s.children {
		named := hasStart && child.isNamed(name)
		if found = found || named; !child.Disabled && (named || !hasStart && !child.Manual) {
			s.Choices, child.choice = append(s.Choices, child.State), true
		}
	}
	if hasStart && !found {
		b.problems.Error(start.Pos, "unknown-state", "%s has no child %q", s.Name, name).Suggest(name, keysOf(n.Get("states")))
	}
}

// compileState compiles the expressions of a state and of those below it. The
// scope holds the outputs of the states above.
func (b *builder) compileState(s *state, above scope) {
	b.compileChoosing(s, above.selecting())
	sc := above
	for _, rows := range [][]*row{s.enter, s.body} {
		sc = b.compileRows(rows, sc)
	}
	s.scope = sc
	b.compileRows(s.cleanup, b.compileRows(s.exit, sc))
	if n := s.node.Get("cooldown"); n != nil && !s.IsRoot() {
		s.Cooldown = sc.duration(n, "`cooldown`")
	}
	for _, r := range s.rules {
		b.compileRule(r, sc)
	}
	for _, l := range s.links {
		b.compileLink(l, sc)
	}
	for _, child := range s.children {
		b.compileState(child, sc)
	}
	for _, spare := range s.spares {
		b.compileTree(spare)
	}
}

func (b *builder) compileChoosing(s *state, sc scope) {
	s.If = sc.condition(s.node.Get("if"))
	number := func(key string) (get func(agent) float64, positive bool) {
		n := s.node.Get(key)
		if n == nil || s.IsRoot() {
			return nil, false
		}
		e := sc.compiler().Value(n, value.Float)
		return e.Float, e.Const && e.Float(nil) > 0
	}
	var scored, weighted bool
	s.Score, scored = number("score")
	s.Weight, weighted = number("weight")
	s.Inertia, _ = number("inertia")
	s.alwaysDrawn = scored && (weighted || s.Weight == nil)
}
