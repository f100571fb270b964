package compile

import (
	"strings"

	"github.com/statetree-go/statetree/internal/engine"
	"github.com/statetree-go/statetree/internal/syntax"
)

func targetWords() map[string]engine.Target {
	return map[string]engine.Target{
		"root": engine.ToRoot, "next": engine.ToNext, "stay": engine.ToStay, "return": engine.ToReturn,
		"succeed": engine.ToSucceed, "fail": engine.ToFail, "finish": engine.ToFinish,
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

// localPath is the state's path within its own tree.
func localPath(s *engine.State) string {
	if s.Parent.IsRoot() {
		return s.Name
	}
	return localPath(s.Parent) + "/" + s.Name
}

// stateIndex finds states by the ends of their paths. It is a trie over paths
// read backwards, grown as far as names ask for it.
type stateIndex struct {
	// matches pairs each state that fits so far with its ancestor that is to match next.
	matches [][2]*engine.State
	longer  map[string]*stateIndex
}

func newStateIndex(states []*engine.State) stateIndex {
	var index stateIndex
	for _, s := range states {
		if !s.IsRoot() {
			index.matches = append(index.matches, [2]*engine.State{s, s})
		}
	}
	return index
}

func (index *stateIndex) find(name string) []*engine.State {
	parts := strings.Split(name, "/")
	for i := len(parts) - 1; i >= 0 && index != nil; i-- {
		index = index.grown()[strings.TrimSpace(parts[i])]
	}
	var found []*engine.State
	for i := 0; index != nil && i < min(len(index.matches), maxListed); i++ {
		found = append(found, index.matches[i][0])
	}
	return found
}

const maxListed = 5

func (index *stateIndex) grown() map[string]*stateIndex {
	if index.longer != nil {
		return index.longer
	}
	index.longer = map[string]*stateIndex{}
	for _, match := range index.matches {
		name, next := "", (*engine.State)(nil) // a root matches the empty part before a leading slash
		switch at := match[1]; {
		case at == nil:
			continue
		case !at.IsRoot():
			name, next = at.Name, at.Parent
		}
		if index.longer[name] == nil {
			index.longer[name] = &stateIndex{}
		}
		index.longer[name].matches = append(index.longer[name].matches, [2]*engine.State{match[0], next})
	}
	return index.longer
}

func (t *tree) targets() []*engine.State {
	states := make([]*engine.State, len(t.states))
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
func (b *builder) readTarget(from *state, n *syntax.Node) engine.Target {
	name, ok := n.Scalar(b.problems, "a target")
	if !ok {
		return engine.NoTarget
	}
	if word, ok := targetWords()[name]; ok {
		if word == engine.ToNext && from.Next() == nil {
			b.problems.Error(n.Pos, "no-target", "%s has no next sibling", from.Name).Hint("name a state, or write root")
			return engine.NoTarget
		}
		return word
	}
	switch found := from.tree.index.find(name); len(found) {
	case 1:
		return engine.Target(found[0].ID)
	case 0:
		problem := b.problems.Error(n.Pos, "unknown-state", "there is no state %q", name)
		if !b.problems.Full() {
			problem.Suggest(name, stateNames(from.tree.targets(), strings.Count(name, "/")))
		}
	default:
		b.problems.Error(n.Pos, "ambiguous-state", "%q fits more than one state", name).Hint("write one of %s", fullPaths(found))
	}
	return engine.NoTarget
}

func fullPaths(states []*engine.State) string {
	paths := make([]string, len(states))
	for i, s := range states {
		paths[i] = "/" + localPath(s)
	}
	return strings.Join(paths, ", ")
}

// stateNames gives each state's name after those of so many of its ancestors.
func stateNames(states []*engine.State, ancestors int) []string {
	var names []string
	for _, s := range states {
		if s.IsRoot() {
			continue
		}
		name := s.Name
		for left := min(ancestors, maxListed); left > 0 && !s.Parent.IsRoot(); left-- {
			s = s.Parent
			name = s.Name + "/" + name
		}
		names = append(names, name)
	}
	return names
}

// checkTarget refuses keys that do not go with the row's target, and notes who can hold a push.
func (b *builder) checkTarget(r *rule) {
	s, pos := r.state, r.target.Pos
	switch {
	case r.Target == engine.NoTarget:
	case r.Target == engine.ToFinish && !r.onResult():
		b.badTransition(pos, "`finish` ends the tree with the result that triggered the row, so it needs `on`").Hint("write succeed or fail")
	case r.Push && r.Target < 0 && r.Target != engine.ToNext:
		b.badTransition(pos, "`push` takes a state or next")
	case r.Resume && (r.Push || r.Target != engine.Target(s.ID) && (r.Target != engine.ToRoot || !s.IsRoot())):
		b.badTransition(r.node.Key("reenter").Pos, "`reenter: resume` is for a row that targets its own state")
	case r.Push:
		b.markHolders(r)
	}
}

// markHolders finds the states that can be the topmost new one when r pushes.
func (b *builder) markHolders(r *rule) {
	from := r.state
	target := b.stateOf(r.Destination(b.program))
	if r.Fallback {
		for _, sibling := range target.parent.children {
			sibling.holder = sibling.holder || sibling.ID > target.ID
		}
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
func (b *builder) stateOf(s *engine.State) *state { return b.states[s.ID-b.states[0].ID] }
