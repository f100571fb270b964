package compile

// A program holds closures where a file has text. Tools that show a tree to
// people need both its structure and its words, which an outline has.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/vm"
)

// StateOutline is an enabled state, or the root of a tree. All the uses of one
// file or subtree have the same root.
type StateOutline struct {
	Site vm.Site
	Path string // within its own tree; empty for a root

	Children []*StateOutline
	Choices  []*StateOutline // the children that its selection may take

	Evaluators, Enter, Tasks, Exit, Cleanup []*RowOutline
	InOrder                                 bool // of Tasks
	Behavior                                *RowOutline
	Links                                   []LinkOutline
	Rules                                   []*RuleOutline

	node *syntax.Node
}

// LinkOutline is a link or a candidate.
type LinkOutline struct {
	Root *StateOutline
	node *syntax.Node
}

// RowOutline is a task, an evaluator or a behavior tree node.
type RowOutline struct {
	Site     vm.Site
	Node     string // its name
	Text     string // with its fields, and without its children
	Children []*RowOutline
	Trees    []*StateOutline // the one that it runs or includes, or the steps of its plan
}

// RuleOutline is a transition row, a when_ key or an effect.
type RuleOutline struct {
	Site        vm.Site
	Cause       string
	Any, Push   bool
	Target      vm.Target // NoTarget for an effect
	TargetText  string
	Destination *StateOutline // nil unless it leads to an enabled state
	Do          []*RowOutline

	node *syntax.Node
}

// Written is the value of one of the state's keys on one line, or empty.
func (s *StateOutline) Written(key string) string { return written(s.node, key) }

// Written is the value of one of the link's keys on one line, or empty.
func (l LinkOutline) Written(key string) string { return written(l.node, key) }

// Written is the value of one of the row's keys on one line, or empty.
func (r *RuleOutline) Written(key string) string { return written(r.node, key) }

func written(n *syntax.Node, key string) string {
	if value := n.Get(key); value != nil {
		return brief(value)
	}
	return ""
}

// Outline lists the root of the tree, and then of each tree that it uses. It
// compiles the source again, so that no tree in a game keeps what only tools want.
func (u *Unit) Outline() []*StateOutline {
	b := newBuilder(u.registry, u.options, new(diag.List))
	b.compileMain(u.source)
	o := outliner{program: b.program, byNode: map[*syntax.Node]*StateOutline{}}
	o.tree(b.top, nil)
	return o.roots
}

type outliner struct {
	program *vm.Program
	roots   []*StateOutline
	byNode  map[*syntax.Node]*StateOutline
}

// tree takes the row that includes t, if any, since such a tree has no root of its own.
func (o *outliner) tree(t *tree, include *row) *StateOutline {
	if root := o.byNode[t.node]; root != nil {
		return root
	}
	root := &StateOutline{Site: vm.Site{Name: t.Name, File: t.node.Pos.FileName()}, node: t.node}
	o.roots, o.byNode[t.node] = append(o.roots, root), root
	root.Evaluators = o.rows(t.evaluators)
	if include != nil {
		root.Behavior = o.row(include.children[0])
		return root
	}
	states := map[*vm.State]*StateOutline{t.Root: root}
	for _, s := range t.states[1:] { // a parent comes before its children
		if parent := states[s.Parent]; parent != nil && !s.Disabled {
			states[s.State] = &StateOutline{Site: s.Site, Path: localPath(s.State), node: s.node}
			parent.Children = append(parent.Children, states[s.State])
			if s.choice {
				parent.Choices = append(parent.Choices, states[s.State])
			}
		}
	}
	for _, s := range t.states {
		if out := states[s.State]; out != nil {
			o.fill(out, s, states)
		}
	}
	return root
}

func (o *outliner) fill(out *StateOutline, s *state, states map[*vm.State]*StateOutline) {
	out.Enter, out.Exit, out.Cleanup = o.rows(s.enter), o.rows(s.exit), o.rows(s.cleanup)
	if len(s.body) == 1 && s.body[0].Flow == vm.FlowBehavior {
		out.Behavior = o.row(s.body[0].children[0])
	} else {
		out.Tasks, out.InOrder = o.rows(s.body), s.Body.InOrder
	}
	for _, l := range s.links {
		out.Links = append(out.Links, LinkOutline{o.tree(l.tree, nil), l.node})
	}
	for _, r := range s.rules {
		rule := &RuleOutline{
			Site: r.Site, Cause: r.Cause, Any: r.Any, Push: r.Push, Target: r.Target,
			Destination: states[r.Destination(o.program)], Do: o.rows(r.do), node: r.node,
		}
		if r.target != nil {
			rule.TargetText = r.target.Text
		}
		out.Rules = append(out.Rules, rule)
	}
}

func (o *outliner) rows(rows []*row) (outlines []*RowOutline) {
	for _, r := range rows {
		outlines = append(outlines, o.row(r))
	}
	return outlines
}

func (o *outliner) row(r *row) *RowOutline {
	out := &RowOutline{Site: r.Site, Node: r.name, Text: r.name}
	args := r.args
	switch {
	case r.Flow == vm.FlowInclude:
		out.Trees = []*StateOutline{o.tree(r.link.tree, r)}
	case r.Flow == vm.FlowRun:
		out.Trees = []*StateOutline{o.tree(r.link.tree, nil)}
	case r.Flow != vm.FlowLeaf && r.Flow != vm.FlowCheck:
		out.Children, args = o.rows(r.children), withoutChildren(args)
	}
	for _, s := range r.steps {
		out.Trees = append(out.Trees, o.tree(s.tree, nil))
	}
	if args != nil {
		out.Text += ": " + brief(args)
	}
	return out
}

// withoutChildren is the fields of a node that has children, or nil if it has none.
func withoutChildren(args *syntax.Node) *syntax.Node {
	fields := slices.DeleteFunc(slices.Clone(args.Pairs), func(pair syntax.Pair) bool {
		return pair.Key.Text == "do" || pair.Key.Text == "then" || pair.Key.Text == "else"
	})
	if len(fields) == 0 || len(fields) == len(args.Pairs) { // the second is a child, written directly
		return nil
	}
	return &syntax.Node{Kind: syntax.Map, Pairs: fields}
}
