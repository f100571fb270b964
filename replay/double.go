package replay

// The instance or world that a run makes. The invariant of the raw pointers
// here: a place holds a value of its source's type.

import (
	"cmp"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/control"
	"github.com/statetree-go/statetree/crowd"
	"github.com/statetree-go/statetree/internal/capture"
	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/stage"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// double stands where the recorded subject stood.
type double struct {
	subject
	layout   *scene
	given    map[reflect.Type]func(statetree.Entity) unsafe.Pointer
	places   map[place]unsafe.Pointer // of the components that were recorded
	tracker  *tracker
	signals  []string
	deferred []string
}

type place struct {
	agent statetree.Entity
	key   string
}

func otherGame(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrOtherGame, fmt.Errorf(format, args...))
}

func (p *player) unitOf(number int) (*compile.Unit, error) {
	if p.units[number] != nil {
		return p.units[number], nil
	}
	recipe := p.body.Programs[number]
	for _, name := range recipe.Nodes { // a tree that declares them would compile without
		if node := (*catalog.Registry)(p.nodes).Node(name); node == nil || node.StandIn {
			return nil, otherGame("there is no node %q", name)
		}
	}
	unit, err := cook(recipe, p.nodes)
	if err != nil {
		return nil, otherGame("\n%w", err)
	}
	if stack := unit.Program().Stack; stack != nil {
		stack.Owner = p.configFor(unit.Program())
	}
	p.units[number] = unit
	return unit, nil
}

// configFor is as much of a control.Config as the nodes of a program can reach.
func (p *player) configFor(program *vm.Program) *control.Config {
	config := &control.Config{}
	for _, d := range program.Stack.Definitions {
		own := control.Definition{Name: program.Universe.Tags.Name(d.Name)}
		for _, given := range cmp.Or(p.options.control, config).Commands {
			if given.Name == own.Name {
				own.Validate = given.Validate
			}
		}
		config.Commands = append(config.Commands, own)
	}
	return config
}

func (p *player) newDouble(s *setup) (*double, error) {
	d := &double{given: p.options.given, places: map[place]unsafe.Pointer{}}
	d.tracker = newTracker(func() *capture.Log { return &capture.Log{Unpack: unpack} })
	var units []*compile.Unit
	for _, c := range s.Casts {
		unit, err := p.unitOf(c.Program)
		if err != nil {
			return nil, err
		}
		units = append(units, unit)
	}
	d.layout = &scene{}
	for _, name := range s.Included {
		at := slices.IndexFunc(p.options.included, func(own source) bool { return own.Key == name })
		if at < 0 || p.options.included[at].at == nil {
			return nil, otherGame("it included %q, so give that with replay.Include", name)
		}
		d.layout.shared = append(d.layout.shared, p.options.included[at])
	}
	if err := d.build(s, units, p.body.World); err != nil {
		return nil, err
	}
	d.layout.subject = d.subject
	return d, d.tracker.prepare(d.layout)
}

func (d *double) build(s *setup, units []*compile.Unit, isWorld bool) error {
	silent, role := slog.New(slog.DiscardHandler), crowd.Server
	if s.Client {
		role = crowd.Client
	}
	world := stage.Behind(crowd.NewWorld(crowd.Options{Role: role, StartBudget: s.StartBudget, Logger: silent}))
	var types []reflect.Type
	for _, unit := range units {
		types = append(types, world.Types(unit.Program())...)
	}
	for n, c := range s.Casts {
		data, err := d.addData(c, types, isWorld)
		if err != nil {
			return err
		}
		if !isWorld {
			d.lone = loneWith(units[n].Program(), data)
			host := d.lone.OwnHost()
			host.Self, host.Client, host.Logger = value.Entity(s.Self), s.Client, silent
			d.layout.casts = []stage.Population{{Unit: units[n]}}
			return nil
		}
		if err := world.Add(stage.Population{Unit: units[n], Runs: !c.Idle, Driven: c.Driven, Data: data}); err != nil {
			return otherGame("%w", err)
		}
	}
	d.world, d.layout.casts = world, world.Populations()
	return world.SetRecorder((*prompter)(d))
}

func loneWith(p *vm.Program, data []stage.Datum) *vm.Agent {
	a := vm.New(p)
	for i, space := range p.Spaces {
		at := slices.IndexFunc(data, func(d stage.Datum) bool { return d.Name == space.Name && d.Type == space.Type })
		if at >= 0 && !space.Boxed {
			first, _ := data[at].Chunk(0)
			a.SetSpace(uint8(i+1), first)
		}
	}
	return a
}

// addData makes room for a population's data.
func (d *double) addData(c cast, types []reflect.Type, isWorld bool) (data []stage.Datum, err error) {
	var own []source
	for _, recorded := range c.Data {
		at := slices.IndexFunc(types, func(t reflect.Type) bool { return t.String() == recorded.Type })
		if at < 0 {
			return nil, otherGame("no tree here uses the type %s", recorded.Type)
		}
		s, find := source{datum: recorded, of: types[at]}, d.given[types[at]]
		switch {
		case s.Given && find == nil:
			return nil, otherGame("%s was left out of it, so give that with replay.Given", s.Type)
		case s.Shared || !isWorld:
			if s.at, err = d.share(s, find); err != nil {
				return nil, err
			}
			s.each = fixedAt(s.at)
		case s.Given:
			s.each.At = func(agent value.Entity) unsafe.Pointer { return find(statetree.Entity(agent)) }
		default:
			s.each.At = func(agent value.Entity) unsafe.Pointer { return d.places[place{statetree.Entity(agent), recorded.Key}] }
			if slices.ContainsFunc(own, func(other source) bool { return other.Key == s.Key }) {
				return nil, damaged("two components have one key")
			}
			own = append(own, s)
		}
		s.each.Signals = s.Announced
		data = append(data, stage.Datum{Name: s.Name, Type: s.of, Shared: s.Shared, Source: s.each})
	}
	d.layout.own = append(d.layout.own, own)
	return data, nil
}

// share finds or makes the one value of a service.
func (d *double) share(s source, given func(statetree.Entity) unsafe.Pointer) (unsafe.Pointer, error) {
	at := slices.IndexFunc(d.layout.shared, func(other source) bool { return other.Key == s.Key })
	switch {
	case !s.Given && at >= 0 && d.layout.shared[at].of != s.of:
		return nil, damaged("two services have one key")
	case !s.Given && at >= 0:
		return d.layout.shared[at].at, nil
	case given == nil:
		s.at = reflect.New(s.of).UnsafePointer()
	default:
		if s.at = given(0); s.at == nil {
			return nil, fmt.Errorf("the %s that was given is nil", s.of)
		}
	}
	if !s.Given {
		d.layout.shared = append(d.layout.shared, s)
	}
	return s.at, nil
}

// discard does nothing for nil.
func (d *double) discard() {
	if d == nil {
		return
	}
	d.layout.each(func(_ statetree.Entity, a *vm.Agent, _ []source) {
		if a != nil {
			a.DropHandles()
		}
	})
}

// prompter keeps what nodes defer from being carried out, since the recording has that as inputs.
type prompter double

func (*prompter) Begin(stage.Move)  {}
func (*prompter) Spawned(*vm.Agent) {}

func (p *prompter) End() {
	p.deferred = p.world.Deferred()
	p.world.DropDeferred()
}
