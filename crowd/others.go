package crowd

import (
	"reflect"
	"unsafe"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/pool"
	"github.com/statetree-go/statetree/internal/value"
)

// Others is a service that reads the component T of any agent of the world. A
// node asks for it with a field of type statetree.Read[crowd.Others[T]], and the
// world supplies it.
//
// A population that reads others' T never runs beside one that writes T. If it
// writes T itself, it runs one agent at a time.
type Others[T any] struct {
	world *World
	of    reflect.Type
}

// Get returns a copy of an agent's T. It is false for a stale handle, or an agent without one.
func (o Others[T]) Get(agent statetree.Entity) (component T, ok bool) {
	if o.world == nil {
		return component, false
	}
	if at := o.world.componentOf(agent, o.of); at != nil {
		return *(*T)(at), true
	}
	return component, false
}

// anyOthers is what every Others is.
type anyOthers interface {
	component() reflect.Type
	in(*World) *provider
}

func (Others[T]) component() reflect.Type { return reflect.TypeFor[T]() }

func (o Others[T]) in(w *World) *provider { return Service(&Others[T]{w, o.component()}).provider() }

func asOthers(t reflect.Type) (anyOthers, bool) {
	if t == nil || t.Kind() != reflect.Struct {
		return nil, false
	}
	l, ok := reflect.TypeAssert[anyOthers](reflect.Zero(t))
	return l, ok && l.in(nil).of == t // and not a struct that embeds one
}

// othersFor is the data for a requirement whose type is an Others.
func othersFor(t reflect.Type) (Data, bool) {
	l, ok := asOthers(t)
	if !ok {
		return nil, false
	}
	return &provider{of: t, shared: true, source: func(p *Population) (pool.Source, error) { return l.in(p.world).source(p) }}, true
}

func (w *World) componentOf(agent statetree.Entity, of reflect.Type) unsafe.Pointer {
	p := w.find(agent)
	if p == nil {
		return nil
	}
	for _, d := range p.data {
		if d.of != of || d.shared {
			continue
		}
		if d.found.At != nil {
			return d.found.At(value.Entity(agent))
		}
		first, count := d.found.Chunk(Index(agent) / pool.ChunkSize)
		if at := Index(agent) % pool.ChunkSize; at < count {
			return unsafe.Add(first, uintptr(at)*d.found.Stride)
		}
	}
	return nil
}
