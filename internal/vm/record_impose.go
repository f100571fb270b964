package vm

// Making an agent of a replay what the recording says. Unlike a load, this
// leaves the rows that go on with their handles and their data that is not saved.
// The invariant of the raw pointers here: both agents have the same program.

import (
	"cmp"
	"errors"
	"slices"
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/value"
)

// Keep says which of the rows that are open before and after an imposing go on.
type Keep uint8

// The choices.
const (
	KeepNone Keep = iota
	KeepUnchanged
	KeepAll
)

// Imposed is the running rows that came from the recording. Their work needs reissuing.
type Imposed []*Task

// Impose gives a lone agent a state that a scribe wrote down.
func (a *Agent) Impose(state form.Doc, keep Keep) (Imposed, error) {
	doc, how := unfix(state, Setting{})
	next, imposed, err := a.rebuildKeeping(doc, how, keep)
	if err == nil {
		a.Adopt(next)
	}
	return imposed, err
}

// Reissue calls the rows' Restored. Whatever that does to the agent, the next imposing undoes.
func (rows Imposed) Reissue(a *Agent) {
	a.betweenUpdates(func() {
		for _, t := range rows {
			a.notify(t, t.Restored)
		}
	})
}

func (a *Agent) rebuildKeeping(doc form.Doc, how Loading, keep Keep) (next *Reloaded, imposed Imposed, err error) {
	rebuilt, err := a.Rebuild(a.host.Program, doc, how)
	if err != nil {
		return nil, nil, err
	}
	next, old := &Reloaded{rebuilt, map[*Task]*Task{}}, a.openRows()
	for _, t := range rebuilt.agent.openRows() {
		data := a.host.Program.keys().rows[t.ID].data
		switch {
		case slices.Contains(old, t) && keep != KeepNone && (keep == KeepAll || a.sameData(t, data, rebuilt.agent)):
			next.kept[t], err = t, cmp.Or(err, a.lendData(t, data, rebuilt.agent))
		case t.Restored != nil && rebuilt.agent.mark(t).running():
			imposed = append(imposed, t)
		}
	}
	for _, t := range old {
		if next.kept[t] == nil && a.side != nil {
			a.side.mailbox.close(t)
		}
	}
	return next, imposed, err
}

func (a *Agent) sameData(t *Task, data *nodeData, other *Agent) bool {
	var own, others hasher
	if data != nil {
		own.data(t, data, a.DataOf(t), true)
		others.data(t, data, other.DataOf(t), true)
	}
	return own == others
}

// lendData gives the other agent this one's data for a row, with the saved values that the other had.
func (a *Agent) lendData(t *Task, data *nodeData, other *Agent) (err error) {
	if data == nil {
		return nil
	}
	own, wanted := a.DataOf(t), other.DataOf(t)
	settle := func(f *form.Form, to, from unsafe.Pointer) {
		if f.Foreign == nil && !f.Equal(to, from) {
			encoded, failed := form.Coder{}.Encode(f, from)
			err = cmp.Or(err, failed, form.Coder{}.Decode(f, to, encoded))
		}
	}
	for i := range data.parts {
		p := &data.parts[i]
		settle(p.form, p.in(own), p.in(wanted))
	}
	if data.hooks.form != nil {
		settle(data.hooks.form, data.hooks.in(own), data.hooks.in(wanted))
	}
	t.DataType.Copy(wanted, own)
	return t.blame("load", "its data", err)
}

// Tempo is what a recording holds of a pool apart from its agents.
type Tempo struct {
	Slots     int           `cbor:"slots"`
	NextStart int           `cbor:"next_start,omitempty"`
	Updates   uint32        `cbor:"updates"`
	Delta     time.Duration `cbor:"delta"`
	Skipping  bool          `cbor:"skipping,omitempty"`
}

// Tempo describes the pool.
func (p *Pool) Tempo() Tempo { return Tempo{p.slots, p.nextStart, p.updates, p.delta, p.skipping} }

// SetTempo is the inverse of Tempo. Slots that it takes away must be empty.
func (p *Pool) SetTempo(tempo Tempo, now time.Duration) error {
	var r reader
	r.demand(tempo.Slots >= 0 && tempo.Slots <= maxSlots && tempo.NextStart >= 0 && tempo.NextStart < max(tempo.Slots, 1), "a population's slots are out of range")
	for slot := max(tempo.Slots, 0); slot < p.slots; slot++ {
		r.demand(p.Entity(slot) == 0, "an agent has no place")
	}
	if r.err != nil {
		return r.err
	}
	for _, ch := range p.chunks {
		p.endDozing(ch)
	}
	p.stepEnds = [recentSteps]time.Duration{} // the clock may go back
	for len(p.chunks)*ChunkSize < tempo.Slots {
		p.chunks = append(p.chunks, p.newChunk())
	}
	p.chunks = p.chunks[:(tempo.Slots+ChunkSize-1)/ChunkSize]
	p.slots, p.nextStart, p.updates, p.skipping = tempo.Slots, tempo.NextStart, tempo.Updates, tempo.Skipping
	p.now, p.delta = now, min(max(tempo.Delta, 0), now)
	return nil
}

// Erase takes an agent away with no Exit.
func (p *Pool) Erase(slot int) {
	ch, i := p.locate(slot)
	ch.sideOf(i).copyFrom(nil)
	ch.running.unset(i)
	ch.awake.unset(i)
	ch.lane[i] = 0
	p.Remove(slot)
	p.free = p.free[:0] // the recording says where new agents go
}

// Impose is [Agent.Impose] for the agent with a handle, which is made if its slot is empty.
func (p *Pool) Impose(e value.Entity, state form.Doc, signals []string, keep Keep) (Imposed, error) {
	var r reader
	slot, generation := SlotOf(e), uint32(e>>(slotBits+poolBits))
	if !r.demand(slot < p.slots && generation%2 == 1 && (p.Has(e) || p.Entity(slot) == 0), "an agent has no place") {
		return nil, r.err
	}
	ch, i := p.locate(slot)
	if !p.Has(e) {
		p.copyPrototype(ch, i)
		ch.generation[i] = generation
		p.count++
	}
	doc, how := unfix(state, Setting{Now: p.now})
	a := p.Peek(slot)
	own := a.side
	next, imposed, err := a.rebuildKeeping(doc, how, keep)
	if err != nil {
		return nil, err
	}
	p.leaveQueue(ch, i)
	ch.unschedule(i)
	p.count-- // put counts it
	(&Draft{pool: p, repairs: map[int]repairs{}}).put(slot, next.Rebuilt, own, func(a *Agent) { a.Adopt(next) })
	return imposed, p.readSchedule(slot, doc, func(name string) (int, error) {
		if bit := slices.Index(signals, name); bit >= 0 {
			return bit, nil
		}
		return 0, errors.Join(ErrDamaged, errors.New("an agent has a signal that its world does not know"))
	})
}

// ReissueIn is [Imposed.Reissue] for the agent in a slot.
func (rows Imposed) ReissueIn(c *Cursor, slot int) { c.visitQuietly(slot, rows.Reissue) }
