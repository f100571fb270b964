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
// # Files
//
// A file's name starts with its part of the engine.
//
//	program*  What the compiler fills in: states, tasks, rules and conditions.
//	agent*    One agent: its memory, side record, random stream and faults.
//	rules_*   The general code, about a section of docs/execution.md to a file.
//	message_* What is sent to an agent: events, requests, broadcasts and latent tasks' mail.
//	          Package payload has the layout of an event.
//	fast_*    The fast paths. A file that ends in _derive runs once, at compile time.
//	pool*     A crowd's agents: their memory, who is awake, and the lanes that they run in.
//	control_* Layers, commands and plans, for package control.
//	save_*    Snapshots, hashes, saves and hot reload.
//	observe_* Traces, readings and the debugger's probe.
//	why*      The debugger's answers to "why did this not happen?".
//	record_*  What package replay needs to write an agent down and to put it back.
//
// Where to go for a change:
//
//	the order within an update    rules_update.go, and its twins fast_plan_follow.go and fast_timer.go
//	which row wins                rules_scan.go, program_rule.go, why_rule.go
//	how states are chosen         rules_select.go, rules_target.go, why_state.go
//	entering and leaving          rules_state.go, rules_leave.go, rules_handoff.go, and fast_jump_derive.go
//	a behavior tree node          rules_behavior*.go, fast_chain_derive.go, fast_sleep.go, why_node.go
//	what an agent remembers       save_walk*.go and save_rebuild*.go; for a side record, also save_copy.go
//	when a crowd's agent runs     pool_step.go, pool_wake.go, pool_pace*.go, pool_cursor_load.go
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
//   - echo: a broadcast that a listener made, which waits for the next update.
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
//
// Of a crowd:
//
//   - pool: the agents of one population, in chunks. A cursor is the Agent that moves over them.
//   - lane: the agents of a chunk that follow one plan. A leaver is one whose plan does not cover this update.
//   - steady: it changes only when the host says so. An agent whose plan reads nothing else can sleep until its alarm.
//   - paced: it is not updated in every step. With an interval it has turns, and it dozes while it sleeps through them.
//
// Of control:
//
//   - governed: the program has layers or plans.
//   - agenda: what package control calls a plan, a list of steps. Methods such as [Agent.OpenPlan] are about that.
//
// Of saves:
//
//   - walk: the one pass over an agent's live values, which tells them to a sink by their keys, or names.
//   - rebuild: to read a save into a scratch agent. The real one then assumes that memory.
//   - mend: to enter what an edit has added, and to select again where it has removed a state.
//   - shed: to exit, before a reload, what cannot go on. The agent then adopts the new program, and keeps its handles.
//   - stranded: a task whose handle has died in a restore or a load, and that has no Restored.
//   - tap: a recorder's hold on an agent. A scribe writes the agent down, and a replay imposes that on another.
package vm
