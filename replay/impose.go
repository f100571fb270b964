package replay

// Making the agents of a double what the recording says.

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	"github.com/statetree-go/statetree/internal/capture"
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/persist"
	"github.com/statetree-go/statetree/internal/pool"
	"github.com/statetree-go/statetree/internal/stage"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
	"github.com/statetree-go/statetree/trace"
)

// sameMap reports whether a patch has left a part of a mapping alone.
func sameMap(old, now form.Doc, key string) bool {
	return reflect.ValueOf(partOf(old, key)).Pointer() == reflect.ValueOf(partOf(now, key)).Pointer()
}

// keepAfter says which rows go on, given what the game caused between two frames.
func keepAfter(early []record) persist.Keep {
	if slices.ContainsFunc(early, func(r record) bool { return r.Kind == trace.TaskEntered }) {
		return persist.KeepNone
	}
	return persist.KeepUnchanged
}

// poolOf is nil for a lone instance, and for a handle of no population.
func (d *double) poolOf(agent statetree.Entity) *pool.Pool {
	if d.world == nil || agent == 0 || castOf(agent) >= len(d.layout.casts) {
		return nil
	}
	return d.layout.casts[castOf(agent)].Pool
}

// find is nil for an agent that is not there.
func (d *double) find(agent statetree.Entity) *vm.Agent {
	if pool := d.poolOf(agent); pool != nil && pool.Has(value.Entity(agent)) {
		return pool.Peek(crowd.Index(agent))
	}
	return d.lone
}

func (d *double) erase(agent statetree.Entity) {
	if pool := d.poolOf(agent); pool != nil && pool.Has(value.Entity(agent)) {
		pool.Erase(crowd.Index(agent))
		for _, s := range d.layout.own[castOf(agent)] {
			delete(d.places, place{agent, s.Key})
		}
		delete(d.tracker.tracks, agent)
	}
}

func (d *double) setClock(clock *stage.Clock) error {
	if d.world == nil {
		return nil
	}
	if err := d.layout.checkRoom(clock); err != nil {
		return err
	}
	d.signals = clock.Signals
	return d.world.SetClock(*clock)
}

// look is the double's scene as it is now.
func (d *double) look() *scene {
	if d.world != nil {
		d.signals = d.world.Clock().Signals
		d.tracker.scribe.Signals = d.signals
	}
	return d.layout
}

func (d *double) carryOut(o order, doc form.Doc) (rows capture.Overwritten, err error) {
	pool := d.poolOf(o.agent)
	if o.agent != 0 && pool == nil {
		return nil, damaged("an agent has no population")
	}
	if o.data {
		err = d.imposeData(o.agent, partOf(doc, dataKey))
	}
	switch {
	case err != nil || !o.state || d.lone == nil && pool == nil:
		return nil, err
	case pool != nil:
		rows, err = capture.OverwriteIn(pool, value.Entity(o.agent), partOf(doc, stateKey), d.signals, o.keep)
	default:
		if rows, err = capture.Overwrite(d.lone, partOf(doc, stateKey), o.keep); err == nil && d.lone.Status() == vm.Running {
			err = d.checkSupplied()
		}
	}
	if err == nil {
		d.layout.setTap(o.agent, d.tracker.trackOf(o.agent).tap)
	}
	return rows, err
}

func (d *double) checkSupplied() error {
	if err := d.lone.Supplied(); err != nil {
		return otherGame("%w", err)
	}
	return nil
}

func (d *double) imposeData(agent statetree.Entity, data form.Doc) error {
	sources := d.layout.shared
	if agent != 0 {
		sources = d.layout.own[castOf(agent)]
	}
	for i := range sources {
		s, own := &sources[i], place{agent, sources[i].Key}
		switch {
		case data[s.Key] == nil:
			delete(d.places, own)
			continue
		case agent == 0 || d.places[own] != nil:
		case d.given[s.of] != nil && d.given[s.of](agent) != nil:
			d.places[own] = d.given[s.of](agent)
		default:
			d.places[own] = s.form.Type.New()
		}
		if err := (form.Coder{}).Decode(s.form, s.find(agent), data[s.Key]); err != nil {
			return fmt.Errorf("cannot load %s: %w", s.Key, err)
		}
	}
	return nil
}

func (d *double) reissue(agent statetree.Entity, rows capture.Overwritten) {
	if d.lone != nil {
		rows.Reissue(d.lone)
		return
	}
	rows.ReissueIn(d.layout.casts[castOf(agent)].Cursor, crowd.Index(agent))
	d.world.DropDeferred()
}

// post has an agent take mail in the next move.
func (d *double) post(agent statetree.Entity, mail []form.Doc) error {
	a := d.find(agent)
	if a == nil || !a.Recorded() {
		return damaged("there is mail for no agent")
	}
	d.tracker.trackOf(agent).tap.Mail = mail
	if a.Expect(); d.world != nil {
		d.poolOf(agent).Rouse(crowd.Index(agent))
	}
	return nil
}
