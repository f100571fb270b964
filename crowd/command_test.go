package crowd_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

func TestDeferredCommandsHaveOneOrder(t *testing.T) {
	for _, workers := range []int{1, 2, 5} {
		r := newRig(t, crowd.Options{Workers: workers})
		young := r.add(`tasks: [idle]`)
		var got, want []string
		ask := running(func(c *statetree.Context) {
			for call := range 2 {
				text := fmt.Sprint(c.Self(), call)
				crowd.Defer(c).Spawn(young, func(statetree.Entity) { got = append(got, text) })
			}
		})
		for range 2 {
			for _, agent := range r.spawn(r.add("select: random\nstates: {A: {tasks: [script]}, B: {tasks: [script]}}", ask), 2100) {
				want = append(want, fmt.Sprint(agent, 0), fmt.Sprint(agent, 1))
			}
		}
		r.step("")
		kit.Equal(t, slices.Equal(got, want), true)
		kit.Equal(t, young.Stats().Unstarted, len(want))
	}
}

func TestNodesReachOtherAgentsAfterTheStep(t *testing.T) {
	r := newRig(t, crowd.Options{})
	var sender, hearer statetree.Entity
	sender = r.one(`tasks: [script]`, running(func(c *statetree.Context) {
		kit.Equal(t, r.Despawn(hearer), crowd.ErrBusy)
		later := crowd.Defer(c)
		later.Send(hearer, kit.Must(r.load(`tasks: [idle]`).Event("hello")))
		later.Signal("a", hearer)
		later.SignalAfter(2*kit.Frame, "b", hearer)
		later.Despawn(c.Self())
		later.Signal("a", c.Self())
	}))
	hearer = r.one(`tasks: [on_news]`, running(func(c *statetree.Context) {
		logSignals(c)
		if event, ok := c.Consume(r.nodes.Tag("hello")); ok {
			kit.Logf(c, "from the sender: %t", event.Origin() == sender)
		}
	}))
	r.step("")
	kit.Equal(t, r.Alive(sender), false)
	r.step("true false; from the sender: true")
	r.step("false true")
}

func TestLoneInstanceHasNoWorld(t *testing.T) {
	use := script(func(c *statetree.Context) {
		kit.Equal(t, crowd.Member(c) || crowd.Signaled(c, "a"), false)
		crowd.Defer(c)
	})
	lone := kit.Must(newRig(t, crowd.Options{}).load(`tasks: [script]`).New(statetree.Supply(&use)))
	kit.OK(t, lone.Start())
	lone.Update(kit.Frame)
	kit.Fails(t, lone.Err(), "crowd.Member")
}
