package pool

// What a pool works out once about its plans, so that it can sort agents into lanes.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// lanes is what a pool knows of its program's plans. The slices go by their IDs.
type lanes struct {
	// open lists the plans that have a lane. The gates of the others are shut.
	open []*vm.FastPlan
	// steady says that nothing which the plan reads changes unannounced.
	steady    []bool
	announced uint64 // the spaces whose changes the host announces

	// Sorting tests the two fields that plans watch most, by the gates.
	fused [2]vm.Field
	gates []vm.Gate
	sort  func(c *Cursor, awake []uint16)
	// others are the further fields that some plan watches.
	others []watch
}

type watch struct {
	vm.Field
	ranges []vm.Range
}

const (
	maxWatched = 8
	// maxLanes bounds a cursor's scratch memory, and the cost of looking into each lane.
	maxLanes = 512
)

func fusable(r value.Repr) bool {
	return r == value.F32 || r == value.F64 || r == value.I32 || r == value.I64
}

func deriveLanes(p *Pool) lanes {
	plans := p.program.Plans
	l := lanes{gates: make([]vm.Gate, len(plans)), steady: make([]bool, len(plans))}
	// A field that is not needed tests the first bytes of the block, and lets anything through.
	l.fused = [2]vm.Field{{Repr: value.I32}, {Repr: value.I32}}
	fields, fused := watchedFields(plans), 0
	for _, field := range fields {
		if fused < len(l.fused) && fusable(field.Repr) {
			l.fused[fused] = field
			fused++
		} else {
			l.others = append(l.others, watch{field, slices.Repeat([]vm.Range{vm.AnyValue(field)}, len(plans))})
		}
	}
	l.sort = sortFor(l.fused[0].Repr, l.fused[1].Repr)

	for i, source := range p.Sources {
		if source.Signals {
			l.announced |= 1 << (i + 1)
		}
	}
	for id := range l.gates {
		vm.SetBounds(&l.gates[id][0], vm.Range{Field: l.fused[0], Low: 1, High: 0})
	}
	for _, plan := range plans[1:] {
		l.steady[plan.ID] = plan.Reads.Steady(l.announced) && !plan.EvaluatorsTick
		switch unwatched := func(r vm.Range) bool { return !slices.Contains(fields, r.Field) }; {
		case plan.AlwaysGeneral || len(l.open) == maxLanes:
		case !plan.Simple:
			l.admit(plan, nil) // its lane tests the ranges itself, in their turn
		case !slices.ContainsFunc(plan.Ranges.List, unwatched):
			l.admit(plan, plan.Ranges.List)
		}
	}
	return l
}

// watchedFields lists the fields that most plans have ranges for.
func watchedFields(plans []*vm.FastPlan) []vm.Field {
	var fields []vm.Field
	uses := map[vm.Field]int{}
	for _, plan := range plans[1:] {
		for i := 0; plan.Simple && i < len(plan.Ranges.List); i++ {
			field := plan.Ranges.List[i].Field
			if uses[field]++; uses[field] == 1 {
				fields = append(fields, field)
			}
		}
	}
	slices.SortStableFunc(fields, func(a, b vm.Field) int { return uses[b] - uses[a] })
	return fields[:min(len(fields), maxWatched)]
}

func (l *lanes) admit(plan *vm.FastPlan, ranges []vm.Range) {
	for n, field := range l.fused {
		r := vm.AnyValue(field)
		if at := slices.IndexFunc(ranges, func(r vm.Range) bool { return r.Field == field }); at >= 0 {
			r = ranges[at]
		}
		vm.SetBounds(&l.gates[plan.ID][n], r)
	}
	for _, w := range l.others {
		if at := slices.IndexFunc(ranges, func(r vm.Range) bool { return r.Field == w.Field }); at >= 0 {
			w.ranges[plan.ID] = ranges[at]
		}
	}
	l.open = append(l.open, plan)
}

func sortFor(first, second value.Repr) func(*Cursor, []uint16) {
	switch first {
	case value.F32:
		return sortWith[float32](second)
	case value.F64:
		return sortWith[float64](second)
	case value.I32:
		return sortWith[int32](second)
	default:
		return sortWith[int64](second)
	}
}

func sortWith[First vm.Gateable](second value.Repr) func(*Cursor, []uint16) {
	switch second {
	case value.F32:
		return sortAgents[First, float32]
	case value.F64:
		return sortAgents[First, float64]
	case value.I32:
		return sortAgents[First, int32]
	default:
		return sortAgents[First, int64]
	}
}
