package replay

import (
	"errors"
	"fmt"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	"github.com/statetree-go/statetree/internal/capture"
	"github.com/statetree-go/statetree/internal/inspect"
	"github.com/statetree-go/statetree/internal/save"
	"github.com/statetree-go/statetree/internal/stage"
	"github.com/statetree-go/statetree/internal/vm"
)

// Recorder writes down an instance or a world as the game runs it, in memory.
// Call its methods on the goroutine that updates them.
type Recorder struct {
	subject
	options *options
	tracker *tracker
	reel    *reel

	setup   *setup
	frame   frame // the one under way, or else the last
	entries map[statetree.Entity]*entry
	moving  bool
	stopped bool
	err     error
}

// Record starts to record an instance, which the game goes on using as before. It
// fails if a record, a service or a running node holds what cannot be saved.
func Record(instance *statetree.Instance, options ...Option) (*Recorder, error) {
	switch a := (*vm.Wrapper)(instance).Agent(); {
	case a.InCrowd():
		return nil, errors.New("an agent of a crowd is recorded with its world")
	case a.Busy:
		return nil, errors.New("recording cannot begin during the instance's own update")
	case a.Recorded():
		return nil, errors.New("the instance is being recorded already")
	default:
		return (&Recorder{subject: subject{lone: a}}).start(options)
	}
}

// RecordWorld is [Record] for all the agents of a world, which must have a population.
func RecordWorld(world *crowd.World, options ...Option) (*Recorder, error) {
	r := &Recorder{subject: subject{world: stage.Behind(world)}}
	if len(r.world.Populations()) == 0 {
		return nil, errors.New("the world has no population to record")
	}
	if err := r.world.SetRecorder((*listener)(r)); err != nil {
		return nil, err
	}
	return r.start(options)
}

func (r *Recorder) start(options []Option) (*Recorder, error) {
	r.options, r.entries, r.reel = gather(options), map[statetree.Entity]*entry{}, newReel()
	r.tracker = newTracker(func() *capture.Log {
		if r.lone == nil {
			return &capture.Log{}
		}
		return &capture.Log{Begin: (*listener)(r).beginLone, End: (*listener)(r).End}
	})
	if r.frame.Kind = stage.Kind(Begin); r.lone != nil {
		reading := inspect.Read(r.lone)
		r.frame.Update, r.frame.Time = reading.Update, reading.Time
	} else {
		clock := r.world.Clock()
		r.frame.Update, r.frame.Time = int(clock.Populations[0].Updates), clock.Now
	}
	if err := r.finishFrame(); err != nil {
		r.Stop()
		return nil, err
	}
	return r, nil
}

// Err is why the recorder has stopped by itself, or nil. It does so at the first
// thing that it cannot write down, and keeps the frames before that.
func (r *Recorder) Err() error { return r.err }

// Save gives the recording so far, for [Open]. The recorder goes on. If it has
// stopped by itself, Save gives the frames that it has together with [Recorder.Err].
func (r *Recorder) Save() ([]byte, error) {
	whole := body[cbor.RawMessage]{World: r.world != nil}
	if r.err != nil {
		whole.Stopped = r.err.Error()
	}
	if err := r.reel.fill(&whole); err != nil {
		return nil, err
	}
	data, err := codec.Seal(save.OfRecording, whole)
	if err != nil {
		return nil, err
	}
	return data, r.err
}

// Stop ends the recording, which can still be saved. The agents run at full speed
// again. Called from one of their nodes, it takes effect at the end of that update.
func (r *Recorder) Stop() {
	if r.stopped = true; r.moving || r.tracker == nil {
		return
	}
	if r.tracker = nil; r.lone != nil {
		r.lone.SetRecorder(nil)
		return
	}
	_ = r.world.SetRecorder(nil) // only setting one can fail
	for _, p := range r.world.Populations() {
		p.Pool.DropRecorders()
	}
}

func (r *Recorder) settle(err error) {
	if err != nil {
		r.err = fmt.Errorf("the recording stops before update %d: %w", r.frame.Update, err)
	}
	if err != nil || r.stopped {
		r.moving = false
		r.Stop()
	}
}

// listener is the recorder as its subject sees it.
type listener Recorder

func (l *listener) beginLone(start bool, dt time.Duration) {
	if start {
		l.Begin(stage.Move{Kind: stage.Start})
	} else {
		l.Begin(stage.Move{Kind: stage.Update, Delta: max(dt, 0)})
	}
}

func (l *listener) Begin(move stage.Move) {
	r := (*Recorder)(l)
	if r.moving {
		r.settle(errors.New("the update before it panicked"))
		return
	}
	r.frame = frame{Move: move, Update: r.frame.Update, Time: r.frame.Time + min(move.Delta, 1<<63-1-r.frame.Time)}
	if move.Kind == stage.Step || move.Kind == stage.Advance || move.Kind == stage.Update && r.lone != nil {
		r.frame.Update++
	}
	clock, err := r.look(false)
	r.frame.Before, r.moving = clock, true
	r.settle(err)
}

func (l *listener) End() {
	if r := (*Recorder)(l); r.moving {
		r.moving = false
		r.settle(r.finishFrame())
	}
}

func (l *listener) Spawned(a *vm.Agent) {
	a.SetRecorder(l.tracker.trackOf(statetree.Entity(a.Self())).tap)
}
