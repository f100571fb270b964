package engine

// A pool's memory. The invariant of the raw pointers here: blocks has room for
// ChunkSize blocks of the pool's size, and boxed for as many of its boxed type.

import (
	"iter"
	"math/bits"
	"time"
	"unsafe"
)

// ChunkSize is the number of agents that are stepped together. Their blocks and
// records should fit in a core's own cache.
const ChunkSize = 1024

const groups = ChunkSize / 64

type chunk struct {
	index  int
	blocks unsafe.Pointer
	boxed  unsafe.Pointer

	// alarm is when an agent next needs more than its plan; for a paced one, when it next runs.
	alarm *[ChunkSize]time.Duration
	// lane is the ID of an agent's plan, or zero if it must be run by itself.
	lane       *[ChunkSize]uint16
	started    *[ChunkSize]time.Duration
	generation *[ChunkSize]uint32

	// These are made when the first agent needs them.
	sides   *[ChunkSize]*side
	paces   *[ChunkSize]pace
	signals *[ChunkSize]uint64

	running, awake, unstarted, starting, paced, signaled bitset

	// No sleeper's alarm comes before these, in each group of 64 and in the
	// whole chunk. So a step that wakes nobody costs one comparison.
	groupAlarm [groups]time.Duration
	firstAlarm time.Duration
}

func (p *Pool) newChunk() *chunk {
	ch := &chunk{
		index:  len(p.chunks),
		blocks: unsafe.Pointer(unsafe.SliceData(make([]uint64, ChunkSize*p.blockSize/8))),
		alarm:  new([ChunkSize]time.Duration), started: new([ChunkSize]time.Duration),
		lane: new([ChunkSize]uint16), generation: new([ChunkSize]uint32),
	}
	if p.boxed != nil {
		ch.boxed = p.boxed.NewList(ChunkSize).Data
	}
	return ch
}

func (p *Pool) blockAt(ch *chunk, i uint16) unsafe.Pointer {
	return unsafe.Add(ch.blocks, uintptr(i)*p.blockSize)
}

func (p *Pool) copyPrototype(ch *chunk, i uint16) {
	size := p.program.BlockSize
	copy(unsafe.Slice((*byte)(p.blockAt(ch, i)), size), unsafe.Slice((*byte)(p.prototype.block), size))
	for n, space := range p.program.Spaces {
		if space.Boxed {
			p.boxed.Copy(unsafe.Add(ch.boxed, uintptr(i)*p.boxed.Size), p.prototype.SpaceAt(uint8(n+1)))
		}
	}
}

func (ch *chunk) sleep(i uint16) {
	ch.awake.unset(i)
	alarm, group := ch.alarm[i%ChunkSize], &ch.groupAlarm[i/64%groups]
	*group, ch.firstAlarm = min(*group, alarm), min(ch.firstAlarm, alarm)
}

// ringAlarms wakes the sleepers whose time has come.
func (ch *chunk) ringAlarms(now time.Duration) {
	if now < ch.firstAlarm {
		return
	}
	ch.firstAlarm = never
	for g := range ch.groupAlarm {
		if now >= ch.groupAlarm[g] {
			ch.ringGroup(g, now)
		}
		ch.firstAlarm = min(ch.firstAlarm, ch.groupAlarm[g])
	}
}

// ringGroup looks at the alarms of awake agents too, which spares it a test for
// each. That can only make the group ring sooner than it needs to.
func (ch *chunk) ringGroup(g int, now time.Duration) {
	next, due := never, uint64(0)
	for bit, alarm := range (*[64]time.Duration)(ch.alarm[g*64:]) {
		if alarm <= now {
			due |= 1 << bit
		} else {
			next = min(next, alarm)
		}
	}
	ch.awake[g] |= due & ch.running[g]
	if ch.groupAlarm[g] = next; ch.running[g]&^ch.awake[g] == 0 {
		ch.groupAlarm[g] = never
	}
}

func (ch *chunk) clearSignals(i uint16) {
	if ch.signaled.has(i) {
		ch.signaled.unset(i)
		ch.signals[i] = 0
	}
}

// bitset has a bit for each agent of a chunk.
type bitset [groups]uint64

func (b *bitset) has(i uint16) bool { return b[i/64%groups]&(1<<(i%64)) != 0 }
func (b *bitset) set(i uint16)      { b[i/64%groups] |= 1 << (i % 64) }
func (b *bitset) unset(i uint16)    { b[i/64%groups] &^= 1 << (i % 64) }

func (b *bitset) empty() bool { return *b == bitset{} }

func (b *bitset) count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

func (b *bitset) all() iter.Seq[uint16] {
	return func(yield func(uint16) bool) {
		for g, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(uint16(g*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// list writes the members in order.
func (b *bitset) list(into *[ChunkSize]uint16) []uint16 {
	n := 0
	for i := range b.all() {
		into[n%ChunkSize] = i
		n++
	}
	return into[:n]
}
