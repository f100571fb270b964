package compile

import (
	"unsafe"

	"github.com/statetree-go/statetree/internal/vm"
)

// readOnCancel reads the decorator that assigns when its child is cut short.
// It has hooks as a game's decorator does, and no data.
func (b *builder) readOnCancel(r *row) {
	field := b.readChildNodes(r, true, "set")
	r.Flow, r.Ticking = vm.FlowCustom, vm.TickPolls
	r.Compose = func(_ unsafe.Pointer, _ agent, children vm.Children) vm.Status { return children.Run(0) }
	r.build = func(sc scope) {
		assign := sc.compiler().Assignments(b.need(r, field, "set"))
		r.Exit = func(_ unsafe.Pointer, a agent) {
			if assign != nil && a.Reason().Canceled {
				assign(a)
			}
		}
	}
}
