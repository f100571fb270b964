// Package layout gives everything of an agent's its place.
//
// Plain values lie in the agent's block. That is laid out twice over, first the single
// bytes and then the wider values, so that alignment wastes no room. Each time a state's
// own memory comes after its parent's, and its children overlap, since only one of them
// is live at a time. An extension's memory comes after all that was there.
//
// Values with pointers lie in a struct beside the block, which the collector can read.
// That struct, and each of the host's records and services, is a space: one pointer
// that expressions read through.
package layout
