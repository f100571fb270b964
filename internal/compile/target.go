package compile

import (
	"strings"

	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/vm"
)

// targetWord is NoTarget for what may be the name of a state.
func targetWord(name string) vm.Target {
	switch name {
	case "root":
		return vm.ToRoot
	case "next":
		return vm.ToNext
	case "stay":
		return vm.ToStay
	case "return":
		return vm.ToReturn
	case "succeed":
		return vm.ToSucceed
	case "fail":
		return vm.ToFail
	case "finish":
		return vm.ToFinish
	default:
		return vm.NoTarget
	}
}

// isNamed reports whether name is the end of the state's path or, with a leading slash, all of it.
func (s *state) isNamed(name string) bool {
	for at := s; !at.IsRoot(); at = at.parent {
		rest, ok := strings.CutSuffix(name, at.Name)
		if !ok || rest == "" {
			return ok
		}
		if name, ok = strings.CutSuffix(rest, "/"); !ok || name == "" {
			return ok && at.parent.IsRoot()
		}
	}
	return false
}

func (t *tree) targets() []*vm.State {
	states := make([]*vm.State, len(t.states))
	for i, s := range t.states {
		states[i] = s.State
	}
	return states
}

func (b *builder) resolveTargets(t *tree) {
	if b.overflow {
		return
	}
	t.index = newStateIndex(t.targets())
	for _, s := range t.states {
		for _, r := range s.rules {
			if r.target != nil {
				r.Target = b.readTarget(s, r.target)
				b.checkTarget(r)
			}
		}
	}
}

// readTarget resolves a target as seen from a state.
func (b *builder) readTarget(from *state, n *syntax.Node) vm.Target {
	name, ok := n.Scalar(b.problems, "a target")
	if !ok {
		return vm.NoTarget
	}
	if word := targetWord(name); word != vm.NoTarget {
		if word == vm.ToNext && from.Next() == nil {
			b.problems.Error(n.Pos, "no-target", "%s has no next sibling", from.Name).Hint("name a state, or write root")
			return vm.NoTarget
		}
		return word
	}
	switch found := from.tree.index.find(name); len(found) {
	case 1:
		return vm.Target(found[0].ID)
	case 0:
		problem := b.problems.Error(n.Pos, "unknown-state", "there is no state %q", name).Hint("a row can name only the states of its own tree")
		if !b.problems.Full() {
			problem.Suggest(name, stateNames(from.tree.targets(), strings.Count(name, "/")))
		}
	default:
		b.problems.Error(n.Pos, "ambiguous-state", "%q fits more than one state", name).Hint("write one of %s", fullPaths(found))
	}
	return vm.NoTarget
}

// checkTarget refuses keys that do not go with the row's target, and notes who can hold a push.
func (b *builder) checkTarget(r *rule) {
	s, pos := r.state, r.target.Pos
	switch {
	case r.Target == vm.NoTarget:
	case r.Target == vm.ToFinish && !r.onResult() && !r.muddled:
		b.badTransition(pos, "`finish` ends the tree with the result that triggered the row, so it needs `on`").Hint("write succeed or fail")
	case r.Push && r.Target < 0 && r.Target != vm.ToNext:
		b.badTransition(pos, "`push` takes a state or next").Hint("write `to: %s`", r.target.Text)
	case r.Resume && (r.Push || r.Target != vm.Target(s.ID) && (r.Target != vm.ToRoot || !s.IsRoot())):
		b.badTransition(r.node.Key("reenter").Pos, "`reenter: resume` is for a row that targets its own state").
			Hint("remove it; to come back to a state where it was left, use `push`")
	case r.Push:
		b.markHolders(r)
	}
}

// markHolders finds the states that can be the topmost new one when r pushes.
func (b *builder) markHolders(r *rule) {
	from := r.state
	target := b.stateOf(r.Destination(b.program))
	for at := target; r.Fallback && !at.laterHold && at.Next() != nil; {
		at.laterHold, at = true, b.stateOf(at.Next())
		at.holder = true
	}
	// Below the row's state the path may end anywhere. Beside it, only the
	// child of their common ancestor can be the first that is not on the path.
	var way []*state
	above, other := from, target
	for above != other {
		if other.Depth >= above.Depth {
			way, other = append(way, other), other.parent
		} else {
			above = above.parent
		}
	}
	if above != from && len(way) > 0 {
		way = way[len(way)-1:]
	}
	for _, s := range way {
		s.holder = true
	}
}

// stateOf finds a state among those that the current passes are working on.
func (b *builder) stateOf(s *vm.State) *state { return b.states[s.ID-b.states[0].ID] }
