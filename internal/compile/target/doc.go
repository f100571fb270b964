// Package target resolves the names of states: where a transition leads, and which
// states a push can leave on top, since the layout must keep those apart.
//
// A name is the end of a state's path within its own tree. The [Index] finds one in
// time that depends on the name and not on the tree, which keeps compiling linear.
package target
