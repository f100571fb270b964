package compile

import (
	"slices"

	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/vm"
)

// warn reports what is legal but is probably not meant. It runs on a finished
// program, and says nothing where the answer depends on the game's own code.
func (b *builder) warn() {
	for _, t := range b.trees {
		b.warnEmpty(t)
		b.warnUnused(t)
		if t.root != nil { // an included tree has no states
			b.warnUnreachable(t)
			b.warnResults(t.root, outcomes{})
		}
	}
	for _, s := range b.states {
		b.warnShadowed(s)
		b.warnIdleKeys(s)
		b.warnNoScore(s)
		b.warnEmptySelections(s)
		for _, r := range s.rules {
			b.warnRestartLoop(r)
			b.warnPreempted(r)
		}
		for _, r := range s.body {
			b.warnReactiveRestarts(r)
		}
	}
}

// warnEmpty reports a file that at most describes itself. One that only declares names gets `unused`.
func (b *builder) warnEmpty(t *tree) {
	hasContent := func(pair syntax.Pair) bool {
		about := []string{"name", "description", "format", "schema", "storage", "max_events", "layout"}
		v := pair.Value
		return !slices.Contains(about, pair.Key.Text) && (v.Kind == syntax.Scalar || len(v.Items)+len(v.Pairs) > 0)
	}
	if t.outer == nil && !slices.ContainsFunc(t.node.Pairs, hasContent) {
		b.problems.Warn(t.node.Pos, "empty-tree", "%s is empty, so it does nothing and never ends", t.Name).
			Hint("give it `states`, `tasks` or a `behavior`")
	}
}

func (b *builder) warnNoScore(s *state) {
	if !s.selectsByUtility() {
		return
	}
	for _, choice := range s.Choices {
		if choice.Score == nil {
			b.problems.Warn(b.stateOf(choice).pos, "no-score", "%s has no `score`, so its utility is 0", choice.Name).
				Hint("give it a `score`, or `manual: true` if only rows should lead to it")
		}
	}
}

func (s *state) selectsByUtility() bool {
	return s.Select == vm.SelectBest || s.Select == vm.SelectWeighted
}

func (b *builder) warnEmptySelections(s *state) {
	check := func(l *link) {
		if l != nil && l.tree.root != nil && !l.tree.root.alwaysFindsChild() {
			b.problems.Warn(l.node.Pos, "may-select-nothing", "%s may find no state to select, and then fails as it starts", l.tree.Name).
				Hint("give it a last state with no `if` and no `cooldown`")
		}
	}
	for _, l := range s.links {
		check(l)
	}
	for r := range s.groupRows {
		check(r.link)
	}
}

// groupRows yields the rows of enter, tasks and exit.
func (s *state) groupRows(yield func(*row) bool) {
	for _, rows := range [][]*row{s.enter, s.body, s.exit} {
		for _, r := range rows {
			if !yield(r) {
				return
			}
		}
	}
}

// warnReactiveRestarts reports whether r can last longer than one cycle.
func (b *builder) warnReactiveRestarts(r *row) (lasts bool) {
	for i, child := range r.children {
		if !b.warnReactiveRestarts(child) {
			continue
		}
		lasts = true
		if r.Flow == vm.FlowSequence && r.Reactive && i < len(r.children)-1 {
			b.problems.Warn(child.pos, "reactive-restart", "%s starts again in every cycle, and cancels the nodes after it", child.name).
				Hint("put only checks and instant tasks ahead in a reactive_sequence, and the rest in a sequence")
		}
	}
	return lasts || r.Flow == vm.FlowDelay || len(r.children) == 0 && !r.Instant
}
