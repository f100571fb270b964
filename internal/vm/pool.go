package vm

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/value"
)

// An entity of a crowd is a generation, a pool and a slot, from the top bit down.
// A generation is odd while its agent lives, so no handle is zero.
const (
	slotBits       = 26
	poolBits       = 10
	generationBits = 64 - slotBits - poolBits

	// MaxPools and MaxSlots are what fits in an entity.
	MaxPools = 1 << poolBits
	maxSlots = 1 << slotBits
)

// SlotOf is an entity's place in its pool.
func SlotOf(e value.Entity) int { return int(e % maxSlots) }

// PoolOf is the number of an entity's pool.
func PoolOf(e value.Entity) int { return int(e / maxSlots % MaxPools) }

// errPoolFull is the answer to one agent too many.
var errPoolFull = errors.New("a population holds at most 67,108,864 agents")

// Source is where the agents of a pool find one of their program's spaces.
type Source struct {
	// Chunk gives the first of a chunk's values, and how many there are. It is
	// asked afresh in each step, since a host's tables move.
	Chunk  func(index int) (first unsafe.Pointer, count int)
	Stride uintptr // zero for a service
	// At serves in place of Chunk for values that lie anywhere.
	At func(value.Entity) unsafe.Pointer
	// Signals says that the host wakes an agent when its value changes.
	Signals bool
}

// PoolOptions say how a pool's agents are run.
type PoolOptions struct {
	Number  int      // its place in its world
	Sources []Source // by space, from space 1; zero for one that is boxed or absent
	// InOrder runs agents one by one in the order of their slots, because what
	// one does can be seen by the next.
	InOrder bool
	// Driven updates an agent only when something wakes it.
	Driven bool
}

// Pool holds the agents of one program in chunks. Different chunks may be
// stepped at the same time; everything else is for one goroutine, between steps.
type Pool struct {
	PoolOptions
	program   *Program
	prototype *Agent
	boxed     *value.Type
	blockSize uintptr
	lanes     lanes
	// hearsSignals says that some task ticks only on events and signals.
	hearsSignals bool
	warmth       byte // keeps the reads that warm the cache from being optimized away

	chunks []*chunk
	slots  int      // how many have ever been used
	free   []uint32 // the newest is used first
	count  int

	unstarted int
	nextStart int // where the search for agents to start goes on, so that none waits for ever

	now, delta time.Duration
	updates    uint32
	skipping   bool // the host has been choosing which agents to update
	// alertsTaken says that the next step must wake nobody else for mail, since it is being recorded.
	alertsTaken bool

	stranded bool // the latest copy into the pool has left some row stranded

	reader *Cursor // for walking the agents; made on first use

	// stepEnds has the times of the steps before the latest, by their numbers.
	stepEnds [recentSteps]time.Duration

	// mu guards what other goroutines reach.
	mu      sync.Mutex
	spare   spares
	alerted []uint32
	alerts  atomic.Bool
	alert   func(slot uint32)
}

// NewPool makes a pool whose new agents are copies of prototype, a lone agent that has not started.
func NewPool(prototype *Agent, options PoolOptions, now time.Duration) *Pool {
	program := prototype.Program()
	p := &Pool{PoolOptions: options, program: program, prototype: prototype, blockSize: 8 * uintptr(program.blockWords()), now: now}
	if program.Boxed != nil {
		p.boxed = value.Opaque(program.Boxed)
	}
	for _, t := range program.Tasks[1:] {
		p.hearsSignals = p.hearsSignals || t.Ticking == TickOnEvents
	}
	p.lanes = deriveLanes(p)
	p.alert = func(slot uint32) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.alerted = append(p.alerted, slot)
		p.alerts.Store(true)
	}
	return p
}

// Program is what the agents run.
func (p *Pool) Program() *Program { return p.program }

// Len is the number of agents.
func (p *Pool) Len() int { return p.count }

// Slots is one more than the highest slot that has been used.
func (p *Pool) Slots() int { return p.slots }

// Chunks is the number of chunks.
func (p *Pool) Chunks() int { return len(p.chunks) }

func (p *Pool) locate(slot int) (*chunk, uint16) {
	return p.chunks[uint(slot)/ChunkSize], uint16(uint(slot) % ChunkSize)
}

// Entity is the handle of the agent in a slot, or none.
func (p *Pool) Entity(slot int) value.Entity {
	ch, i := p.locate(slot)
	generation := value.Entity(ch.generation[i])
	if generation%2 == 0 {
		return 0
	}
	return (generation*MaxPools+value.Entity(p.Number))*maxSlots + value.Entity(slot)
}

// Has reports whether e is the handle of a living agent, given that it is for this pool.
func (p *Pool) Has(e value.Entity) bool {
	slot, generation := uint(SlotOf(e)), uint32(e>>(slotBits+poolBits))
	return slot < uint(p.slots) && generation%2 == 1 && p.chunks[slot/ChunkSize].generation[slot%ChunkSize] == generation
}

// Add makes an agent that waits to be started.
func (p *Pool) Add() (slot int, err error) {
	switch last := len(p.free) - 1; {
	case last >= 0:
		slot, p.free = int(p.free[last]), p.free[:last]
	case p.slots == maxSlots:
		return 0, errPoolFull
	default:
		if slot = p.slots; slot%ChunkSize == 0 {
			p.chunks = append(p.chunks, p.newChunk())
		}
		p.slots++
	}
	ch, i := p.locate(slot)
	p.copyPrototype(ch, i)
	ch.generation[i]++
	ch.started[i] = p.now
	ch.unstarted.set(i)
	p.count++
	p.unstarted++
	if p.Driven {
		ch.pace(i, p.now)
	}
	return slot, nil
}

// Remove frees the slot of an agent that is not running.
func (p *Pool) Remove(slot int) {
	ch, i := p.locate(slot)
	p.leaveQueue(ch, i)
	if s := ch.sideOf(i); s != nil {
		s.reset()
		p.spare, ch.sides[i] = append(p.spare, s), nil
	}
	ch.unschedule(i)
	p.copyPrototype(ch, i) // to let go of what its boxed data points to
	p.count--
	// A slot that has used up its generations is never used again.
	if ch.generation[i]++; ch.generation[i] < 1<<generationBits {
		p.free = append(p.free, uint32(slot))
	}
}

func (p *Pool) leaveQueue(ch *chunk, i uint16) {
	if ch.unstarted.has(i) {
		ch.unstarted.unset(i)
		p.unstarted--
	}
	ch.starting.unset(i)
}
