package vm

// A cursor's invariant: each of its columns starts at a value of its space's
// type, and has count of them, stride apart.

import (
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
	// They are also kept as the first and the rest, since most trees have just one.
	lead    column
	further []*column
	nowhere unsafe.Pointer // what lead sets when there is none
	// scattered says that some column cannot be walked by its stride alone.
	scattered bool
	before    Status // as the agent was loaded
	wasPaused bool
	touched   bool
	idle      bool // it has been updated, and the next update would only read what this one has
	onLoan    bool // Visit or Inspect has handed out its agent
	spare     spares

	// Transitions counts those of the agents that the cursor has run.
	Transitions uint64
	Profile     *Profile

	plans []*fastPlan
	// bySpace has every space as a column, the block and the services included.
	bySpace [MaxSpaces + 1]column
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
func (p *Pool) NewCursor(host Host) *Cursor {
	c := &Cursor{pool: p}
	host.Program, host.cursor = p.program, c
	// The room to spare keeps the cursors of two workers out of each other's cache lines.
	spaces := make([]unsafe.Pointer, len(p.program.Spaces)+16)
	c.agent = Agent{host: &host, spaces: unsafe.Pointer(&spaces[0]), visiting: true}
	c.plans, c.bySpace[0].stride = p.program.plans, p.blockSize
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
	c.at, c.agent.block = i, unsafe.Add(c.bySpace[0].first, uintptr(i)*c.bySpace[0].stride)
	*c.lead.pointer = unsafe.Add(c.lead.first, uintptr(i)*c.lead.stride)
	for _, col := range c.further {
		*col.pointer = unsafe.Add(col.first, uintptr(i)*col.stride)
	}
}

func (c *Cursor) slot() int { return c.chunk.slot(c.at) }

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
