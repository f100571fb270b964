package statetree_test

import (
	"errors"
	"testing"
	"time"

	"github.com/statetree-go/statetree"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

type (
	mood  uint8
	point struct{ X, Y int16 }
	speed struct {
		Speed float32 `tree:"param" default:"1.5"`
	}
	allFields struct {
		speed
		GoalAt statetree.Vec `tree:"input"`
		Pause  time.Duration `tree:"param" default:"2s" name:"rest"`
		Mood   mood          `tree:"param" default:"angry"`
		Say    string        `tree:"param"`
		Kind   statetree.Tag `tree:"param"`
		Stops  []int32       `tree:"param"`
		Spot   point         `tree:"output"`
		Own    int
	}
)

func (f *allFields) Enter(c *statetree.Context) statetree.Status {
	f.Own++
	f.Spot.X = 7
	kit.Logf(c, "%v %v %v %v %q %s %v %d", f.Speed, f.GoalAt, f.Pause, f.Mood, f.Say, c.TagName(f.Kind), f.Stops, f.Own)
	return statetree.Running
}

func fieldNodes() *statetree.Registry {
	nodes := statetree.NewRegistry()
	statetree.RegisterEnum[mood](nodes, "mood", "calm", "angry")
	statetree.RegisterType[point](nodes, "point")
	statetree.RegisterTask[allFields](nodes, "go")
	return nodes
}

func TestFieldRoles(t *testing.T) {
	r := start(t, fieldNodes(), `
vars: {n: 3}
states:
  A:
    tasks: [{go: {goal_at: "vec(1, 2)"}, as: first}]
    transitions: [{if: first.spot.x == 7, to: B}]
  B:
    tasks: [go: {speed: n * 2, goal_at: "vec(n, 0)", rest: 1s, mood: calm, say: "n is {n}", kind: a.b, stops: [1, n]}]
    transitions: [{event: again, to: B}]`)
	r.logged(`1.5 {1 2 0} 2s 1 ""  [] 1`)
	const bound = `6 {3 0 0} 1s 0 "n is 3" a.b [1 3] 1`
	r.step(bound)
	r.step(bound, "again")
}

func TestRowsThatMisuseFields(t *testing.T) {
	for fields, code := range map[string]string{
		`speed: 1`: "unbound-input", `goal_at: true`: "type-mismatch", `own: 1`: "unknown-key", `spot: 1`: "unknown-key",
	} {
		kit.Fails(t, refusal(fieldNodes(), `tasks: [go: {`+fields+`}]`), code)
	}
}

type (
	adder struct {
		To   statetree.Ref[int64]
		Also statetree.Ref[int64] `tree:"optional"`
	}
	holder struct {
		Count int64 `tree:"output"`
	}
)

func (a *adder) Enter(c *statetree.Context) statetree.Status {
	*a.To.Get(c)++
	if a.Also.Bound() {
		*a.Also.Get(c) += 10
	}
	return statetree.Running
}

func TestRefs(t *testing.T) {
	nodes := withTask[adder]("add")
	statetree.RegisterTask[holder](nodes, "holder")
	const names = "vars: {n: 0, f: 0.0}\nparams: {p: 1}\n"
	start(t, nodes, names+`tasks: [{holder: , as: h}, add: n, add: {to: n, also: h.count}, log: "{n} {h.count}"]`).logged("2 10")
	for row, code := range map[string]string{"add: p": "read-only", "add: f": "type-mismatch", "add": "unbound-input"} {
		kit.Fails(t, refusal(nodes, names+"tasks: ["+row+"]"), code)
	}
}

type checked struct {
	Range float64 `tree:"param" default:"1"`
}

func (n *checked) Check(c *statetree.Checker) {
	switch {
	case !c.Constant("range"):
	case n.Range < 0:
		c.Errorf("range", "%v is negative", n.Range)
	case n.Range > 100:
		c.Warnf("range", "that is far")
	}
}

func TestCheck(t *testing.T) {
	nodes := withTask[checked]("look")
	problems, _ := errors.AsType[statetree.Problems](refusal(nodes, "tasks:\n  - look: {range: -2}"))
	kit.Equal(t, problems, statetree.Problems{{
		File: "test.tree.yaml", Line: 2, Column: 19, Code: "bad-node", Message: "-2 is negative", Source: "  - look: {range: -2}",
	}})
	kit.Fails(t, statetree.Problems(kit.Load(nodes, "tasks: [look: 500]").Warnings()), "that is far")
	kit.OK(t, refusal(nodes, "vars: {r: -2.0}\ntasks: [look: r]"))
}
