package testkit

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/statetree-go/statetree"
)

// RacingTree has one latent task, whose state the event again leaves and enters.
const RacingTree = `
states:
  Wait:
    tasks: [racer]
    transitions: [{event: again, to: Wait}]
    when_done: Wait`

// Race is the service of RacingTree. Each activation has a number, and a
// goroutine that posts it and finishes with the result that the number stands for.
type Race struct {
	Entered             int
	exits               int
	settled, canceled   int
	misdelivered, wrong int

	helpers   sync.WaitGroup
	afterlife atomic.Int64 // calls that were accepted after Exit
}

type racer struct {
	Race   statetree.Write[Race]
	number int
}

// NewRace registers the task of RacingTree.
func NewRace(nodes *statetree.Registry) *Race {
	statetree.RegisterTask[racer](nodes, "racer")
	return &Race{}
}

func resultOf(number int) statetree.Status {
	if number%2 == 0 {
		return statetree.Succeeded
	}
	return statetree.Failed
}

// late activations are finished only once they are over, when their successor runs.
func late(number int) bool { return number%5 == 0 }

func (r *racer) Enter(c *statetree.Context) statetree.Status {
	race := r.Race.Get(c)
	race.Entered++
	r.number = race.Entered
	number, poster := r.number, statetree.NewPoster(c, r)
	race.helpers.Go(func() {
		if !late(number) {
			poster.Post(number)
			poster.Finish(resultOf(number))
		}
		<-poster.Context().Done()
		if poster.Post(number) || poster.Finish(resultOf(number)) || poster.Live() {
			race.afterlife.Add(1)
		}
	})
	return statetree.Running
}

func (r *racer) Receive(c *statetree.Context, number int) statetree.Status {
	if number != r.number {
		r.Race.Get(c).misdelivered++
	}
	return statetree.Running
}

func (r *racer) Completed(c *statetree.Context, done statetree.Completion) {
	race := r.Race.Get(c)
	race.settled++
	if late(r.number) || done.Result != resultOf(r.number) {
		race.wrong++
	}
}

func (r *racer) Exit(c *statetree.Context) {
	race := r.Race.Get(c)
	race.exits++
	if c.Reason().Canceled {
		race.canceled++
	}
}

// Round is called before each round of updates, in a synctest bubble. In some
// it lets the goroutines make their calls first, so that tasks settle on any
// machine. In the others they race with the updates.
func (*Race) Round(round int) {
	if round%3 == 0 {
		synctest.Wait()
	}
}

// Verify is called after the agents have stopped. A goroutine that leaks keeps it
// waiting, which a synctest bubble reports as a deadlock.
func (r *Race) Verify(t *testing.T) {
	t.Helper()
	r.helpers.Wait()
	Equal(t, r.exits, r.Entered)
	if r.misdelivered+r.wrong > 0 || r.afterlife.Load() > 0 {
		t.Errorf("%d posts and %d results reached another activation; %d dead handles answered", r.misdelivered, r.wrong, r.afterlife.Load())
	}
	if r.settled == 0 || r.canceled == 0 {
		t.Errorf("%d settled and %d canceled; the race needs both", r.settled, r.canceled)
	}
}
