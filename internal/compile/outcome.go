package compile

import (
	"cmp"

	"github.com/statetree-go/statetree/internal/stock"
	"github.com/statetree-go/statetree/internal/vm"
)

// odds is what the text of a tree says about a result.
type odds uint8

const (
	never   odds = iota
	unknown      // it is up to the game, or takes something unusual such as a full queue
	likely
)

// outcomes is how a row, a state or a tree can finish.
type outcomes struct{ success, failure odds }

func (o outcomes) or(other outcomes) outcomes {
	return outcomes{max(o.success, other.success), max(o.failure, other.failure)}
}

func (o outcomes) inverted() outcomes { return outcomes{o.failure, o.success} }

// of gives the odds of a result, or of either for Unset.
func (o outcomes) of(result vm.Status) odds {
	only := o.only(result)
	return max(only.success, only.failure)
}

// only keeps one result, or both for Unset.
func (o outcomes) only(result vm.Status) outcomes {
	switch result {
	case vm.Succeeded:
		return outcomes{success: o.success}
	case vm.Failed:
		return outcomes{failure: o.failure}
	default:
		return o
	}
}

func (r *row) outcomes() outcomes {
	node := cmp.Or(r.stock, &stock.Node{}) // of the game's nodes nothing is known
	switch node.Results {
	case stock.NeverFinishes:
		return outcomes{}
	case stock.Fails:
		return outcomes{failure: likely}
	case stock.Succeeds:
		return outcomes{success: likely}
	case stock.SucceedsOrFails:
		return outcomes{likely, likely}
	case stock.Unknown:
	}
	switch node.Flow {
	case vm.FlowRun:
		return r.link.tree.outcomes()
	case vm.FlowSequence, vm.FlowMemorySequence, vm.FlowInclude:
		return allOf(r.children, (*row).outcomes)
	case vm.FlowSelector, vm.FlowRandomSelector:
		return allOf(r.children, func(r *row) outcomes { return r.outcomes().inverted() }).inverted()
	case vm.FlowInvert:
		return r.children[0].outcomes().inverted()
	default:
	}
	if r.Instant {
		return outcomes{likely, unknown}
	}
	return outcomes{unknown, unknown}
}

// allOf is the outcomes of rows that must all succeed.
func allOf(rows []*row, of func(*row) outcomes) outcomes {
	all := outcomes{success: likely}
	for _, r := range rows {
		one := of(r)
		all = outcomes{min(all.success, one.success), max(all.failure, one.failure)}
	}
	return all
}

func groupOutcomes(rows []*row, needed int) (group outcomes) {
	var able [likely + 1]int // how many counted rows have at least these odds of success
	for _, r := range rows {
		if r.Background {
			continue
		}
		one := r.outcomes()
		group.failure = max(group.failure, one.failure)
		for level := unknown; level <= one.success && !r.Hold; level++ {
			if able[level]++; able[level] == needed {
				group.success = max(group.success, level)
			}
		}
	}
	return group
}

// bodyOutcomes is how one pass of the state's body can end.
func (s *state) bodyOutcomes() (body outcomes) {
	if s.node.Get("behavior") != nil && len(s.body) > 0 {
		return s.body[0].children[0].outcomes()
	}
	for _, l := range s.links {
		body = body.or(l.tree.outcomes())
	}
	if s.Slot != 0 {
		body = body.or(outcomes{unknown, unknown})
	}
	return body.or(groupOutcomes(s.body, s.Body.Needed))
}

func (s *state) outcomes() outcomes {
	entry := groupOutcomes(s.enter, s.Enter.Needed).only(vm.Failed)
	if s.Repeat {
		return entry
	}
	return entry.or(s.bodyOutcomes())
}

// outcomes is remembered, since a chain of links would ask for it at every level.
func (t *tree) outcomes() outcomes {
	if t.ends == nil {
		t.ends = new(t.findOutcomes())
	}
	return *t.ends
}

func (t *tree) findOutcomes() (ends outcomes) {
	if t.node.Get("behavior") != nil {
		return t.root.bodyOutcomes()
	}
	if t.root.If != nil || !t.root.alwaysFindsChild() {
		ends.failure = unknown
	}
	for _, s := range t.states {
		if s.usesGame { // its nodes may request succeed or fail
			ends = ends.or(outcomes{unknown, unknown})
		}
		for _, r := range s.rules {
			switch r.Target {
			case vm.ToSucceed:
				ends.success = likely
			case vm.ToFail:
				ends.failure = likely
			case vm.ToFinish:
				ends = ends.or(s.outcomes().or(outcomes{unknown, unknown}).only(r.Result))
			default:
			}
		}
	}
	return ends
}
