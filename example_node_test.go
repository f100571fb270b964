package statetree_test

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/statetree-go/statetree"
)

// WalkTo moves the agent's body to Target.
type WalkTo struct {
	Target statetree.Vec `tree:"input" doc:"Where to go."`
	Within float64       `tree:"param" default:"0.5"`
	Left   float64       `tree:"output"`

	Body    statetree.Write[Body]
	Terrain statetree.Read[Terrain]
}

func (w *WalkTo) Tick(c *statetree.Context) statetree.Status {
	body := w.Body.Get(c)
	way := w.Target.Sub(body.Position)
	if w.Left = way.Length(); w.Left <= w.Within {
		return statetree.Succeeded
	}
	stride := w.Terrain.Get(c).Speed * c.Delta().Seconds()
	body.Position = body.Position.Add(way.Scale(min(stride/w.Left, 1)))
	return statetree.Running
}

func (w *WalkTo) Check(c *statetree.Checker) {
	if c.Constant("within") && w.Within < 0 {
		c.Errorf("within", "a distance cannot be negative")
	}
}

func ExampleRegisterTask() {
	nodes := statetree.NewRegistry()
	statetree.RegisterTask[WalkTo](nodes, "walk_to", statetree.Doc("Walks in a straight line."))

	var body Body
	tree := load(nodes, `states: {Walk: {tasks: [walk_to: "vec(4, 0)"], when_done: succeed}}`)
	npc := started(tree, statetree.Supply(&body), statetree.Supply(&Terrain{Speed: 10}))
	for npc.Update(dt) == statetree.Running {
		fmt.Print(body.Position.X, " ")
	}
	fmt.Println(npc.Status())
	// Output: 1 2 3 4 succeeded
}

type Near struct {
	Spot  statetree.Vec `tree:"input"`
	Range float64       `tree:"param" default:"2"`
	Body  statetree.Read[Body]
}

func (n *Near) Test(c *statetree.Context) bool {
	return n.Spot.Sub(n.Body.Get(c).Position).Length() <= n.Range
}

func ExampleRegisterCondition() {
	nodes := statetree.NewRegistry()
	statetree.RegisterCondition[Near](nodes, "near")

	tree := load(nodes, `states: {Home: {if: "near(vec(3, 0), range = 5)"}, Away: }`)
	fmt.Println(started(tree, statetree.Supply(&Body{})).Active())
	// Output: Home
}

func ExampleRegisterSchema() {
	nodes := statetree.NewRegistry()
	statetree.RegisterSchema(nodes, "npc", statetree.Schema{
		Context:  []statetree.Data{statetree.DataOf[Body]("body", "position")},
		Services: []statetree.Data{statetree.DataOf[Terrain]("terrain")},
	})

	type Dose struct{ Amount float32 }
	statetree.RegisterMethod(nodes, "heal", func(_ *statetree.Context, body *Body, dose Dose) float32 {
		body.Health += dose.Amount
		return body.Health
	})

	body := Body{Health: 10}
	started(load(nodes, `
schema: npc
states:
  Hurt: {if: body.health < 25, tasks: [call: {member: body.heal, args: {amount: 20}}]}`), statetree.Supply(&body))
	fmt.Println(body.Health)
	// Output: 30
}

// Twice runs its child until that has succeeded twice.
type Twice struct{ done bool }

func (t *Twice) Tick(_ *statetree.Context, child statetree.Child) statetree.Status {
	result := child.Run()
	if result == statetree.Succeeded && !t.done {
		t.done = true
		return statetree.Running
	}
	return result
}

func ExampleRegisterDecorator() {
	nodes := statetree.NewRegistry()
	statetree.RegisterDecorator[Twice](nodes, "twice", statetree.Passive())

	npc := started(load(nodes, `states: {A: {behavior: {twice: {do: succeed}}, when_done: succeed}}`))
	fmt.Println(npc.Update(dt), npc.Update(dt))
	// Output: running succeeded
}

func ExampleRegistry_Manifest() {
	nodes := statetree.NewRegistry()
	statetree.RegisterTask[WalkTo](nodes, "walk_to")
	manifest := nodes.Manifest()
	fmt.Println(json.Valid(manifest), strings.Contains(string(manifest), "Where to go."))
	// Output: true true
}
