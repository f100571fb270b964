package statetree_test

import (
	"testing"

	"github.com/statetree-go/statetree"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

type (
	// backwards is a sequence from the last child to the first.
	backwards struct{ done int }
	// patience gives its child some cycles.
	patience struct {
		Cycles int `tree:"input"`
		used   int
	}
)

func (b *backwards) Tick(_ *statetree.Context, children statetree.Children) statetree.Status {
	for ; b.done < children.Len(); b.done++ {
		if result := children.At(children.Len() - 1 - b.done).Run(); result != statetree.Succeeded {
			return result
		}
	}
	return statetree.Succeeded
}

func (p *patience) Tick(_ *statetree.Context, child statetree.Child) statetree.Status {
	if p.used++; p.used > p.Cycles && child.Running() {
		child.Cancel()
		return statetree.Failed
	}
	return child.Run()
}

func flowNodes() *statetree.Registry {
	nodes := statetree.NewRegistry()
	statetree.RegisterComposite[backwards](nodes, "backwards", statetree.Passive())
	statetree.RegisterDecorator[patience](nodes, "patience")
	return nodes
}

func TestCustomCompositeAndDecorator(t *testing.T) {
	r := start(t, flowNodes(), `
states:
  A:
    behavior:
      backwards:
        - log: never
        - patience: {cycles: 2, do: {mock: {name: slow}}}
        - wait: 100ms
        - log: first
    when_failure: fail`)
	r.step("first")
	r.step("slow.enter; slow.tick")
	r.step("slow.tick")
	r.step("slow.exit")
	kit.Equal(t, r.Status(), statetree.Failed)
}

func TestLeavingCancelsTheChildrenOfACustomNode(t *testing.T) {
	r := start(t, flowNodes(), `states: {A: {behavior: {backwards: [mock: {name: m}]}}}`)
	r.step("m.enter; m.tick")
	r.Stop()
	r.logged("m.exit")
}

func TestCustomNodesDoNotAllocate(t *testing.T) {
	r := start(t, flowNodes(), `states: {A: {repeat: true, behavior: {backwards: [patience: {cycles: 2, do: idle}, succeed]}}}`)
	kit.NoAllocation(t, func() { r.Update(kit.Frame) })
	kit.Equal(t, r.Read().States[1].Pass, 50)
}
