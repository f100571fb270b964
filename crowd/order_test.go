package crowd_test

import (
	"slices"
	"testing"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

func TestAgentsRunByStateWithThoseThatChangeItLast(t *testing.T) {
	r, bodies := newRig(t, crowd.Options{}), crowd.NewColumn[body]()
	statetree.RegisterSchema(r.nodes, "scripted", statetree.ControllerSchema[body, script]())
	agents := r.spawn(r.add(`
schema: scripted
states:
  Ill: {if: actor.health < 1, tasks: [script], transitions: [{if: actor.health >= 1, to: Well}]}
  Well: {tasks: [script]}`, bodies, running(func(c *statetree.Context) { kit.Logf(c, "%d", crowd.Index(c.Self())) })), 5)
	bodies.Get(agents[1]).Health, bodies.Get(agents[3]).Health = 1, 1
	r.steps(2)
	r.log.Take()
	bodies.Get(agents[0]).Health = 1
	r.step("2; 4; 1; 3; 0")
}

func TestResultsDoNotDependOnTheWorkers(t *testing.T) {
	run := func(workers int) (healths []float32) {
		r, bodies := newRig(t, crowd.Options{Workers: workers}), crowd.NewColumn[body]()
		for range 2 {
			r.spawn(r.add(`
schema: unit
select: random
states:
  Heal: {tasks: [heal], transitions: [{if: chance(0.3), to: root}]}
  Rest: {tasks: [wait: {for: 300ms, jitter: 200ms}], when_done: root}`, bodies), 2100)
		}
		r.steps(10)
		for _, b := range bodies.All() {
			healths = append(healths, b.Health)
		}
		return healths
	}
	kit.Equal(t, slices.Equal(run(1), run(3)), true)
}
