package vm

import "github.com/statetree-go/statetree/trace"

// Status is the state of a tree, or the answer of a task.
type Status uint8

// The statuses. The first four fit in two bits, which marks and flags rely on.
const (
	Unset Status = iota
	Running
	Succeeded
	Failed
	Stopped
	Faulted
)

func (s Status) String() string {
	names := [...]string{"unset", "running", "succeeded", "failed", "stopped", "faulted"}
	if int(s) >= len(names) {
		return "invalid"
	}
	return names[s]
}

func (s Status) result() trace.Result {
	switch s {
	case Succeeded:
		return trace.Success
	case Failed:
		return trace.Failure
	case Faulted:
		return trace.Faulted
	default:
		return trace.None
	}
}

// StatusOf turns a test into a result.
func StatusOf(ok bool) Status {
	if ok {
		return Succeeded
	}
	return Failed
}
