package vm

// Hashing, saving, loading and reloading a pool: each agent as if it were alone, and its place in the schedule.

import (
	"time"

	"github.com/statetree-go/statetree/internal/form"
)

// Roster is what a save holds of a pool apart from its agents.
type Roster struct {
	Generations []uint32      `cbor:"generations"` // by slot; odd where an agent lives
	Free        []uint32      `cbor:"free"`        // the slots that new agents get, from the last back
	NextStart   int           `cbor:"next_start"`
	Updates     uint32        `cbor:"updates"`
	Delta       time.Duration `cbor:"delta"`
	Skipping    bool          `cbor:"skipping"`
}

// Roster describes the pool.
func (p *Pool) Roster() Roster {
	r := Roster{NextStart: p.nextStart, Updates: p.updates, Delta: p.delta, Skipping: p.skipping}
	r.Free = append(r.Free, p.free...) // nil for none, so that equal pools give equal bytes
	for _, ch := range p.chunks {
		r.Generations = append(r.Generations, ch.generation[:]...)
	}
	r.Generations = r.Generations[:p.slots]
	return r
}

// scheduled walks when an agent of a pool is next updated, as far as that changes what it does.
func (w walker) scheduled(signals []string) {
	c := w.host.cursor
	p, ch, i := c.pool, c.chunk, c.at
	w.to.open("schedule")
	beats := p.keepsOwnBeat(ch, i)
	if beats {
		w.to.number("interval", int64(ch.paces[i].interval))
	}
	if ch.running.has(i) && !w.Paused() {
		if ch.paced.has(i) && (beats || ch.paces[i].last != p.now) {
			w.to.number("behind", int64(p.now-p.lastUpdate(ch, i, p.now)))
		}
		if w.to.flag("asleep", beats && !ch.awake.has(i)); w.whole && beats && !ch.awake.has(i) {
			w.to.number("alarm", int64(p.turnOf(ch, i)))
		}
	}
	for n := range ch.signals {
		if ch.signals[n].has(i) {
			w.to.openList("signals")
			w.to.text("", signals[n])
			w.to.close()
		}
	}
	w.to.close()
}

// Hash adds the pool's agents to a sum, with the handles that new ones will get.
func (p *Pool) Hash(sum *form.Hash, signals []string) {
	h := &hasher{*sum}
	for slot := range p.slots {
		ch, i := p.locate(slot)
		if h.Word(uint64(ch.generation[i])); ch.lives(i) {
			w := p.Peek(slot).walker(h, false)
			w.agent()
			w.scheduled(signals)
		}
	}
	for _, slot := range p.free {
		h.Word(uint64(slot))
	}
	h.Word(uint64(p.nextStart))
	*sum = h.Hash
}

// Export is [Agent.Export] with the agent's place in the schedule.
func (p *Pool) Export(slot int, coder form.Coder, signals []string) (form.Doc, error) {
	a, e := p.Peek(slot), &exporter{coder: coder}
	doc, err := e.of(a)
	a.walker(e, true).scheduled(signals)
	delete(doc, "update") // it is the pool's
	return doc, err
}
