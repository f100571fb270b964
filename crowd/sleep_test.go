package crowd_test

import (
	"testing"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

type (
	latent struct {
		Desk statetree.Write[statetree.Handle]
	}
	relay struct{}
)

func (l *latent) Enter(c *statetree.Context) statetree.Status {
	*l.Desk.Get(c) = c.Handle()
	return statetree.Running
}

func (*relay) Tick(_ *statetree.Context, child statetree.Child) statetree.Status { return child.Run() }

func TestEachKindOfWakeUp(t *testing.T) {
	var handle statetree.Handle
	bodies := map[statetree.Entity]*body{}
	for name, wake := range map[string]func(rig, statetree.Entity){
		"timer":  func(r rig, _ statetree.Entity) { r.steps(6) },
		"event":  func(r rig, agent statetree.Entity) { r.send(agent, "poke") },
		"latent": func(rig, statetree.Entity) { handle.Finish(statetree.Succeeded) },
		"variable": func(r rig, agent statetree.Entity) {
			r.do(agent, func(i *statetree.Instance) error { return statetree.Set(i, "n", 1) })
		},
		"param": func(r rig, agent statetree.Entity) {
			r.do(agent, func(i *statetree.Instance) error { return i.Configure(statetree.Param("p", 1)) })
		},
		"request": func(r rig, agent statetree.Entity) {
			r.do(agent, func(i *statetree.Instance) error { return i.Request(statetree.Transition{To: statetree.ToNext}) })
		},
		"signal": func(r rig, agent statetree.Entity) {
			bodies[agent].Health = 1
			r.fallAsleep()
			kit.OK(r.t, r.Signal("hurt", agent))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, crowd.Options{})
			statetree.RegisterTask[latent](r.nodes, "latent")
			statetree.RegisterSchema(r.nodes, "sleeper", statetree.ControllerSchema[body, statetree.Handle]())
			agent := r.one(`
schema: sleeper
params: {p: 0}
vars: {n: 0}
states:
  Asleep:
    tasks: [latent]
    when_done: Up
    transitions: [{after: 1s, to: Up}, {event: poke, to: Up}, {if: n > 0 or p > 0 or actor.health > 0, to: Up}]
  Up: {tasks: [log: up, idle]}`, crowd.Service(&handle), crowd.Announced(crowd.Accessor(func(a statetree.Entity) *body { return bodies[a] })))
			bodies[agent] = &body{}
			r.fallAsleep()
			wake(r, agent)
			kit.Equal(t, r.log.Take(), "")
			r.step("up")
		})
	}
}

func TestComponentThatIsNotAnnouncedIsPolled(t *testing.T) {
	r, bodies := newRig(t, crowd.Options{}), crowd.NewColumn[body]()
	agent := r.one("schema: unit\neffects: [{if: body.health > 0, do: [log: seen]}]", bodies)
	r.steps(3)
	bodies.Get(agent).Health = 1
	r.step("seen")
}

func TestBehaviorSleepsUnlessANodeMustBeTicked(t *testing.T) {
	for node, asleep := range map[string]int{"force_success": 1, "passive": 1, "watchful": 0} {
		r := newRig(t, crowd.Options{})
		statetree.RegisterDecorator[relay](r.nodes, "passive", statetree.Passive())
		statetree.RegisterDecorator[relay](r.nodes, "watchful")
		r.one(`states: {A: {behavior: {` + node + `: {do: {sequence: [wait: 500ms, log: done]}}}}}`)
		r.steps(4)
		kit.Equal(t, r.Stats().Asleep, asleep)
		r.step("")
		r.step("done")
	}
}

func TestPauseStopsOneAgentsClock(t *testing.T) {
	r := newRig(t, crowd.Options{})
	agent := r.one(`tasks: {in_order: [wait: 300ms, log: "{now()}"]}`)
	r.step("")
	kit.OK(t, r.Do(agent, (*statetree.Instance).Pause))
	r.fallAsleep()
	kit.OK(t, r.Do(agent, (*statetree.Instance).Resume))
	r.step("")
	r.step("")
	r.step("400ms")
}
