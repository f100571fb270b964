// Package compile turns a tree's files into a vm.Program.
//
// Package load reads the files and keeps the count of copies. Then come four passes,
// over the trees of package ir:
//
//  1. The builder reads the structure, copying every linked tree into place, and notes
//     what memory each state wants. Packages stock and target read their shares of it.
//  2. Package events gives the events their shapes.
//  3. Package layout lays out the block.
//  4. The builder compiles the expressions, which hold offsets and so cannot come sooner.
//
// Packages warn and outline only read the result.
//
// A program can be extended by further trees, for slots and for crowds whose
// agents change trees. Each extension has all four passes to itself after those
// before it, so every offset and ID of the shorter program holds in the longer
// one, and a running agent moves over by copying its block.
package compile
