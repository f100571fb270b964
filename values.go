package statetree

import (
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// Status is the state of a tree. A task answers with [Running], [Succeeded] or [Failed].
type Status uint8

// The statuses.
const (
	Unset     = Status(vm.Unset) // not started yet
	Running   = Status(vm.Running)
	Succeeded = Status(vm.Succeeded)
	Failed    = Status(vm.Failed)
	Stopped   = Status(vm.Stopped)
	Faulted   = Status(vm.Faulted) // a node panicked, or an expression had no value
)

// String is the status in lower case, as files write it.
func (s Status) String() string { return vm.Status(s).String() }

// Entity names something in the game. Zero is none. In a crowd it is an agent's
// handle. No handle is below 1<<32, so the game may number its other things there.
type Entity uint64

// Tag is a dotted name, such as damage.fire, as a plain value. Zero is none. A
// tag has its meaning within one [Registry] and one process; keep its name, and
// not its number.
type Tag uint32

// Vec is a point or a direction. Its methods give the same result on every platform.
type Vec struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec(value.Vec(v).Add(value.Vec(w))) }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec(value.Vec(v).Sub(value.Vec(w))) }

// Scale returns v * by.
func (v Vec) Scale(by float64) Vec { return Vec(value.Vec(v).Scale(by)) }

// Length is the distance from the origin.
func (v Vec) Length() float64 { return value.Vec(v).Length() }

// Distance is how far it is from v to w.
func (v Vec) Distance(w Vec) float64 { return v.Sub(w).Length() }

// Toward returns a vector of the given length that points from v at w, or zero if they are one point.
func (v Vec) Toward(w Vec, length float64) Vec {
	way := w.Sub(v)
	if distance := way.Length(); distance > 0 {
		return way.Scale(length / distance)
	}
	return Vec{}
}
