package crowd

import (
	"cmp"
	"slices"
	"time"

	"github.com/statetree-go/statetree/internal/pool"
	"github.com/statetree-go/statetree/internal/vm"
	"github.com/statetree-go/statetree/trace"
)

// Profile is where a world's time has gone, the costliest first.
type Profile struct {
	States []Cost // whole updates, by the state in which they began
	Nodes  []Cost // the Enter, Tick and Exit of tasks and evaluators
}

// Cost is the time spent in a state or a node.
type Cost struct {
	Tree  string
	State string
	Row   trace.Row // the node, or where the state is written
	Calls int
	Time  time.Duration
}

// Profile is empty unless the world has [Options.Profile].
func (w *World) Profile() Profile {
	var profile Profile
	for _, p := range w.populations {
		program := p.pool.Program()
		for _, s := range program.States[1:] {
			profile.States = p.addCost(profile.States, s, s.Site, func(own *pool.Profile) pool.Cost { return own.States[s.ID] })
		}
		for _, t := range program.Tasks[1:] {
			profile.Nodes = p.addCost(profile.Nodes, t.State, t.Site, func(own *pool.Profile) pool.Cost { return own.Tasks[t.ID] })
		}
	}
	for _, costs := range [][]Cost{profile.States, profile.Nodes} {
		slices.SortStableFunc(costs, func(a, b Cost) int { return cmp.Compare(b.Time, a.Time) })
	}
	return profile
}

func (p *Population) addCost(costs []Cost, s *vm.State, site vm.Site, pick func(*pool.Profile) pool.Cost) []Cost {
	var total Cost
	for _, cursor := range p.cursors {
		if cursor.Profile != nil {
			cost := pick(cursor.Profile)
			total.Calls, total.Time = total.Calls+cost.Calls, total.Time+cost.Time
		}
	}
	if total.Calls == 0 {
		return costs
	}
	total.Tree, total.State, total.Row = s.Tree.Name, s.Path(), site.Row()
	return append(costs, total)
}
