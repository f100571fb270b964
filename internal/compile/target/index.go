package target

import (
	"strings"

	"github.com/statetree-go/statetree/internal/compile/ir"
	"github.com/statetree-go/statetree/internal/vm"
)

// maxListed bounds the states, and the ancestors of one, that a message names.
const maxListed = 5

// Index finds states by the ends of their paths. It is a trie over paths
// read backwards, grown as far as names ask for it.
type Index struct {
	states []*vm.State // all of them, in the trie's root
	// matches pairs each state that fits so far with its ancestor that is to match next.
	matches [][2]*vm.State
	longer  map[string]*Index
}

// NewIndex keeps nothing of the compiler's, so a unit can hold one.
func NewIndex(states []*vm.State) *Index {
	index := &Index{states: states}
	for _, s := range states {
		if !s.IsRoot() {
			index.matches = append(index.matches, [2]*vm.State{s, s})
		}
	}
	return index
}

// Find gives the first few states that a name fits.
func (index *Index) Find(name string) []*vm.State {
	parts := strings.Split(name, "/")
	for i := len(parts) - 1; i >= 0 && index != nil; i-- {
		index = index.grown()[strings.TrimSpace(parts[i])]
	}
	var found []*vm.State
	for i := 0; index != nil && i < min(len(index.matches), maxListed); i++ {
		found = append(found, index.matches[i][0])
	}
	return found
}

func (index *Index) grown() map[string]*Index {
	if index.longer != nil {
		return index.longer
	}
	index.longer = map[string]*Index{}
	for _, match := range index.matches {
		name, next := "", (*vm.State)(nil) // a root matches the empty part before a leading slash
		switch at := match[1]; {
		case at == nil:
			continue
		case !at.IsRoot():
			name, next = at.Name, at.Parent
		}
		if index.longer[name] == nil {
			index.longer[name] = &Index{}
		}
		index.longer[name].matches = append(index.longer[name].matches, [2]*vm.State{match[0], next})
	}
	return index.longer
}

// FullPaths lists states for a message.
func FullPaths(states []*vm.State) string {
	paths := make([]string, len(states))
	for i, s := range states {
		paths[i] = "/" + ir.LocalPath(s)
	}
	return strings.Join(paths, ", ")
}

// NamesLike lists what a name may be a misspelling of: each state's, after as many of its ancestors as that has.
func (index *Index) NamesLike(written string) []string {
	var names []string
	for _, s := range index.states {
		if s.IsRoot() {
			continue
		}
		name := s.Name
		for left := min(strings.Count(written, "/"), maxListed); left > 0 && !s.Parent.IsRoot(); left-- {
			s = s.Parent
			name = s.Name + "/" + name
		}
		names = append(names, name)
	}
	return names
}
