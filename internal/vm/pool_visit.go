package vm

// Reaching a pool's agents between steps.

import "iter"

// Visit lends the host an agent, between steps.
func (c *Cursor) Visit(slot int, use func(*Agent)) {
	ch, i := c.pool.locate(slot)
	awake, turn := ch.awake.has(i), never
	if ch.hasInterval(i) && !awake && ch.running.has(i) {
		c.pool.endDoze(ch, i, c.pool.now)
		turn = ch.alarm[i] // it is overdue if the host has been choosing whom to update
	}
	c.open(ch)
	c.load(i)
	defer func() {
		c.onLoan = false
		if c.agent.Status() != Unset {
			c.pool.leaveQueue(ch, i)
		}
		changed := c.touched || c.agent.wentGeneral || c.wasPaused
		c.store(!awake && (!changed || ch.hasInterval(i)))
		if turn != never && ch.running.has(i) && !c.agent.Paused() {
			ch.alarm[i] = turn
			ch.sleep(i)
		}
	}()
	c.onLoan = true
	use(&c.agent)
}

// visitQuietly is Visit that does not wake an agent of a driven pool, for which that would be an update more.
func (c *Cursor) visitQuietly(slot int, use func(*Agent)) {
	ch, i := c.pool.locate(slot)
	asleep, alarm := !ch.awake.has(i), ch.alarm[i]
	c.Visit(slot, use)
	if asleep && c.pool.Driven && ch.paced.has(i) && !ch.hasInterval(i) && ch.running.has(i) && !c.agent.Paused() {
		ch.alarm[i] = min(alarm, ch.paces[i].wake)
		ch.sleep(i)
	}
}

// visitWhere is visitQuietly for each agent that has a side record which is wanted.
func (c *Cursor) visitWhere(wanted func(*side) bool, use func(*Agent)) {
	for _, ch := range c.pool.chunks {
		for i, s := range ch.eachSide {
			if wanted(s) {
				c.visitQuietly(ch.slot(i), use)
			}
		}
	}
}

// agents yields each agent to be read, or for its values to be changed in
// place. It has none of the host's records, so it cannot run.
func (p *Pool) agents() iter.Seq[*Agent] {
	return func(yield func(*Agent) bool) {
		for slot := range p.slots {
			if p.Entity(slot) != 0 && !yield(p.Peek(slot)) {
				return
			}
		}
	}
}

// Peek is the agent in a slot, without the host's records. It is good until the next call.
func (p *Pool) Peek(slot int) *Agent {
	if p.reader == nil {
		p.reader = p.NewCursor(Host{})
	}
	c := p.reader
	ch, i := p.locate(slot)
	c.chunk, c.bySpace[0].first, c.lead = ch, ch.blocks, column{pointer: &c.nowhere}
	if k := p.program.keys(); k.boxed != nil {
		c.lead = column{pointer: c.agent.spaceSlot(k.boxedSpace), first: ch.boxed, stride: p.boxed.Size}
	}
	c.load(i)
	return &c.agent
}

// Inspect yields each agent with its records and services, to be read and no more.
func (c *Cursor) Inspect(look func(*Agent)) {
	c.onLoan = true
	defer func() { c.onLoan = false }()
	for _, ch := range c.pool.chunks {
		c.open(ch)
		for i := range uint16(c.pool.used(ch)) {
			if ch.lives(i) {
				c.load(i)
				look(&c.agent)
			}
		}
	}
}

// Glance gives the deepest entered state of the agent in a slot, or nil, and its description.
func (p *Pool) Glance(slot int) (deepest *State, description string) {
	ch, i := p.locate(slot)
	a := Agent{host: &p.program.defaultHost, block: p.blockAt(ch, i), side: ch.sideOf(i)}
	return a.Deepest(), a.Description()
}
