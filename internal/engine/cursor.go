package engine

// A cursor's invariant: each of its columns starts at a value of its space's
// type, and has count of them, stride apart.

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/value"
)

// Cursor is an Agent that moves over a pool. Each goroutine that steps a pool has its own.
type Cursor struct {
	agent Agent
	pool  *Pool
	chunk *chunk
	at    uint16 // the agent's place in the chunk

	columns []*column // the spaces that differ from agent to agent
	// scattered says that some column cannot be walked by its stride alone.
	scattered bool
	before    Status // as the agent was loaded
	wasPaused bool
	touched   bool
	spare     []*side

	// Transitions counts those of the agents that the cursor has run.
	Transitions uint64
	Profile     *Profile

	plans []*Plan
	// bySpace has every space as a column, the block and the services included.
	bySpace [MaxSpaces + 1]column
	batch   batchState
	sorter  sorter
}

type column struct {
	pointer *unsafe.Pointer // the agent's, for this space
	first   unsafe.Pointer
	stride  uintptr
	count   int
	space   uint8
}

// NewCursor makes a cursor whose agents have the given surroundings.
func (p *Pool) NewCursor(host Host) *Cursor {
	c := &Cursor{pool: p}
	host.Program, host.cursor = p.program, c
	// The room to spare keeps the cursors of two workers out of each other's cache lines.
	spaces := make([]unsafe.Pointer, len(p.program.Spaces)+16)
	c.agent = Agent{host: &host, spaces: unsafe.Pointer(&spaces[0]), visiting: true}
	c.plans, c.bySpace[0].stride = p.program.Plans, p.blockSize
	for i := range p.Sources {
		space := uint8(i + 1)
		c.bySpace[space] = column{space: space, pointer: c.agent.spaceSlot(space)}
	}
	c.sorter.prepare(&p.lanes)
	return c
}

// open moves to a chunk, and asks the host where its values lie now.
func (c *Cursor) open(ch *chunk) {
	p := c.pool
	c.chunk, c.columns, c.scattered, c.bySpace[0].first = ch, c.columns[:0], false, ch.blocks
	used := min(p.slots-ch.index*ChunkSize, ChunkSize)
	for i := range p.Sources {
		source, col := &p.Sources[i], &c.bySpace[i+1]
		switch {
		case p.program.Spaces[i].Boxed:
			col.first, col.stride, col.count = ch.boxed, p.boxed.Size, ChunkSize
		case source.Chunk != nil:
			col.first, col.count = source.Chunk(ch.index)
			if col.stride = source.Stride; col.stride == 0 {
				*col.pointer = col.first
				continue
			}
		case source.At == nil:
			continue // optional, and absent
		}
		c.columns, c.scattered = append(c.columns, col), c.scattered || col.count < used
	}
}

// point moves to an agent of a chunk that is not scattered.
func (c *Cursor) point(i uint16) {
	c.at, c.agent.block = i, unsafe.Add(c.bySpace[0].first, uintptr(i)*c.bySpace[0].stride)
	for _, col := range c.columns {
		*col.pointer = unsafe.Add(col.first, uintptr(i)*col.stride)
	}
}

// load makes the cursor's agent the one at i. It panics if the host has no record for it.
func (c *Cursor) load(i uint16) {
	a, ch, p := &c.agent, c.chunk, c.pool
	i %= ChunkSize
	a.now, a.delta, a.wake, a.updates, a.side, a.stirred = p.now, p.delta, ch.alarm[i], p.updates, nil, false
	c.before, c.wasPaused, c.touched = Running, false, false
	if lane := ch.lane[i]; lane != 0 && !c.scattered {
		a.plan = c.plans[lane]
		c.point(i)
		return
	}
	c.at, a.block, a.plan, a.wake = i, p.blockAt(ch, i), nil, *ch.wakeOf(i)
	if c.before = a.Status(); c.before == Running {
		a.plan = a.planOf(a.Deepest())
	}
	if ch.sides != nil && ch.sides[i] != nil {
		a.side = ch.sides[i]
		if a.side.lag > 0 && a.wake != never {
			a.wake = max(a.wake-a.side.lag, 0)
		}
		if a.now -= a.side.lag; a.side.paused {
			a.now, c.wasPaused = a.side.pausedAt, true
		}
	}
	if c.scattered {
		c.gather()
	} else {
		c.point(i)
	}
}

// gather finds an agent's records one by one. One that is missing faults the
// agent, whose tasks then exit on a stand-in.
func (c *Cursor) gather() {
	p := c.pool
	defer func() {
		for _, col := range c.columns {
			if space := p.program.Spaces[col.space-1]; *col.pointer == nil && !space.Optional {
				*col.pointer = reflect.New(space.Type).UnsafePointer()
			}
		}
	}()
	for _, col := range c.columns {
		if *col.pointer = nil; int(c.at) < col.count {
			*col.pointer = unsafe.Add(col.first, uintptr(c.at)*col.stride)
		}
	}
	for _, col := range c.columns {
		if at := p.Sources[col.space-1].At; at != nil {
			*col.pointer = at(c.entity())
		}
		if space := p.program.Spaces[col.space-1]; *col.pointer == nil && !space.Optional && c.agent.busy {
			Raise(Site{}, space.Missing(p.program))
		}
	}
}

// store writes back what load read, and says when the agent is next needed.
func (c *Cursor) store(mayRest bool) {
	a, ch, i := &c.agent, c.chunk, c.at%ChunkSize
	if a.plan == nil || a.side != nil || ch.lane[i] == 0 {
		c.storeRare(mayRest)
		return
	}
	ch.lane[i], ch.alarm[i] = a.laneOf(a.plan), a.wake
	c.schedule(mayRest)
}

func (c *Cursor) schedule(mayRest bool) {
	if mayRest && !c.touched && c.agent.wake != 0 {
		c.chunk.sleep(c.at)
	} else {
		c.chunk.awake.set(c.at)
	}
}

func (c *Cursor) storeRare(mayRest bool) {
	a, ch, i, p := &c.agent, c.chunk, c.at, c.pool
	paused := a.Paused()
	c.storeSide()
	ch.lane[i] = 0
	if a.plan == nil {
		ch.running.unset(i)
		ch.awake.unset(i)
		ch.alarm[i] = never
		return
	}
	ch.running.set(i)
	wake := a.wake // by the clock of the pool
	if a.side != nil && wake != 0 {
		wake = later(wake, a.side.lag)
	}
	if ch.paced.has(i) {
		ch.paces[i].wake = wake
	}
	switch {
	case paused:
		ch.alarm[i] = never // resuming disturbs it, so its wake is not needed
		ch.sleep(i)
	case ch.hasInterval(i):
		if mayRest || c.wasPaused {
			ch.alarm[i] = nextTurn(p.now, ch.paces[i].interval, c.slot())
			ch.sleep(i)
		} else {
			ch.awake.set(i)
		}
	default:
		if ch.alarm[i] = wake; a.side == nil && !ch.paced.has(i) {
			ch.lane[i] = a.laneOf(a.plan)
		}
		c.schedule(mayRest)
	}
}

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
	last := len(c.spare) - 1
	if last < 0 {
		return &side{}
	}
	s := c.spare[last]
	c.spare = c.spare[:last]
	return s
}

func (c *Cursor) returnSide(s *side) {
	if c.spare = append(c.spare, s); len(c.spare) > spareSides {
		p := c.pool
		p.mu.Lock()
		p.spare, c.spare = append(p.spare, c.spare[spareSides/2:]...), c.spare[:spareSides/2]
		p.mu.Unlock()
	}
}

func (c *Cursor) slot() int { return c.chunk.index*ChunkSize + int(c.at) }

func (c *Cursor) entity() value.Entity { return c.pool.Entity(c.slot()) }

func (c *Cursor) startedAt() time.Duration { return c.chunk.started[c.at] }

func (c *Cursor) restartClock() {
	c.chunk.started[c.at] = c.agent.now
	if c.chunk.paced.has(c.at) {
		c.chunk.paces[c.at].last = c.agent.now
		if c.agent.side != nil {
			c.chunk.paces[c.at].last += c.agent.side.lag
		}
	}
}

// Signals is the mask of those that have arrived for this update of an agent of a crowd.
func (a *Agent) Signals() (mask uint64) {
	if c := a.host.cursor; c != nil {
		for n := range c.chunk.signals {
			if c.chunk.signals[n].has(c.at) {
				mask |= 1 << n
			}
		}
	}
	return mask
}

// Visit lends the host an agent, between steps.
func (c *Cursor) Visit(slot int, use func(*Agent)) {
	ch, i := c.pool.locate(slot)
	c.open(ch)
	c.load(i)
	awake := ch.awake.has(i)
	defer func() {
		if c.agent.Status() != Unset {
			c.pool.leaveQueue(ch, i)
		}
		changed := c.touched || c.agent.stirred || c.wasPaused
		c.store(!awake && (!changed || ch.hasInterval(i)))
	}()
	use(&c.agent)
}
