package compile

// The steps of plans. A step outlives the row that dispatched it, so it is a top
// tree, of which a program has one copy however many rows name it.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/stock"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/vm"
)

type steps struct {
	byNode map[*syntax.Node]*step
	// fresh are those that rows of the current passes were the first to name.
	fresh []*step
	// hosted are the trees of the host's steps, and all that came with them.
	hosted []*tree
}

type step struct {
	definition
	user     *tree
	tree     *tree // nil until it has been read
	callable *vm.Callable
}

func (b *builder) needAgenda() *vm.StepTable {
	if b.program.StepTable == nil {
		b.program.StepTable, b.steps.byNode = &vm.StepTable{Region: b.newRegion()}, map[*syntax.Node]*step{}
		b.program.StepTable.Region.KeepsEvents = true
	}
	return b.program.StepTable
}

// readSteps reads the steps that rows have named, and those that these name. Their memory lies beside root's.
func (b *builder) readSteps(root *state) {
	agenda := b.program.StepTable
	if agenda == nil {
		return
	}
	if agenda.At == 0 {
		root.memory = append(root.memory, &request{uint64(vm.PlanHistorySize), 4, plain, &agenda.At})
		root.wantRecord(&agenda.Region.Head, vm.HeadSize+1, plain)
		root.wantRecord(&agenda.Region.Latch, vm.LatchSize, plain)
		root.want(&agenda.Region.RootAt, 2, plain)
	}
	views := map[*tree]*tree{}
	for i := 0; i < len(b.steps.fresh) && !b.overflow; i++ {
		s := b.steps.fresh[i]
		s.outer = seenFromStep(s.outer, views)
		s.tree = b.readTree(s.definition, s.user, nil, agenda.Region)
		s.callable = b.enlistStep(s.tree)
		b.joinBlackboard(s.tree)
		root.alongside = append(root.alongside, s.tree)
	}
}

// seenFromStep is a tree as its subtrees see it when they are steps. It may have
// stopped by then, so of its values only those on the blackboard are left.
func seenFromStep(t *tree, views map[*tree]*tree) *tree {
	if t == nil || views[t] != nil {
		return views[t]
	}
	seen := *t
	views[t] = &seen
	seen.outer, seen.rowNames, seen.outputs = seenFromStep(t.outer, views), nil, nil
	seen.ordered, seen.variables = nil, map[string]*variable{}
	for _, v := range t.ordered {
		if v.onBoard {
			seen.ordered, seen.variables[v.Name] = append(seen.ordered, v), v
		}
	}
	return &seen
}

func (b *builder) enlistStep(t *tree) *vm.Callable {
	agenda := b.program.StepTable
	callable := vm.NewCallable(b.universe, t.Tree, len(agenda.Steps))
	t.Reach = t.Variables
	agenda.Steps, agenda.Region.Roots = append(agenda.Steps, callable), append(agenda.Region.Roots, t.Root)
	return callable
}

func (b *builder) compileSteps() {
	for _, s := range b.steps.fresh {
		b.compileTree(s.tree)
	}
	b.steps.fresh = nil
}

// addStep adds a tree for the host's plans.
func (b *builder) addStep(u *Unit) {
	b.addTop(u, b.needAgenda().Region, func(t *tree) { b.enlistStep(t).Owner = u })
	b.steps.hosted = append(b.steps.hosted, b.trees...)
}

// findStep is nil if the tree cannot be found.
func (b *builder) findStep(user *tree, n *syntax.Node) *step {
	if n.Kind == syntax.Map {
		if misspelt := b.checkKeys(n, "a step", []string{"tree", "with"}); n.Get("tree") == nil && !misspelt {
			b.problems.Error(n.Pos, "missing-tree", "a step needs its `tree`").Hint("give it the name of a subtree, or a path")
		}
		n = n.Get("tree")
	}
	d, ok := b.findDefinition(user, n)
	if ok && b.steps.byNode[d.node] == nil && b.admit(b.sizeOf(d.node), n.Pos) {
		s := &step{definition: d, user: user}
		b.steps.byNode[d.node], b.steps.fresh = s, append(b.steps.fresh, s)
	}
	return b.steps.byNode[d.node]
}

// stepCall compiles the arguments that a row gives a step.
func (sc scope) stepCall(s *step, with *syntax.Node) stock.Step {
	out := stock.Step{Call: s.callable.Call()}
	if !with.Mapping(sc.problems, "`with`") || s.tree.namesMissing {
		return out
	}
	params := s.callable.Params()
	var names []string
	for _, v := range params {
		names = append(names, v.Name)
	}
	for _, pair := range with.Pairs {
		at := slices.Index(names, pair.Key.Text)
		if at < 0 {
			sc.problems.Error(pair.Key.Pos, "unknown-name", "%s has no param %q", s.tree.Name, pair.Key.Text).
				Hint("a step's vars are the blackboard's, so `with` gives only its params").Suggest(pair.Key.Text, names)
			continue
		}
		switch e := sc.compiler().Value(pair.Value, params[at].Type); {
		case !e.Valid():
		case e.Const:
			sc.compiler().Store(e, params[at].Type, out.Call.OwnArgument(at), pair.Value.Pos)
		default:
			store := e.Storer(params[at].Type, expr.SiteAt("with", pair.Value.Pos))
			out.Fill = append(out.Fill, func(a agent, call *vm.Call) { store(a, call.OwnArgument(at)) })
			param := s.tree.variables[pair.Key.Text]
			param.secret = param.secret || e.Secret
		}
	}
	return out
}
