package vm

// An agent with an interval sleeps like any other once its turns would do nothing: it
// dozes until its wake, or until something rouses it, and only then waits for a turn again.
//
// Nothing can tell that from its having had each turn, since all that an idle turn
// changes is the time of the last update, and lastUpdate works that out. So whatever
// reads an agent's pace or alarm goes by lastUpdate and turnOf, or calls endDoze first.

import (
	"sort"
	"time"
)

// recentSteps is how many steps' times a pool remembers.
const recentSteps = 256

// rest has an agent with an interval wait for its next turn or, if it is idle, doze.
func (p *Pool) rest(ch *chunk, i uint16, idle bool) {
	own := &ch.paces[i]
	ch.alarm[i] = own.nextTurn(p.now, ch.slot(i))
	if idle && own.wake > ch.alarm[i] && !p.skipping { // turns are taken only in whole steps
		ch.dozing.set(i)
		ch.alarm[i] = own.wake
	}
	ch.sleep(i)
}

// lastUpdate is when a paced agent was last updated, counting the turns up to now that it has dozed through.
func (p *Pool) lastUpdate(ch *chunk, i uint16, now time.Duration) time.Duration {
	own := &ch.paces[i]
	if !ch.dozing.has(i) {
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

// turnOf is the alarm that an agent would have if it did not doze.
func (p *Pool) turnOf(ch *chunk, i uint16) time.Duration {
	if ch.dozing.has(i) {
		return ch.paces[i].nextTurn(p.now, ch.slot(i))
	}
	return ch.alarm[i]
}

// endDoze has an agent that dozes wait for its first turn after now.
func (p *Pool) endDoze(ch *chunk, i uint16, now time.Duration) {
	if ch.dozing.has(i) {
		own := &ch.paces[i]
		own.last, ch.alarm[i] = p.lastUpdate(ch, i, now), own.nextTurn(now, ch.slot(i))
		ch.dozing.unset(i)
		ch.sleep(i)
	}
}

func (p *Pool) endDozing(ch *chunk) {
	for i := range ch.dozing.all() {
		p.endDoze(ch, i, p.now)
	}
}

// awaitTurns is for the dozers that their alarms have woken for this step. Only those with a turn in it stay awake.
func (p *Pool) awaitTurns(ch *chunk) {
	woken := ch.dozing
	woken.intersect(&ch.awake)
	for i := range woken.all() {
		if p.endDoze(ch, i, p.stepEnds[(p.updates-1)%recentSteps]); ch.alarm[i] <= p.now {
			ch.awake.set(i)
		}
	}
}

// rememberStep notes when the latest step ended, in the place of an old one. No
// dozer needs that any more, since each chunk's are brought up to date often enough.
func (p *Pool) rememberStep() {
	at := int(p.updates % recentSteps)
	for n := at; n < len(p.chunks); n += recentSteps {
		ch := p.chunks[n]
		for i := range ch.dozing.all() {
			ch.paces[i].last = p.lastUpdate(ch, i, p.now)
		}
	}
	p.stepEnds[at] = p.now
}
