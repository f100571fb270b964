package replay

// Agents without the game's code: their states are loaded against the manifest's
// stand-ins. The invariant of the raw pointers here: one that comes with a type points at a value of it.

import (
	"cmp"
	"log/slog"
	"reflect"
	"slices"
	"unsafe"

	"github.com/fxamacker/cbor/v2"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/capture"
	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/persist"
	"github.com/statetree-go/statetree/internal/private"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

func compileRecipe(recipe *compile.Recipe, nodes *statetree.Registry) (*compile.Unit, error) {
	var problems diag.List
	unit, err := recipe.Compile((*catalog.Registry)(nodes), &problems)
	if unit == nil {
		return nil, diag.Refusal[statetree.Problems](err, &problems)
	}
	return unit, err
}

type privateHolder = private.Holder[private.Recording]

// privateRecording is the recording as the debugger sees it.
type privateRecording Recording

func (r *privateRecording) OfWorld() bool { return r.body.World }

func (r *privateRecording) Program(frame int, agent statetree.Entity) (*vm.Program, error) {
	return (*Recording)(r).programOf(frame, agent)
}

func (r *privateRecording) Moved(frame int, agent statetree.Entity) bool {
	input := r.histories[agent].entryAt(frame).Input
	var parts struct {
		State struct {
			Path cbor.RawMessage `cbor:"path"`
		} `cbor:"state"`
	}
	// What is no mapping of patches replaces the whole.
	return frame == 0 || len(input) > 0 && (codec.Unmarshal(input, &parts) != nil || len(parts.State.Path) > 0)
}

func (r *privateRecording) StateAfter(frame int, agent statetree.Entity) (*vm.Agent, error) {
	a, _, err := (*Recording)(r).loadAgent(frame, agent, true)
	return a, err
}

func (r *privateRecording) Before(frame int, agent statetree.Entity) (*statetree.Instance, error) {
	return (*Recording)(r).instance(frame, agent, frame == 0)
}

// programOf compiles each program when it is first wanted, and only once, even if that fails.
func (r *Recording) programOf(frame int, agent statetree.Entity) (*vm.Program, error) {
	if !r.exists(frame, agent) {
		return nil, ErrNoAgent
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	number := r.setups[frame].Populations[populationOf(agent)].Program
	made, known := r.programs[number]
	if !known {
		made.program, made.err = r.compileStandIns(r.body.Programs[number])
		r.programs[number] = made
	}
	return made.program, made.err
}

type compiled struct {
	program *vm.Program
	err     error
}

func (r *Recording) compileStandIns(recipe *compile.Recipe) (*vm.Program, error) {
	nodes, err := r.standIns()
	if err != nil {
		return nil, err
	}
	unit, err := compileRecipe(recipe, nodes)
	if err != nil {
		return nil, err
	}
	capture.UseRecordedLines(unit.Program())
	return unit.Program(), nil
}

func (r *Recording) readManifest() (*statetree.Registry, error) {
	var problems diag.List
	nodes := statetree.NewRegistry()
	if n := syntax.Parse("the recording's manifest", []byte(r.body.Manifest), &problems); n != nil {
		(*catalog.Registry)(nodes).ReadManifest(n, &problems)
	}
	if problems.Failed() {
		return nil, diag.Refusal[statetree.Problems](nil, &problems)
	}
	return nodes, nil
}

// Instance makes a lone instance that stands as an agent did after a frame, for
// [statetree.Get] or to play on from there. It runs stand-ins for the game's nodes.
// Its records and services have their recorded values, or else are zero.
func (r *Recording) Instance(frame int, agent statetree.Entity) (*statetree.Instance, error) {
	return r.instance(frame, agent, true)
}

func (r *Recording) mappingOf(frame int, agent statetree.Entity, after bool) (form.Doc, error) {
	if after {
		return r.mappingAt(frame, agent)
	}
	doc, err := r.mappingAt(frame-1, agent)
	if err != nil {
		return nil, err
	}
	return patched(doc, r.histories[agent].entryAt(frame).Input)
}

func (r *Recording) loadAgent(frame int, agent statetree.Entity, after bool) (*vm.Agent, form.Doc, error) {
	program, err := r.programOf(frame, agent)
	if err != nil {
		return nil, nil, err
	}
	doc, err := r.mappingOf(frame, agent, after)
	if err != nil {
		return nil, nil, err
	}
	var in persist.Setting
	if clock := r.body.Frames[frame].Before; r.body.World {
		if after {
			clock = r.body.Frames[frame].After
		}
		in = persist.Setting{Now: clock.Now, Updates: clock.Populations[populationOf(agent)].Updates}
	}
	a, err := capture.AgentFrom(program, partOf(doc, stateKey), partOf(doc, debugKey), in)
	return a, doc, err
}

func (r *Recording) instance(frame int, agent statetree.Entity, after bool) (*statetree.Instance, error) {
	a, own, err := r.loadAgent(frame, agent, after)
	if err != nil {
		return nil, err
	}
	shared := own
	if agent != 0 {
		if shared, err = r.mappingOf(frame, 0, after); err != nil {
			return nil, err
		}
	}
	s, p, host := r.setups[frame], a.Program(), a.OwnHost()
	host.Self, host.Client, host.Logger = value.Entity(cmp.Or(agent, s.Self)), s.Client, slog.New(slog.DiscardHandler)
	data := s.Populations[populationOf(agent)].Data
	for i, space := range p.Spaces {
		if space.Own {
			continue
		}
		t := p.Universe.Of(space.Type)
		at := slices.IndexFunc(data, func(d datum) bool { return d.Space != "" && d.Space == space.Name })
		if at < 0 && space.Optional {
			continue
		}
		a.SetSpace(uint8(i+1), t.New())
		if from := own; at >= 0 {
			if data[at].Shared {
				from = shared
			}
			fill(p.Universe, t, a.SpaceAt(uint8(i+1)), partOf(from, dataKey)[data[at].Key])
		}
	}
	return (*statetree.Instance)(a.Wrapper()), nil
}

// fill stores as much of a recorded value as a stand-in has room for.
func fill(u *value.Universe, t *value.Type, at unsafe.Pointer, recorded any) {
	if doc, ok := recorded.(form.Doc); ok && t.Kind == value.KindHost && t.Go.Kind() == reflect.Struct {
		for _, field := range u.Fields(t.Go) {
			fill(u, field.Type, unsafe.Add(at, field.Offset), doc[field.Name])
		}
		return
	}
	_ = form.Coder{}.Decode(form.NewMaker(u).Of(t), at, recorded) // what does not fit stays zero
}
