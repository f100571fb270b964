package compile

// What the name in a row stands for.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/stock"
)

func (b *builder) isNodeName(name string) bool {
	return stock.Find(name) != nil || b.registry.Node(name) != nil
}

// takes reports whether a node of the game's may stand in the list.
func (use usage) takes(kind catalog.Kind) bool {
	if use == asEvaluator {
		return kind == catalog.Evaluator
	}
	return kind == catalog.Task || use == asNode && (kind == catalog.Composite || kind == catalog.Decorator)
}

func (use usage) takesStock(node *stock.Node) bool {
	if use == asEvaluator {
		return node.Evaluator
	}
	return node.Kind == stock.Task || use == asNode
}

// readNode finds what the row's name stands for.
func (b *builder) readNode(r *row) {
	node, spec := stock.Find(r.name), b.findNode(r.tree, r.name)
	switch {
	case node != nil && r.usage.takesStock(node):
		b.readStock(r, node)
	case spec != nil && r.usage.takes(spec.Kind):
		b.readGameNode(r, spec)
	case b.options.Lenient && spec == nil && node == nil:
		b.readGameNode(r, b.guessNode(r))
	default:
		r.refused = true
		b.refuseNode(r, spec)
	}
}

func (b *builder) refuseNode(r *row, spec *catalog.Node) {
	switch {
	case spec != nil && spec.Kind.InExpressions():
		b.problems.Error(r.pos, "unknown-node", "%s is a %s, and not a row", r.name, spec.Kind).Hint("call it in an expression: %s(...)", r.name)
	case r.usage == asEvaluator && (spec != nil || b.isNodeName(r.name)):
		b.problems.Error(r.pos, "unknown-node", "%s is not an evaluator", r.name).Hint("to have it run as long as the tree, put it in the root's `tasks`")
	case spec != nil && spec.Kind == catalog.Evaluator:
		b.problems.Error(r.pos, "unknown-node", "%s is an evaluator", r.name).Hint("move it to `evaluators`")
	case spec != nil || b.isNodeName(r.name):
		b.problems.Error(r.pos, "unknown-node", "%s is a behavior tree node", r.name).Hint("use it under `behavior`")
	case r.tree.subtrees[r.name].Key != nil:
		b.problems.Error(r.pos, "unknown-node", "%s is a subtree, and not a node", r.name).
			Hint("use `link`, the run task or, in a behavior tree, include")
	default:
		problem := b.problems.Error(r.pos, "unknown-node", "there is no node %q", r.name)
		problem.Hint("register it from Go, declare it under `nodes`, or give the command the game's manifest with --nodes")
		names := b.nodeNames(r.tree, r.usage.takes)
		for _, node := range stock.All() {
			if r.usage.takesStock(node) {
				names = append(names, node.Name)
			}
		}
		if near, ok := diag.Nearest(r.name, names); ok {
			problem.Suggest(r.name, []string{near})
		}
	}
}

// findNode prefers the real node to a file's declaration of it, and a stub to both.
func (b *builder) findNode(t *tree, name string) *catalog.Node {
	spec := b.registry.Node(name)
	for ; t != nil; t = t.outer {
		if key := t.nodes[name]; key != nil {
			if b.used[key] = true; spec == nil {
				spec = b.declared[key]
			}
			break
		}
	}
	return b.stubbed(spec)
}

func (b *builder) nodeNames(t *tree, wanted func(catalog.Kind) bool) []string {
	names := slices.DeleteFunc(b.registry.NodeNames(), func(name string) bool { return !wanted(b.registry.Node(name).Kind) })
	for ; t != nil; t = t.outer {
		for _, pair := range pairsOf(t.node.Get("nodes")) {
			if wanted(b.declared[pair.Key].Kind) {
				names = append(names, pair.Key.Text)
			}
		}
	}
	return names
}
