// Package vm runs compiled trees by the rules of docs/execution.md.
//
// A [Program] is immutable and shared. An agent's state is one block of plain
// bytes that the compiler laid out. An [Agent] points at it and is what nodes see
// as their context: a lone instance owns one, and a crowd moves one from agent to agent.
//
// The rules are written once, as the general code. Most updates change nothing,
// though, and never get there: they follow a fast path, and the moment that anything
// else happens the general code takes over from that very point of the update.
// docs/architecture.md has the design. Start reading at rules_update.go.
//
// Packages pool, persist, inspect and capture build on this one, which knows none of them.
// It reaches them only through a [Seat], a [Prober] and a [Recorder].
//
// # Files
//
//	program*  What the compiler fills in: states, tasks, rules and conditions.
//	agent*    One agent: its memory, side record, seat in a crowd, random stream and faults.
//	rules_*   The general code, about a section of docs/execution.md to a file.
//	message_* What is sent to an agent: events, requests, broadcasts and latent tasks' mail.
//	          Package payload has the layout of an event.
//	fast_*    The fast paths. A file that ends in _derive runs once, at compile time.
//	control_* Layers, commands and plans of steps, for package control.
//	observe   What tracers, debuggers and recorders are told.
//
// Where to go for a change:
//
//	the order within an update    rules_update.go, and its twins fast_plan_follow.go and fast_timer.go
//	which row wins                rules_scan.go, program_rule.go, inspect/why_rule.go
//	how states are chosen         rules_select.go, rules_target.go, inspect/why_state.go
//	entering and leaving          rules_state.go, rules_handoff.go, and fast_jump_derive.go
//	a behavior tree node          rules_behavior.go, fast_chain_derive.go, fast_sleep.go, inspect/why_node.go
//	what an agent remembers       persist/walk*.go and persist/rebuild*.go; for a side record, also agent_copy.go
//
// # Words
//
// Those of docs/execution.md mean the same here. These are the engine's own.
//
// Of an agent:
//
//   - block: its plain bytes. A space is memory that it reaches by a pointer, such as a record of the host's.
//   - side: a record of what few agents need at any moment, such as events or a tracer. It is taken on first use.
//   - region: a tree with a path of its own. That is the agent's, a run task's, or that of a plan's step.
//   - head: where a region's path stands. A frame is the agent seen along that path.
//   - mark, flags: how far a task, or a state, has come. A task is open from its Enter to its Exit.
//   - inbox: what waits for a region's next scan. A mailbox is what other goroutines have left.
//   - controlled: the program has layers, or runs plans of steps. [Agent.OpenPlan] and its like are about those plans.
//
// Of the fast paths:
//
//   - plan: what an update amounts to while one state is the deepest and nothing happens.
//   - wake: the time until which the plan is enough. To disturb an agent is to set that to zero.
//   - pickup: what a fast path has found out when the general code takes over, so that nothing is asked twice.
//   - settle: to choose the plan and the wake, after the general code has run.
//   - shortcut: a decision tree over some fields. It ends in a jump, a switch of states as flat lists.
//   - chain: the conditions under which a behavior tree's cycle only ticks the leaf that was running.
//   - unattended: no tracer, listener or handle has to hear of what ends, so a fast path may end it.
package vm
