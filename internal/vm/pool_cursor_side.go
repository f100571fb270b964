package vm

// How a crowd's agents take side records, and give them back.

func (c *Cursor) storeSide() {
	a, ch := &c.agent, c.chunk
	s := a.side
	if s == nil {
		return
	}
	if s.paused || c.wasPaused {
		s.pausedAt, s.lag = a.now, c.pool.now-a.now
		if ch.paced.has(c.at) {
			ch.paces[c.at].last = c.pool.now
		}
	}
	if s.vacant() {
		c.returnSide(s)
		a.side = nil
	}
	if ch.sides == nil && a.side != nil {
		ch.sides = new([ChunkSize]*side)
	}
	if ch.sides != nil {
		ch.sides[c.at] = a.side
	}
}

// spares is side records that no agent has.
type spares []*side

// take makes one if there is none.
func (list *spares) take() *side {
	last := len(*list) - 1
	if last < 0 {
		return &side{}
	}
	s := (*list)[last]
	*list = (*list)[:last]
	return s
}

// spareSides is how many side records a cursor keeps, to take without a lock.
const spareSides = 32

func (c *Cursor) takeSide() *side {
	c.agent.disturb() // an agent with a side record leaves its lane
	if len(c.spare) == 0 {
		p := c.pool
		p.mu.Lock()
		from := max(0, len(p.spare)-spareSides/2)
		c.spare, p.spare = append(c.spare, p.spare[from:]...), p.spare[:from]
		p.mu.Unlock()
	}
	return c.spare.take()
}

func (c *Cursor) returnSide(s *side) {
	if c.spare = append(c.spare, s); len(c.spare) > spareSides {
		p := c.pool
		p.mu.Lock()
		p.spare, c.spare = append(p.spare, c.spare[spareSides/2:]...), c.spare[:spareSides/2]
		p.mu.Unlock()
	}
}
