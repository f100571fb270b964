package replay_test

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	"github.com/statetree-go/statetree/internal/private"
	kit "github.com/statetree-go/statetree/internal/testkit"
	"github.com/statetree-go/statetree/replay"
	"github.com/statetree-go/statetree/trace"
)

func open(data []byte) *replay.Recording { return kit.Must(replay.Open(data)) }

func divergence(t *testing.T, err error) replay.Divergence {
	t.Helper()
	d, ok := errors.AsType[*replay.Divergence](err)
	if !ok {
		t.Fatalf("got %v, want a divergence", err)
	}
	return *d
}

func TestWhatARecordingShows(t *testing.T) {
	r := open(recordLone())
	kit.OK(t, r.Run(gameNodes(), replay.Given(newDesk())))
	frames, at := r.Frames(), r.FrameAt(1250*time.Millisecond)
	kit.Equal(t, []replay.Kind{frames[0].Kind, frames[1].Kind, frames[2].Kind}, []replay.Kind{replay.Begin, replay.Start, replay.Update})
	kit.Equal(t, frames[at].Update, 12)
	kit.Equal(t, kit.Must(r.Inputs(at, 0)), []string{"vars.mood = 777", "weather.wind = 0.5"})
	kit.Equal(t, kit.Must(r.Inputs(at-1, 0)), []string{"mail: post [1, 2, 3] to walker > Walk > tasks/walk"})
	kit.Equal(t, kit.Must(r.Read(at, 0)).States[1].Tasks.Rows[0].Debug, "1 to go in a wind of 0.5")
	kit.Equal(t, kit.Must(r.Data(at, 0))[0], trace.Value{Name: "body", Type: "replay_test.body", Text: `{name: "Walker", pos: 9.5}`})
	kit.Equal(t, kit.Must(r.Read(r.FrameAt(2100*time.Millisecond), 0)).Active, "Rest/Dance")
	kit.Equal(t, slices.ContainsFunc(r.Records(1, 0), func(record trace.Record) bool { return record.Kind == trace.Started }), true)
	kit.Equal(t, kit.ErrorOf(r.Read(len(frames), 0)), replay.ErrNoAgent)

	before, after := kit.Must(private.Of(r).Before(at, 0)), kit.Must(r.Instance(at, 0))
	kit.Equal(t, []time.Duration{before.View().Now(), after.View().Now()}, []time.Duration{1100 * time.Millisecond, 1200 * time.Millisecond})
	kit.Equal(t, kit.Must(statetree.Get[int](before, "mood")), 777)
}

func TestAnInstanceHasItsRecords(t *testing.T) {
	b := &body{}
	instance := kit.Must(kit.Load(gameNodes(), "schema: walker\nstates: {Near: {transitions: [{if: body.pos > 2, to: Far}]}, Far: }").New(
		statetree.Supply(b), statetree.Supply(&weather{}), statetree.Supply(newDesk())))
	kit.OK(t, instance.Start())
	recorder := kit.Must(replay.Record(instance, replay.Given(newDesk())))
	b.Pos = 3
	instance.Update(kit.Frame)
	twin := kit.Must(private.Of(open(kit.Must(recorder.Save()))).Before(1, 0))
	kit.Equal(t, twin.Active(), "Near")
	twin.Update(kit.Frame)
	kit.Equal(t, twin.Active(), "Far")
}

func TestAgentsComeAndGo(t *testing.T) {
	r := open(recordWorld())
	kit.OK(t, r.Run(gameNodes(), replay.Given(newDesk())))
	first, heir := r.Agents(14)[0], r.Agents(17)[0]
	kit.Equal(t, []int{len(r.Agents(14)), len(r.Agents(15)), len(r.Agents(17))}, []int{2, 1, 2})
	kit.Equal(t, kit.ErrorOf(r.Read(17, first)), replay.ErrNoAgent)
	kit.Equal(t, slices.Concat(kit.Must(r.Inputs(15, first)), kit.Must(r.Inputs(17, heir))), []string{"despawned", "spawned"})
	last := r.Records(15, first)
	kit.Equal(t, last[len(last)-1].Kind, trace.Ended)
}

// Restored counts in the node's data, so this also shows that what it does in a run is undone.
func TestOnlyTheLastIsKept(t *testing.T) {
	for _, record := range games {
		whole := open(record())
		frames := whole.Frames()
		end := frames[len(frames)-1].Time
		for span := kit.Frame; span < end; span += 3 * kit.Frame {
			r := open(record(replay.Last(span)))
			kit.Equal(t, r.Frames()[0].Time, end-span)
			kit.OK(t, runAny(r))
			for _, agent := range r.Agents(0) {
				kit.Equal(t, kit.Must(r.Read(0, agent)), kit.Must(whole.Read(whole.FrameAt(end-span), agent)))
			}
		}
	}
}

func TestAChangedNodeIsReported(t *testing.T) {
	changed := newDesk()
	changed.stride = 2
	r := open(recordWorld())
	err := r.Run(gameNodes(), replay.Given(changed))
	kit.Equal(t, divergence(t, err), replay.Divergence{
		Frame: 3, Update: 3, Time: 3 * kit.Frame, Agent: r.Agents(0)[0], Value: "body.pos", Recorded: "1", Replayed: "2",
	})
	kit.Fails(t, err, "update 3 (300ms) diverges: body.pos of agent 0 in population 0 was 1, and is now 2")

	changed = newDesk()
	changed.calls = "goodbye"
	d := divergence(t, r.Run(gameNodes(), replay.Given(changed)))
	kit.Equal(t, []any{d.Update, d.Value}, []any{5, "deferred"})
}

func TestARunSaysWhatItLacks(t *testing.T) {
	r := open(recordLone())
	for want, err := range map[string]error{`no node "walk"`: r.Run(nil), "replay.Given": r.Run(gameNodes())} {
		kit.Fails(t, err, want)
		kit.Equal(t, errors.Is(err, replay.ErrOtherGame), true)
	}
}

func TestWhatCannotBeRecordedIsAnError(t *testing.T) {
	instance := kit.Must(loadTree(gameNodes(), "trees/walker.tree.yaml").New(statetree.Supply(newDesk())))
	kit.Fails(t, kit.ErrorOf(replay.Record(instance)), "cannot record desk", "replay.Given")
	kit.Must(replay.Record(instance, replay.Given(newDesk())))
	kit.Fails(t, kit.ErrorOf(replay.Record(instance)), "already")
	kit.Fails(t, kit.ErrorOf(replay.RecordWorld(crowd.NewWorld(crowd.Options{}))), "no population")

	for node, update := range map[string]int{"leaky": 2, "careless": 3} {
		instance := kit.Must(kit.Load(gameNodes(), "states: {A: {transitions: [{after: 200ms, to: B}]}, B: {tasks: ["+node+"]}}").New())
		recorder := kit.Must(replay.Record(instance))
		kit.OK(t, instance.Start())
		for range 5 {
			instance.Update(kit.Frame)
		}
		data, err := recorder.Save()
		kit.Fails(t, err, "the node "+node, "not plain data")
		r := open(data)
		kit.Equal(t, r.Err().Error(), err.Error())
		kit.Equal(t, r.Frames()[len(r.Frames())-1].Update, update-1)
		kit.OK(t, r.Run(gameNodes()))
	}
}

// patience is state of the game's that a node reaches by itself.
var patience int

type endure struct{ ticks int }

func (e *endure) Tick(*statetree.Context) statetree.Status {
	if e.ticks++; e.ticks > patience {
		return statetree.Succeeded
	}
	return statetree.Running
}

func TestCallbacksAndIncludedValuesAreInputs(t *testing.T) {
	nodes := statetree.NewRegistry()
	statetree.RegisterTask[endure](nodes, "endure")
	tree := kit.Load(nodes, "tasks: [endure]\nwhen_done: succeed")
	patience = 2
	instance := kit.Must(tree.New(statetree.OnStatus(func(i *statetree.Instance, status statetree.Status) {
		if status == statetree.Succeeded {
			patience += 2
			kit.OK(t, i.Replace(tree))
		}
	})))
	recorder := kit.Must(replay.Record(instance, replay.Include("patience", &patience)))
	kit.OK(t, instance.Start())
	for range 20 {
		instance.Update(kit.Frame)
	}
	r, last := open(kit.Must(recorder.Save())), patience
	kit.Equal(t, last > 4, true)
	patience = 100
	kit.Fails(t, r.Run(nodes), "replay.Include")
	kit.OK(t, r.Run(nodes, replay.Include("patience", &patience)))
	kit.Equal(t, patience, last)
}

// The goroutines race with the steps, so no two games are alike, and each must replay.
func TestRacingHandlesReplay(t *testing.T) {
	for _, driven := range []bool{false, true} {
		nodes := statetree.NewRegistry()
		statetree.RegisterTask[racer](nodes, "racer")
		var data []byte
		synctest.Test(t, func(t *testing.T) {
			world := crowd.NewWorld(crowd.Options{})
			population := kit.Must(world.AddPopulation(crowd.Config{Tree: kit.Load(nodes, kit.RacingTree), SignalDriven: driven}))
			kit.OK(t, population.SpawnMany(make([]statetree.Entity, 20), nil))
			recorder := kit.Must(replay.RecordWorld(world))
			for step := range 40 {
				if world.Step(kit.Frame); step%4 == 0 {
					synctest.Wait()
				}
			}
			kit.Equal(t, world.Stats().Transitions > 100, true)
			data = kit.Must(recorder.Save())
		})
		kit.OK(t, open(data).Run(nodes))
	}
}

type racer struct{ sum, ticks int }

func (r *racer) Enter(c *statetree.Context) statetree.Status {
	poster := statetree.NewPoster(c, r)
	go func() {
		poster.Post(1)
		poster.Post(2)
		poster.Finish(statetree.Succeeded)
	}()
	return statetree.Running
}

func (r *racer) Tick(*statetree.Context) statetree.Status {
	r.ticks++
	return statetree.Running
}

func (r *racer) Receive(_ *statetree.Context, n int) statetree.Status {
	r.sum += n
	return statetree.Running
}

// vigil waits on its handle's context, as latent work does.
type vigil struct{}

func (v vigil) Enter(c *statetree.Context) statetree.Status {
	v.Restored(c)
	return statetree.Running
}

func (vigil) Restored(c *statetree.Context) {
	done := c.Handle().Context().Done()
	go func() { <-done }()
}

// The bubble fails if a goroutine is left waiting. A reload makes a run start afresh.
func TestARunLeavesNoWorkBehind(t *testing.T) {
	nodes := statetree.NewRegistry()
	statetree.RegisterTask[vigil](nodes, "vigil")
	synctest.Test(t, func(t *testing.T) {
		tree, world := kit.Load(nodes, "tasks: [vigil]"), crowd.NewWorld(crowd.Options{})
		instance, agent := kit.Must(tree.New()), kit.Must(kit.Must(world.AddPopulation(crowd.Config{Tree: tree})).Spawn())
		recorders := []*replay.Recorder{kit.Must(replay.Record(instance)), kit.Must(replay.RecordWorld(world))}
		kit.OK(t, instance.Start())
		for _, edited := range []*statetree.Tree{kit.Load(nodes, "tasks: [vigil, idle]"), tree} {
			kit.OK(t, errors.Join(instance.Reload(edited), world.Reload(edited)))
			instance.Update(kit.Frame)
			world.Step(kit.Frame)
		}
		for _, recorder := range recorders {
			kit.OK(t, open(kit.Must(recorder.Save())).Run(nodes))
		}
		instance.Stop()
		kit.OK(t, world.Despawn(agent))
	})
}

func TestAStoppedRecorderCostsNothing(t *testing.T) {
	instance := kit.Must(kit.Load(nil, "states: {A: {tasks: [wait: 200ms], when_done: A}}").New())
	recorder := kit.Must(replay.Record(instance))
	kit.OK(t, instance.Start())
	recorder.Stop()
	kit.NoAllocation(t, func() { instance.Update(kit.Frame) })
	kit.Equal(t, len(open(kit.Must(recorder.Save())).Frames()), 2)
}

type stalk struct {
	Others statetree.Read[crowd.Others[body]]
	Prey   statetree.Entity `tree:"input"`
}

func (s *stalk) Tick(c *statetree.Context) statetree.Status {
	if prey, _ := s.Others.Get(c).Get(s.Prey); prey.Pos > 2 {
		return statetree.Succeeded
	}
	return statetree.Running
}

// The prey's own tree has no use for its component, and its population comes in the middle of the recording.
func TestOtherAgentsComponentsAreRecorded(t *testing.T) {
	nodes, world, bodies := statetree.NewRegistry(), crowd.NewWorld(crowd.Options{}), crowd.NewColumn[body]()
	statetree.RegisterTask[stalk](nodes, "stalk")
	tree := kit.Load(nodes, "vars: {prey: entity}\nstates: {Stalk: {tasks: [stalk: {prey: prey}], when_done: Pounce}, Pounce: }")
	hunter := kit.Must(kit.Must(world.AddPopulation(crowd.Config{Tree: tree})).Spawn())
	recorder := kit.Must(replay.RecordWorld(world))
	world.Step(kit.Frame)
	prey := kit.Must(kit.Must(world.AddPopulation(crowd.Config{Tree: kit.Load(nodes, "states: {Graze: }"), Data: []crowd.Data{bodies}})).Spawn())
	kit.OK(t, world.Do(hunter, func(i *statetree.Instance) { kit.OK(t, statetree.Set(i, "prey", prey)) }))
	for range 5 {
		bodies.Get(prey).Pos++
		world.Step(kit.Frame)
	}
	r := open(kit.Must(recorder.Save()))
	kit.OK(t, r.Run(nodes))
	kit.Equal(t, kit.Must(r.Read(6, hunter)).Active, "Pounce")
	kit.Equal(t, kit.Must(r.Inputs(3, prey)), []string{"replay_test.body.pos = 2"})
	kit.Equal(t, kit.Must(r.Instance(2, hunter)).Update(kit.Frame), statetree.Running)
}
