package compile

import (
	"slices"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/stock"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/vm"
)

// row is a task, an evaluator or a behavior tree node.
type row struct {
	*vm.Task
	state *state
	tree  *tree // whose names it sees: the state's, or an included one
	usage usage

	node       *syntax.Node // the whole row
	name       string       // of its node
	pos        diag.Pos
	args       *syntax.Node // nil if it is only a name
	as         *syntax.Node
	firstField string // what args fills, if it is no mapping of fields

	stock    *stock.Node   // nil for a node of the game's
	spec     *catalog.Node // nil for a stock node without outputs
	shared   bool          // its data is the same for every agent, for ever
	refused  bool          // its node is unknown
	misspelt bool          // it has a key that may be the very field that it lacks
	children []*row
	link     *link   // of run and include
	steps    []*step // of dispatch and enqueue
	// build compiles a stock node's expressions.
	build func(scope)
}

// usage is the list that a row stands in.
type usage uint8

const (
	asBody usage = iota
	asEnter
	asExit
	asInOrder
	asInstant
	asEvaluator
	asNode
)

// readGroup reads enter, tasks or exit.
func (b *builder) readGroup(s *state, g *vm.Group, key string, use usage) []*row {
	n := s.node.Get(key)
	passing := use == asExit
	if ordered := n.Get("in_order"); ordered != nil {
		n.Mapping(b.problems, "`"+key+"`", "in_order")
		n, use = ordered, asInOrder
	}
	var rows []*row
	for _, item := range n.Sequence(b.problems, "`"+key+"`") {
		if r := b.readRow(s.tree, s, item, use); r != nil {
			rows, g.Tasks = append(rows, r), append(g.Tasks, r.Task)
			if !r.Background && !r.Hold {
				g.Needed++
			}
		}
	}
	if g.InOrder = use == asInOrder && len(rows) > 0; g.InOrder && !passing {
		s.want(&g.Cursor, 4, plain)
	}
	if passing {
		s.Passing = append(s.Passing, g.Tasks...)
	} else {
		s.Tasks = append(s.Tasks, g.Tasks...)
	}
	if schema := b.top.schema; schema != nil && schema.OneTask && key == "tasks" && len(rows) > 1 {
		b.violation(rows[1].pos, "allows one task in a state")
	}
	return rows
}

// readInstants reads cleanup or do.
func (b *builder) readInstants(s *state, n *syntax.Node, what string) (rows []*row, tasks []*vm.Task) {
	for _, item := range n.Sequence(b.problems, what) {
		r := b.readRow(s.tree, s, item, asInstant)
		if r == nil {
			continue
		}
		if !r.Instant && !r.refused {
			b.problems.Error(r.pos, "bad-state", "%s can last longer than one call, so it cannot stand in %s", r.name, what).
				Hint("move it to `exit` or to a state; if it is a Go task that finishes in Enter, register it as instant")
		}
		rows, tasks = append(rows, r), append(tasks, r.Task)
	}
	s.Passing = append(s.Passing, tasks...)
	return rows, tasks
}

func (b *builder) newRow(t *tree, s *state, name string, pos diag.Pos) *row {
	r := &row{Task: b.newTask(name, pos), state: s, tree: t, name: name, pos: pos}
	r.State = s.State
	return r
}

func (b *builder) newTask(name string, pos diag.Pos) *vm.Task {
	task := &vm.Task{ID: uint32(len(b.program.Tasks)), Site: expr.SiteAt(name, pos)}
	b.program.Tasks = append(b.program.Tasks, task)
	return task
}

// readRow is nil for a row that is disabled, or too wrong to say more about.
func (b *builder) readRow(t *tree, s *state, n *syntax.Node, use usage) *row {
	key, args := b.nodeKey(n, use)
	if key == nil || b.overflow || !n.Get("enabled").Bool(b.problems, "`enabled`", true) {
		return nil
	}
	r := b.newRow(t, s, key.Text, key.Pos)
	r.node, r.args, r.usage = n, args, use
	if b.nesting++; b.nesting > maxNesting {
		b.tooLarge(r.pos, tooNested)
	}
	b.readNode(r)
	b.nesting--
	b.readRowKeys(r)
	if r.Keep { // a restart clears the state's own marks
		s.tree.root.want(&r.Mark, 1, cleared)
	} else {
		s.want(&r.Mark, 1, cleared)
	}
	if r.Written = b.describeRow(r); r.spec != nil {
		r.DataType = r.spec.Data
		b.checkStorage(t, "the data of "+r.name, r.DataType, r.pos)
		if r.shared = r.shared && r.as == nil; !r.shared { // a ref could write to a row with a name
			b.wantValue(s, &r.Data, r.DataType)
		}
		if r.as != nil {
			s.Outputs = append(s.Outputs, r.Task)
		}
	}
	return r
}

// nodeKey finds the one key of a row that names its node.
func (b *builder) nodeKey(n *syntax.Node, use usage) (key, args *syntax.Node) {
	switch n.Kind {
	case syntax.Scalar:
		return n, nil
	case syntax.Bad:
		return nil, nil
	case syntax.Map:
	default:
		b.problems.Error(n.Pos, "type-mismatch", "a row is a node's name, or a mapping with one node").Hint("write, for instance, `wait: 2s`")
		return nil, nil
	}
	nodes := slices.DeleteFunc(slices.Clone(n.Pairs), func(pair syntax.Pair) bool { return slices.Contains(catalog.RowKeys(), pair.Key.Text) })
	if len(nodes) == 0 {
		b.problems.Error(n.Pos, "unknown-node", "this row names no node").Hint("add one, such as `wait: 2s`")
		return nil, nil
	}
	isNode := func(pair syntax.Pair) bool { return b.isNodeName(pair.Key.Text) }
	chosen := nodes[max(0, slices.IndexFunc(nodes, isNode))]
	allowed := []string{chosen.Key.Text, "as", "enabled", "background", "hold", "keep"}
	if use == asEvaluator {
		allowed = []string{chosen.Key.Text, "as", "enabled", "every"}
	}
	for _, other := range nodes {
		if other != chosen && isNode(other) {
			b.problems.Error(other.Key.Pos, "unknown-key", "a row has one node, and this has %s and %s", chosen.Key.Text, other.Key.Text).
				Hint("start a new row with a dash")
			allowed = append(allowed, other.Key.Text)
		}
	}
	n.Mapping(b.problems, "a row", allowed...)
	if given(chosen.Value) {
		args = chosen.Value
	}
	return chosen.Key, args
}

func (b *builder) readRowKeys(r *row) {
	n := r.node
	if as := n.Get("as"); as != nil {
		if _, ok := as.Scalar(b.problems, "`as`"); ok && b.checkNewName(r.tree, as) {
			r.as, r.Site.Name = as, as.Text
		}
	}
	if r.usage == asEvaluator {
		if n.Get("every") != nil {
			r.state.want(&r.Timer, 8, plain)
			r.state.want(&r.Place, 8, plain)
		}
		return
	}
	together := r.usage == asBody || r.usage == asEnter || r.usage == asExit
	flag := func(key string, absent bool) bool {
		set := n.Get(key).Bool(b.problems, "`"+key+"`", absent)
		if set && !together && n.Get(key) != nil {
			b.problems.Error(n.Key(key).Pos, "bad-state", "`%s` is for rows that run together, in a plain list", key).
				Hint("move the row to the `tasks` of a parent state")
		}
		return set && together
	}
	r.Background, r.Hold = flag("background", false), flag("hold", false)
	r.Keep = flag("keep", r.Keep) && r.usage == asBody
}

func (b *builder) compileRows(rows []*row, sc scope) scope {
	for _, r := range rows {
		sc = b.compileRow(r, sc)
	}
	return sc
}

// compileRow compiles a row and its children, and returns the scope of the rows after it.
func (b *builder) compileRow(r *row, sc scope) scope {
	if r.build != nil {
		r.build(sc)
	}
	if every := r.node.Get("every"); every != nil && r.usage == asEvaluator {
		r.Period = sc.interval(every)
	}
	if r.as != nil {
		if namesake := sc.outputs.find(r.as.Text); namesake != nil && namesake.state == r.state {
			b.problems.Error(r.as.Pos, "duplicate-name", "a row is called %q already, on line %d", r.as.Text, namesake.as.Pos.Line).Hint("rename one")
		}
		sc.outputs, r.tree.rowNames[r.as.Text] = sc.outputs.with(r), true
	}
	if r.Flow == vm.FlowInclude {
		return sc // its nodes have their own file's names
	}
	return b.compileRows(r.children, sc)
}
