package statetree

import (
	"log/slog"
	"time"

	"github.com/statetree-go/statetree/internal/engine"
	"github.com/statetree-go/statetree/internal/value"
)

// Context is the agent that a node is being called for. It is valid only during
// that call; to reach the agent later, take a [Handle].
type Context engine.Agent

func (c *Context) agent() *engine.Agent { return (*engine.Agent)(c) }

func (c *Context) tags() *value.Tags { return &c.agent().Program().Universe.Tags }

// Delta is the dt of this update. For an evaluator with `every` it is the time since its last tick.
func (c *Context) Delta() time.Duration { return c.agent().Delta() }

// Now is the time since the agent started.
func (c *Context) Now() time.Duration { return c.agent().Elapsed() }

// Self is the agent's own entity. In a crowd it is the agent's handle.
func (c *Context) Self() Entity { return Entity(c.agent().Self()) }

// IsClient reports whether the agent runs with a client's authority.
func (c *Context) IsClient() bool { return c.agent().IsClient() }

// Random draws a number from 0 up to, but not including, 1 from the agent's own stream.
func (c *Context) Random() float64 { return c.agent().Random() }

// Uint64 draws 64 bits from the agent's own stream, which makes c a source for math/rand/v2.
func (c *Context) Uint64() uint64 { return c.agent().Uint64() }

// Log writes a message as the log task does.
func (c *Context) Log(message string) { c.agent().Log(message) }

// Logger is the agent's logger.
func (c *Context) Logger() *slog.Logger { return c.agent().Logger() }

// TagName is the text of a tag.
func (c *Context) TagName(tag Tag) string { return c.tags().Name(value.Tag(tag)) }

// Matches reports whether tag is parent or lies below it.
func (c *Context) Matches(tag, parent Tag) bool {
	return c.tags().Matches(value.Tag(tag), value.Tag(parent))
}

// State is the state that the node belongs to.
func (c *Context) State() State { return State{c.agent().Current().State} }

// Finish gives the task its result, Succeeded or Failed, from any of its
// methods. Its group takes the result when it next comes to the task.
func (c *Context) Finish(result Status) { c.agent().Finish(engine.Status(result)) }

// Stop stops the agent at the end of this update.
func (c *Context) Stop() { c.agent().Stop() }

// Request asks for a transition in the next scan, as if a row of the task's
// state had fired. It lapses if it is declined or beaten.
func (c *Context) Request(t Transition) error { return c.agent().Request(t.request()) }

// Transition is a request from code.
type Transition struct {
	To       Target
	Priority Priority
	Fallback bool // try the target's later siblings if it cannot be selected
}

func (t Transition) request() engine.Request {
	return engine.Request{To: engine.Target(t.To), Priority: engine.Priority(t.Priority), Fallback: t.Fallback}
}

// Priority orders the scan for a transition.
type Priority int8

// The priorities. The zero value is Normal.
const (
	Low      = Priority(engine.Low)
	Normal   = Priority(engine.Normal)
	Medium   = Priority(engine.Medium)
	High     = Priority(engine.High)
	Critical = Priority(engine.Critical)
)

// State names a state of a running tree. The zero State is none.
type State struct{ state *engine.State }

// Name is the last part of the state's path.
func (s State) Name() string {
	if s.state == nil {
		return ""
	}
	return s.state.Name
}

// Path is the names from the root down, joined by slashes. It is empty for the root.
func (s State) Path() string { return s.state.Path() }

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
