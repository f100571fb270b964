package vm

import (
	"unsafe"

	"github.com/statetree-go/statetree/internal/form"
)

// hasher is the sink that sums up an agent. What is not set adds nothing, so
// that a later release can walk more without changing the sums in recordings.
type hasher struct{ form.Hash }

// Hash sums up all that decides what the agent does next, and the cargo.
func (a *Agent) Hash() form.Hash {
	h := &hasher{}
	a.walker(h, false).agent()
	h.Cargo(a.host.Cargo)
	return h.Hash
}

func (h *hasher) open(key string)     { h.Text(key) }
func (h *hasher) openList(key string) { h.Text(key) }
func (h *hasher) close()              { h.Word(0) }
func (h *hasher) source(any)          {}

func (h *hasher) flag(key string, set bool) {
	if set {
		h.Text(key)
	}
}

func (h *hasher) number(_ string, n int64) { h.Word(uint64(n)) }

func (h *hasher) text(key, s string) {
	h.Hash += form.Hash(len(key)) // enough to tell apart the keys that can stand in one place
	h.Text(s)
}

func (h *hasher) value(_ string, f *form.Form, at, _ unsafe.Pointer) { h.Value(f, at) }

func (h *hasher) field(_ string, f *form.Form, at unsafe.Pointer) { h.Value(f, at) }

func (h *hasher) data(_ *Task, data *nodeData, at unsafe.Pointer, open bool) {
	for i := range data.parts {
		if p := &data.parts[i]; (open || p.public) && p.form.Foreign == nil {
			h.Value(p.form, p.in(at))
		}
	}
	if open && data.hooks.form != nil {
		h.Value(data.hooks.form, data.hooks.in(at))
	}
}
