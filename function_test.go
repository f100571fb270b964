package statetree_test

import (
	"testing"
	"time"

	"github.com/statetree-go/statetree"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

type (
	stopwatch struct {
		Total time.Duration `tree:"output"`
	}
	above struct {
		Value float64 `tree:"input"`
		Limit float64 `tree:"param" default:"10"`
	}
	liking struct {
		Of float64 `tree:"input"`
	}
	corner  struct{}
	meddler struct{}
)

func (*stopwatch) Start(c *statetree.Context) { c.Log("start") }
func (*stopwatch) Stop(c *statetree.Context)  { c.Log("stop") }
func (s *stopwatch) Tick(c *statetree.Context) {
	s.Total += c.Delta()
	kit.Logf(c, "%v at %v", c.Delta(), c.Now())
}
func (a *above) Test(*statetree.Context) bool         { return a.Value > a.Limit }
func (l *liking) Score(*statetree.Context) float64    { return l.Of / 10 }
func (*corner) Eval(*statetree.Context) statetree.Vec { return statetree.Vec{X: 3, Y: 4} }
func (*meddler) Test(c *statetree.Context) bool       { return c.Handle().Live() }

func TestEvaluator(t *testing.T) {
	nodes := statetree.NewRegistry()
	statetree.RegisterEvaluator[stopwatch](nodes, "stopwatch")
	r := start(t, nodes, `
evaluators: [{stopwatch: , as: watch, every: 200ms}]
states: {A: {transitions: [{if: watch.total >= 200ms, to: succeed}]}}`)
	r.step("start; 0s at 0s")
	r.step("200ms at 200ms; stop")
	kit.Equal(t, r.Status(), statetree.Succeeded)
}

func functionNodes() *statetree.Registry {
	nodes := statetree.NewRegistry()
	statetree.RegisterCondition[above](nodes, "above")
	statetree.RegisterCondition[meddler](nodes, "meddle")
	statetree.RegisterConsideration[liking](nodes, "liking")
	statetree.RegisterFunction[corner, statetree.Vec](nodes, "corner")
	return nodes
}

func TestConditionsConsiderationsAndFunctions(t *testing.T) {
	r := start(t, functionNodes(), `
select: best
states:
  Low: {score: liking(2)}
  Shut: {score: liking(9), if: above(length(corner()))}
  High: {score: liking(corner().y), if: "above(corner().x, limit = corner().y - 2)"}
transitions: [{if: above(corner().x), to: fail}]`)
	kit.Equal(t, r.Active(), "High")
	kit.NoAllocation(t, func() { r.Update(kit.Frame) })
}

func TestConditionOnlyReads(t *testing.T) {
	kit.Fails(t, kit.Must(kit.Load(functionNodes(), `states: {A: {if: meddle()}}`).New()).Start(), "only reads")
}
