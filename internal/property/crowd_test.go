package property

import (
	"testing"
	"time"

	"github.com/statetree-go/statetree/crowd"
)

func (w *twins) stepAll(dt time.Duration) {
	w.world.Step(dt)
	for _, pair := range w.pairs {
		pair.owed += dt
		pair.catchUp()
	}
}

func TestCrowdMatchesLone(t *testing.T) {
	trials{first: 3_000_000, count: 90}.run(t, func(t *trial) {
		w := t.newTwins(drawSetup(t.dice))
		w.run(50, true, w.stepAll)
	})
}

func TestCrowdOfSeveralChunksMatchesLone(t *testing.T) {
	trials{first: 4_000_000, count: 2}.run(t, func(t *trial) {
		s := drawSetup(t.dice)
		s.agents, s.workers, s.tracedPercent = t.between(1025, 2200), t.between(2, 4), min(s.tracedPercent, 2)
		w := t.newTwins(s)
		w.run(16, true, w.stepAll)
	})
}

func drawSkippingSetup(d dice) setup {
	s := drawSetup(d)
	s.skipsSteps = true
	return s
}

// stepSome leaves it to the world whom to update, and shows each choice to judge.
func (w *twins) stepSome(dt time.Duration, judge func(pair *twin, updated bool)) {
	w.world.Step(dt)
	for _, pair := range w.pairs {
		pair.owed += dt
		pair.begin()
		updated := pair.member.pulses != pair.lone.pulses
		if !pair.ended {
			judge(pair, updated)
		}
		if updated || pair.ended {
			pair.catchUp()
		}
	}
}

func TestIntervalsMatchLoneWithSummedTime(t *testing.T) {
	trials{first: 5_000_000, count: 25, pulse: true}.run(t, func(t *trial) {
		w := t.newTwins(drawSkippingSetup(t.dice))
		deadlines := map[*twin]time.Duration{}
		w.run(50, false, func(dt time.Duration) {
			for _, pair := range w.pairs {
				if t.percent(8) || !pair.started && t.percent(50) {
					pair.interval = time.Millisecond * oneOf[time.Duration](t.dice, 0, 30, 200, 450)
					check(w.world.SetInterval(pair.interval, pair.handle))
					deadlines[pair] = w.world.Now() + pair.interval
				}
				if t.percent(3) {
					check(w.world.Signal(crowd.Activate, pair.handle))
					deadlines[pair] = 0
				}
			}
			w.stepSome(dt, func(pair *twin, updated bool) {
				if updated {
					deadlines[pair] = w.world.Now() + pair.interval
				} else if w.world.Now() >= deadlines[pair] {
					t.Fatalf("agent %d, with an interval of %v, missed its turn at %v", crowd.Index(pair.handle), pair.interval, w.world.Now())
				}
			})
		})
	})
}

func TestSignalDrivenMatchesLoneWithSummedTime(t *testing.T) {
	trials{first: 6_000_000, count: 25, pulse: true}.run(t, func(t *trial) {
		s := drawSkippingSetup(t.dice)
		s.driven = true
		w := t.newTwins(s)
		w.run(50, false, func(dt time.Duration) {
			signaled := map[*twin]bool{}
			for _, pair := range w.pairs {
				if signaled[pair] = t.percent(20); signaled[pair] {
					check(w.world.Signal("poke", pair.handle))
				}
			}
			w.stepSome(dt, func(pair *twin, updated bool) {
				if signaled[pair] && !updated {
					t.Fatalf("agent %d was signaled and not updated at %v", crowd.Index(pair.handle), w.world.Now())
				}
			})
		})
	})
}

func TestChosenUpdatesMatchLoneWithSummedTime(t *testing.T) {
	trials{first: 7_000_000, count: 25}.run(t, func(t *trial) {
		w := t.newTwins(drawSkippingSetup(t.dice))
		wholeSteps := oneOf(t.dice, 0, 30, 80)
		w.run(50, false, func(dt time.Duration) {
			if t.percent(wholeSteps) {
				w.stepAll(dt)
				return
			}
			w.world.Advance(dt)
			for _, pair := range w.pairs {
				chosen := t.percent(50)
				if chosen || pair.started {
					pair.owed += dt
				}
				if chosen {
					check(w.world.Update(pair.handle))
					pair.catchUp()
				}
			}
		})
	})
}
