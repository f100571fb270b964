package statetree

import "github.com/statetree-go/statetree/internal/vm"

// Request asks for a transition in the next scan, as if a row of the task's
// state had fired. It lapses if it is declined or beaten.
func (c *Context) Request(t Transition) error { return c.agent().Request(t.request()) }

// Transition is a request from code.
type Transition struct {
	To       Target
	Priority Priority
	Fallback bool // try the target's later siblings if it cannot be selected
}

func (t Transition) request() vm.Request {
	return vm.Request{To: vm.Target(t.To), Priority: vm.Priority(t.Priority), Fallback: t.Fallback}
}

// Priority orders the scan for a transition.
type Priority int8

// The priorities. The zero value is Normal.
const (
	Low      = Priority(vm.Low)
	Normal   = Priority(vm.Normal)
	Medium   = Priority(vm.Medium)
	High     = Priority(vm.High)
	Critical = Priority(vm.Critical)
)

// State names a state of a tree. The zero State is none.
type State struct{ state *vm.State }

// Name is the last part of the state's path.
func (s State) Name() string {
	if s.state == nil {
		return ""
	}
	return s.state.Name
}

// Path is the names from the root down, joined by slashes. It is empty for the root.
func (s State) Path() string { return s.state.Path() }

// Tree is the name of the tree in which the state is written. It tells apart
// the states of two candidates, which may have the same path.
func (s State) Tree() string {
	if s.state == nil {
		return ""
	}
	return s.state.Tree.Name
}

// String is the state's path.
func (s State) String() string { return s.Path() }

// Contains reports whether other is s or lies below it.
func (s State) Contains(other State) bool { return s.state != nil && s.state.Contains(other.state) }

// Completion tells a task's Completed method that a state on the path has
// finished. If several finish in one update, it is called for each.
type Completion struct {
	Result Status
	State  State
}

// Reason tells a task why it is being entered or exited.
type Reason struct {
	// Source and Target are the deepest states before and after the transition
	// under way. Source is none at the start, Target when the tree is ending, and
	// both when a group or a behavior tree is only moving on.
	Source, Target State
	Restart        bool // the task's state is left and entered again, or starts another pass
	Finished       bool // the task has given its result
	Canceled       bool // the task is being exited while it still runs
	Stop           bool // the tree is being stopped, or has faulted
}

// Reason is for a task's Enter and Exit.
func (c *Context) Reason() Reason {
	r := c.agent().Reason()
	return Reason{State{r.Source}, State{r.Target}, r.Restart, r.Finished, r.Canceled, r.Stop}
}
