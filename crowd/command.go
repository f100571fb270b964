package crowd

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/pool"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

type commandKind uint8

const (
	sendEvent commandKind = iota
	sendSignal
	spawn
	despawn
	callBack
	reportEnd
)

type command struct {
	kind           commandKind
	status         statetree.Status
	sender, target statetree.Entity
	event          statetree.Event
	signal         Signal
	delay          time.Duration
	population     *Population
	spawned        func(statetree.Entity)
	call           func(*World)
	fault          error
}

func (worker *worker) add(sender *vm.Agent, c command) {
	if worker == nil || sender.Kept() {
		panic(errNotDeferring)
	}
	c.sender = statetree.Entity(sender.Self())
	if w := worker.world; w.reporting && c.kind == reportEnd {
		// OnEnd may start a tree that ends at once, which would never let the step finish.
		w.lateEnds = append(w.lateEnds, c)
		return
	}
	worker.commands = append(worker.commands, c)
}

// Deferred is what a node asks of the world. It is carried out after the step:
// in the order of the asking agents' populations, then of their [Index], then
// of the calls. What is asked for an agent that is gone by then is dropped.
type Deferred struct {
	agent  *vm.Agent
	worker *worker
}

var (
	errLone         = errors.New("crowd.Defer is for the nodes of an agent in a crowd; ask crowd.Member first")
	errNotDeferring = errors.New("a Deferred comes from crowd.Defer, and lasts for that call of the node; afterwards, use the world itself")
)

// Member reports whether the node's agent belongs to a world, and is not a lone instance.
func Member(c *statetree.Context) bool { return workerOf(c) != nil }

func workerOf(c *statetree.Context) *worker {
	worker, _ := (*vm.Wrapper)(c).Agent().Host().Owner.(*worker)
	return worker
}

// Defer lets a node change the world after the step. What it returns is good for the
// length of the call. It faults a lone instance.
func Defer(c *statetree.Context) Deferred {
	worker := workerOf(c)
	if worker == nil {
		panic(errLone)
	}
	if (*vm.Wrapper)(c).Agent().Kept() {
		panic(vm.ErrKept)
	}
	return Deferred{(*vm.Wrapper)(c).Agent(), worker}
}

// Send is [World.Send]. An event with no origin is from the node's agent. One that is refused is logged.
func (d Deferred) Send(agent statetree.Entity, event statetree.Event) {
	if event.Origin() == 0 {
		event = event.From(statetree.Entity(d.agent.Self()))
	}
	d.worker.add(d.agent, command{kind: sendEvent, target: agent, event: event})
}

// Signal is [World.Signal].
func (d Deferred) Signal(signal Signal, agents ...statetree.Entity) {
	d.SignalAfter(0, signal, agents...)
}

// SignalAfter is [World.SignalAfter].
func (d Deferred) SignalAfter(delay time.Duration, signal Signal, agents ...statetree.Entity) {
	for _, agent := range agents {
		d.worker.add(d.agent, command{kind: sendSignal, target: agent, signal: signal, delay: delay})
	}
}

// Spawn adds an agent to a population, or for nil to the node's own. Then it
// calls spawned, unless that is nil, which may set the agent up through the world.
func (d Deferred) Spawn(population *Population, spawned func(agent statetree.Entity)) {
	d.worker.add(d.agent, command{kind: spawn, population: population, spawned: spawned})
}

// Despawn is [World.Despawn]. An agent may name itself.
func (d Deferred) Despawn(agents ...statetree.Entity) {
	for _, agent := range agents {
		d.worker.add(d.agent, command{kind: despawn, target: agent})
	}
}

// Call calls use, which may do what the host may between steps, except step,
// snapshot, restore, save, load or reload the whole world. By then the node and
// its Context are no longer valid, so copy what use needs, such as Self, first.
func (d Deferred) Call(use func(*World)) {
	if use != nil {
		d.worker.add(d.agent, command{kind: callBack, call: use})
	}
}

// applyCommands applies the commands, and then those that applying them gave rise to.
func (w *World) applyCommands() {
	if w.settling {
		return
	}
	w.settling = true
	defer func() { w.settling = false }()
	for w.collectCommands() {
		for i := range w.pending {
			if err := w.apply(&w.pending[i]); err != nil && !errors.Is(err, ErrStale) && !errors.Is(err, statetree.ErrEnded) {
				w.options.Logger.Warn("command dropped", "sender", uint64(w.pending[i].sender), "cause", err)
			}
		}
	}
}

// collectCommands moves the workers' commands to pending, in an order that does not
// depend on which worker ran which agent.
func (w *World) collectCommands() bool {
	w.pending = slices.Delete(w.pending, 0, len(w.pending))
	for _, worker := range w.workers {
		w.pending = append(w.pending, worker.commands...)
		worker.commands = slices.Delete(worker.commands, 0, len(worker.commands))
	}
	slices.SortStableFunc(w.pending, bySender)
	return len(w.pending) > 0
}

func bySender(a, b command) int {
	return cmp.Or(pool.NumberOf(value.Entity(a.sender))-pool.NumberOf(value.Entity(b.sender)), Index(a.sender)-Index(b.sender))
}

func (w *World) apply(c *command) error {
	switch c.kind {
	case sendEvent:
		return w.Send(c.target, c.event)
	case sendSignal:
		return w.SignalAfter(c.delay, c.signal, c.target)
	case despawn:
		return w.Despawn(c.target)
	case callBack:
		c.call(w)
		return nil
	case spawn:
		p := cmp.Or(c.population, w.populations[pool.NumberOf(value.Entity(c.sender))])
		if p.world != w {
			return errors.New("the population to spawn in belongs to another world")
		}
		agent, err := p.Spawn()
		if err == nil && c.spawned != nil {
			c.spawned(agent)
		}
		return err
	default:
		w.reportEnd(c)
		return nil
	}
}
