package replay

// How a recorder fills a frame.

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	"github.com/statetree-go/statetree/internal/capture"
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/stage"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

func (r *Recorder) finishFrame() (err error) {
	f := &r.frame
	if f.After, err = r.look(true); err != nil {
		return err
	}
	for _, agent := range slices.SortedFunc(maps.Keys(r.entries), byPlace) {
		f.Entries = append(f.Entries, *r.entries[agent])
	}
	clear(r.entries)
	return r.reel.add(f, r.options.last)
}

// byPlace orders agents by population and index.
func byPlace(a, b statetree.Entity) int {
	return cmp.Or(cmp.Compare(castOf(a), castOf(b)), cmp.Compare(crowd.Index(a), crowd.Index(b)), cmp.Compare(a, b))
}

// look notes all that has changed since the last look: before a move its inputs, and after it its outcome.
func (r *Recorder) look(after bool) (*stage.Clock, error) {
	sc, err := r.survey(r.options)
	if err == nil {
		err = cmp.Or(r.tracker.prepare(sc), r.noteSetup(sc))
	}
	if err != nil {
		return nil, err
	}
	var hash form.Hash
	seen := 0
	sc.each(func(agent statetree.Entity, a *vm.Agent, sources []source) {
		own := r.tracker.trackOf(agent)
		if seen++; a != nil {
			sc.setTap(agent, own.tap)
		}
		change, failed := r.tracker.refresh(agent, own, a, sources, after)
		if err = cmp.Or(err, failed); err == nil && after {
			err = r.tracker.addTo(&hash, agent, own, a)
		}
		if err == nil {
			err = r.note(agent, own.tap, change, after)
		}
	})
	if seen < len(r.tracker.tracks) {
		for agent, own := range r.tracker.tracks {
			if own.look != r.tracker.looks {
				err = cmp.Or(err, r.note(agent, own.tap, []any{}, after))
				delete(r.tracker.tracks, agent)
			}
		}
	}
	if after && r.world != nil && r.frame.Kind != stage.Kind(Begin) {
		r.frame.Deferred = r.world.Deferred()
	}
	addDeferred(&hash, r.frame.Deferred)
	r.frame.Hash = uint64(hash)
	return sc.clock, err
}

func (r *Recorder) noteSetup(sc *scene) (err error) {
	for n, p := range sc.casts {
		if sc.setup.Casts[n].Program, err = r.reel.numberOf(p.Unit); err != nil {
			return err
		}
	}
	if err := sc.checkRoom(sc.clock); err != nil {
		return err
	}
	if !reflect.DeepEqual(r.setup, &sc.setup) {
		r.setup = new(sc.setup)
		r.frame.Setup = r.setup
	}
	return nil
}

// note adds to the frame what has changed of an agent, and empties its tap.
func (r *Recorder) note(agent statetree.Entity, tap *capture.Log, change any, after bool) (err error) {
	if change == nil && len(tap.Records)+len(tap.Mail) == 0 {
		return tap.Err
	}
	e := r.entries[agent]
	if e == nil {
		e = &entry{Agent: agent}
		r.entries[agent] = e
	}
	for _, record := range tap.Records {
		e.Trace = append(e.Trace, packed(record))
	}
	into := &e.Outcome
	if !after {
		into, e.Early = &e.Input, len(e.Trace)
	}
	if err = tap.Err; change != nil && err == nil {
		*into, err = codec.Marshal(change)
	}
	if len(tap.Mail) > 0 && err == nil {
		e.Mail, err = codec.Marshal(tap.Mail)
		if first := slices.Index(r.frame.Agents, agent); first >= 0 && slices.Contains(r.frame.Agents[first+1:], agent) {
			err = fmt.Errorf("%s took mail in an Update that lists it twice", value.Text(value.Entity(agent)))
		}
	}
	tap.Records, tap.Mail = tap.Records[:0], nil
	return err
}
