package replay

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/capture"
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/patch"
	"github.com/statetree-go/statetree/internal/persist"
	"github.com/statetree-go/statetree/internal/vm"
	"github.com/statetree-go/statetree/trace"
)

// tracker follows the agents of a subject from one pass over them to the next. A quick
// sum tells which have changed, and only those are written down again.
type tracker struct {
	tracks map[statetree.Entity]*track
	newLog func() *capture.Log
	writer persist.StateWriter
	forms  map[reflect.Type]*form.Form
	passes int
}

type track struct {
	log  *capture.Log
	pass int // the last in which the agent was there

	program                     *vm.Program
	quickStateSum, quickDataSum form.Hash
	state, data, debug          form.Doc // a run keeps only data
	last                        *trace.Transition
	stateSum, dataSum           uint64
	summed                      bool
}

func newTracker(newLog func() *capture.Log) *tracker {
	return &tracker{tracks: map[statetree.Entity]*track{}, newLog: newLog, forms: map[reflect.Type]*form.Form{}}
}

func (t *tracker) trackOf(agent statetree.Entity) *track {
	own := t.tracks[agent]
	if own == nil {
		own = &track{log: t.newLog()}
		t.tracks[agent] = own
	}
	return own
}

// prepare gives an inventory's sources their forms, and refuses those that have none.
func (t *tracker) prepare(inv *inventory) error {
	if t.passes++; inv.clock != nil {
		t.writer.Signals = inv.clock.Signals
	}
	for _, sources := range append([][]source{inv.shared}, inv.own...) {
		for i := range sources {
			s := &sources[i]
			if s.form = t.formOf(inv, s.of); s.form.Foreign != nil {
				return fmt.Errorf("cannot record %s: %w; or leave it out with replay.Given", s.Key, s.form.Refusal())
			}
		}
	}
	return nil
}

func (t *tracker) formOf(inv *inventory, of reflect.Type) *form.Form {
	if t.forms[of] == nil {
		t.forms[of] = form.NewMaker(inv.populations[0].Unit.Program().Universe).For(of)
	}
	return t.forms[of]
}

// stateChanged reports whether the agent differs from when this was last asked.
func (t *tracker) stateChanged(own *track, a *vm.Agent) bool {
	sum := t.writer.Sum(a)
	changed := sum != own.quickStateSum || a.Program() != own.program
	own.quickStateSum, own.program, own.summed = sum, a.Program(), own.summed && !changed
	return changed
}

// refreshData reports whether the agent's data had changed.
func (own *track) refreshData(agent statetree.Entity, sources []source) (changed bool, err error) {
	var sum form.Hash
	for i := range sources {
		if at := sources[i].find(agent); at != nil {
			sum.Text(sources[i].Key)
			sum.Value(sources[i].form, at)
		}
	}
	if sum == own.quickDataSum {
		return false, nil
	}
	own.quickDataSum, own.data = sum, form.Doc{}
	for i := 0; i < len(sources) && err == nil; i++ {
		if at := sources[i].find(agent); at != nil {
			if own.data[sources[i].Key], err = (form.Coder{}).Encode(sources[i].form, at); err != nil {
				err = fmt.Errorf("cannot record %s: %w", sources[i].Key, err)
			}
		}
	}
	if err == nil && patch.Weight(own.data) > maxPartWeight {
		err = fmt.Errorf("cannot record %s: it comes to more than %d values; leave it out with replay.Given", own.heaviest(), maxPartWeight)
	}
	own.dataSum = patch.Sum(own.data)
	return true, err
}

func (own *track) heaviest() string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(own.data)), func(a, b string) int { return cmp.Compare(patch.Weight(own.data[a]), patch.Weight(own.data[b])) })
}

// addTo adds an agent, which has just been looked at, to a frame's hash.
func (t *tracker) addTo(hash *form.Hash, agent statetree.Entity, own *track, a *vm.Agent) (err error) {
	if a != nil && !own.summed {
		var state form.Doc
		state, err = t.writer.State(a, false)
		own.stateSum, own.summed = patch.Sum(state), true
	}
	hash.Word(uint64(agent))
	hash.Word(own.stateSum)
	hash.Word(own.dataSum)
	return err
}

// mapping is the agent as a recording has it.
func (own *track) mapping() form.Doc {
	doc := form.Doc{}
	for key, part := range map[string]form.Doc{stateKey: own.state, dataKey: own.data, debugKey: own.debug, lastKey: lastOf(own.last)} {
		if len(part) > 0 {
			doc[key] = part
		}
	}
	return doc
}

// refresh looks at an agent, and gives the patch since the last pass, or nil. What
// only a reading needs is looked at if the agent is to be shown as it is now.
func (t *tracker) refresh(agent statetree.Entity, own *track, a *vm.Agent, sources []source, shown bool) (change any, err error) {
	old, isNew := *own, own.pass == 0
	own.pass = t.passes
	dataChanged, err := own.refreshData(agent, sources)
	stateChanged := a != nil && t.stateChanged(own, a)
	if stateChanged {
		var failed error
		own.state, failed = t.writer.State(a, true)
		if err = cmp.Or(err, failed); err == nil && patch.Weight(own.state) > maxPartWeight {
			err = fmt.Errorf("cannot record an agent whose variables and nodes hold more than %d values", maxPartWeight)
		}
	}
	if a != nil && shown {
		own.debug, own.last = capture.DebugLines(a), a.LastTransition()
	}
	if isNew {
		return []any{own.mapping()}, err
	}
	var parts patch.Parts
	note := func(changed bool, key string, old, now form.Doc) {
		if changed {
			parts.Note(key, patch.Between(orAbsent(old), orAbsent(now)))
		}
	}
	note(stateChanged, stateKey, old.state, own.state)
	note(dataChanged, dataKey, old.data, own.data)
	note(shown, debugKey, old.debug, own.debug)
	if old.last != own.last {
		note(true, lastKey, lastOf(old.last), lastOf(own.last))
	}
	return parts.Patch(), err
}

func orAbsent(doc form.Doc) any {
	if len(doc) == 0 {
		return nil
	}
	return doc
}

func addDeferred(hash *form.Hash, deferred []string) {
	for _, text := range deferred {
		hash.Text(text)
	}
}
