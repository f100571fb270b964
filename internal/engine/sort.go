package engine

// A chunk's agents are sorted into lanes, one for each plan, and each lane is
// then ticked in a tight loop. Sorting has no branch that depends on an agent's
// state, and a lane calls the same function again and again, so the processor
// guesses right where a switch over mixed agents makes it guess wrong.
//
// The invariant of the raw pointers here is the cursor's.

import "unsafe"

// sorter is a cursor's scratch memory for one chunk.
type sorter struct {
	slots    [ChunkSize]uint16
	everyone [ChunkSize]uint16 // 0, 1, 2 and so on
	lane     [ChunkSize]uint16 // the chunk's, less the agents that an earlier test has taken out

	// A lane is a list that runs through next. Lane zero has the agents to run by themselves.
	next  [ChunkSize]uint16
	first []uint16 // by plan
	last  []uint16 // by plan; endOfLane for one that is empty
	used  []uint16 // the lanes that are not
}

const endOfLane = ChunkSize

func (s *sorter) prepare(p *Pool) {
	for i := range s.everyone {
		s.everyone[i] = uint16(i)
	}
	// The room to spare keeps two workers out of each other's cache lines.
	plans := len(p.program.Plans) + 64
	s.first, s.last, s.used = make([]uint16, plans), make([]uint16, plans), make([]uint16, 0, plans)
	for i := range s.last {
		s.last[i] = endOfLane
	}
}

func (c *Cursor) stepLanes() {
	s, ch := &c.sorter, c.chunk
	awake := s.everyone[:]
	if ch.awake.count() < ChunkSize {
		awake = ch.awake.list(&s.slots)
	}
	lane := ch.lane
	if others := c.pool.lanes.others; len(others) > 0 {
		s.lane, lane = *ch.lane, &s.lane
		for i := range others {
			c.sift(&others[i], awake)
		}
	}
	c.sort(awake, lane)

	alone := s.slots[:0]
	for _, id := range s.used {
		s.next[s.last[id]], s.last[id] = endOfLane, endOfLane
		if c.pool.lanes.open[id] {
			for i := s.first[id]; i != endOfLane; {
				c.runLane(c.pool.program.Plans[id], &i)
			}
			continue
		}
		for i := s.first[id]; i != endOfLane; i = s.next[i] {
			alone = append(alone, i)
		}
	}
	s.used = s.used[:0]
	c.each(alone, (*Cursor).update)
}

// columnOf is where a field lies for the first agent of the chunk, and how far it is to the next.
func (c *Cursor) columnOf(at Loc) (first unsafe.Pointer, stride uintptr) {
	if at.Space == 0 {
		return unsafe.Add(c.chunk.blocks, at.Offset), c.pool.blockSize
	}
	for _, col := range c.columns {
		if col.space == at.Space {
			return unsafe.Add(col.first, at.Offset), col.stride
		}
	}
	return c.agent.At(at), 0
}

// sift takes the agents whose field is out of range out of their lanes.
func (c *Cursor) sift(w *watch, awake []uint16) {
	first, stride := c.columnOf(w.At)
	for _, i := range awake {
		lane := &c.sorter.lane[i%ChunkSize]
		r := &w.ranges[*lane]
		// The range of a plan that does not watch the field has no field either.
		if v := w.Repr.LoadFloat(unsafe.Add(first, uintptr(i)*stride)); r.Repr != 0 && !(v >= r.Low && v <= r.High) {
			*lane = 0
		}
	}
}

// sort puts each agent in the lane of its plan, unless a timer is due or a fused field is out of range.
func (c *Cursor) sort(awake []uint16, lane *[ChunkSize]uint16) {
	s, l := &c.sorter, &c.pool.lanes
	now := c.pool.now
	alarm, gates, last := c.chunk.alarm, l.gates, s.last[:len(l.gates)]
	first0, stride0 := c.columnOf(l.fused[0].At)
	first1, stride1 := c.columnOf(l.fused[1].At)
	sign0, sign1 := l.fused[0].sign, l.fused[1].sign
	for _, i := range awake {
		i %= ChunkSize
		id := lane[i]
		g := &gates[id]
		if alarm[i] <= now ||
			key(*(*uint32)(unsafe.Add(first0, uintptr(i)*stride0)), sign0)-g.low[0] > g.span[0] ||
			key(*(*uint32)(unsafe.Add(first1, uintptr(i)*stride1)), sign1)-g.low[1] > g.span[1] {
			id = 0
		}
		if before := last[id]; before < endOfLane {
			s.next[before] = i
		} else {
			s.first[id], s.used = i, append(s.used, id)
		}
		last[id] = i
	}
}

// runLane does step 4 for the agents of a lane from *from on. It returns early
// only after a fault, with *from at the agent to go on with.
func (c *Cursor) runLane(plan *Plan, from *uint16) {
	s, ch, restful := &c.sorter, c.chunk, c.pool.lanes.restful[plan.ID]
	first := *from
	*from = endOfLane
	if len(plan.steps) == 0 {
		for i := first; restful && i != endOfLane; i = s.next[i%ChunkSize] {
			ch.sleep(i)
		}
		return
	}
	defer func() {
		if panicked := recover(); panicked != nil {
			*from = s.next[c.at]
			c.fault(panicked)
		}
	}()
	c.joinLane(plan)
	if t := plan.steps[0].task; len(plan.steps) == 1 && t.Flow == FlowLeaf && t.Ticking == TickAlways {
		c.tickLane(plan, t, first, restful)
	} else {
		c.followLane(plan, first, restful)
	}
	c.agent.busy = false
}

// joinLane sets what is the same for every agent of a lane.
func (c *Cursor) joinLane(plan *Plan) {
	a, p := &c.agent, c.pool
	a.plan, a.side, a.now, a.delta, a.wake, a.updates, a.busy, a.stirred = plan, nil, p.now, p.delta, never, p.updates, true, false
	c.before, c.wasPaused, c.touched = Running, false, false
}

// tickLane is followLane for a plan that has one plain task to tick.
func (c *Cursor) tickLane(plan *Plan, t *Task, first uint16, restful bool) {
	a := &c.agent
	a.task = t.ID
	for i := first; i != endOfLane; i = c.sorter.next[i%ChunkSize] {
		c.point(i)
		if *a.mark(t) != markRunning {
			if restful {
				c.chunk.sleep(i)
			}
		} else if answer := t.Tick(a.At(t.Data), a); answer != Running || a.wake != never {
			a.takeOver(stepTick, pickup{task: t, answer: answer})
			c.finish(false)
			c.joinLane(plan)
			a.task = t.ID
		}
	}
}

func (c *Cursor) followLane(plan *Plan, first uint16, restful bool) {
	a := &c.agent
	for i := first; i != endOfLane; i = c.sorter.next[i%ChunkSize] {
		c.point(i)
		idle, wake := restful && a.canSleep(plan), c.chunk.alarm[i%ChunkSize]
		a.wake = wake
		if a.followSteps(plan); idle || a.stirred || a.wake != wake {
			c.finish(idle && !a.stirred)
			c.joinLane(plan)
		}
	}
}
