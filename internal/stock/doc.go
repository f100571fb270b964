// Package stock has the nodes that every tree can use.
//
// One table, in table.go, describes each of them: its name, kind and fields,
// what is known of its results, and the function that reads a row of it. The
// compiler, its warnings, the JSON Schema, the importers and the studio all go by
// that table. To add a node, add an entry and its function, and run go generate,
// which writes the studio's copy.
//
// A row is compiled in two steps. Its function runs while the tree's structure
// is read: it asks the [Compiler] for memory and resolves names. What needs
// offsets or expressions it leaves in the row's build, which runs once the block
// is laid out. Constants live in the hooks' closures and not in an agent's block,
// so most rows take no memory of their own.
//
// The package imports nothing of the compiler's, so that the catalog can know its names.
package stock

//go:generate go test -run TestStudioHasTheTable -update
