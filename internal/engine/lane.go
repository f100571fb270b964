package engine

// What a pool works out once about its plans, so that it can sort agents into lanes.

import (
	"math"
	"slices"

	"github.com/statetree-go/statetree/internal/value"
)

// lanes is what a pool knows of its program's plans, by their IDs.
type lanes struct {
	// open says that the plan has a lane.
	open []bool
	// gates hold the ranges of the two fields that sorting tests itself.
	gates []gate
	fused [2]watch
	// others are the further fields that some plan watches, with its range for each.
	others []watch
	// restful says that nothing which the plan reads changes unannounced.
	restful []bool
}

// gate is two ranges of keys.
type gate struct {
	low, span [2]uint32
}

// watch is a field that plans have ranges for.
type watch struct {
	Field
	// sign is all ones for a float32, whose bits are then turned into a key with the same order.
	sign   uint32
	ranges []Range // by plan, for a field that is not fused
}

const maxWatched = 8

func deriveLanes(p *Pool) lanes {
	plans := p.program.Plans
	l := lanes{gates: make([]gate, len(plans)), open: make([]bool, len(plans)), restful: make([]bool, len(plans))}
	fields := watchedFields(plans)
	fused := 0
	for _, field := range fields {
		if repr := field.Repr; fused < len(l.fused) && (repr == value.F32 || repr == value.I32 || repr == value.U32) {
			if l.fused[fused].Field = field; repr == value.F32 {
				l.fused[fused].sign = math.MaxUint32
			}
			fused++
		} else {
			l.others = append(l.others, watch{Field: field, ranges: make([]Range, len(plans))})
		}
	}
	announced := uint64(0)
	for i, source := range p.Sources {
		if source.Signals {
			announced |= 1 << (i + 1)
		}
	}
	for _, plan := range plans[1:] {
		l.restful[plan.ID] = !plan.reads.Volatile && plan.reads.Spaces&^announced == 0 && !plan.stirring
		if plan.simple && !slices.ContainsFunc(plan.ranges, func(r Range) bool { return !slices.Contains(fields, r.Field) }) {
			l.admit(plan)
		}
	}
	return l
}

// watchedFields lists the fields that most plans have ranges for.
func watchedFields(plans []*Plan) []Field {
	var fields []Field
	uses := map[Field]int{}
	for _, plan := range plans[1:] {
		for i := 0; plan.simple && i < len(plan.ranges); i++ {
			field := plan.ranges[i].Field
			if uses[field]++; uses[field] == 1 {
				fields = append(fields, field)
			}
		}
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return uses[b] - uses[a] })
	return fields[:min(len(fields), maxWatched)]
}

func (l *lanes) admit(plan *Plan) {
	var g gate
	for n, w := range l.fused {
		g.span[n] = math.MaxUint32
		if at := slices.IndexFunc(plan.ranges, func(r Range) bool { return r.Field == w.Field }); at >= 0 {
			low, high := keyBounds(plan.ranges[at])
			if low > high {
				return // no value is in the range
			}
			g.low[n], g.span[n] = uint32(low), uint32(high-low)
		}
	}
	for _, w := range l.others {
		if at := slices.IndexFunc(plan.ranges, func(r Range) bool { return r.Field == w.Field }); at >= 0 {
			w.ranges[plan.ID] = plan.ranges[at]
		}
	}
	l.gates[plan.ID], l.open[plan.ID] = g, true
}

// key turns the bits of a field into a number that wraps around in the order of its values.
func key(bits, sign uint32) uint32 { return bits ^ uint32(int32(bits)>>31)&sign>>1 }

// keyBounds gives the least and the greatest key in a range.
func keyBounds(r Range) (low, high int64) {
	if r.Repr != value.F32 {
		least, most := r.Repr.Bounds()
		clamp := func(v float64) int64 { return int64(min(max(v, float64(least-1)), float64(most+1))) }
		return max(clamp(math.Ceil(r.Low)), least), min(clamp(math.Floor(r.High)), most)
	}
	inf := float32(math.Inf(1))
	from, to := float32(r.Low), float32(r.High)
	if float64(from) < r.Low {
		from = math.Nextafter32(from, inf)
	}
	if float64(to) > r.High {
		to = math.Nextafter32(to, -inf)
	}
	// The two zeroes are equal, and have neighbouring keys.
	if from == 0 {
		from = float32(math.Copysign(0, -1))
	}
	if to == 0 {
		to = 0
	}
	keyOf := func(v float32) int64 { return int64(int32(key(math.Float32bits(v), math.MaxUint32))) }
	return keyOf(from), keyOf(to)
}
