package value

import "math"

// Vec is a point or a direction.
//
// Every product here is converted explicitly, which forbids the compiler to
// fuse it with an addition: results are the same on every platform.
type Vec struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v * by.
func (v Vec) Scale(by float64) Vec {
	return Vec{float64(v.X * by), float64(v.Y * by), float64(v.Z * by)}
}

// Length is the distance from the origin.
func (v Vec) Length() float64 {
	return math.Sqrt(float64(v.X*v.X) + float64(v.Y*v.Y) + float64(v.Z*v.Z))
}
