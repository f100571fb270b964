package crowd_test

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

// chase takes the health of the agent that it follows, plus one.
type chase struct {
	Whom   statetree.Entity `tree:"input"`
	Body   statetree.Write[body]
	Others statetree.Read[crowd.Others[body]]
}

func (n *chase) Tick(c *statetree.Context) statetree.Status {
	other, _ := n.Others.Get(c).Get(n.Whom)
	n.Body.Get(c).Health = other.Health + 1
	return statetree.Running
}

func TestRequirements(t *testing.T) {
	r := newRig(t, crowd.Options{})
	statetree.RegisterTask[chase](r.nodes, "chase")
	of := reflect.TypeFor[body]()
	kit.Equal(t, crowd.Requirements(r.load("schema: unit\ntasks: [wait_until: body.health > 0]")), []crowd.Requirement{{Name: "body", Type: of}})
	kit.Equal(t, crowd.Requirements(r.load("schema: unit\ntasks: [set: {body.health: 1}]")), []crowd.Requirement{{Name: "body", Type: of, Writes: true}})
	needs := crowd.Requirements(r.load("tasks: [chase: self]"))
	kit.Equal(t, needs, []crowd.Requirement{{Type: of, Writes: true}, {Type: reflect.TypeFor[crowd.Others[body]](), Service: true}})
	kit.Equal(t, r.add("tasks: [chase: self]", needs[0].StandIn(), needs[1].StandIn()).Requirements(), needs)
}

func TestHostStorageMayMoveAndRunShort(t *testing.T) {
	var bodies []body
	for name, data := range map[string]crowd.Data{
		"Slice": crowd.Slice(func() []body { return bodies }),
		"Accessor": crowd.Accessor(func(agent statetree.Entity) *body {
			if crowd.Index(agent) >= len(bodies) {
				return nil
			}
			return &bodies[crowd.Index(agent)]
		}),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, crowd.Options{Workers: 2})
			bodies = make([]body, 1500)
			agents := r.spawn(r.add(`tasks: [heal]`, data), len(bodies))
			for range 3 {
				r.step("")
				bodies = slices.Clone(bodies)
			}
			bodies = bodies[:1499]
			r.step("agent faulted")
			kit.Equal(t, bodies, slices.Repeat([]body{{4}}, 1499))
			kit.Fails(t, errors.New(r.read(agents[1499]).Fault), "needs crowd_test.body")
		})
	}
}

func TestPanicOfAnAccessorIsBlamedOnNoNode(t *testing.T) {
	r, bodies, broken := newRig(t, crowd.Options{}), make([]body, 2), false
	agents := r.spawn(r.add(`tasks: [heal]`, crowd.Accessor(func(agent statetree.Entity) *body {
		if broken && crowd.Index(agent) == 1 {
			panic("no such table")
		}
		return &bodies[crowd.Index(agent)]
	})), len(bodies))
	r.step("")
	broken = true
	r.step("agent faulted")
	broken = false
	r.do(agents[1], func(i *statetree.Instance) error {
		kit.Fails(t, i.Err(), "no such table")
		fault, _ := errors.AsType[*statetree.Fault](i.Err())
		kit.Equal(t, fault.Node, "")
		kit.Equal(t, fault.Line, 0)
		return nil
	})
}

func TestNamedData(t *testing.T) {
	r := newRig(t, crowd.Options{})
	statetree.RegisterSchema(r.nodes, "pair", statetree.CrowdSchema(statetree.DataOf[body]("own"), statetree.DataOf[body]("boss")))
	const text = "schema: pair\ntasks: [log: '{own.health} {boss.health}']"
	own := crowd.NewColumn[body]()
	kit.Fails(t, kit.ErrorOf(r.AddPopulation(crowd.Config{Tree: r.load(text), Data: []crowd.Data{own}})), "crowd.Named")
	own.Get(r.one(text, crowd.Named("boss", crowd.Service(&body{2.5})), crowd.Named("own", own))).Health = 1.5
	r.step("1.5 2.5")
	kit.Equal(t, len(maps.Collect(own.All())), 1)
}

func TestAgentsThatSeeEachOtherRunInIndexOrder(t *testing.T) {
	for _, workers := range []int{1, 4} {
		r, bodies := newRig(t, crowd.Options{Workers: workers}), crowd.NewColumn[body]()
		statetree.RegisterTask[chase](r.nodes, "chase")
		var last statetree.Entity
		for range 2 {
			p := r.add("params: {whom: {type: entity}}\ntasks: [chase: whom]", bodies)
			for range 1500 {
				last = kit.Must(p.Spawn(statetree.Param("whom", last)))
			}
		}
		r.step("")
		kit.Equal(t, bodies.Get(last).Health, 3000)
	}
}

func TestWrittenServiceIsReachedByOneAgentAtATime(t *testing.T) {
	r, shared := newRig(t, crowd.Options{Workers: 4}), body{}
	r.spawn(r.add(`tasks: [heal]`, crowd.Service(&shared)), 2500)
	r.spawn(r.add(`tasks: [heal]`, crowd.Service(&shared)), 2500)
	r.steps(2)
	kit.Equal(t, shared.Health, 10_000)
}

type (
	marker  struct{}
	inspect struct {
		Marker statetree.Read[marker] `tree:"optional"`
		Body   statetree.Read[body]   `tree:"optional"`
	}
	drain struct{ From statetree.Ref[float32] }
)

func (n *inspect) Tick(c *statetree.Context) statetree.Status {
	kit.Logf(c, "%t %t", n.Marker.Present(c), n.Body.Present(c))
	return statetree.Running
}

func TestOptionalComponents(t *testing.T) {
	r := newRig(t, crowd.Options{})
	statetree.RegisterTask[inspect](r.nodes, "inspect")
	r.one(`tasks: [inspect]`)
	r.one(`tasks: [inspect]`, crowd.NewColumn[marker]())
	r.spawn(r.add(`tasks: [inspect]`, crowd.Slice(func() []body { return make([]body, 1) })), 2)
	r.step("false false; true false; false true; false false")
}

func TestEveryWayOfWritingIsARequirement(t *testing.T) {
	r := newRig(t, crowd.Options{})
	read := func(_ *statetree.Context, b *body, _ struct{}) float32 { return b.Health }
	statetree.RegisterMethod(r.nodes, "peek", read, statetree.ReadOnly())
	statetree.RegisterMethod(r.nodes, "poke", read)
	statetree.RegisterTask[drain](r.nodes, "drain")
	for row, writes := range map[string]bool{
		"call: body.peek": false, "call: body.poke": true, "call: {member: body.peek, result: body.health}": true, "drain: body.health": true,
	} {
		kit.Equal(t, fmt.Sprint(row, crowd.Requirements(r.load("schema: unit\ntasks: [" + row + "]"))[0].Writes), fmt.Sprint(row, writes))
	}
}
