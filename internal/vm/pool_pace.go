package vm

// Agents that are not updated in every step: those with an interval, those of a
// driven pool, and those that the host updates by hand. Each remembers its last
// update, to be given the time since.

import (
	"math/bits"
	"time"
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
	if !ch.paced.has(i) {
		ch.paced.set(i)
		ch.paces[i], ch.lane[i] = pace{last: now, wake: ch.alarm[i]}, 0
	}
	return &ch.paces[i]
}

func (ch *chunk) hasInterval(i uint16) bool { return ch.paced.has(i) && ch.paces[i].interval > 0 }

// wakeOf is where the agent's wake is kept.
func (ch *chunk) wakeOf(i uint16) *time.Duration {
	if ch.paced.has(i) {
		return &ch.paces[i].wake
	}
	return &ch.alarm[i]
}

func (ch *chunk) paceAll(now time.Duration) {
	var unpaced bitset
	for g := range unpaced {
		unpaced[g] = ch.running[g] &^ ch.paced[g]
	}
	for i := range unpaced.all() {
		ch.pace(i, now)
	}
}

// catchUp wakes the agents that may have missed steps, when whole steps begin again.
func (ch *chunk) catchUp() {
	for i := range ch.paced.all() {
		if ch.running.has(i) && !ch.hasInterval(i) {
			ch.awake.set(i)
		}
	}
}

// SetInterval updates an agent once in each interval, or in every step for zero.
func (p *Pool) SetInterval(slot int, interval time.Duration) {
	ch, i := p.locate(slot)
	if interval = max(interval, 0); interval == 0 && !ch.paced.has(i) {
		return
	}
	own := ch.pace(i, p.now)
	if own.interval == interval {
		return
	}
	p.endDoze(ch, i, p.now)
	own.interval = interval
	switch {
	case !ch.running.has(i):
	case interval > 0:
		p.rest(ch, i, false)
	default:
		ch.alarm[i] = own.wake
		ch.awake.set(i)
	}
}

// keepsOwnBeat reports whether it matters to an agent when it is woken.
func (p *Pool) keepsOwnBeat(ch *chunk, i uint16) bool {
	return ch.hasInterval(i) || p.Driven && ch.paced.has(i)
}

// lastTurn is an agent's latest turn at or before now. Multiples of the golden
// ratio spread the turns of any run of slots evenly over the interval.
func (own *pace) lastTurn(now time.Duration, slot int) time.Duration {
	phase, _ := bits.Mul64(uint64(slot)*0x9e3779b97f4a7c15, uint64(own.interval))
	return now - time.Duration((uint64(now)+phase)%uint64(own.interval))
}

// nextTurn is its first turn after now.
func (own *pace) nextTurn(now time.Duration, slot int) time.Duration {
	return later(own.lastTurn(now, slot), own.interval)
}
