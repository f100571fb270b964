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

const (
	words    = ChunkSize / 64 // of a bitset
	alarmRow = 16
)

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
	signals []bitset // who has received each, by its number

	running, awake, unstarted, starting, paced bitset

	// No sleeper's alarm comes before these, in each row of agents and in the
	// whole chunk. So a step that wakes nobody costs one comparison.
	rowAlarm   [ChunkSize / alarmRow]time.Duration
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
	i %= ChunkSize
	ch.awake.unset(i)
	alarm, row := ch.alarm[i], &ch.rowAlarm[i/alarmRow]
	*row, ch.firstAlarm = min(*row, alarm), min(ch.firstAlarm, alarm)
}

// ringAlarms wakes the sleepers whose time has come.
func (ch *chunk) ringAlarms(now time.Duration) {
	if now < ch.firstAlarm {
		return
	}
	first := never
	for row := range &ch.rowAlarm {
		if ch.rowAlarm[row] <= now {
			ch.ringRow(uint(row), now)
		}
		first = min(first, ch.rowAlarm[row])
	}
	ch.firstAlarm = first
}

func (ch *chunk) ringRow(row uint, now time.Duration) {
	word, shift := row*alarmRow/64%words, row*alarmRow%64
	asleep := (ch.running[word] &^ ch.awake[word]) >> shift
	next, due := never, uint64(0)
	for bit, alarm := range (*[alarmRow]time.Duration)(ch.alarm[row*alarmRow:]) {
		if asleep>>bit&1 == 0 {
			alarm = never
		}
		if alarm <= now {
			due, alarm = due|1<<bit, never
		}
		next = min(next, alarm)
	}
	ch.awake[word] |= due << shift
	ch.rowAlarm[row] = next
}

func (ch *chunk) clearSignals(i uint16) {
	for n := range ch.signals {
		ch.signals[n].unset(i)
	}
}

// bitset has a bit for each agent of a chunk.
type bitset [words]uint64

func (b *bitset) has(i uint16) bool { return b[i/64%words]&(1<<(i%64)) != 0 }
func (b *bitset) set(i uint16)      { b[i/64%words] |= 1 << (i % 64) }
func (b *bitset) unset(i uint16)    { b[i/64%words] &^= 1 << (i % 64) }

func (b *bitset) remove(others *bitset) {
	for n, word := range others {
		b[n] &^= word
	}
}

func (b *bitset) empty() bool {
	some := uint64(0)
	for _, word := range b {
		some |= word
	}
	return some == 0
}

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

// nextRun finds the first run of neighbouring members at or after from. It is empty if there is none.
func (b *bitset) nextRun(from uintptr) (start, end uintptr) {
	start = b.next(from, 0)
	return start, b.next(start, ^uint64(0))
}

// next is the first place at or after from whose bit, flipped by a mask, is set.
func (b *bitset) next(from uintptr, flip uint64) uintptr {
	for ; from < ChunkSize; from = from&^63 + 64 {
		if rest := (b[from/64] ^ flip) >> (from % 64); rest != 0 {
			return from + uintptr(bits.TrailingZeros64(rest))
		}
	}
	return ChunkSize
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
