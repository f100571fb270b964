// Package capture is the engine's part in a recording. Package replay has the file and the run.
//
// No call of the host's is instrumented. Instead, a [persist.StateWriter] writes down each agent
// that has changed between two updates, and a replay gives its own agents that state with [Overwrite].
// Only what happens within an update has to be heard as it happens: a [Log] keeps the
// agent's trace and the mail that it takes, and in a replay delivers that mail again.
package capture
