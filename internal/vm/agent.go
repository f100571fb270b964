package vm

import (
	"errors"
	"log/slog"
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/value"
)

// Agent is one agent as the engine and its nodes see it. Its fields are
// unexported because the public Instance and Context are defined as Agent.
type Agent struct {
	_ [0]func() // no program may come to depend on comparing instances

	// What every update writes lies in the first 64 bytes, so that it dirties one cache line.
	spaces unsafe.Pointer // an array of pointers, one for each of Program.Spaces
	side   *side

	// plan is nil unless the tree is running. It stands in for the general
	// code while now is before wake; whatever needs more sets wake to zero.
	plan             *fastPlan
	now, wake, delta time.Duration

	task        uint32 // the ID of the node being called
	updates     uint32
	jump        uint16 // the ID of the jump under way
	busy        bool
	visiting    bool // it is a cursor, which only its crowd updates
	resuming    bool // a cycle is walking down to a leaf that a chain has ticked
	wentGeneral bool // the general code has had a part in the update
	// stopAsked and faulting are true only within an update.
	stopAsked, faulting bool

	block unsafe.Pointer
	host  *Host
	run   *runner // borrowed on first use in an update
}

// Host is what surrounds an agent. Lone instances with no options share their
// program's; a crowd has one for each of its cursors.
type Host struct {
	Program *Program
	Logger  *slog.Logger // nil for slog's default
	Client  bool
	Self    value.Entity
	// OnStatus is called after an update in which the status changed.
	OnStatus func(*Agent, Status)
	// Reloaded says that a designer may have taken away what the game has looked up.
	Reloaded bool
	// Cargo is what snapshots and saves of a lone agent carry along.
	Cargo form.Cargo
	// Owner belongs to the package that made the host.
	Owner any
	// InUse points at a crowd's flag that it is running its cursors. It may be nil.
	InUse *bool

	cursor *Cursor // nil for a lone instance
}

// New makes a lone agent with its variables at their defaults. The caller then
// supplies its records and services.
func New(p *Program) *Agent {
	a := p.allocateLone()
	a.host = &p.defaultHost
	a.resetVariables()
	return a
}

func (a *Agent) resetVariables() {
	for _, v := range a.host.Program.Variables {
		v.Type.Copy(a.At(v.At), v.Default)
	}
	if a.host.Program.Stack != nil {
		a.fillStack()
	}
}

// Program is what the agent was made for.
func (a *Agent) Program() *Program { return a.host.Program }

// Top is the tree that the agent runs, or would run if it were started.
func (a *Agent) Top() *Tree { return a.rootOf(a.ownRegion()).Tree }

// ownRegion is that of the agent's own path, as against those of run tasks and of a plan's step.
func (a *Agent) ownRegion() *Region { return a.host.Program.Regions[0] }

func (a *Agent) rootOf(region *Region) *State {
	if region.RootAt == 0 {
		return region.Roots[0]
	}
	return region.Roots[*Cell[uint16](a, region.RootAt)]
}

// Host gives the agent's surroundings, to read.
func (a *Agent) Host() *Host { return a.host }

// OwnHost gives a lone agent's surroundings, to change.
func (a *Agent) OwnHost() *Host {
	if a.host == &a.host.Program.defaultHost {
		a.host = &Host{Program: a.host.Program}
	}
	return a.host
}

// InCrowd reports whether a is a crowd's cursor.
func (a *Agent) InCrowd() bool { return a.host.cursor != nil }

// ErrKept is the panic for an agent that the game has kept beyond its loan. A
// cursor has moved on by then, and would answer for some other agent.
var ErrKept = errors.New("statetree: a Context, or an Instance that a world has lent, was used after that call returned: " +
	"keep the agent's Entity or a Handle instead")

// Kept reports whether a is a cursor that stands on no agent.
func (a *Agent) Kept() bool {
	return a.visiting && a.host.InUse != nil && !*a.host.InUse && !a.host.cursor.onLoan
}

// Blank reports whether a is nil or a zero value.
func (a *Agent) Blank() bool { return a == nil || a.block == nil }

// Busy reports whether the agent is in the middle of an update.
func (a *Agent) Busy() bool { return a.busy }

// SetSpace supplies a record or a service.
func (a *Agent) SetSpace(space uint8, base unsafe.Pointer) { *a.spaceSlot(space) = base }

// Seed restarts the random stream.
func (a *Agent) Seed(seed uint64) { *a.stream() = seed }

// Status is the status of the tree.
func (a *Agent) Status() Status { return Cell[head](a, 0).status }

// Delta is the dt of this update.
func (a *Agent) Delta() time.Duration { return a.delta }

// Elapsed is the time since the agent started. Timers go by the host's clock
// instead, which in a crowd started earlier, so that a sleeper needs no care.
func (a *Agent) Elapsed() time.Duration {
	if cursor := a.host.cursor; cursor != nil {
		return a.now - cursor.startedAt()
	}
	return a.now
}

// Self is the agent's own entity.
func (a *Agent) Self() value.Entity {
	if cursor := a.host.cursor; cursor != nil {
		return cursor.entity()
	}
	return a.host.Self
}

// IsClient reports whether the agent may not read the server's values.
func (a *Agent) IsClient() bool { return a.host.Client }

// Touch tells the agent that the host changed something that its rows may read.
func (a *Agent) Touch() {
	if cursor := a.host.cursor; cursor != nil {
		cursor.touched = true
	}
}

func (a *Agent) countTransition() {
	if cursor := a.host.cursor; cursor != nil {
		cursor.Transitions++
	}
}

// disturb takes the agent off its plan until the general code has run.
func (a *Agent) disturb() { a.wake = 0 }

// In is the time after d has passed, which is never if that is too far off.
func (a *Agent) In(d time.Duration) time.Duration { return later(a.now, max(d, 0)) }

// Due reports whether a time that In gave has come.
func (a *Agent) Due(at time.Duration) bool { return a.now >= at }

func later(t, d time.Duration) time.Duration {
	if t > 0 && d >= never-t {
		return never
	}
	return t + d
}

func (a *Agent) tagName(tag value.Tag) string { return a.host.Program.Universe.Tags.Name(tag) }

func (a *Agent) tag(name string) value.Tag { return a.host.Program.Universe.Tags.Intern(name) }
