package replay

// Showing an agent to a person.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/inspect"
	"github.com/statetree-go/statetree/internal/patch"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
	"github.com/statetree-go/statetree/trace"
)

// Read is what [statetree.Instance.Read] gave for an agent after a frame.
func (r *Recording) Read(frame int, agent statetree.Entity) (trace.Reading, error) {
	a, doc, err := r.loadAgent(frame, agent, true)
	if err != nil {
		return trace.Reading{}, err
	}
	reading, state := inspect.Read(a), partOf(doc, stateKey)
	reading.Last = transitionOf(partOf(doc, lastKey))
	showOwnTypes(reading.Vars, partOf(state, "vars"), a.Program())
	showOwnTypes(reading.Params, partOf(state, "params"), a.Program())
	return reading, nil
}

// showOwnTypes writes the values of the game's own types as they were saved, since a stand-in has other fields.
func showOwnTypes(shown []trace.Value, saved form.Doc, p *vm.Program) {
	for i, v := range shown {
		own := func(declared *vm.Variable) bool {
			t := declared.Type
			if t.Kind == value.KindList {
				t = t.Elem
			}
			return declared.Name == v.Name && t.Kind == value.KindHost
		}
		if saved[v.Name] != nil && slices.ContainsFunc(p.Variables, own) {
			shown[i].Text = patch.Text(saved[v.Name])
		}
	}
}

// Data lists the game's own values that an agent could reach after a frame: its
// records or components, the services, and what was included. It lacks those that were [Given].
func (r *Recording) Data(frame int, agent statetree.Entity) (values []trace.Value, err error) {
	if !r.exists(frame, agent) {
		return nil, ErrNoAgent
	}
	own, err := r.mappingAt(frame, agent)
	shared := own
	if err == nil && agent != 0 {
		shared, err = r.mappingAt(frame, 0)
	}
	if err != nil {
		return nil, err
	}
	listed := map[datum]bool{} // one service may be given under two names
	add := func(d datum) {
		from, place := own, datum{Key: d.Key, Shared: d.Shared}
		if d.Shared {
			from = shared
		}
		if v := partOf(from, dataKey)[d.Key]; v != nil && !listed[place] {
			listed[place] = true
			values = append(values, trace.Value{Name: d.Key, Type: d.Type, Text: patch.Text(v)})
		}
	}
	for _, d := range r.setups[frame].Populations[populationOf(agent)].Data {
		add(d)
	}
	for _, name := range r.setups[frame].Included {
		add(datum{Key: name, Shared: true})
	}
	return values, nil
}

// maxInputs is how many changed values [Recording.Inputs] lists.
const maxInputs = 1000

// Inputs says what reached an agent from outside in a frame, in lines such as
// "vars.health = 20". They are for a person, and their wording may change. In a
// world, the agent 0 has what was done to the services.
func (r *Recording) Inputs(frame int, agent statetree.Entity) (lines []string, err error) {
	if !r.has(frame) || r.histories[agent] == nil {
		return nil, ErrNoAgent
	}
	e := r.histories[agent].entryAt(frame)
	old, err := r.mappingAt(frame-1, agent)
	if err != nil {
		return nil, err
	}
	switch now, err := patched(old, e.Input); {
	case err != nil:
		return nil, err
	case old == nil && now != nil:
		lines = append(lines, "spawned")
	case old != nil && now == nil:
		lines = append(lines, "despawned")
	default:
		for _, key := range [...]string{stateKey, dataKey} {
			for _, d := range patch.Differences(partOf(old, key), partOf(now, key), maxInputs+1) {
				lines = append(lines, d.Path+" = "+patch.Text(d.Now))
			}
		}
		if len(lines) > maxInputs {
			lines = append(lines[:maxInputs], "and more")
		}
	}
	mail, err := r.mailOf(e)
	for _, letter := range mail {
		lines = append(lines, describeLetter(letter))
	}
	return lines, err
}

func (r *Recording) mailOf(e *entry) (mail []form.Doc, err error) {
	if len(e.Mail) > 0 {
		err = codec.Unmarshal(e.Mail, &mail)
	}
	return mail, err
}

func describeLetter(letter form.Doc) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(letter)) {
		if key != "row" && key != "type" {
			parts = append(parts, key+" "+patch.Text(letter[key]))
		}
	}
	if row := letter["row"]; row != nil {
		parts = append(parts, fmt.Sprint("to ", row))
	}
	return "mail: " + strings.Join(parts, " ")
}
