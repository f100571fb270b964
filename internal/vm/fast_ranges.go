package vm

// Testing ranges, which is all that most updates do before they tick. The
// invariant of the raw pointers here is that of agent_memory.go.

import (
	"math"
	"unsafe"

	"github.com/statetree-go/statetree/internal/value"
)

// family is what some ranges have in common. Usually they are floats of one
// width in one record, and then testing each takes half the instructions.
type family struct {
	base  Loc
	repr  value.Repr // Other if they differ
	known bool
}

func (f *family) add(r *Range) {
	if own := (family{Loc{Space: r.At.Space}, r.Repr, true}); !f.known {
		*f = own
	} else if *f != own {
		f.repr = value.Other
	}
}

// rangeSet is ranges that must all hold.
type rangeSet struct {
	List []Range
	family
	pair pair
}

// pair is the ranges, if they are one or two floats of a family. A loop over
// them would end at a point that depends on the state, and be guessed wrong.
type pair struct {
	repr value.Repr // Other for any other ranges
	at   [2]Offset
	gate Gate
}

func newRangeSet(list []Range) rangeSet {
	set := rangeSet{List: list}
	for i := range list {
		set.add(&list[i])
	}
	if n := len(list); n > 0 && n <= 2 && (set.repr == value.F32 || set.repr == value.F64) {
		set.pair.repr = set.repr
		for i, r := range []Range{list[0], list[n-1]} {
			set.pair.at[i] = r.At.Offset
			SetBounds(&set.pair.gate[i], r)
		}
	}
	return set
}

func outside[T Gateable](base unsafe.Pointer, at Offset, bounds *[2]uint64) bool {
	v := *(*T)(unsafe.Add(base, at))
	return !(v >= *(*T)(unsafe.Pointer(&bounds[0])) && v <= *(*T)(unsafe.Pointer(&bounds[1]))) //nolint:staticcheck // NaN is outside
}

// Holds tests a value of the range's field.
func (r *Range) Holds(v float64) bool { return v >= r.Low && v <= r.High }

func floatAt[T float32 | float64](base unsafe.Pointer, r *Range) float64 {
	return float64(*(*T)(unsafe.Add(base, r.At.Offset)))
}

// Test makes the function that reports whether the range holds.
func (r Range) Test() func(*Agent) bool {
	switch r.Repr {
	case value.F32:
		return testOf[float32](r)
	case value.F64:
		return testOf[float64](r)
	case value.I32:
		return testOf[int32](r)
	case value.I64:
		return testOf[int64](r)
	default:
		return func(a *Agent) bool { return r.Holds(r.Repr.LoadFloat(a.At(r.At))) }
	}
}

// testOf is not inlined, since the compiler would then inline nothing into its closure.
//
//go:noinline
func testOf[T Gateable](r Range) func(*Agent) bool {
	at, low, high := r.At, r.Low, r.High
	return func(a *Agent) bool {
		v := float64(*(*T)(a.At(at)))
		return v >= low && v <= high
	}
}

// InRanges reports whether all of them hold.
func (a *Agent) InRanges(set *rangeSet) bool {
	base := a.At(Loc{Space: set.base.Space})
	if p := &set.pair; p.repr == value.F32 {
		return !outside[float32](base, p.at[0], &p.gate[0]) && !outside[float32](base, p.at[1], &p.gate[1])
	}
	switch list := set.List; set.repr {
	case value.F32:
		for i := range list {
			if r := &list[i]; !r.Holds(floatAt[float32](base, r)) {
				return false
			}
		}
	case value.F64:
		for i := range list {
			if r := &list[i]; !r.Holds(floatAt[float64](base, r)) {
				return false
			}
		}
	default:
		for i := range list {
			if r := &list[i]; !r.Holds(r.Repr.LoadFloat(a.At(r.At))) {
				return false
			}
		}
	}
	return true
}

// Gate holds a plan's least and greatest value for each fused field, in that field's own type.
type Gate [2][2]uint64

// Gateable is the types that can be fused.
type Gateable interface {
	float32 | float64 | int32 | int64
}

func bound[T Gateable](word *uint64) *T { return (*T)(unsafe.Pointer(word)) }

// SetBounds narrows a range to the values that its field's type has.
func SetBounds(bounds *[2]uint64, r Range) {
	switch r.Repr {
	case value.F64:
		*bound[float64](&bounds[0]), *bound[float64](&bounds[1]) = r.Low, r.High
	case value.F32:
		*bound[float32](&bounds[0]), *bound[float32](&bounds[1]) = float32AtLeast(r.Low), -float32AtLeast(-r.High)
	case value.I32:
		low, high := max(math.Ceil(r.Low), math.MinInt32), min(math.Floor(r.High), math.MaxInt32)
		if low > high {
			low, high = 1, 0
		}
		*bound[int32](&bounds[0]), *bound[int32](&bounds[1]) = int32(low), int32(high)
	default:
		*bound[int64](&bounds[0]), *bound[int64](&bounds[1]) = saturated(math.Ceil(r.Low)), saturated(math.Floor(r.High))
	}
}

func float32AtLeast(v float64) float32 {
	near := float32(v)
	if float64(near) < v {
		return math.Nextafter32(near, float32(math.Inf(1)))
	}
	return near
}

// saturated converts a bound, which is either infinite or exact as an integer.
func saturated(v float64) int64 {
	switch {
	case math.IsInf(v, 1):
		return math.MaxInt64
	case math.IsInf(v, -1):
		return math.MinInt64
	default:
		return int64(v)
	}
}
