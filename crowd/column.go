package crowd

// The invariant of the raw pointers here: each chunk of a store holds vm.ChunkSize values of its type.

import (
	"errors"
	"iter"
	"reflect"
	"unsafe"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/pool"
	"github.com/statetree-go/statetree/internal/value"
)

// store is a column without its type.
type store struct {
	of     *value.Type
	zero   unsafe.Pointer
	world  *World
	tables []*table
}

// table is one population's part of a store.
type table struct {
	population *Population
	chunks     []unsafe.Pointer
}

func newStore(of reflect.Type) *store {
	t := value.Opaque(of)
	return &store{of: t, zero: t.New()}
}

func (s *store) tableOf(p *Population) *table {
	for _, t := range s.tables {
		if t.population == p {
			return t
		}
	}
	return nil
}

func (s *store) at(t *table, slot int) unsafe.Pointer {
	return unsafe.Add(t.chunks[slot/pool.ChunkSize], uintptr(slot%pool.ChunkSize)*s.of.Size)
}

func (s *store) provider() *provider { return &provider{of: s.of.Go, source: s.attach, store: s} }

func (s *store) attach(p *Population) (pool.Source, error) {
	if s.world != nil && s.world != p.world {
		return pool.Source{}, errors.New("the column belongs to another world")
	}
	t := s.tableOf(p)
	if t == nil {
		t = &table{population: p}
		s.world, s.tables = p.world, append(s.tables, t)
	}
	return pool.Source{Stride: s.of.Size, Chunk: func(index int) (unsafe.Pointer, int) { return t.chunks[index], pool.ChunkSize }}, nil
}

// Column is a component that the world stores: a T for each agent of the
// populations that are given it. A value stays where it is while its agent lives.
type Column[T any] struct{ store *store }

// NewColumn makes a column for the populations of one world.
func NewColumn[T any]() *Column[T] { return &Column[T]{newStore(reflect.TypeFor[T]())} }

var errZeroColumn = errors.New("the Column is nil or a zero value: make one with crowd.NewColumn")

func (c *Column[T]) provider() *provider {
	if c == nil || c.store == nil {
		return refused(errZeroColumn)
	}
	return c.store.provider()
}

// Get points at an agent's value. It is nil for a stale handle, or an agent without this component.
func (c *Column[T]) Get(agent statetree.Entity) *T {
	if s := c.store; s.world != nil {
		if t := s.tableOf(s.world.find(agent)); t != nil {
			return (*T)(s.at(t, Index(agent)))
		}
	}
	return nil
}

// All yields every agent that has the component, with its value, in the order of populations and of [Index].
func (c *Column[T]) All() iter.Seq2[statetree.Entity, *T] {
	return func(yield func(statetree.Entity, *T) bool) {
		for _, t := range c.store.tables {
			if t.population.pool == nil {
				continue // it was refused
			}
			for agent := range t.population.All() {
				if !yield(agent, (*T)(c.store.at(t, Index(agent)))) {
					return
				}
			}
		}
	}
}
