package pool

// Warming the cache. The loops that do the work meet one miss after another and
// wait for each. These only read, so the processor has many misses on their way
// at once. The invariant of the raw pointers here is the cursor's.

import (
	"unsafe"
)

// From this many awake agents on, the processor sees for itself that a chunk is read in order.
const sparse = ChunkSize / 4

// warmAgents reads what sorting will.
func (c *Cursor) warmAgents(awake []uint16) {
	own, sum := c.chunk.schedule, byte(0)
	first, stride := c.columnOf(c.pool.lanes.fused[0].At)
	for _, i := range awake {
		sum += byteAt(first, stride, i) + byte(own.alarm[i%ChunkSize]) + byte(own.lane[i%ChunkSize])
	}
	c.sorter.warmth = sum
}

func byteAt(first unsafe.Pointer, stride uintptr, i uint16) byte {
	return *(*byte)(unsafe.Add(first, uintptr(i)*stride))
}

// warmBlocks reads both ends of what each agent's main tree takes of its block, and the middle.
func (c *Cursor) warmBlocks(agents []uint16) {
	blocks, sum := &c.bySpace[0], byte(0)
	size := uintptr(c.pool.program.MainSize)
	middle, last := unsafe.Add(blocks.first, size/2), unsafe.Add(blocks.first, size-1)
	for _, i := range agents {
		sum += byteAt(blocks.first, blocks.stride, i) + byteAt(middle, blocks.stride, i) + byteAt(last, blocks.stride, i)
	}
	c.sorter.warmth = sum
}

// warmSides reads the way to the first event that waits for each agent.
func (c *Cursor) warmSides(agents []uint16) {
	sides, sum := c.chunk.sides, byte(0)
	for n := 0; sides != nil && n < len(agents); n++ {
		if s := sides[agents[n]%ChunkSize]; s != nil && len(s.Inboxes) > 0 && len(s.Inboxes[0].Queue) > 0 {
			in := &s.Inboxes[0]
			first := &in.Queue[0]
			lastByte := unsafe.Add(unsafe.Pointer(first), unsafe.Sizeof(*first)-1)
			sum += byte(s.Lag) + byte(len(in.Broadcasts)) + byte(first.Tag()) + *(*byte)(lastByte)
		}
	}
	c.sorter.warmth = sum
}

// WarmHandles reads what checking the handles will, if they are for this pool.
func WarmHandles[E ~uint64](p *Pool, handles []E) {
	chunks, sum := p.chunks, byte(0)
	for _, e := range handles {
		if slot := uint(e % maxSlots); slot/ChunkSize < uint(len(chunks)) {
			sum += byte(chunks[slot/ChunkSize].Generation[slot%ChunkSize])
		}
	}
	p.warmth = sum
}
