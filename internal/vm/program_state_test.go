package vm

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestAPathDoesNotDependOnTheOneBefore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	states, paths := []*State{nil}, map[*State]string{}
	for i := range 200 {
		s := &State{Parent: states[random.IntN(len(states))], Name: strconv.Itoa(i), Tree: &Tree{}}
		if s.Parent != nil {
			s.Depth = s.Parent.Depth + 1
		}
		if paths[s] = paths[s.Parent]; s.Parent == nil || random.IntN(4) == 0 {
			s.Tree.Root = s
		} else {
			paths[s] = strings.TrimPrefix(paths[s]+"/"+s.Name, "/")
		}
		states = append(states, s)
	}
	var memo pathMemo
	for range 5000 {
		s := states[random.IntN(len(states))]
		if got := memo.of(s); got != paths[s] || s.Path() != paths[s] {
			t.Fatalf("got %q and %q, want %q", got, s.Path(), paths[s])
		}
	}
}
