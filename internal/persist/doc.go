// Package persist copies, hashes, saves, loads and reloads agents and pools.
//
// The way out is one walk over an agent's live values (walk*.go), which tells them to a sink
// under names that outlast an edit (keys*.go). So a hash, a save and a snapshot cannot
// disagree about what an agent's state is. docs/save-format.md has the layout.
//
// The way back has three steps, so that a refusal changes nothing:
//
//   - [Rebuild] reads a mapping into a scratch agent. It trusts nothing, and calls no node.
//   - [Install] gives the real agent that memory.
//   - [Repair] enters what an edit has added, and selects again where it has removed a state.
//
// A reload is the same with nothing encoded, after [PrepareReload] has exited what cannot go on.
// A pool takes these steps through a [Draft]. A snapshot needs none of them, since its
// program is the same: it is an agent that never runs, and [Copy] serves both ways.
//
// The fast paths are no part of the state. An agent that has been loaded is left to the general rules.
package persist
