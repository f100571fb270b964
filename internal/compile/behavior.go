package compile

import (
	"slices"

	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/vm"
)

// readBehavior makes a behavior tree the one row of the state's tasks.
func (b *builder) readBehavior(s *state) {
	n := s.node.Get("behavior")
	top := b.readBehaviorNode(s.tree, s, n)
	if top == nil {
		return
	}
	r := b.newRow(s.tree, s, "behavior", n.Pos)
	r.adopt(top)
	r.SetBehaviorHooks()
	r.Written = b.describeRow(r)
	s.want(&r.Place, 2, plain)
	s.want(&r.Mark, 1, cleared)
	s.body, s.Body = []*row{r}, vm.Group{Tasks: []*vm.Task{r.Task}, Needed: 1}
	s.Tasks = appendNodes(s.Tasks, r.Task)
}

func appendNodes(tasks []*vm.Task, t *vm.Task) []*vm.Task {
	tasks = append(tasks, t)
	for _, child := range t.Children {
		tasks = appendNodes(tasks, child)
	}
	return tasks
}

func (r *row) adopt(child *row) {
	if child != nil {
		r.children, r.Children = append(r.children, child), append(r.Children, child.Task)
	}
}

// readBehaviorNode reads a node, or the path of a file, which is short for including it.
func (b *builder) readBehaviorNode(t *tree, s *state, n *syntax.Node) *row {
	if n.Kind == syntax.Scalar && looksLikePath(n.Text) {
		key := &syntax.Node{Kind: syntax.Scalar, Text: "include", Pos: n.Pos}
		n = &syntax.Node{Kind: syntax.Map, Pos: n.Pos, Pairs: []syntax.Pair{{Key: key, Value: n}}}
	}
	return b.readRow(t, s, n, asNode)
}

// readChildNodes reads the children under `do`, and returns the node's other
// fields. A plain list stands for {do: [...]}, and so does a decorator's one child.
func (b *builder) readChildNodes(r *row, one bool, names ...string) func(string) *syntax.Node {
	children, field := r.args, noFields
	names = append(slices.Clone(names), "do")
	if r.args != nil && slices.ContainsFunc(r.args.Pairs, func(pair syntax.Pair) bool { return slices.Contains(names, pair.Key.Text) }) {
		r.misspelt = b.checkKeys(r.args, r.name, names)
		children, field = r.args.Get("do"), r.args.Get
	}
	if !given(children) {
		b.need(r, noFields, "do")
	} else if one {
		r.adopt(b.readOneChild(r, children))
	} else {
		for _, n := range children.Sequence(b.problems, "the children of "+r.name) {
			r.adopt(b.readBehaviorNode(r.tree, r.state, n))
		}
	}
	return field
}

// readOneChild reads a node, or a list that holds one. A disabled one succeeds in its place.
func (b *builder) readOneChild(r *row, n *syntax.Node) *row {
	if n.Kind == syntax.List {
		if len(n.Items) != 1 {
			b.problems.Error(n.Pos, "bad-value", "%s takes one child here, and this list has %d", r.name, len(n.Items)).Hint("put them in a sequence")
			return nil
		}
		n = n.Items[0]
	}
	if child := b.readBehaviorNode(r.tree, r.state, n); child != nil {
		return child
	}
	return b.readRow(r.tree, r.state, &syntax.Node{Kind: syntax.Scalar, Text: "succeed", Pos: n.Pos}, asNode)
}

func (b *builder) readInclude(r *row, n *syntax.Node) {
	d, ok := b.findLinked(r.tree, n, "include")
	if !ok {
		return
	}
	if !d.isBehavior() {
		b.problems.Error(n.Pos, "bad-state", "%s is a state tree, and a behavior tree cannot run one", d.name).Hint("link it from a state")
		return
	}
	b.open[d.node] = true
	defer delete(b.open, d.node)
	t := b.newTree(d, r.tree)
	t.home, t.Region = r.state, r.state.Tree.Region
	if !b.readDeclarations(t, d) {
		return
	}
	r.link, r.Tree = newLink(t, n), t.Tree
	r.Children = slices.Clone(t.Evaluators)
	r.adopt(b.readOneChildOf(t, r, d.node.Get("behavior")))
	r.build = func(sc scope) {
		b.bindArguments(r.link, sc)
		b.compileRows(r.children, b.compileEvaluators(t))
	}
}

// readOneChildOf reads the top node of an included tree, which sees that tree's names.
func (b *builder) readOneChildOf(t *tree, include *row, n *syntax.Node) *row {
	inside := *include
	inside.tree = t
	return b.readOneChild(&inside, n)
}
