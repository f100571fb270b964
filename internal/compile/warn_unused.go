package compile

// Declarations that nothing refers to, and keys that change nothing.

import (
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/vm"
)

func (b *builder) warnUnused(t *tree) {
	if t.Name == "blackboard" { // it declares vars for other trees
		return
	}
	report := func(what string, key *syntax.Node, used bool) {
		if !used {
			b.problems.Warn(key.Pos, "unused", "nothing uses the %s %s", what, key.Text).Hint("remove it, or look for a misspelling where it should be used")
		}
	}
	for _, list := range []struct{ key, what string }{{"params", "param"}, {"vars", "var"}, {"subtrees", "subtree"}, {"nodes", "node"}} {
		for _, pair := range pairsOf(t.node.Get(list.key)) {
			report(list.what, pair.Key, b.used[pair.Key])
		}
	}
	for _, key := range t.delegates {
		report("delegate", key, b.used[key])
	}
	for tag, event := range t.events {
		report("event", event.key, b.tags.touches(&b.universe.Tags, tag))
	}
}

// noEffect reports a key, if it is there.
func (b *builder) noEffect(key *syntax.Node, reason, remedy string) {
	if key != nil {
		b.problems.Warn(key.Pos, "no-effect", "`%s` does nothing here: %s", key.Text, reason).Hint("%s", remedy)
	}
}

func (b *builder) warnIdleKeys(s *state) {
	n := s.node
	switch {
	case n.Get("link") != nil || n.Get("candidates") != nil:
		b.noEffect(n.Key("repeat"), "a linked tree has no passes", "to run it again, add a `when_done` that targets this state")
	case s.Repeat && n.Get("tasks") == nil && n.Get("behavior") == nil:
		b.noEffect(n.Key("repeat"), "it repeats `tasks` or a `behavior`, and "+s.Name+" has neither", "to repeat children, add a `when_done` that targets this state")
	}
	if n.Get("tasks") == nil || s.Body.InOrder {
		b.noEffect(n.Key("complete"), "it is for `tasks` that run together, in a plain list", "remove it")
	}
	if len(s.children) == 0 {
		b.noEffect(n.Key("select"), s.Name+" has no children", "move it to the state whose children it should choose among")
	}
	if !s.IsRoot() && (!s.parent.selectsByUtility() || s.Manual) {
		for _, key := range []string{"score", "weight", "inertia"} {
			b.noEffect(n.Key(key), "no selection by utility takes "+s.Name, "it needs a parent with `select: best` or `select: weighted`, and cannot be `manual`")
		}
	}
	for r := range s.groupRows {
		b.warnIdleRowKeys(r)
	}
	for _, r := range s.rules {
		if r.Trigger != vm.OnEvent {
			b.noEffect(r.node.Key("consume"), "this row has no `event`", "remove it")
		}
		if r.Destination(b.program) == nil || r.Resume {
			b.noEffect(r.node.Key("fallback"), "this row selects no state that has siblings to try", "remove it")
		}
	}
}

func (b *builder) warnIdleRowKeys(r *row) {
	if r.usage == asEnter || r.usage == asExit || r.state.IsRoot() {
		b.noEffect(r.node.Key("keep"), "only the `tasks` of a state below the root are kept through a restart", "remove it")
	}
	if r.Background && r.Hold {
		b.noEffect(r.node.Key("hold"), "the result of a `background` row is ignored altogether", "keep one of the two")
	}
	if r.Flow == vm.FlowBranch && !r.Reactive {
		b.noEffect(r.args.Key("preempt"), "this branch decides only when it starts", "add `reactive: true`")
	}
	for _, child := range r.children {
		b.warnIdleRowKeys(child)
	}
}
