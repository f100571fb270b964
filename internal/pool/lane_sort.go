package pool

// A chunk's agents are sorted into lanes, one for each plan, and each lane is
// then ticked in a tight loop. Sorting has no branch that depends on an agent's
// state, and a lane calls the same function again and again, so the processor
// guesses right where a switch over mixed agents makes it guess wrong.
//
// The invariant of the raw pointers here is the cursor's; that a chunk's lanes
// hold IDs of the program's plans; and that each lane has room for a whole chunk.

import (
	"unsafe"

	"github.com/statetree-go/statetree/internal/vm"
)

// sorter is a cursor's scratch memory for one chunk.
type sorter struct {
	everyone [ChunkSize]uint16 // 0, 1, 2 and so on
	slots    [ChunkSize]uint16
	// lanes has a lane for each plan. Their members follow in the same
	// allocation, so that sorting needs one register for both.
	lanes  []lane
	warmth byte // keeps the reads that warm the cache from being optimized away
}

// lane holds the agents that follow one plan. Lane zero holds the leavers: those
// whose plan does not cover this update, or has no lane.
type lane struct {
	gate       vm.Gate
	start, end uint64    // its members, in bytes from the first lane
	_          [2]uint64 // so that it is found by a shift
}

const (
	laneSize = uint64(unsafe.Sizeof(lane{}))
	// laneRoom is a little more than a chunk needs, to keep the lanes out of each other's cache sets.
	laneRoom = 2*ChunkSize + laneSize
)

func (s *sorter) prepare(l *lanes) {
	for i := range s.everyone {
		s.everyone[i] = uint16(i)
	}
	count := uint64(len(l.gates))
	s.lanes = make([]lane, count, count+uint64(1+len(l.open))*laneRoom/laneSize)
	for id := range s.lanes {
		s.lanes[id] = lane{gate: l.gates[id], start: count * laneSize}
	}
	for n, plan := range l.open {
		s.lanes[plan.ID].start += uint64(1+n) * laneRoom
	}
	for id := range s.lanes {
		s.lanes[id].end = s.lanes[id].start
	}
}

func (s *sorter) base() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s.lanes)) }

func (own *lane) add(base unsafe.Pointer, i uint16) {
	end := own.end
	*(*uint16)(unsafe.Add(base, end)), own.end = i, end+2
}

// drain empties a lane. Its members stay readable until the next sort.
func (s *sorter) drain(id uint16) []uint16 {
	own := &s.lanes[id]
	members := unsafe.Slice((*uint16)(unsafe.Add(s.base(), own.start)), (own.end-own.start)/2)
	own.end = own.start
	return members
}

func (c *Cursor) stepLanes() {
	s, l := &c.sorter, &c.pool.lanes
	awake := s.everyone[:]
	if !c.chunk.awake.full() {
		awake = c.chunk.awake.list(&s.slots)
	}
	if len(awake) < sparse {
		c.warmAgents(awake)
	}
	for i := range l.others {
		awake = c.sift(&l.others[i], awake)
	}
	l.sort(c, awake)
	for _, plan := range l.open {
		if own := &s.lanes[plan.ID]; own.end == own.start {
			continue
		}
		for members := s.drain(plan.ID); len(members) > 0; {
			members = c.runLane(plan, members)
		}
	}
	alone := s.slots[:0]
	for leavers := s.drain(0); len(leavers) > 0; {
		leavers, alone = c.runLeavers(leavers, alone)
	}
	c.warmSides(alone)
	c.each(alone, (*Cursor).update)
}

// columnOf is where a field lies for the first agent of the chunk, and how far it is to the next.
func (c *Cursor) columnOf(at vm.Loc) (first unsafe.Pointer, stride uintptr) {
	col := &c.bySpace[at.Space]
	return unsafe.Add(col.first, at.Offset), col.stride
}

// sift makes leavers of the agents whose field is out of range, and returns the others.
func (c *Cursor) sift(w *watch, agents []uint16) []uint16 {
	s, ids := &c.sorter, c.chunk.lane
	first, stride := c.columnOf(w.At)
	kept := s.slots[:0] // it never overtakes agents, which may lie there too
	for _, i := range agents {
		if r := &w.ranges[ids[i%ChunkSize]]; r.Holds(w.Repr.LoadFloat(unsafe.Add(first, uintptr(i)*stride))) {
			kept = append(kept, i)
		} else {
			s.lanes[0].add(s.base(), i)
		}
	}
	return kept
}

// sortAgents puts each agent in the lane of its plan, unless a timer is due or a
// fused field is out of range. This loop is most of a step, so it is written to
// need no bounds check and to keep everything in registers.
func sortAgents[A, B vm.Gateable](c *Cursor, agents []uint16) {
	firstA, strideA := c.columnOf(c.pool.lanes.fused[0].At)
	firstB, strideB := c.columnOf(c.pool.lanes.fused[1].At)
	base, schedule, now := c.sorter.base(), unsafe.Pointer(c.chunk.schedule), int64(c.pool.now)
	for _, slot := range agents {
		i := uintptr(slot)
		own := (*lane)(unsafe.Add(base, uint64(*(*uint16)(unsafe.Add(schedule, laneColumn+2*i)))*laneSize))
		a, b := *(*A)(unsafe.Add(firstA, i*strideA)), *(*B)(unsafe.Add(firstB, i*strideB))
		if now < *(*int64)(unsafe.Add(schedule, 8*i)) &&
			a >= *(*A)(unsafe.Pointer(&own.gate[0][0])) && a <= *(*A)(unsafe.Pointer(&own.gate[0][1])) &&
			b >= *(*B)(unsafe.Pointer(&own.gate[1][0])) && b <= *(*B)(unsafe.Pointer(&own.gate[1][1])) {
			end := own.end
			*(*uint16)(unsafe.Add(base, end)), own.end = slot, end+2
		} else {
			end := (*lane)(base).end
			*(*uint16)(unsafe.Add(base, end)), (*lane)(base).end = slot, end+2
		}
	}
}
