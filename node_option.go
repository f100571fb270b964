package statetree

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/vm"
)

// NodeOption changes how a node is registered. One that means nothing for that
// kind of node is a mistake in the registration.
type NodeOption struct {
	name  string
	apply func(*catalog.Node)
	kinds []catalog.Kind // nil for all
}

func nodeOption(name string, apply func(*catalog.Node), kinds ...catalog.Kind) NodeOption {
	return NodeOption{name, apply, kinds}
}

func bindingOption(name string, apply func(*catalog.Node)) NodeOption {
	return nodeOption(name, apply, catalog.Task, catalog.Evaluator, catalog.Composite, catalog.Decorator)
}

// Doc describes the node to designers. A field is described by its doc tag.
func Doc(text string) NodeOption { return nodeOption("Doc", func(n *catalog.Node) { n.Doc = text }) }

// Instant says that a task finishes in its Enter. It may then stand in cleanup
// and do, and pre-empts nothing in a behavior tree.
func Instant() NodeOption {
	return nodeOption("Instant", func(n *catalog.Node) { n.Hooks.Instant = true }, catalog.Task)
}

// NoTick leaves a task's Tick uncalled. A task with no Tick needs no such option.
func NoTick() NodeOption {
	return nodeOption("NoTick", func(n *catalog.Node) { n.Hooks.Tick = nil }, catalog.Task)
}

// TickOnEvents ticks a task only in an update in which it can see an event, or
// a signal has arrived.
func TickOnEvents() NodeOption {
	return nodeOption("TickOnEvents", func(n *catalog.Node) { n.Hooks.Ticking = vm.TickOnEvents }, catalog.Task)
}

// KeepByDefault makes a task's rows `keep: true` unless they say otherwise.
func KeepByDefault() NodeOption {
	return nodeOption("KeepByDefault", func(n *catalog.Node) { n.Hooks.Keep = true }, catalog.Task)
}

// NoRefreshOnTick evaluates a node's bound fields before Enter, and not again before each Tick.
func NoRefreshOnTick() NodeOption {
	return bindingOption("NoRefreshOnTick", func(n *catalog.Node) { n.BindOnce = true })
}

// RefreshOnExit evaluates a node's bound fields once more before Exit.
func RefreshOnExit() NodeOption {
	return bindingOption("RefreshOnExit", func(n *catalog.Node) { n.Hooks.BindOnExit = true })
}

// Passive promises that while a child is running, the Tick of a composite or a
// decorator only runs it and acts on its result. The agent can then sleep when
// the running leaves do. A node that watches the clock or a value is not passive.
func Passive() NodeOption {
	return nodeOption("Passive", func(n *catalog.Node) { n.Hooks.Ticking = vm.TickPolls }, catalog.Composite, catalog.Decorator)
}

// ReadOnly says that a method does not change its receiver, so that a crowd may
// call it from several workers at once.
func ReadOnly() NodeOption {
	return nodeOption("ReadOnly", func(n *catalog.Node) { n.Reads = true }, catalog.Method)
}

func applyOptions(node *catalog.Node, options []NodeOption) error {
	for _, option := range options {
		if option.kinds != nil && !slices.Contains(option.kinds, node.Kind) {
			return fmt.Errorf("no %s takes the option %s", node.Kind, option.name)
		}
		if option.apply != nil {
			option.apply(node)
		}
	}
	if node.Hooks.Instant {
		return holdToInstant(&node.Hooks)
	}
	return nil
}

var errStillRunning = errors.New("it is registered as instant, but its Enter answered Running")

func holdToInstant(hooks *vm.Task) error {
	enter := hooks.Enter
	if enter == nil || hooks.Tick != nil {
		return errors.New("an instant task has an Enter and no Tick")
	}
	hooks.Enter = func(node unsafe.Pointer, a *vm.Agent) vm.Status {
		result := enter(node, a)
		if result == vm.Running {
			panic(errStillRunning)
		}
		return result
	}
	return nil
}
