package vm

// The part of the walk that is about layers, commands and plans.

import (
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/value"
)

// addControl gives the arguments of calls their forms. A tree that can be called
// keeps only its params for itself: its vars are the blackboard's.
func (m keyMaker) addControl(p *Program) {
	var trees []*Callable
	if p.Stack != nil {
		trees, m.keys.forms[value.Vector] = p.Stack.Trees, m.forms.Of(value.Vector)
	}
	if p.Agenda != nil {
		trees = slices.Concat(trees, p.Agenda.Steps)
	}
	for _, tree := range trees {
		m.states[tree.Tree.Root.ID].cells = m.cellsOf(tree.params)
		for _, v := range tree.params {
			m.keys.forms[v.Type] = m.formOf(v.Type)
		}
	}
}

func (w walker) control() {
	p := w.host.Program
	if p.Stack != nil {
		w.stack(p.Stack)
		w.commands(p.Stack)
	}
	if p.Agenda != nil && w.PlanSerial() != 0 {
		w.agenda(p.Agenda)
	}
}

func (w walker) stack(stack *Stack) {
	record := w.stackRecord()
	w.to.open("stack")
	w.to.number("generation", int64(record.generation))
	if record.applied != NoLayer {
		w.to.text("applied", stack.Layers[record.applied])
	}
	w.to.flag("stale", record.stale)
	w.to.text("reason", w.tagName(record.reason))
	w.to.open("layers")
	for layer, name := range stack.Layers {
		root := *w.layerRoot(layer)
		if root == 0 {
			continue
		}
		tree := stack.Trees[root-1]
		w.to.open(name)
		w.to.text("tree", w.keys.states[tree.Tree.Root.ID].key)
		w.to.open("params")
		for i, v := range tree.params {
			w.to.value(v.Name, w.keys.forms[v.Type], w.At(stack.Arguments[layer][root-1][i]), v.Default)
		}
		w.to.close()
		w.to.close()
	}
	w.to.close()
	w.to.close()
}

func (w walker) commands(stack *Stack) {
	latest := w.LatestCommand()
	if latest == 0 {
		return
	}
	order, vec := &w.ledger().order, w.keys.forms[value.Vector]
	w.to.open("commands")
	w.to.number("latest", int64(latest))
	w.to.field("target", w.keys.entity, unsafe.Pointer(&order.Target))
	w.to.field("location", vec, unsafe.Pointer(&order.Location))
	w.to.field("home", vec, unsafe.Pointer(&order.Home))
	w.to.openList("ledger")
	for c, known := w.Command(latest); known; c, known = w.Command(c.Serial - 1) {
		w.to.open("")
		w.to.text("definition", w.tagName(stack.Definitions[c.Definition].Name))
		w.to.number("variant", int64(c.Variant))
		w.to.text("status", c.Progress.String())
		w.to.text("reason", c.Reason)
		w.to.close()
	}
	w.to.close()
	w.to.close()
}

func (w walker) agenda(agenda *Agenda) {
	w.to.open("plan")
	defer w.to.close()
	w.to.number("serial", int64(w.agendaRecord().serial))
	w.to.number("failed", int64(w.agendaRecord().failed))
	g := w.governance()
	if g == nil || !g.agenda.open {
		return
	}
	q := &g.agenda
	w.to.flag("open", true)
	w.to.flag("dispatched", q.dispatched)
	w.to.number("done", int64(q.done))
	w.to.openList("steps")
	for n := range q.steps {
		call := &q.steps[n]
		step := agenda.Steps[call.root]
		w.to.open("")
		w.to.text("tree", w.keys.states[step.Tree.Root.ID].key)
		w.to.open("params")
		for i, v := range step.params {
			w.to.field(v.Name, w.keys.forms[v.Type], call.Argument(i))
		}
		w.to.close()
		w.to.close()
	}
	w.to.close()
	if q.started {
		w.path(agenda.Region, false)
	} else if in := w.inboxOf(agenda.Region); in != nil && in.waiting() {
		w.inbox(in)
	}
}
