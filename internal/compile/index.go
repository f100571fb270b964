package compile

import (
	"strings"

	"github.com/statetree-go/statetree/internal/vm"
)

// maxListed bounds the states, and the ancestors of one, that a message names.
const maxListed = 5

// localPath is the state's path within its own tree.
func localPath(s *vm.State) string {
	if s.Parent.IsRoot() {
		return s.Name
	}
	return localPath(s.Parent) + "/" + s.Name
}

// stateIndex finds states by the ends of their paths. It is a trie over paths
// read backwards, grown as far as names ask for it.
type stateIndex struct {
	// matches pairs each state that fits so far with its ancestor that is to match next.
	matches [][2]*vm.State
	longer  map[string]*stateIndex
}

func newStateIndex(states []*vm.State) stateIndex {
	var index stateIndex
	for _, s := range states {
		if !s.IsRoot() {
			index.matches = append(index.matches, [2]*vm.State{s, s})
		}
	}
	return index
}

func (index *stateIndex) find(name string) []*vm.State {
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

func (index *stateIndex) grown() map[string]*stateIndex {
	if index.longer != nil {
		return index.longer
	}
	index.longer = map[string]*stateIndex{}
	for _, match := range index.matches {
		name, next := "", (*vm.State)(nil) // a root matches the empty part before a leading slash
		switch at := match[1]; {
		case at == nil:
			continue
		case !at.IsRoot():
			name, next = at.Name, at.Parent
		}
		if index.longer[name] == nil {
			index.longer[name] = &stateIndex{}
		}
		index.longer[name].matches = append(index.longer[name].matches, [2]*vm.State{match[0], next})
	}
	return index.longer
}

func fullPaths(states []*vm.State) string {
	paths := make([]string, len(states))
	for i, s := range states {
		paths[i] = "/" + localPath(s)
	}
	return strings.Join(paths, ", ")
}

// stateNames gives each state's name after those of so many of its ancestors.
func stateNames(states []*vm.State, ancestors int) []string {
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
