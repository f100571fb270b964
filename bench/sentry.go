package main

// The game workload: its record, its sensor, its nodes and its crowd.

import (
	"errors"
	"fmt"
	"math"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
)

// Unit is the game's record for one sentry.
type Unit struct {
	Position, Foe, Home statetree.Vec
	Health              float32
	Hits, Acc           uint32
	Hidden              bool // the foe is behind something

	news uint8 // what has just happened to the sentry

	// The rest is the hand-written twin's.
	leaf  uint8
	due   int32
	sight float32
}

// The news of a frame.
const (
	noNews = iota
	lightHit
	heavyHit
	noise // where the foe is
)

func sightOf(agent int) float64 { return 10 + float64(agent%17)/4 }

// sentries is the level of the game workload.
type sentries []Unit

func openSentries(_ *workload, agents int) level { return newSentries(agents) }

func newSentries(agents int) sentries {
	units := make(sentries, agents)
	for i := range units {
		home := statetree.Vec{X: float64(i % 512 * 64), Y: float64(i / 512 * 64)}
		units[i] = Unit{Position: home, Home: home}
	}
	return units
}

// sense has each foe come, stay for two seconds and go, once in ten seconds. It lists those with news: a sentry has two in that time.
func (s sentries) sense(frame int, changed []int) []int {
	for i := range s {
		unit := &s[i]
		t, u := phases(i, frame)
		unit.Foe = unit.Home.Add(statetree.Vec{X: float64(max(t-360, 240-t, 0)) / 8, Y: 1})
		unit.Health, unit.Hidden, unit.news = float32(570-u)*0.25, u >= 200 && u < 230, noNews
		switch {
		case u == 100:
			unit.news = noise
		case t == 300:
			unit.news = lightHit + uint8(i&1)
		default:
			continue
		}
		changed = append(changed, i)
	}
	return changed
}

func (s sentries) checksum() uint32 {
	sum := emptySum
	for i := range s {
		x, y := math.Float64bits(s[i].Position.X), math.Float64bits(s[i].Position.Y)
		sum = fold(sum, s[i].Acc, s[i].Hits, uint32(x), uint32(x>>32), uint32(y), uint32(y>>32))
	}
	return sum
}

func (s sentries) prepare(impl string, workers int) (runner, error) {
	switch impl {
	case "baseline":
		return handWritten(newSentryTwin(s).update, len(s), workers), nil
	case "crowd":
		return newSentryCrowd(s, workers)
	default:
		return nil, fmt.Errorf("game has no implementation %q: choose crowd or baseline", impl)
	}
}

// Play stands for starting an animation.
type Play struct {
	Clip int `tree:"param"`
	Unit statetree.Write[Unit]
}

// Enter notes the clip.
func (p *Play) Enter(c *statetree.Context) statetree.Status {
	unit := p.Unit.Get(c)
	unit.Acc = unit.Acc*31 + uint32(p.Clip)
	return statetree.Succeeded
}

// WalkTo moves the sentry to Target.
type WalkTo struct {
	Target statetree.Vec `tree:"input"`
	Speed  float64       `tree:"param"`
	Within float64       `tree:"param" default:"0.5"`
	Unit   statetree.Write[Unit]
}

// Tick takes a step.
func (w *WalkTo) Tick(c *statetree.Context) statetree.Status {
	unit := w.Unit.Get(c)
	way := w.Target.Sub(unit.Position)
	left := way.Length()
	if left <= w.Within {
		return statetree.Succeeded
	}
	unit.Position = unit.Position.Add(way.Scale(min(w.Speed*c.Delta().Seconds()/left, 1)))
	return statetree.Running
}

// Slash counts a hit in each frame.
type Slash struct{ Unit statetree.Write[Unit] }

// Tick counts a hit.
func (s *Slash) Tick(c *statetree.Context) statetree.Status {
	s.Unit.Get(c).Hits++
	return statetree.Running
}

// Watch is an evaluator that measures the way to the foe.
type Watch struct {
	Dist float64 `tree:"output"`
	Unit statetree.Read[Unit]
}

// Tick measures.
func (w *Watch) Tick(c *statetree.Context) {
	unit := w.Unit.Get(c)
	w.Dist = unit.Foe.Sub(unit.Position).Length()
}

// CanSee holds unless the foe is hidden.
type CanSee struct{ Unit statetree.Read[Unit] }

// Test is the condition.
func (s *CanSee) Test(c *statetree.Context) bool { return !s.Unit.Get(c).Hidden }

// Wounded holds while the sentry's health is low.
type Wounded struct {
	Below float64 `tree:"param"`
	Unit  statetree.Read[Unit]
}

// Test is the condition.
func (w *Wounded) Test(c *statetree.Context) bool { return float64(w.Unit.Get(c).Health) < w.Below }

func loadSentry() (*statetree.Tree, error) {
	nodes := statetree.NewRegistry()
	statetree.RegisterSchema(nodes, "sentry", statetree.CrowdSchema(statetree.DataOf[Unit]("unit")))
	statetree.RegisterTask[Play](nodes, "play", statetree.Instant())
	statetree.RegisterTask[WalkTo](nodes, "walk_to")
	statetree.RegisterTask[Slash](nodes, "slash")
	statetree.RegisterEvaluator[Watch](nodes, "watch")
	statetree.RegisterCondition[CanSee](nodes, "can_see")
	statetree.RegisterCondition[Wounded](nodes, "wounded")
	return statetree.Load(trees, "trees/sentry.tree.yaml", nodes)
}

// The payloads of the events.
type (
	hitPayload   struct{ Force float64 }
	noisePayload struct{ At statetree.Vec }
)

type sentryCrowd struct {
	world      *crowd.World
	units      []Unit
	agents     []statetree.Entity
	hit, noise statetree.Event
}

func newSentryCrowd(units []Unit, workers int) (runner, error) {
	tree, err := loadSentry()
	if err != nil {
		return nil, err
	}
	r := &sentryCrowd{world: crowd.NewWorld(crowd.Options{Workers: workers}), units: units, agents: make([]statetree.Entity, len(units))}
	if r.hit, err = tree.Event("hit"); err != nil {
		return nil, err
	}
	if r.noise, err = tree.Event("noise"); err != nil {
		return nil, err
	}
	population, err := r.world.AddPopulation(crowd.Config{Tree: tree, Data: []crowd.Data{crowd.Slice(func() []Unit { return units })}})
	if err != nil {
		return nil, err
	}
	return r, population.SpawnMany(r.agents, func(n int, agent *statetree.Instance) error {
		return agent.Configure(statetree.Param("sight", sightOf(n)))
	})
}

func (r *sentryCrowd) frame(number int, changed []int) error {
	for _, i := range changed {
		event, err := r.eventOf(&r.units[i])
		if err = errors.Join(err, r.world.Send(r.agents[i], event)); err != nil {
			return err
		}
	}
	r.world.Step(deltaOf(number))
	return nil
}

func (r *sentryCrowd) eventOf(unit *Unit) (statetree.Event, error) {
	switch unit.news {
	case lightHit:
		return statetree.WithPayload(r.hit, hitPayload{2})
	case heavyHit:
		return statetree.WithPayload(r.hit, hitPayload{8})
	default:
		return statetree.WithPayload(r.noise, noisePayload{unit.Foe})
	}
}
