package compile

import (
	"slices"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// tree is one copy of a definition.
type tree struct {
	*vm.Tree
	node   *syntax.Node
	source *Source
	outer  *tree // whose names it sees too
	root   *state
	// home holds its variables: its root, or the state that includes it.
	home       *state
	runner     *state    // the state whose run task it is, if any
	filledSlot *Override // the override that it is, if any

	schema *catalog.Schema
	entity bool // it may hold only plain values
	// These keep an unknown schema, or declarations that could not be read, from
	// making each of their names a problem too.
	schemaMissing, namesMissing bool

	variables  map[string]*variable
	ordered    []*variable
	enums      []*value.Type                   // of its variables, with few repeats
	rowNames   map[string]bool                 // every `as` compiled so far, which spares most searches of a scope
	events     map[value.Tag]*eventDeclaration // nil if it declares none
	delegates  map[string]*syntax.Node
	subtrees   map[string]syntax.Pair
	nodes      map[string]*syntax.Node // the keys of the builder's declared
	evaluators []*row
	// outputs is what its evaluators offer, once they are compiled.
	outputs *output

	states []*state
	index  stateIndex
	ends   *outcomes
}

func declarationKeys(file bool) []string {
	keys := []string{"name", "description", "params", "vars", "events", "delegates", "evaluators", "subtrees", "nodes", "layout"}
	if file {
		keys = append(keys, "format", "schema", "storage", "max_events")
	}
	return keys
}

func rootKeys() []string {
	return []string{
		"if", "tasks", "complete", "states", "select", "start", "any", "transitions", "effects",
		"when_done", "when_success", "when_failure",
	}
}

// readTree copies a definition in as a tree with a root of its own. The user is
// the tree that links or runs it, and parent the state above the root.
func (b *builder) readTree(d definition, user *tree, parent *state, region *vm.Region) *tree {
	t := b.newTree(d, user)
	t.Region = region
	b.open[d.node] = true
	defer delete(b.open, d.node)

	t.root = b.newState(t, parent, t.Name, d.node, d.node.Pos)
	t.Root, t.home = t.root.State, t.root
	if !b.readDeclarations(t, d) {
		t.node, t.namesMissing = badNode(d.node.Pos), true
		t.root.node = t.node
		return t
	}
	b.readBodyAndRows(t.root)
	if d.isBehavior() {
		t.root.OnResult = []*vm.Rule{{
			State: t.Root, Trigger: vm.OnResult, Target: vm.ToFinish, Site: t.root.Site, Cause: "behavior done",
		}}
	}
	b.resolveTargets(t)
	return t
}

func (b *builder) newTree(d definition, user *tree) *tree {
	t := &tree{
		Tree: &vm.Tree{Name: d.name}, node: d.node, source: d.source, outer: d.outer,
		variables: map[string]*variable{}, rowNames: map[string]bool{}, entity: user != nil && user.entity,
	}
	if name := d.node.Get("name"); given(name) {
		t.Name, _ = name.Scalar(b.problems, "`name`")
	}
	if b.top == nil {
		b.top = t
	}
	b.trees = append(b.trees, t)
	return t
}

// readDeclarations reports false for a file that is not worth reading further.
func (b *builder) readDeclarations(t *tree, d definition) bool {
	n := d.node
	if format := n.Get("format"); format != nil && d.outer == nil && format.Text != "1" {
		if version := format.Int(b.problems, "`format`", 0, 1, 1<<30); version > 0 {
			b.problems.Error(format.Pos, "unknown-format", "this file is in format %d, and this release reads format 1", version).
				Hint("upgrade statetree")
		}
		return false
	}
	keys := rootKeys()
	if d.isBehavior() {
		keys = nil
	}
	if !n.Mapping(b.problems, "a tree", slices.Concat(declarationKeys(d.outer == nil), keys, []string{"behavior"})...) {
		return false
	}
	if description := n.Get("description"); given(description) {
		description.Scalar(b.problems, "`description`")
	}
	t.namesMissing = d.outer != nil && d.outer.namesMissing
	b.readSchema(t)
	b.readNodes(t)
	b.readVariables(t, "params")
	b.readVariables(t, "vars")
	b.readEvents(t)
	b.readDelegates(t)
	n.Get("subtrees").Mapping(b.problems, "`subtrees`")
	t.subtrees = subtreesOf(n)
	b.readEvaluators(t)
	return true
}

func subtreesOf(n *syntax.Node) map[string]syntax.Pair {
	pairs := pairsOf(n.Get("subtrees"))
	if len(pairs) == 0 {
		return nil
	}
	subtrees := make(map[string]syntax.Pair, len(pairs))
	for _, pair := range pairs {
		subtrees[pair.Key.Text] = pair
	}
	return subtrees
}

func (b *builder) readEvaluators(t *tree) {
	n := t.node.Get("evaluators")
	for _, item := range n.Sequence(b.problems, "`evaluators`") {
		if r := b.readRow(t, t.home, item, asEvaluator); r != nil {
			t.evaluators, t.Evaluators = append(t.evaluators, r), append(t.Evaluators, r.Task)
		}
	}
	if schema := b.top.schema; schema != nil && schema.NoEvaluators && len(t.evaluators) > 0 {
		b.violation(t.node.Key("evaluators").Pos, "allows no evaluators")
	}
}

// compileTree is the last pass over a tree and all that it links.
func (b *builder) compileTree(t *tree) {
	defer b.checkStructs()
	b.compileState(t.root, b.compileEvaluators(t))
}

func (b *builder) compileEvaluators(t *tree) scope {
	sc := scope{builder: b, tree: t}
	for _, r := range t.evaluators {
		sc = b.compileRow(r, sc)
	}
	t.outputs = sc.outputs
	return sc
}
