package vm

// Snapshots of a pool. As for one agent, a snapshot is a pool that never runs.
// The invariant of the raw pointers here: both pools have the same program.

import (
	"time"

	"github.com/statetree-go/statetree/internal/value"
)

// Blank is an empty pool like p, whose clock stands at now.
func (p *Pool) Blank(now time.Duration) *Pool { return NewPool(p.prototype, p.PoolOptions, now) }

// CopyFrom makes the pool the same as another of its program, in the memory that
// it has. Its own handles die. An agent that is in both keeps its tracer.
func (p *Pool) CopyFrom(from *Pool) error {
	p.take(from)
	if !p.program.keys().shares {
		return nil
	}
	for a := range p.agents() {
		if err := a.detach(); err != nil {
			return err
		}
	}
	return nil
}

func (p *Pool) take(from *Pool) {
	p.stranded = false
	for _, ch := range p.chunks[min(len(from.chunks), len(p.chunks)):] {
		p.copySides(ch, nil)
	}
	p.chunks = p.chunks[:min(len(from.chunks), cap(p.chunks))]
	for index, source := range from.chunks {
		if index == len(p.chunks) {
			p.chunks = append(p.chunks, nil)
		}
		if p.chunks[index] == nil {
			p.chunks[index] = p.newChunk()
			p.chunks[index].index = index
		}
		p.copyChunk(p.chunks[index], source, from.used(source))
	}
	p.slots, p.free, p.count = from.slots, append(p.free[:0], from.free...), from.count
	p.unstarted, p.nextStart, p.stepEnds = from.unstarted, from.nextStart, from.stepEnds
	p.now, p.delta, p.updates, p.skipping = from.now, from.delta, from.updates, from.skipping

	p.mu.Lock()
	defer p.mu.Unlock()
	p.alerted = p.alerted[:0]
}

func (p *Pool) copyChunk(to, from *chunk, used int) {
	copyBytes(to.blocks, from.blocks, uintptr(used)*p.blockSize)
	if p.boxed != nil {
		p.boxed.CopyList(value.List{Data: to.boxed}, value.List{Data: from.boxed, Len: used})
	}
	*to.schedule, *to.started = *from.schedule, *from.started
	p.copySides(to, from)
	*to.generation = *from.generation
	if from.paces != nil {
		if to.paces == nil {
			to.paces = new([ChunkSize]pace)
		}
		*to.paces = *from.paces
	}
	to.signals = append(to.signals[:0], from.signals...)
	to.running, to.awake, to.unstarted, to.starting, to.paced = from.running, from.awake, from.unstarted, from.starting, from.paced
	to.dozing, to.rowAlarm, to.firstAlarm = from.dozing, from.rowAlarm, from.firstAlarm
}

// copySides must come before the generations are copied. From may be nil.
func (p *Pool) copySides(to, from *chunk) {
	var sides *[ChunkSize]*side
	if from != nil && from.sides != nil {
		if sides = from.sides; to.sides == nil {
			to.sides = new([ChunkSize]*side)
		}
	}
	for i := 0; to.sides != nil && i < ChunkSize; i++ {
		s, source := to.sides[i], (*side)(nil)
		if sides != nil {
			source = sides[i]
		}
		if s == nil && source == nil {
			continue
		}
		if s == nil {
			s = p.spare.take()
		}
		s.tap = nil // a recorder taps whoever it finds
		if s.copyFrom(source); from == nil || from.generation[i] != to.generation[i] {
			s.tracer = nil
		}
		p.stranded = p.stranded || len(s.stranded) > 0
		if source == nil && s.tracer == nil {
			p.spare, to.sides[i] = append(p.spare, s), nil
		} else {
			to.sides[i], to.lane[i] = s, 0
		}
	}
}

// Reissue is [Agent.Reissue] for every agent of a pool that has been restored.
func (c *Cursor) Reissue() {
	switch p := c.pool; {
	case p.program.Restores():
		for _, ch := range p.chunks {
			for i := range ch.running.all() {
				c.visitQuietly(ch.slot(i), (*Agent).Reissue)
			}
		}
	case p.program.governed || p.stranded:
		c.visitWhere(func(s *side) bool { return len(s.stranded) > 0 || s.governance != nil && s.governance.backed }, (*Agent).Reissue)
	}
}
