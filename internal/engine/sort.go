package engine

// A chunk's agents are sorted into lanes, one for each plan, and each lane is
// then ticked in a tight loop. Sorting has no branch that depends on an agent's
// state, and a lane calls the same function again and again, so the processor
// guesses right where a switch over mixed agents makes it guess wrong.
//
// The invariant of the raw pointers here is the cursor's; that a chunk's lanes
// hold IDs of the program's plans; and that each lane has room for a whole chunk.

import "unsafe"

// sorter is a cursor's scratch memory for one chunk.
type sorter struct {
	slots  [ChunkSize]uint16
	ids    [ChunkSize]uint16 // the chunk's lanes, less the agents that an earlier test has taken out
	lanes  []lane            // by plan
	warmth byte              // keeps the reads that warm the cache from being optimized away
	cells  []uint16          // the members of all lanes
}

// lane holds the agents that follow one plan. Lane zero holds the leavers: those
// whose plan does not cover this update, or has no lane.
type lane struct {
	gate       gate
	start, end uintptr                                                        // its members are cells[start:end]
	_          [64 - unsafe.Sizeof(gate{}) - 2*unsafe.Sizeof(uintptr(0))]byte // so that it is found by a shift
}

// laneRoom is a little more than a chunk, to keep the lanes out of each other's cache sets.
const laneRoom = ChunkSize + 32

func (s *sorter) prepare(l *lanes) {
	s.lanes, s.cells = make([]lane, len(l.gates)), make([]uint16, (1+len(l.open))*laneRoom)
	for id := range s.lanes {
		s.lanes[id].gate = l.gates[id]
	}
	for n, plan := range l.open {
		own := &s.lanes[plan.ID]
		own.start = uintptr(1+n) * laneRoom
		own.end = own.start
	}
}

// drain empties a lane. Its members stay readable until the next sort.
func (s *sorter) drain(id uint16) []uint16 {
	own := &s.lanes[id]
	members := s.cells[own.start:own.end]
	own.end = own.start
	return members
}

func (c *Cursor) stepLanes() {
	s, ch, l := &c.sorter, c.chunk, &c.pool.lanes
	ids := ch.lane
	if len(l.others) > 0 {
		s.ids, ids = *ch.lane, &s.ids
		for i := range l.others {
			c.sift(&l.others[i], ch.awake.list(&s.slots))
		}
	}
	c.warmColumns()
	l.sort(c, ids)
	for _, plan := range l.open {
		for members := s.drain(plan.ID); len(members) > 0; {
			members = c.runLane(plan, members)
		}
	}
	alone := s.slots[:0]
	for leavers := s.drain(0); len(leavers) > 0; {
		leavers, alone = c.runLeavers(leavers, alone)
	}
	c.each(alone, (*Cursor).update)
}

// columnOf is where a field lies for the first agent of the chunk, and how far it is to the next.
func (c *Cursor) columnOf(at Loc) (first unsafe.Pointer, stride uintptr) {
	col := &c.bySpace[at.Space]
	return unsafe.Add(col.first, at.Offset), col.stride
}

// sift takes the agents whose field is out of range out of their lanes.
func (c *Cursor) sift(w *watch, awake []uint16) {
	first, stride := c.columnOf(w.At)
	for _, i := range awake {
		id := &c.sorter.ids[i%ChunkSize]
		if r := &w.ranges[*id]; !r.holds(w.Repr.LoadFloat(unsafe.Add(first, uintptr(i)*stride))) && r.Repr != 0 {
			*id = 0
		}
	}
}

// sortAgents puts each agent that is awake in the lane of its plan, unless a
// timer is due or a fused field is out of range. This loop is most of a step, so
// it is written for the fewest instructions: runs of agents, and no bounds checks.
func sortAgents[A, B gateable](c *Cursor, ids *[ChunkSize]uint16) {
	firstA, strideA := c.columnOf(c.pool.lanes.fused[0].At)
	firstB, strideB := c.columnOf(c.pool.lanes.fused[1].At)
	lanes, cells := unsafe.Pointer(unsafe.SliceData(c.sorter.lanes)), unsafe.Pointer(unsafe.SliceData(c.sorter.cells))
	now, alarms, planIDs := c.pool.now, unsafe.Pointer(c.chunk.alarm), unsafe.Pointer(ids)
	for i, end := c.chunk.awake.nextRun(0); i < end; i, end = c.chunk.awake.nextRun(end) {
		for ; i < end; i++ {
			own := (*lane)(unsafe.Add(lanes, uintptr(*(*uint16)(unsafe.Add(planIDs, 2*i)))*unsafe.Sizeof(lane{})))
			a, b := *(*A)(unsafe.Add(firstA, i*strideA)), *(*B)(unsafe.Add(firstB, i*strideB))
			if int64(now) < *(*int64)(unsafe.Add(alarms, 8*i)) &&
				a >= *(*A)(unsafe.Pointer(&own.gate[0][0])) && a <= *(*A)(unsafe.Pointer(&own.gate[0][1])) &&
				b >= *(*B)(unsafe.Pointer(&own.gate[1][0])) && b <= *(*B)(unsafe.Pointer(&own.gate[1][1])) {
				at := own.end
				*(*uint16)(unsafe.Add(cells, 2*at)), own.end = uint16(i), at+1
			} else { // a branch of its own, or the compiler would compute what the processor can guess
				at := (*lane)(lanes).end
				*(*uint16)(unsafe.Add(cells, 2*at)), (*lane)(lanes).end = uint16(i), at+1
			}
		}
	}
}
