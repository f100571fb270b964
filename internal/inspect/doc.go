// Package inspect says how an agent stands, and why something did not happen. It never changes what the agent does.
//
// [Read] describes an agent between two updates. A [Probe] takes the place of the tracer of the
// one agent that a debugger follows, and copies it into a [Moment] wherever a scan decides something.
//
// A [Question] is put to a moment, so that answering may draw random numbers, or fault, with no harm.
// The answers (why*.go) ask the rules of package vm backwards, with the rules' own tests wherever those only read.
package inspect
