// Package engine runs compiled trees by the rules of docs/execution.md.
//
// A [Program] is immutable and shared. An agent's state is one block of plain
// bytes that the compiler laid out, plus a side record for what few agents
// need at any moment (queued events, a fault, a tracer). An [Agent] points at
// those and is what nodes see as their context: a lone instance owns one, and
// a crowd moves one from agent to agent.
//
// The rules are methods of frame, a view of one path, and each file holds one
// section of them. Most updates change nothing, though, and never get there:
// after a general update, settle picks the [Plan] of the state the agent is in
// and notes when its next timer is due. Until then an update checks the plan's
// conditions and calls its ticks. The moment that anything else happens, the
// general code takes over from that very point of the update.
package engine
