package statetree_test

import (
	"log"
	"testing/fstest"
	"time"

	"github.com/statetree-go/statetree"
)

// The small game that the examples share.

type Body struct {
	Position statetree.Vec
	Health   float32
}

type Terrain struct{ Speed float64 }

const dt = 100 * time.Millisecond

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// load compiles a tree that is written in place.
func load(nodes *statetree.Registry, text string) *statetree.Tree {
	tree, err := statetree.Load(fstest.MapFS{"npc.tree.yaml": {Data: []byte(text)}}, "npc.tree.yaml", nodes)
	check(err)
	return tree
}

func started(tree *statetree.Tree, options ...statetree.Option) *statetree.Instance {
	npc, err := tree.New(options...)
	check(err)
	check(npc.Start())
	return npc
}
