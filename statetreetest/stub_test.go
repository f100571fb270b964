package statetreetest_test

import (
	"testing"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/statetreetest"
)

type walk struct {
	Speed float32 `tree:"input"`
	Left  float32 `tree:"output"`
}

func (w *walk) Enter(*statetree.Context) statetree.Status {
	w.Left = w.Speed
	return statetree.Succeeded
}

type sees struct{}

func (*sees) Test(*statetree.Context) bool { return false }

func TestStubsTakeThePlaceOfRealNodes(t *testing.T) {
	nodes := gameNodes()
	statetree.RegisterTask[walk](nodes, "walk")
	statetree.RegisterCondition[sees](nodes, "sees")
	statetree.RegisterMethod(nodes, "weigh", func(*statetree.Context, *body, struct{}) int { return 80 })
	statetreetest.Run(t, "testdata/stubs.yaml", nodes)
}
