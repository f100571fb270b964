package vm

import (
	"iter"
	"math/bits"
)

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

func (b *bitset) intersect(others *bitset) {
	for n, word := range others {
		b[n] &= word
	}
}

func (b *bitset) empty() bool {
	some := uint64(0)
	for _, word := range b {
		some |= word
	}
	return some == 0
}

func (b *bitset) full() bool {
	all := ^uint64(0)
	for _, word := range b {
		all &= word
	}
	return all == ^uint64(0)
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

// list writes the members in order.
func (b *bitset) list(into *[ChunkSize]uint16) []uint16 {
	n := 0
	for i := range b.all() {
		into[n%ChunkSize] = i
		n++
	}
	return into[:n]
}
