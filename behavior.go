package statetree

import (
	"unsafe"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/vm"
)

// RegisterComposite makes the struct T a behavior tree node with a list of
// children. It is a task, as for [RegisterTask], whose Tick is
//
//	Tick(*Context, Children) Status
//
// When it finishes or is canceled, its running children are canceled for it.
// It is ticked in every cycle, unless it is [Passive].
func RegisterComposite[T any](r *Registry, name string, options ...NodeOption) {
	registerFlow[T](r, name, catalog.Composite, options, func(c vm.Children) Children { return Children{c} })
}

// RegisterDecorator is [RegisterComposite] for a node with one child. Its Tick is
//
//	Tick(*Context, Child) Status
func RegisterDecorator[T any](r *Registry, name string, options ...NodeOption) {
	registerFlow[T](r, name, catalog.Decorator, options, func(c vm.Children) Child { return Child{c, 0} })
}

func registerFlow[T, Below any](r *Registry, name string, kind catalog.Kind, options []NodeOption, wrap func(vm.Children) Below) {
	register[T](r, name, kind, options, func(m *methods[T], node *catalog.Node) {
		m.lifecycle(&node.Hooks)
		tick := required[func(*T, *Context, Below) Status](m, "Tick")
		node.Hooks.Compose = func(node unsafe.Pointer, a *vm.Agent, children vm.Children) vm.Status {
			return vm.Status(tick((*T)(node), (*Context)(a.Wrapper()), wrap(children)))
		}
	})
}

// Children are the nodes below a composite. They are valid only during its Tick.
type Children struct{ children vm.Children }

// Len is the number of children.
func (c Children) Len() int { return c.children.Len() }

// At is child number i, from 0.
func (c Children) At(i int) Child { return Child{c.children, i} }

// Child is a node below a composite or a decorator. It is valid only during their Tick.
type Child struct {
	children vm.Children
	index    int
}

// Run starts the child, or goes on with it if it is running, and returns its status.
func (c Child) Run() Status { return Status(c.children.Run(c.index)) }

// Running reports whether the child was running when it last returned.
func (c Child) Running() bool { return c.children.Running(c.index) }

// Cancel cancels the child if it is running.
func (c Child) Cancel() { c.children.Cancel(c.index) }
