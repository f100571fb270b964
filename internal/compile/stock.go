package compile

// What the compiler does for the stock nodes.

import (
	"time"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/internal/stock"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

type agent = *vm.Agent

// stockRow is the stock.Compiler of one row and, once it has its scope, the stock.Scope.
type stockRow struct {
	b     *builder
	r     *row
	scope scope
}

func (b *builder) readStock(r *row, node *stock.Node) {
	r.stock = node
	s := &stockRow{b: b, r: r}
	use := stock.Row{Task: r.Task, Args: r.args, Pos: r.pos, AsEvaluator: r.usage == asEvaluator, Universe: b.universe, Problems: b.problems}
	if build := node.Read(use, s); build != nil {
		r.build = func(sc scope) {
			s.scope = sc
			build(s)
		}
	}
}

func (s *stockRow) Fields(names ...string) func(string) *syntax.Node {
	return s.b.fields(s.r, names...)
}

func (s *stockRow) Children(one bool, names ...string) func(string) *syntax.Node {
	return s.b.readChildNodes(s.r, one, names...)
}

func (s *stockRow) Missing(name string) *syntax.Node { return s.b.need(s.r, noFields, name) }
func (s *stockRow) Child(n *syntax.Node)             { s.r.adopt(s.b.readOneChild(s.r, n)) }

func (s *stockRow) Reserve(at *vm.Offset, size uint64, cleared bool) {
	s.r.state.want(at, size, cleared)
}

func (s *stockRow) ReserveInTree(at *vm.Offset, size uint64, cleared bool) {
	s.r.state.tree.root.want(at, size, cleared)
}

func (s *stockRow) ReserveData(t *value.Type, output string) {
	r := s.r
	r.DataType, r.Template = t, t.New()
	if output == "" {
		s.b.wantValue(r.state, &r.Data, t)
	} else { // readRow reserves it, as for a game's node
		r.spec = &catalog.Node{Name: r.name, Data: t, Template: r.Template, Fields: []catalog.Field{{Name: output, Role: catalog.Output, Type: t}}}
	}
}

func (s *stockRow) Tag(n *syntax.Node) value.Tag         { return s.b.readTag(n) }
func (s *stockRow) Event(n *syntax.Node) value.Tag       { return s.b.eventTag(s.r.tree, n) }
func (s *stockRow) Delegate(n *syntax.Node) value.Tag    { return s.b.delegate(s.r.tree, n) }
func (s *stockRow) Run(n *syntax.Node)                   { s.b.readRun(s.r, n) }
func (s *stockRow) Include(n *syntax.Node)               { s.b.readInclude(s.r, n) }
func (s *stockRow) Call(field func(string) *syntax.Node) { s.b.readCall(s.r, field) }

func (s *stockRow) Plan(items ...*syntax.Node) func() []stock.Step {
	s.b.needAgenda()
	var withs []*syntax.Node
	for _, item := range items {
		if found := s.b.findStep(s.r.tree, item); found != nil {
			s.r.steps, withs = append(s.r.steps, found), append(withs, item.Get("with"))
		}
	}
	return func() (steps []stock.Step) {
		for i, with := range withs {
			steps = append(steps, s.scope.stepCall(s.r.steps[i], with))
		}
		return steps
	}
}

func (s *stockRow) Expr() *expr.Compiler              { return s.scope.compiler() }
func (s *stockRow) Condition(n *syntax.Node) *vm.Cond { return s.scope.condition(n) }

func (s *stockRow) Duration(n *syntax.Node, what string) func(agent) time.Duration {
	return s.scope.duration(n, what)
}

func (s *stockRow) EachField(event value.Tag, with *syntax.Node, each func(*payload.Field, *syntax.Node)) {
	if event != 0 {
		EachField(s.b.program.ShapeOf(event), s.b.universe.Tags.Name(event), with, s.b.problems, each)
	}
}
