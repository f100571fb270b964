// Package load reads the files of a tree, and holds the tree to its limits.
//
// A few lines of links can stand for millions of rows. So a tree is held to one set of
// limits three times over, each time before the work that it would cost: as its files are
// written, before they are parsed (files.go); with each link as a copy, before any is made
// (survey.go); and as the copies are made, which takes in the steps of plans and what the
// host adds (size.go).
package load
