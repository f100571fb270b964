package pool

// A cursor's invariant: each of its columns starts at a value of its space's
// type, and has count of them, stride apart.

import (
	"unsafe"

	"github.com/statetree-go/statetree/internal/vm"
)

// Cursor is an Agent that moves over a pool. Each goroutine that steps a pool has its own.
type Cursor struct {
	agent vm.Agent
	pool  *Pool
	chunk *chunk
	vm.Seat

	columns []*column // the spaces that differ from agent to agent
	// They are also kept as the first and the rest, since most trees have just one.
	lead    column
	further []*column
	nowhere unsafe.Pointer // what lead sets when there is none
	// scattered says that some column cannot be walked by its stride alone.
	scattered bool
	before    vm.Status // as the agent was loaded
	wasPaused bool

	idle bool // it has been updated, and the next update would only read what this one has

	spare spares

	Profile *Profile

	plans []*vm.FastPlan
	// bySpace has every space as a column, the block and the services included.
	bySpace [vm.MaxSpaces + 1]column
	batch   batchState
	sorter  sorter
	updated bitset // those of the chunk whose signals this step uses up
}

type column struct {
	pointer *unsafe.Pointer // the agent's, for this space
	first   unsafe.Pointer
	stride  uintptr
	count   int
	space   uint8
}

// NewCursor makes a cursor whose agents have the given surroundings.
func (p *Pool) NewCursor(host vm.Host) *Cursor {
	c := &Cursor{pool: p}
	c.Seat = vm.Seat{Driven: p.Driven, TakeSide: c.takeSide, RestartClock: c.restartClock, Alert: p.alert, Owner: c}
	host.Program, host.Seat = p.program, &c.Seat
	// The room to spare keeps the cursors of two workers out of each other's cache lines.
	spaces := make([]unsafe.Pointer, len(p.program.Spaces)+16)
	c.agent = vm.Visitor(&host, unsafe.Pointer(&spaces[0]))
	c.plans, c.bySpace[0].stride = p.program.Plans, p.blockSize
	for i := range p.Sources {
		space := uint8(i + 1)
		c.bySpace[space] = column{space: space, pointer: c.agent.SpaceSlot(space)}
	}
	c.sorter.prepare(&p.lanes)
	return c
}

// CursorOf is the cursor whose agent a is, or nil.
func CursorOf(a *vm.Agent) (c *Cursor) {
	if seat := a.Host().Seat; seat != nil {
		c, _ = seat.Owner.(*Cursor)
	}
	return c
}

// Pool is what the cursor moves over.
func (c *Cursor) Pool() *Pool { return c.pool }

// open moves to a chunk, and asks the host where its values lie now.
func (c *Cursor) open(ch *chunk) {
	p := c.pool
	c.chunk, c.Seats, c.columns, c.scattered, c.bySpace[0].first = ch, &ch.Seats, c.columns[:0], false, ch.blocks
	used := p.used(ch)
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
	if c.lead, c.further = (column{pointer: &c.nowhere}), nil; len(c.columns) > 0 {
		c.lead, c.further = *c.columns[0], c.columns[1:]
	}
}

// point moves to an agent of a chunk that is not scattered.
func (c *Cursor) point(i uint16) {
	c.At, c.agent.Block = i, unsafe.Add(c.bySpace[0].first, uintptr(i)*c.bySpace[0].stride)
	*c.lead.pointer = unsafe.Add(c.lead.first, uintptr(i)*c.lead.stride)
	for _, col := range c.further {
		*col.pointer = unsafe.Add(col.first, uintptr(i)*col.stride)
	}
}

func (c *Cursor) restartClock() {
	c.chunk.Started[c.At] = c.agent.Now
	if c.chunk.paced.has(c.At) {
		c.chunk.paces[c.At].last = c.agent.Now
		if c.agent.Side != nil {
			c.chunk.paces[c.At].last += c.agent.Side.Lag
		}
	}
}
