package pool

// A pool's memory. The invariant of the raw pointers here: blocks has room for
// ChunkSize blocks of the pool's size, and boxed for as many of its boxed type.

import (
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/simd"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// ChunkSize is the number of agents that are stepped together. Their blocks and
// records should fit in a core's own cache.
const ChunkSize = vm.SeatCount

const (
	words    = ChunkSize / 64 // of a mask
	alarmRow = 16
)

type chunk struct {
	index  int
	blocks unsafe.Pointer
	boxed  unsafe.Pointer

	*schedule
	vm.Seats

	// These are made when the first agent needs them.
	sides *[ChunkSize]*vm.Side
	paces *[ChunkSize]pace

	running, awake, unstarted, starting, paced, skipsTurns simd.Mask

	// No sleeper's alarm comes before these, in each row of agents and in the
	// whole chunk. So a step that wakes nobody costs one comparison.
	rowAlarm   [ChunkSize / alarmRow]time.Duration
	firstAlarm time.Duration
}

// schedule is the two columns that every step reads.
type schedule struct {
	// alarm is when an agent next needs more than its plan; for a paced one, when it next runs.
	alarm [ChunkSize]time.Duration
	// lane is the ID of an agent's plan, or zero if it must be run by itself.
	lane [ChunkSize]uint16
}

func (s *schedule) alarms() *[ChunkSize]int64 { return (*[ChunkSize]int64)(unsafe.Pointer(&s.alarm)) }

func (p *Pool) newChunk(index int) *chunk {
	first := index * ChunkSize
	ch := &chunk{
		index:    index,
		blocks:   unsafe.Pointer(unsafe.SliceData(make([]uint64, ChunkSize*p.blockSize/8))),
		schedule: new(schedule),
		Seats: vm.Seats{
			FirstSlot: first, FirstEntity: value.Entity(p.Number)*maxSlots + value.Entity(first),
			Started: new([ChunkSize]time.Duration), Generation: new([ChunkSize]uint32),
		},
	}
	if p.boxed != nil {
		ch.boxed = p.boxed.NewList(ChunkSize).Data
	}
	return ch
}

// slot is the place in the pool of the agent at i.
func (ch *chunk) slot(i uint16) int { return ch.index*ChunkSize + int(i) }

// lives reports whether there is an agent at i.
func (ch *chunk) lives(i uint16) bool { return ch.Generation[i]%2 == 1 }

// used is how many of a chunk's places have ever had an agent.
func (p *Pool) used(ch *chunk) int { return min(p.slots-ch.index*ChunkSize, ChunkSize) }

// sideOf is nil for an agent that has no side record.
func (ch *chunk) sideOf(i uint16) *vm.Side {
	if ch.sides == nil {
		return nil
	}
	return ch.sides[i]
}

// eachSide yields the places of the agents that have a side record, with it.
func (ch *chunk) eachSide(yield func(uint16, *vm.Side) bool) {
	for i := uint16(0); ch.sides != nil && i < ChunkSize; i++ {
		if s := ch.sides[i]; s != nil && !yield(i, s) {
			return
		}
	}
}

func (p *Pool) blockAt(ch *chunk, i uint16) unsafe.Pointer {
	return unsafe.Add(ch.blocks, uintptr(i)*p.blockSize)
}

func (p *Pool) copyPrototype(ch *chunk, i uint16) {
	vm.CopyBytes(p.blockAt(ch, i), p.prototype.Block, p.program.BlockSize)
	if p.boxed != nil {
		p.boxed.Copy(unsafe.Add(ch.boxed, uintptr(i)*p.boxed.Size), p.prototype.SpaceAt(p.boxedSpace))
	}
}

func (ch *chunk) sleep(i uint16) {
	i %= ChunkSize
	ch.awake.Unset(i)
	alarm, row := ch.alarm[i], &ch.rowAlarm[i/alarmRow]
	*row, ch.firstAlarm = min(*row, alarm), min(ch.firstAlarm, alarm)
}

// wakeSleepers wakes the sleepers whose time has come.
func (ch *chunk) wakeSleepers(now time.Duration) {
	if now < ch.firstAlarm {
		return
	}
	first := vm.Never
	for row := range &ch.rowAlarm {
		if ch.rowAlarm[row] <= now {
			ch.wakeRow(uint(row), now)
		}
		first = min(first, ch.rowAlarm[row])
	}
	ch.firstAlarm = first
}

func (ch *chunk) wakeRow(row uint, now time.Duration) {
	word, shift := row*alarmRow/64%words, row*alarmRow%64
	asleep := (ch.running[word] &^ ch.awake[word]) >> shift
	// Which alarms are due is a toss-up, so this goes by masks and has no branch.
	next, due := vm.Never, uint64(0)
	for bit, alarm := range (*[alarmRow]time.Duration)(ch.alarm[row*alarmRow:]) {
		later := uint64(now-alarm) >> 63
		sleeps := asleep >> (bit % alarmRow) & 1
		due |= sleeps &^ later << (bit % alarmRow)
		next = min(next, alarm|time.Duration((sleeps&later-1)>>1))
	}
	ch.awake[word] |= due << shift
	ch.rowAlarm[row] = next
}

// signal has those who have received the signal with a number.
func (ch *chunk) signal(number int) *simd.Mask { return &ch.Signals[number] }

// note marks that a signal has arrived for an agent.
func (ch *chunk) note(i uint16, signal int) {
	if missing := signal + 1 - len(ch.Signals); missing > 0 {
		ch.Signals = append(ch.Signals, make([]simd.Mask, missing)...)
	}
	ch.signal(signal).Set(i)
}

func (ch *chunk) clearSignals(i uint16) {
	for n := range ch.Signals {
		ch.signal(n).Unset(i)
	}
}

// unschedule forgets an agent's pace and its signals.
func (ch *chunk) unschedule(i uint16) {
	ch.paced.Unset(i)
	ch.skipsTurns.Unset(i)
	ch.clearSignals(i)
}
