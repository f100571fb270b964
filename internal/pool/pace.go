package pool

// Agents that are not updated in every step: those with an interval, those of a
// driven pool, and those that the host updates by hand. Each remembers its last
// update, to be given the time since.

import (
	"math/bits"
	"sort"
	"time"

	"github.com/statetree-go/statetree/internal/simd"
	"github.com/statetree-go/statetree/internal/vm"
)

type pace struct {
	interval time.Duration // zero for none
	last     time.Duration
	wake     time.Duration // the agent's own, since the chunk's alarm is its next turn
}

// pace starts keeping time for an agent whose last update was at now.
func (ch *chunk) pace(i uint16, now time.Duration) *pace {
	if ch.paces == nil {
		ch.paces = new([ChunkSize]pace)
	}
	if !ch.paced.Has(i) {
		ch.paced.Set(i)
		ch.paces[i], ch.lane[i] = pace{last: now, wake: ch.alarm[i]}, 0
	}
	return &ch.paces[i]
}

func (ch *chunk) hasInterval(i uint16) bool { return ch.paced.Has(i) && ch.paces[i].interval > 0 }

// wakeOf is the agent's own wake, which a paced one keeps apart from its alarm.
func (ch *chunk) wakeOf(i uint16) time.Duration {
	if ch.paced.Has(i) {
		return ch.paces[i].wake
	}
	return ch.alarm[i]
}

// disturb sends an agent's next update to the general rules.
func (ch *chunk) disturb(i uint16) {
	if ch.paced.Has(i) {
		ch.paces[i].wake = 0
	} else {
		ch.setAlarm(i, 0)
	}
}

func (ch *chunk) paceAll(now time.Duration) {
	var unpaced simd.Mask
	for g := range unpaced {
		unpaced[g] = ch.running[g] &^ ch.paced[g]
	}
	for i := range unpaced.All() {
		ch.pace(i, now)
	}
}

// catchUp wakes the agents that may have missed steps, when whole steps begin again.
func (ch *chunk) catchUp() {
	for i := range ch.paced.All() {
		if ch.running.Has(i) && !ch.hasInterval(i) {
			ch.awake.Set(i)
		}
	}
}

// SetInterval updates an agent once in each interval, or in every step for zero.
func (p *Pool) SetInterval(slot int, interval time.Duration) {
	ch, i := p.locate(slot)
	if interval = max(interval, 0); interval == 0 && !ch.paced.Has(i) {
		return
	}
	own := ch.pace(i, p.now)
	if own.interval == interval {
		return
	}
	p.resumeTurns(ch, i, p.now)
	own.interval = interval
	switch {
	case !ch.running.Has(i):
	case interval > 0:
		p.rest(ch, i, false)
	default:
		ch.setAlarm(i, own.wake)
		ch.awake.Set(i)
	}
}

// keepsOwnBeat reports whether it matters to an agent when it is woken.
func (p *Pool) keepsOwnBeat(ch *chunk, i uint16) bool {
	return ch.hasInterval(i) || p.Driven && ch.paced.Has(i)
}

// lastTurn is an agent's latest turn at or before now. Multiples of the golden
// ratio spread the turns of any run of slots evenly over the interval.
func (own *pace) lastTurn(now time.Duration, slot int) time.Duration {
	phase, _ := bits.Mul64(uint64(slot)*0x9e3779b97f4a7c15, uint64(own.interval))
	return now - time.Duration((uint64(now)+phase)%uint64(own.interval))
}

// nextTurn is its first turn after now.
func (own *pace) nextTurn(now time.Duration, slot int) time.Duration {
	return vm.Later(own.lastTurn(now, slot), own.interval)
}

// An agent with an interval sleeps like any other once its turns would do nothing: it
// skips its turns until its wake, or until something rouses it, and only then waits for a turn again.
//
// Nothing can tell that from its having had each turn, since all that an idle turn
// changes is the time of the last update, and lastUpdate works that out. So whatever
// reads an agent's pace or alarm goes by lastUpdate and turnOf, or calls resumeTurns first.

// recentSteps is how many steps' times a pool remembers.
const recentSteps = 256

// rest has an agent with an interval wait for its next turn or, if it is idle, skip turns until its wake.
func (p *Pool) rest(ch *chunk, i uint16, idle bool) {
	own := &ch.paces[i]
	ch.setAlarm(i, own.nextTurn(p.now, ch.slot(i)))
	if idle && own.wake > ch.alarm[i] && !p.skipping { // turns are taken only in whole steps
		ch.skipsTurns.Set(i)
		ch.setAlarm(i, own.wake)
	}
	ch.sleep(i)
}

// lastUpdate is when a paced agent was last updated, counting the turns up to now that it has skipped.
func (p *Pool) lastUpdate(ch *chunk, i uint16, now time.Duration) time.Duration {
	own := &ch.paces[i]
	if !ch.skipsTurns.Has(i) {
		return own.last
	}
	turn := own.lastTurn(now, ch.slot(i))
	if turn <= own.last {
		return own.last
	}
	// It would have been taken in the first step that ended at or after it.
	oldestFirst := func(n int) time.Duration { return p.stepEnds[(p.updates+uint32(n))%recentSteps] }
	if n := sort.Search(recentSteps, func(n int) bool { return oldestFirst(n) >= turn }); n < recentSteps {
		return oldestFirst(n)
	}
	return now
}

// turnOf is the alarm that an agent would have if it skipped no turns.
func (p *Pool) turnOf(ch *chunk, i uint16) time.Duration {
	if ch.skipsTurns.Has(i) {
		return ch.paces[i].nextTurn(p.now, ch.slot(i))
	}
	return ch.alarm[i]
}

// resumeTurns has an agent that skips turns wait for its first turn after now.
func (p *Pool) resumeTurns(ch *chunk, i uint16, now time.Duration) {
	if ch.skipsTurns.Has(i) {
		own := &ch.paces[i]
		own.last = p.lastUpdate(ch, i, now)
		ch.setAlarm(i, own.nextTurn(now, ch.slot(i)))
		ch.skipsTurns.Unset(i)
		ch.sleep(i)
	}
}

func (p *Pool) resumeAllTurns(ch *chunk) {
	for i := range ch.skipsTurns.All() {
		p.resumeTurns(ch, i, p.now)
	}
}

// awaitTurns is for the agents that skipped turns until their alarms woke them. Only those with a turn in it stay awake.
func (p *Pool) awaitTurns(ch *chunk) {
	woken := ch.skipsTurns
	woken.Intersect(&ch.awake)
	for i := range woken.All() {
		if p.resumeTurns(ch, i, p.stepEnds[(p.updates-1)%recentSteps]); ch.alarm[i] <= p.now {
			ch.awake.Set(i)
		}
	}
}

// rememberStep notes when the latest step ended, in the place of an old one. No
// sleeper needs that any more, since each chunk's are brought up to date often enough.
func (p *Pool) rememberStep() {
	at := int(p.updates % recentSteps)
	for n := at; n < len(p.chunks); n += recentSteps {
		ch := p.chunks[n]
		for i := range ch.skipsTurns.All() {
			ch.paces[i].last = p.lastUpdate(ch, i, p.now)
		}
	}
	p.stepEnds[at] = p.now
}
