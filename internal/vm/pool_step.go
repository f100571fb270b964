package vm

// One step of a pool, a chunk at a time.

// Step starts, wakes and updates the agents of one chunk.
func (c *Cursor) Step(index int) {
	p := c.pool
	ch := p.chunks[index]
	if ch.wakeSleepers(p.now); ch.paces != nil {
		p.awaitTurns(ch)
	}
	if ch.awake.empty() && ch.starting.empty() {
		return
	}
	c.open(ch)
	if !ch.starting.empty() {
		c.each(ch.starting.list(&c.sorter.slots), (*Cursor).start)
		ch.starting = bitset{}
	}
	c.updated = ch.awake
	if c.scattered || p.InOrder || p.Driven || c.Profile != nil {
		c.each(ch.awake.list(&c.sorter.slots), (*Cursor).update)
	} else {
		c.stepLanes()
	}
	for n := range ch.signals {
		ch.signals[n].remove(&c.updated)
	}
}

// Update starts an agent if it is new, and updates it, asleep or not.
func (c *Cursor) Update(slot int) {
	ch, i := c.pool.locate(slot)
	c.open(ch)
	one := append(c.sorter.slots[:0], i)
	if ch.unstarted.has(i) {
		c.pool.leaveQueue(ch, i)
		c.each(one, (*Cursor).start)
	}
	if ch.running.has(i) {
		c.pool.endDoze(ch, i, c.pool.now)
		ch.pace(i, c.pool.now-c.pool.delta)
		c.updated.set(i)
		if c.each(one, (*Cursor).update); c.updated.has(i) {
			ch.clearSignals(i)
		}
	}
}

// each runs some agents one by one. Work says whether its agent may rest.
func (c *Cursor) each(slots []uint16, work func(*Cursor) bool) {
	for done := 0; done < len(slots); {
		c.eachUntilFault(slots, &done, work)
	}
}

// eachUntilFault sets up one recover for as many agents as it lasts.
func (c *Cursor) eachUntilFault(slots []uint16, done *int, work func(*Cursor) bool) {
	defer c.rescue()
	for *done < len(slots) {
		*done++
		c.agent.busy = true
		c.load(slots[*done-1])
		c.finish(work(c))
	}
}

func (c *Cursor) rescue() {
	if panicked := recover(); panicked != nil {
		c.fault(panicked)
	}
}

func (c *Cursor) fault(panicked any) {
	c.agent.concludeWith(c.before, panicked)
	c.store(false)
}

func (c *Cursor) finish(mayRest bool) {
	if a := &c.agent; a.stopAsked || a.side != nil || c.before != Running || a.Status() != Running {
		a.concludeWith(c.before, nil)
	}
	c.agent.busy = false
	c.store(mayRest)
}

// start is update 0, at the time when the step began. The agent is then updated with the others.
func (c *Cursor) start() (mayRest bool) {
	a := &c.agent
	if !c.wasPaused {
		a.now -= c.pool.delta
	}
	c.restartClock()
	a.begin()
	c.before = Running // that a new agent runs is no news
	return false
}

func (c *Cursor) update() (mayRest bool) {
	a, ch := &c.agent, c.chunk
	if a.side != nil {
		if a.side.paused {
			c.updated.unset(c.at) // its signals wait for it
			return true
		}
		a.checkMail()
	}
	if ch.paced.has(c.at) {
		mayRest = c.keepPace()
	}
	plan, transitions := a.plan, c.Transitions
	idle := c.pool.lanes.steady[plan.id] && a.now < a.wake && a.canSleep(plan, c.pool.lanes.announced)
	if c.Profile != nil {
		c.Profile.advance(a)
	} else {
		a.advance()
	}
	c.idle = idle && !a.wentGeneral && c.Transitions == transitions
	if mayRest && !c.idle && !c.pool.program.governed { // control may yet give it another tree
		c.idle = c.onlyWaits(a.plan) && a.inRanges(&a.plan.ranges) // its next turn would only find that it can doze
	}
	return mayRest || c.idle
}

// keepPace gives the agent the time since its last update, and reports whether it rests in any case.
func (c *Cursor) keepPace() bool {
	p, own := c.pool, &c.chunk.paces[c.at]
	c.agent.delta, own.last = p.now-own.last, p.now
	if own.interval == 0 && !p.Driven && !p.skipping {
		c.chunk.paced.unset(c.at)
	}
	return own.interval > 0 || p.Driven
}
