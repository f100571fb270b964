// Package warn reports what is legal but is probably not meant.
//
// It reads a program that has compiled without errors, and changes nothing. It says
// nothing where the answer depends on the game's own code. Two analyses serve most of
// the warnings: which results a row, a state or a tree can have (outcome.go), and which
// states selection can reach (reach.go). Both remember their answers, so that the time
// stays linear in a chain of links.
package warn
