package vm

// A request names a state within the tree that it is made for, in one of two ways.
// A node's field has the state's place, since the compiler fills it anew for each
// edit. The host keeps its targets over reloads and gives them to other trees, where
// a place would be some other state's, so its targets are sums of the state's path.

import (
	"cmp"
	"slices"
	"sync"

	"github.com/statetree-go/statetree/internal/form"
)

// byPath is set in a target that sums up a path. No place is so large.
const byPath Target = 1 << 30

// pathIndex finds a tree's states by their paths. It is filled on first use.
type pathIndex struct {
	once    sync.Once
	entries []pathEntry // sorted by target
}

type pathEntry struct {
	target Target
	state  *State
}

// AsTarget names s by its place.
func (s *State) AsTarget() Target { return Target(s.ID - s.Tree.Root.ID) }

// AsLastingTarget names s by its path, unless another state of its tree has the same sum.
func (s *State) AsLastingTarget() Target {
	if target := targetOf(s.pathSum()); s.Tree.stateByPath(target) == s {
		return target
	}
	return s.AsTarget()
}

// StateIn is the state of a tree that a request would name, or nil.
func (p *Program) StateIn(tree *Tree, target Target) *State {
	if target >= byPath {
		return tree.stateByPath(target)
	}
	if id := int(tree.Root.ID) + int(target); target > 0 && id < len(p.States) && p.States[id].Tree == tree {
		return p.States[id]
	}
	return nil
}

func targetOf(path form.Hash) Target { return byPath | Target(path>>34) }

func (s *State) pathSum() (sum form.Hash) {
	if s != s.Tree.Root {
		sum = s.Parent.pathSum()
		sum.Text(s.Name)
	}
	return sum
}

func (t *Tree) stateByPath(target Target) *State {
	index := &t.paths
	index.once.Do(func() {
		index.addBelow(t.Root, 0)
		slices.SortStableFunc(index.entries, func(a, b pathEntry) int { return cmp.Compare(a.target, b.target) })
	})
	at, found := slices.BinarySearchFunc(index.entries, target, func(e pathEntry, target Target) int { return cmp.Compare(e.target, target) })
	if !found {
		return nil
	}
	return index.entries[at].state
}

func (index *pathIndex) addBelow(s *State, sum form.Hash) {
	for _, child := range s.Children {
		own := sum
		own.Text(child.Name)
		index.entries = append(index.entries, pathEntry{targetOf(own), child})
		index.addBelow(child, own)
	}
}
