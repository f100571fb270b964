// Package outline shows a tree as people wrote it.
//
// A program holds closures where a file has text, and a copy of a tree for each use.
// Tools such as graph and cover need both the structure and the words, and each tree once.
package outline
