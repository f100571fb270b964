package engine

// Warming the cache. The loops that do the work meet one miss after another and
// wait for each. These only read, so the processor has many misses on their way
// at once. The invariant of the raw pointers here is the cursor's.

import "unsafe"

// From this many awake agents on, the processor sees for itself that a chunk is read in order.
const sparse = ChunkSize / 4

// warmColumns reads what sorting will, if few agents are awake.
func (c *Cursor) warmColumns() {
	ch, fused := c.chunk, &c.pool.lanes.fused
	if ch.awake.count() >= sparse {
		return
	}
	firstA, strideA := c.columnOf(fused[0].At)
	firstB, strideB := c.columnOf(fused[1].At)
	sum := byte(0)
	for _, i := range ch.awake.list(&c.sorter.slots) {
		sum += byteAt(firstA, strideA, i) + byteAt(firstB, strideB, i) + byte(ch.alarm[i%ChunkSize]) + byte(ch.lane[i%ChunkSize])
	}
	c.sorter.warmth = sum
}

func byteAt(first unsafe.Pointer, stride uintptr, i uint16) byte {
	return *(*byte)(unsafe.Add(first, uintptr(i)*stride))
}

// warmBlocks reads a byte of each agent's block.
func (c *Cursor) warmBlocks(agents []uint16) {
	blocks, sum := &c.bySpace[0], byte(0)
	for _, i := range agents {
		sum += byteAt(blocks.first, blocks.stride, i)
	}
	c.sorter.warmth = sum
}
