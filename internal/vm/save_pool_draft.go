package vm

// Loading and reloading a pool, by way of a draft that nothing runs.

import (
	"fmt"
	"slices"
	"time"

	"github.com/statetree-go/statetree/internal/form"
)

// Draft is a pool that is being read. Nothing runs until it is committed.
type Draft struct {
	pool    *Pool
	repairs map[int]repairs // by slot
	reload  bool
}

// Accounts reports whether each slot is free, used up, or that of one of so many agents.
// A slot takes one byte of a save and a whole block of a draft.
func (r Roster) Accounts(agents int) bool {
	left := len(r.Generations) - len(r.Free) - agents
	for _, generation := range r.Generations {
		if generation == 1<<generationBits {
			left--
		}
	}
	return left == 0
}

// NewDraft starts a pool like p with the slots of a roster, all empty.
func (p *Pool) NewDraft(roster Roster, now time.Duration) (*Draft, error) {
	var r reader
	q := p.Blank(now)
	q.slots, q.free, q.nextStart = len(roster.Generations), slices.Clone(roster.Free), roster.NextStart
	q.updates, q.delta, q.skipping = roster.Updates, min(max(roster.Delta, 0), now), roster.Skipping
	if !r.demand(q.slots <= maxSlots && q.nextStart >= 0 && q.nextStart < max(q.slots, 1), "a population's slots are out of range") {
		return nil, r.err
	}
	listed := make([]bool, q.slots)
	for _, slot := range q.free {
		if !r.demand(slot < uint32(q.slots) && !listed[slot] && roster.Generations[slot]%2 == 0 && roster.Generations[slot] < 1<<generationBits, "a free slot is in use") {
			return nil, r.err
		}
		listed[slot] = true
	}
	for generations := range slices.Chunk(roster.Generations, ChunkSize) {
		ch := q.newChunk()
		copy(ch.generation[:], generations)
		r.demand(slices.Max(generations) <= 1<<generationBits, "a generation is out of range")
		q.chunks = append(q.chunks, ch)
	}
	return &Draft{pool: q, repairs: map[int]repairs{}}, r.err
}

// Pool is what has been read so far.
func (d *Draft) Pool() *Pool { return d.pool }

// Add reads the agent of a slot. It numbers signals by a function that may refuse one.
func (d *Draft) Add(slot int, doc form.Doc, how Loading, signal func(name string) (int, error)) error {
	p := d.pool
	rebuilt, err := p.Peek(slot).Rebuild(p.program, doc, how)
	if err != nil {
		return err
	}
	d.put(slot, rebuilt, nil, func(a *Agent) { a.Assume(rebuilt) })
	return p.readSchedule(slot, doc, signal)
}

func (p *Pool) readSchedule(slot int, doc form.Doc, signal func(name string) (int, error)) error {
	var r reader
	ch, i := p.locate(slot)
	in := r.doc(doc, "schedule")
	interval, behind := time.Duration(r.number(in, "interval")), time.Duration(r.number(in, "behind"))
	if r.demand(interval >= 0 && behind >= 0, "a time is negative") && (interval > 0 || behind > 0 || p.Driven) {
		ch.pace(i, p.now-behind).interval = interval
	}
	if r.flag(in, "asleep") && ch.running.has(i) && p.keepsOwnBeat(ch, i) {
		ch.alarm[i] = max(time.Duration(r.number(in, "alarm")), 0)
		ch.sleep(i)
	}
	for _, name := range listOf[string](&r, in, "signals") {
		number, err := signal(name)
		if err != nil {
			return err
		}
		ch.note(i, number)
	}
	return r.err
}

// put makes a slot hold an agent that is awake, and needs the general code.
func (d *Draft) put(slot int, rebuilt *Rebuilt, own *side, assume func(*Agent)) {
	p := d.pool
	ch, i := p.locate(slot)
	a := p.Peek(slot)
	a.side, a.now = own, p.now
	assume(a)
	p.reader.wasPaused = false
	p.reader.store(false)
	p.count++
	if !rebuilt.none() {
		d.repairs[slot] = rebuilt.repairs
	}
	if ch.running.has(i) {
		*ch.wakeOf(i) = 0
	}
}

// Commit makes p what has been read. Mend must follow, once the host's records are in place.
func (d *Draft) Commit(p *Pool) { p.take(d.pool) }

// Mend is [Agent.Mend] for the agents of the pool that a cursor is of.
func (d *Draft) Mend(c *Cursor) {
	for _, ch := range c.pool.chunks {
		for i := range ch.running.all() {
			slot := ch.slot(i)
			c.visitQuietly(slot, func(a *Agent) { a.Mend(&Rebuilt{repairs: d.repairs[slot]}, !d.reload) })
			for n := 0; n < len(ch.signals) && c.pool.hearsSignals && ch.running.has(i); n++ {
				if ch.signals[n].has(i) {
					*ch.wakeOf(i) = 0
				}
			}
		}
	}
}

// Succeed makes the cursor carry on from one of the pool that a reload has replaced.
func (c *Cursor) Succeed(old *Cursor) { c.Transitions, c.agent.host.Reloaded = old.Transitions, true }

// Reload sheds every agent of the cursor's pool, and moves it to the same slot of
// a new pool, which is the draft's. The old pool must not be used again.
func (c *Cursor) Reload(change Reload, prototype *Agent, options PoolOptions) (*Draft, error) {
	old := c.pool
	d, err := NewPool(prototype, options, old.now).NewDraft(old.Roster(), old.now)
	if err != nil {
		return nil, err
	}
	d.reload = true
	for slot := range old.slots {
		if old.Entity(slot) == 0 {
			continue
		}
		var reloaded *Reloaded
		if c.visitQuietly(slot, func(a *Agent) { reloaded, err = a.Shed(change) }); err != nil {
			return nil, fmt.Errorf("reloading an agent: %w", err)
		}
		from, i := old.locate(slot)
		d.put(slot, reloaded.Rebuilt, from.sideOf(i), func(a *Agent) { a.Adopt(reloaded) })
		to, _ := d.pool.locate(slot)
		if from.paced.has(i) {
			to.pace(i, from.paces[i].last).interval = from.paces[i].interval
		}
		if old.keepsOwnBeat(from, i) && to.running.has(i) && !from.awake.has(i) {
			to.alarm[i] = from.alarm[i]
			to.sleep(i)
		}
	}
	for index, ch := range old.chunks {
		d.pool.chunks[index].signals = ch.signals
	}
	return d, nil
}

// assume is the cursor's part of [Agent.Assume].
func (c *Cursor) assume(elapsed time.Duration) {
	ch, i := c.chunk, c.at
	ch.started[i], ch.lane[i], c.touched = c.agent.now-elapsed, 0, true
	if c.agent.Status() == Unset && !ch.unstarted.has(i) {
		ch.unstarted.set(i)
		c.pool.unstarted++
	}
}
