package statetree

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/engine"
)

// NodeOption changes how a node is registered.
type NodeOption func(*nodeSettings)

type nodeSettings struct {
	*catalog.Node
	noTick bool
}

// Doc describes the node to designers. A field is described by its doc tag.
func Doc(text string) NodeOption { return func(n *nodeSettings) { n.Doc = text } }

// Instant says that a task finishes in its Enter. It may then stand in cleanup
// and do, and pre-empts nothing in a behavior tree.
func Instant() NodeOption { return func(n *nodeSettings) { n.Hooks.Instant = true } }

// NoTick leaves a task's Tick uncalled. A task with no Tick needs no such option.
func NoTick() NodeOption { return func(n *nodeSettings) { n.noTick = true } }

// TickOnEvents ticks a task only in an update in which it can see an event, or
// a signal has arrived.
func TickOnEvents() NodeOption {
	return func(n *nodeSettings) { n.Hooks.Ticking = engine.TickOnEvents }
}

// KeepByDefault makes a task's rows `keep: true` unless they say otherwise.
func KeepByDefault() NodeOption { return func(n *nodeSettings) { n.Hooks.Keep = true } }

// NoRefreshOnTick evaluates a node's bound fields before Enter, and not again before each Tick.
func NoRefreshOnTick() NodeOption { return func(n *nodeSettings) { n.BindOnce = true } }

// RefreshOnExit evaluates a node's bound fields once more before Exit.
func RefreshOnExit() NodeOption { return func(n *nodeSettings) { n.Hooks.BindOnExit = true } }

// ReadOnly says that a method does not change its receiver, so that a crowd may
// call it from several workers at once.
func ReadOnly() NodeOption { return func(n *nodeSettings) { n.Reads = true } }

// RegisterTask makes the struct T a task. A T is one row's data for one agent,
// made afresh for each Enter. Tags say how its fields are filled:
//
//	tree:"param"   a constant or a binding; default:"0.5" is its default
//	tree:"input"   the same, but a row must give it
//	tree:"output"  written by the task, and read by others as name.field
//
// A field is called by its name in snake case, or by its name tag. One with no
// tag is the task's own, unless its type is a [Read], [Write], [Ref], [Target],
// [Dispatcher] or [Listener].
//
// T has any of these methods. A task without Enter is running; one without Tick
// stays so, and lets its agent sleep.
//
//	Enter(*Context) Status
//	Tick(*Context) Status
//	Exit(*Context)                   exactly once for each Enter
//	Completed(*Context, Completion)  a state on the path has finished
//	Suspend(*Context)                a push has frozen its state
//	Resume(*Context)
//	Decide(*Context)                 in the transition step, to call Request
//	Hear(*Context, Listener) Status  a delegate that it is bound to was broadcast
//	Receive(*Context, V) Status      a value was posted; see NewPoster
//	Debug(*Context) string           one line for dumps and debuggers
//	Check(*Checker)                  at compile time, on a row's constants
//
// The receiver and the Context are valid only during the call.
func RegisterTask[T any](r *Registry, name string, options ...NodeOption) {
	register[T](r, name, catalog.Task, options, func(m *methods[T], node *catalog.Node) {
		m.lifecycle(&node.Hooks)
		node.Hooks.Tick = m.hook("Tick")
		node.Hooks.Decide = m.notice("Decide")
		m.checkReceive()
	})
}

// RegisterEvaluator makes the struct T an evaluator, which runs for as long as
// its tree and works out outputs for rows to read. Its fields are as for
// [RegisterTask]. It has any of these methods, and Debug and Check:
//
//	Start(*Context)
//	Tick(*Context)
//	Stop(*Context)
func RegisterEvaluator[T any](r *Registry, name string, options ...NodeOption) {
	register[T](r, name, catalog.Evaluator, options, func(m *methods[T], node *catalog.Node) {
		node.Hooks.Enter, node.Hooks.Tick = keepRunning(m.notice("Start")), keepRunning(m.notice("Tick"))
		node.Hooks.Exit = m.notice("Stop")
	})
}

func keepRunning(notice engine.Notice) engine.Hook {
	if notice == nil {
		return nil
	}
	return func(node unsafe.Pointer, a *engine.Agent) engine.Status {
		notice(node, a)
		return engine.Running
	}
}

// RegisterCondition makes the struct T a function of expressions that gives a
// bool, by its method Test(*Context) bool. Its param and input fields are the
// arguments, in order or by name: can_see(target, range = 5). It only reads.
func RegisterCondition[T any](r *Registry, name string, options ...NodeOption) {
	registerCallable[T, bool](r, name, catalog.Condition, "Test", options)
}

// RegisterConsideration is [RegisterCondition] for a utility from 0 to 1, by the
// method Score(*Context) float64.
func RegisterConsideration[T any](r *Registry, name string, options ...NodeOption) {
	registerCallable[T, float64](r, name, catalog.Consideration, "Score", options)
}

// RegisterFunction is [RegisterCondition] for a value of any type, by the method Eval(*Context) R.
func RegisterFunction[T, R any](r *Registry, name string, options ...NodeOption) {
	registerCallable[T, R](r, name, catalog.Function, "Eval", options)
}

func registerCallable[T, R any](r *Registry, name string, kind catalog.Kind, methodName string, options []NodeOption) {
	register[T](r, name, kind, options, func(m *methods[T], node *catalog.Node) {
		call := required[func(*T, *Context) R](m, methodName)
		node.Result = r.catalog().Universe().Of(reflect.TypeFor[R]())
		node.Call = func(data, _, result unsafe.Pointer, a *engine.Agent) engine.Status {
			*(*R)(result) = call((*T)(data), (*Context)(a))
			return engine.Succeeded
		}
	})
}

func register[T any](r *Registry, name string, kind catalog.Kind, options []NodeOption, hooks func(*methods[T], *catalog.Node)) {
	node := &catalog.Node{Name: name, Kind: kind}
	m := &methods[T]{}
	hooks(m, node)
	m.inspection(node)
	mustRegister(name, errors.Join(m.errs...))
	mustRegister(name, applyOptions(node, options))
	mustRegister(name, r.catalog().Describe(node, reflect.TypeFor[T](), "", specialOf))
	mustRegister(name, r.catalog().AddNode(node))
}

var errStillRunning = errors.New("it is registered as instant, but its Enter answered Running")

func applyOptions(node *catalog.Node, options []NodeOption) error {
	settings := nodeSettings{Node: node}
	for _, option := range options {
		option(&settings)
	}
	hooks := &node.Hooks
	if node.Kind != catalog.Task && (settings.noTick || hooks.Instant || hooks.Keep || hooks.Ticking != engine.TickAlways) {
		return fmt.Errorf("an option for tasks was given to a %s", node.Kind)
	}
	if settings.noTick {
		hooks.Tick = nil
	}
	if enter := hooks.Enter; hooks.Instant {
		if enter == nil || hooks.Tick != nil {
			return errors.New("an instant task has an Enter and no Tick")
		}
		hooks.Enter = func(node unsafe.Pointer, a *engine.Agent) engine.Status {
			result := enter(node, a)
			if result == engine.Running {
				panic(errStillRunning)
			}
			return result
		}
	}
	return nil
}

// RegisterMethod lets the call task reach a record or a service of type T:
//
//	call: {member: body.heal, args: {amount: 20}, result: health}
//
// The exported fields of the struct Args are the arguments; use struct{} for
// none. If R is [Status] or error it is the task's result. Otherwise the task
// succeeds, and R, unless it is struct{}, can be stored.
func RegisterMethod[T, Args, R any](r *Registry, name string, method func(*Context, *T, Args) R, options ...NodeOption) {
	node := &catalog.Node{Name: name, Kind: catalog.Method}
	invoke := func(data, receiver unsafe.Pointer, a *engine.Agent) R {
		return method((*Context)(a), (*T)(receiver), *(*Args)(data))
	}
	switch typed := any(invoke).(type) {
	case func(data, receiver unsafe.Pointer, a *engine.Agent) Status:
		node.Call = func(data, receiver, _ unsafe.Pointer, a *engine.Agent) engine.Status {
			return engine.StatusOf(typed(data, receiver, a) == Succeeded)
		}
	case func(data, receiver unsafe.Pointer, a *engine.Agent) error:
		node.Call = func(data, receiver, _ unsafe.Pointer, a *engine.Agent) engine.Status {
			return engine.StatusOf(typed(data, receiver, a) == nil)
		}
	default:
		if result := reflect.TypeFor[R](); result.Size() > 0 {
			node.Result = r.catalog().Universe().Of(result)
		}
		node.Call = func(data, receiver, result unsafe.Pointer, a *engine.Agent) engine.Status {
			*(*R)(result) = invoke(data, receiver, a)
			return engine.Succeeded
		}
	}
	mustRegister(name, applyOptions(node, options))
	mustRegister(name, r.catalog().Describe(node, reflect.TypeFor[Args](), catalog.Input, specialOf))
	mustRegister(name, r.catalog().AddMethod(reflect.TypeFor[T](), node))
}

// Checker is what a node's Check method reports to. The receiver holds the
// row's constants and defaults; its handles cannot be used.
type Checker catalog.Report

// Constant reports whether a field has a constant value, and not a binding.
func (c *Checker) Constant(field string) bool { return (*catalog.Report)(c).Constant(field) }

// Errorf refuses the row, pointing at the field if the row gives it.
func (c *Checker) Errorf(field, format string, args ...any) {
	(*catalog.Report)(c).Add(field, fmt.Sprintf(format, args...), false)
}

// Warnf is Errorf for something that should not stop the tree from running.
func (c *Checker) Warnf(field, format string, args ...any) {
	(*catalog.Report)(c).Add(field, fmt.Sprintf(format, args...), true)
}
