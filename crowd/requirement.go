package crowd

import (
	"fmt"
	"reflect"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/vm"
)

// Requirement is a component or a service that a tree's nodes or expressions use.
type Requirement struct {
	Name     string // from the schema; empty without one
	Type     reflect.Type
	Service  bool // the schema says that agents share it, or it is an [Others]
	Writes   bool
	Optional bool
}

// Requirements lists what a population of the tree needs.
func Requirements(tree *statetree.Tree) []Requirement {
	if err := tree.With().Check(); err != nil {
		panic(fmt.Errorf("crowd.Requirements: %w", err))
	}
	return requirementsOf((*compile.Unit)(tree).Program())
}

// Requirements lists what all the population's trees need.
func (p *Population) Requirements() []Requirement { return requirementsOf(p.pool.Program()) }

func requirementsOf(program *vm.Program) (all []Requirement) {
	for _, space := range program.Spaces {
		if !space.Own {
			_, isOthers := asOthers(space.Type)
			all = append(all, Requirement{space.Name, space.Type, space.Service || isOthers, space.Writes, space.Optional})
		}
	}
	return all
}

// StandIn meets the requirement with zero values, for trying a tree without its game.
func (r Requirement) StandIn() Data {
	if others, ok := othersFor(r.Type); ok {
		return Named(r.Name, others)
	}
	if r.Service {
		return Named(r.Name, serviceAt(r.Type, reflect.New(r.Type).UnsafePointer()))
	}
	return Named(r.Name, newStore(r.Type).provider())
}
