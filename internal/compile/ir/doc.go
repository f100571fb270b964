// Package ir is the compiler's intermediate representation: the trees, states and
// rows of a program, each with the text that it came from.
//
// Each type embeds the one that the engine will run, and the passes fill both in.
// Where the two have a field of one name, such as a state's Parent, it is the same
// thing in each form.
//
// A tree is one copy of a definition, so a subtree that is linked twice is two trees
// with the same syntax nodes.
package ir
