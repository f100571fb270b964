package vm

// What wakes the agents of a pool for a step: the clock, their start, mail and signals.

import (
	"math/bits"
	"time"
)

// Advance moves the clock on. With all, every chunk is then stepped; otherwise
// the host updates the agents that it chooses.
func (p *Pool) Advance(dt time.Duration, all bool) {
	if !p.alertsTaken {
		p.takeAlerts()
	}
	for _, ch := range p.chunks {
		if !all {
			p.endDozing(ch)
			ch.paceAll(p.now)
		} else if p.skipping && !p.Driven {
			ch.catchUp()
		}
	}
	p.rememberStep()
	p.skipping, p.alertsTaken = !all, false
	p.delta = max(dt, 0)
	p.now = min(later(p.now, p.delta), never-1)
	p.updates++
}

func (p *Pool) takeAlerts() {
	if p.alerts.Load() {
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, slot := range p.alerted {
			p.Rouse(int(slot))
		}
		p.alerted = p.alerted[:0]
		p.alerts.Store(false)
	}
}

// Admit lets up to budget waiting agents start in this step, and says how many it let.
func (p *Pool) Admit(budget int) int {
	admitted := min(budget, p.unstarted)
	for left := admitted; left > 0; {
		ch, i := p.locate(p.nextStart)
		skip := 64 - int(i%64)
		if rest := ch.unstarted[i/64] >> (i % 64); rest != 0 {
			skip = bits.TrailingZeros64(rest) + 1
			i += uint16(skip - 1)
			p.leaveQueue(ch, i)
			ch.starting.set(i)
			left--
		}
		if p.nextStart += skip; p.nextStart >= p.slots {
			p.nextStart = 0
		}
	}
	return admitted
}

// Rouse has an agent look at its rows in the next step, or at its next turn if it has an interval.
func (p *Pool) Rouse(slot int) {
	if ch, i := p.locate(slot); ch.hasInterval(i) {
		p.endDoze(ch, i, p.now)
	} else if ch.running.has(i) {
		ch.awake.set(i)
	}
}

// Hurry has an agent that has been roused run in the next step, without waiting for its turn.
func (p *Pool) Hurry(slot int) {
	if ch, i := p.locate(slot); ch.running.has(i) {
		ch.awake.set(i)
	}
}

// Signal notes that the signal with a number below 64 has arrived for an agent, and rouses it.
func (p *Pool) Signal(slot, number int) {
	ch, i := p.locate(slot)
	ch.note(i, number)
	p.Rouse(slot)
	if p.hearsSignals && ch.running.has(i) {
		*ch.wakeOf(i) = 0
	}
}
