package statetree

import (
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/engine"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/trace"
)

// Option sets up an instance, in [Tree.New] or [Instance.Configure].
type Option interface {
	apply(*engine.Agent) error
}

type optionFunc func(*engine.Agent) error

func (f optionFunc) apply(a *engine.Agent) error { return f(a) }

func agentOption(set func(*engine.Agent)) Option {
	return optionFunc(func(a *engine.Agent) error {
		set(a)
		return nil
	})
}

var errInCrowd = errors.New("in a crowd this is set for the population or the world, and not for one agent")

// hostOption sets something that the agents of a crowd have in common.
func hostOption(set func(*engine.Host)) Option {
	return optionFunc(func(a *engine.Agent) error {
		if a.InCrowd() {
			return errInCrowd
		}
		set(a.OwnHost())
		return nil
	})
}

// Seed starts the instance's random stream. The default is 0, so give each agent its own.
func Seed(seed uint64) Option { return agentOption(func(a *engine.Agent) { a.Seed(seed) }) }

// Description names the instance in faults, logs and dumps.
func Description(text string) Option { return agentOption(func(a *engine.Agent) { a.Describe(text) }) }

// Tracer tells tracer what happens to the instance. Nil turns that off.
func Tracer(tracer trace.Tracer) Option {
	return agentOption(func(a *engine.Agent) { a.SetTracer(tracer) })
}

// Self is the entity that expressions know as self.
func Self(self Entity) Option {
	return hostOption(func(h *engine.Host) { h.Self = value.Entity(self) })
}

// AsClient hides the values that have `authority: server` from the instance's conditions.
func AsClient() Option { return hostOption(func(h *engine.Host) { h.Client = true }) }

// Logger receives the tree's messages at level Info, and dropped events at Warn. The default is slog's.
func Logger(logger *slog.Logger) Option {
	return hostOption(func(h *engine.Host) { h.Logger = logger })
}

// OnStatus calls changed after each Start, Update or Stop that changed the status.
func OnStatus(changed func(*Instance, Status)) Option {
	return hostOption(func(h *engine.Host) {
		if h.OnStatus = nil; changed != nil {
			h.OnStatus = func(a *engine.Agent, status engine.Status) { changed((*Instance)(a), Status(status)) }
		}
	})
}

// supply is a record or a service of the host's.
type supply struct {
	name string
	of   reflect.Type
	at   unsafe.Pointer
}

// Supply gives the instance its record or service of type T. The tree reads and
// writes it in place, so it must stay where it is, or be supplied again.
func Supply[T any](p *T) Option { return SupplyAs("", p) }

// SupplyAs is [Supply] for a schema that has several of one type.
func SupplyAs[T any](name string, p *T) Option {
	return supply{name, reflect.TypeFor[T](), unsafe.Pointer(p)}
}

func (s supply) fits(space engine.Space) bool { return space.Takes(s.name, s.of) }

func (s supply) apply(a *engine.Agent) error {
	if a.InCrowd() {
		return errInCrowd
	}
	if s.at == nil {
		return fmt.Errorf("the %s that was supplied is nil", s.of)
	}
	spaces := a.Program().Spaces
	at := slices.IndexFunc(spaces, s.fits)
	if at < 0 { // a tree that the instance is given later may want it
		host := a.OwnHost()
		spare, _ := host.Owner.([]supply)
		host.Owner = append(slices.DeleteFunc(spare, func(old supply) bool { return old.name == s.name && old.of == s.of }), s)
		return nil
	}
	if other := slices.IndexFunc(spaces[at+1:], s.fits); other >= 0 {
		return fmt.Errorf("%s has both %s and %s: use SupplyAs", a.Program().Name, spaces[at], spaces[at+1+other])
	}
	a.SetSpace(uint8(at+1), s.at)
	return nil
}

// suppliesOf lists what a lone instance has been given.
func suppliesOf(a *engine.Agent) []supply {
	spare, _ := a.Host().Owner.([]supply)
	var all []supply
	for i, space := range a.Program().Spaces {
		if at := a.SpaceAt(uint8(i + 1)); !space.Boxed && at != nil {
			all = append(all, supply{space.Name, space.Type, at})
		}
	}
	return append(all, spare...)
}

// supplyFor finds what would fill a space, preferring one of the same name.
func supplyFor(space engine.Space, supplies []supply) unsafe.Pointer {
	at := slices.IndexFunc(supplies, func(s supply) bool { return s.of == space.Type && s.name == space.Name })
	if at < 0 {
		at = slices.IndexFunc(supplies, func(s supply) bool { return s.fits(space) })
	}
	if at < 0 {
		return nil
	}
	return supplies[at].at
}
