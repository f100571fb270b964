package compile

import (
	"slices"
	"strings"

	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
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
	children, field := r.args, func(string) *syntax.Node { return nil }
	names = append(slices.Clone(names), "do")
	if r.args != nil && slices.ContainsFunc(r.args.Pairs, func(pair syntax.Pair) bool { return slices.Contains(names, pair.Key.Text) }) {
		r.misspelt = b.checkKeys(r.args, r.name, names)
		children, field = r.args.Get("do"), r.args.Get
	}
	if !given(children) {
		b.need(r, func(string) *syntax.Node { return nil }, "do")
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

func (b *builder) readFlow(r *row) {
	if r.name == "on_cancel" {
		b.readOnCancel(r)
		return
	}
	r.Flow = map[string]vm.Flow{
		"check": vm.FlowCheck, "sequence": vm.FlowSequence, "selector": vm.FlowSelector,
		"random_selector": vm.FlowRandomSelector, "memory_sequence": vm.FlowMemorySequence,
		"parallel": vm.FlowParallel, "branch": vm.FlowBranch, "while": vm.FlowWhile,
		"invert": vm.FlowInvert, "force_success": vm.FlowForceSuccess, "force_failure": vm.FlowForceFailure,
		"repeat": vm.FlowRepeat, "retry": vm.FlowRetry, "timeout": vm.FlowTimeout, "delay": vm.FlowDelay,
		"cooldown": vm.FlowCooldown, "include": vm.FlowInclude,
	}[strings.TrimPrefix(r.name, "reactive_")]

	switch r.Flow {
	case vm.FlowCheck:
		r.Instant = true
		r.build = func(sc scope) { r.Cond = sc.condition(b.conditionOf(r)) }
	case vm.FlowSequence, vm.FlowSelector, vm.FlowMemorySequence:
		b.readInTurn(r)
	case vm.FlowRandomSelector:
		b.readChildNodes(r, false)
	case vm.FlowParallel:
		b.readParallel(r)
	case vm.FlowBranch:
		b.readBranch(r)
	case vm.FlowWhile:
		field := b.readChildNodes(r, true, "if")
		r.build = func(sc scope) { r.Cond = sc.condition(b.need(r, field, "if")) }
	case vm.FlowRepeat, vm.FlowRetry:
		field := b.readChildNodes(r, true, "times")
		r.state.want(&r.Place, 8, plain)
		r.build = func(sc scope) { r.Count = sc.count(field("times"), "`times`", 0, 1<<62) }
	case vm.FlowTimeout, vm.FlowDelay, vm.FlowCooldown:
		b.readTimed(r)
	case vm.FlowInclude:
		b.readInclude(r)
	default:
		b.readChildNodes(r, true)
	}
}

func (sc scope) count(n *syntax.Node, what string, least, most int64) func(agent) int64 {
	if n == nil {
		return nil
	}
	e := sc.compiler().Value(n, value.Int)
	if e.Const && e.Int(nil) < least {
		sc.problems.Error(n.Pos, "bad-value", "%s must be at least %d", what, least).Hint("raise it, or leave it out")
	} else if e.Const && e.Int(nil) > most {
		sc.problems.Error(n.Pos, "bad-value", "%s can be at most %d", what, most).Hint("lower it, or leave it out")
	}
	return e.Int
}

func (b *builder) readPreempt(r *row, field func(string) *syntax.Node) {
	r.PreemptAfter = field("preempt").Choice(b.problems, "`preempt`", "before", "after") == 1
}

func (b *builder) readInTurn(r *row) {
	if r.Reactive = strings.HasPrefix(r.name, "reactive_"); r.Reactive {
		b.readPreempt(r, b.readChildNodes(r, false, "preempt"))
	} else {
		b.readChildNodes(r, false)
	}
	r.state.want(&r.Place, 4, r.Flow == vm.FlowMemorySequence)
}

func (b *builder) readParallel(r *row) {
	field := b.readChildNodes(r, false, "success")
	r.state.want(&r.Place, 4, plain)
	if len(r.children) == 0 {
		r.Flow = vm.FlowSequence // which succeeds, as all of nothing does
	}
	r.build = func(sc scope) { r.Count = sc.count(field("success"), "`success`", 1, int64(len(r.children))) }
}

func (b *builder) readBranch(r *row) {
	field := b.fields(r, "if", "then", "else", "reactive", "preempt")
	r.Reactive = field("reactive").Bool(b.problems, "`reactive`", false)
	b.readPreempt(r, field)
	r.adopt(b.readOneChild(r, b.need(r, field, "then")))
	if otherwise := field("else"); given(otherwise) {
		r.adopt(b.readOneChild(r, otherwise))
	}
	r.state.want(&r.Place, 4, plain)
	r.build = func(sc scope) { r.Cond = sc.condition(b.need(r, field, "if")) }
}

func (b *builder) readTimed(r *row) {
	field := b.readChildNodes(r, true, "for")
	if r.Flow == vm.FlowCooldown {
		r.state.tree.root.want(&r.Place, 8, cleared) // it outlives its state
	} else {
		r.state.want(&r.Timer, 8, plain)
	}
	r.build = func(sc scope) { r.Period = sc.duration(b.need(r, field, "for"), "`for`") }
}

func (b *builder) readInclude(r *row) {
	n := r.args
	if n == nil {
		n = b.need(r, n.Get, "tree")
	}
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
