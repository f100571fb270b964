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
	"github.com/statetree-go/statetree/internal/private"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

func (r *Recorder) finishFrame() (err error) {
	f := &r.frame
	if f.After, err = r.noteChanges(true); err != nil {
		return err
	}
	for _, agent := range slices.SortedFunc(maps.Keys(r.entries), byPlace) {
		f.Entries = append(f.Entries, *r.entries[agent])
	}
	clear(r.entries)
	return r.frameBuffer.add(f, r.options.last)
}

// byPlace orders agents by population and index.
func byPlace(a, b statetree.Entity) int {
	return cmp.Or(cmp.Compare(populationOf(a), populationOf(b)), cmp.Compare(crowd.Index(a), crowd.Index(b)), cmp.Compare(a, b))
}

// noteChanges notes all that has changed since its last pass over the agents: before a call its inputs, and after it its outcome.
func (r *Recorder) noteChanges(after bool) (*private.Clock, error) {
	inv, err := r.takeInventory(r.options)
	if err == nil {
		err = cmp.Or(r.tracker.prepare(inv), r.noteSetup(inv))
	}
	if err != nil {
		return nil, err
	}
	var hash form.Hash
	seen := 0
	inv.each(func(agent statetree.Entity, a *vm.Agent, sources []source) {
		own := r.tracker.trackOf(agent)
		if seen++; a != nil {
			inv.setLog(agent, own.log)
		}
		change, failed := r.tracker.refresh(agent, own, a, sources, after)
		if err = cmp.Or(err, failed); err == nil && after {
			err = r.tracker.addTo(&hash, agent, own, a)
		}
		if err == nil {
			err = r.note(agent, own.log, change, after)
		}
	})
	if seen < len(r.tracker.tracks) {
		for agent, own := range r.tracker.tracks {
			if own.pass != r.tracker.passes {
				err = cmp.Or(err, r.note(agent, own.log, []any{}, after))
				delete(r.tracker.tracks, agent)
			}
		}
	}
	if after && r.world != nil && r.frame.Kind != private.Kind(Begin) {
		r.frame.Deferred = r.world.Deferred()
	}
	addDeferred(&hash, r.frame.Deferred)
	r.frame.Hash = uint64(hash)
	return inv.clock, err
}

func (r *Recorder) noteSetup(inv *inventory) (err error) {
	for n, p := range inv.populations {
		if inv.setup.Populations[n].Program, err = r.frameBuffer.numberOf(p.Unit); err != nil {
			return err
		}
	}
	if err := inv.checkRoom(inv.clock); err != nil {
		return err
	}
	if !reflect.DeepEqual(r.setup, &inv.setup) {
		r.setup = new(inv.setup)
		r.frame.Setup = r.setup
	}
	return nil
}

// note adds to the frame what has changed of an agent, and empties its log.
func (r *Recorder) note(agent statetree.Entity, log *capture.Log, change any, after bool) (err error) {
	if change == nil && len(log.Records)+len(log.Mail) == 0 {
		return log.Err
	}
	e := r.entries[agent]
	if e == nil {
		e = &entry{Agent: agent}
		r.entries[agent] = e
	}
	for _, record := range log.Records {
		e.Trace = append(e.Trace, packed(record))
	}
	into := &e.Outcome
	if !after {
		into, e.Early = &e.Input, len(e.Trace)
	}
	if err = log.Err; change != nil && err == nil {
		*into, err = codec.Marshal(change)
	}
	if len(log.Mail) > 0 && err == nil {
		e.Mail, err = codec.Marshal(log.Mail)
		if first := slices.Index(r.frame.Agents, agent); first >= 0 && slices.Contains(r.frame.Agents[first+1:], agent) {
			err = fmt.Errorf("%s took mail in an Update that lists it twice", value.Text(value.Entity(agent)))
		}
	}
	log.Records, log.Mail = log.Records[:0], nil
	return err
}
