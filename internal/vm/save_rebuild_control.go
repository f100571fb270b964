package vm

// The part of rebuilding that is about layers, commands and plans. Where an edit
// has taken away what one of them names, that is as if a state were gone.

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/value"
)

func (r *rebuilder) control(doc form.Doc) {
	p := r.host.Program
	switch in := r.doc(doc, "stack"); {
	case p.Stack != nil && in != nil:
		r.stack(p.Stack, in)
		r.commands(p.Stack, r.doc(doc, "commands"))
	case p.Stack != nil: // it was saved before the game had control
		if chosen := r.chosen(); chosen.Call.Root() != p.Stack.Idle {
			r.storeLayer(0, &chosen.Call)
			r.stackRecord().applied = 0
		}
	case in != nil:
		r.gone("it was under control, and this agent has no layers")
	}
	if in := r.doc(doc, "plan"); p.Agenda != nil {
		r.agenda(p.Agenda, in)
	} else if r.flag(in, "open") {
		r.planGone("it had a plan, and this agent has no queue")
	}
	if r.Status() == Running && r.err == nil {
		r.notePending()
	}
}

func (r *rebuilder) count(in form.Doc, key string) uint32 {
	n := r.number(in, key)
	r.demand(n >= 0 && n <= math.MaxUint32, "a count is out of range")
	return uint32(n)
}

func (r *rebuilder) optionalTag(in form.Doc, key string) value.Tag {
	if name := r.text(in, key); name != "" {
		return r.tag(name)
	}
	return 0
}

// call is false for a tree that is not among these.
func (r *rebuilder) call(trees []*Callable, in form.Doc) (call Call, found bool) {
	at := slices.IndexFunc(trees, func(tree *Callable) bool { return r.isRoot(tree.Tree.Root, r.text(in, "tree")) })
	if at < 0 {
		return call, false
	}
	call = trees[at].Call()
	for i, v := range trees[at].params {
		if saved := r.doc(in, "params")[v.Name]; saved != nil {
			argument := call.OwnArgument(i)
			v.Type.Copy(argument, v.Default)
			r.value(v.Name, r.keys.forms[v.Type], argument, saved)
		}
	}
	return call, true
}

func (r *rebuilder) stack(stack *Stack, in form.Doc) {
	applied := slices.Index(stack.Layers, r.text(in, "applied"))
	*r.stackRecord() = stackRecord{
		generation: r.count(in, "generation"), reason: r.optionalTag(in, "reason"), applied: int8(applied),
		stale: r.flag(in, "stale") || applied == NoLayer && r.Top() != stack.Trees[stack.Idle].Tree,
	}
	*r.layerRoot(0) = 0
	layers := r.doc(in, "layers")
	for _, name := range slices.Sorted(maps.Keys(layers)) {
		layer, held := slices.Index(stack.Layers, name), r.doc(layers, name)
		switch call, found := r.call(stack.Trees, held); {
		case layer == NoLayer || layer == stack.CommandLayer:
			r.gone(fmt.Sprintf("the layer %q", name))
		case !found:
			r.gone(fmt.Sprintf("the layer %q had the tree %q", name, r.text(held, "tree")))
		default:
			r.storeLayer(layer, &call)
		}
	}
}

func (r *rebuilder) commands(stack *Stack, in form.Doc) {
	latest, entries := r.count(in, "latest"), listOf[form.Doc](&r.reader, in, "ledger")
	if stack.Capacity > 0 && r.demand(uint32(len(entries)) <= latest, "the ledger has more commands than were given") {
		ledger, vec := r.ledger(), r.keys.forms[value.Vector]
		ledger.serial = latest
		r.value("the target of a command", r.keys.entity, unsafe.Pointer(&ledger.order.Target), in["target"])
		r.value("the location of a command", vec, unsafe.Pointer(&ledger.order.Location), in["location"])
		r.value("the home of a command", vec, unsafe.Pointer(&ledger.order.Home), in["home"])
	}
	for age, doc := range entries {
		name, variant := r.text(doc, "definition"), r.number(doc, "variant")
		progress := Progress(r.choice(doc, "status", progressNames()...))
		r.demand(progress.Settled() || progress != noWork && age == 0, "a command that has been superseded is not settled")
		at := slices.IndexFunc(stack.Definitions, func(d Definition) bool { return r.tagName(d.Name) == name })
		if at < 0 || variant < 0 || variant >= int64(len(stack.Definitions[at].Variants)) {
			if !progress.Settled() {
				r.gone(fmt.Sprintf("variant %d of the command %q", variant, name))
			}
			return // the ledger now ends here
		}
		if r.err != nil || uint32(age) >= stack.Capacity {
			return
		}
		*r.entry(latest - uint32(age)) = ledgerEntry{r.optionalTag(doc, "reason"), uint16(at), uint8(variant), progress}
		if progress == WorkRunning && stack.Definitions[at].Custom {
			r.needGovernance().backed = true
		}
	}
}

func (r *rebuilder) agenda(a *Agenda, in form.Doc) {
	*r.agendaRecord() = agendaRecord{r.count(in, "serial"), r.count(in, "failed")}
	if !r.flag(in, "open") {
		return
	}
	path, steps := r.doc(in, "path"), listOf[form.Doc](&r.reader, in, "steps")
	q := agenda{done: int(min(r.count(in, "done"), math.MaxInt32)), open: true, dispatched: r.flag(in, "dispatched"), started: path != nil}
	if !r.demand(len(steps) <= MaxSteps && (!q.started || len(steps) > 0 && r.Status() == Running), "a plan cannot have those steps") {
		return
	}
	for _, doc := range steps {
		call, found := r.call(a.Steps, doc)
		if !found {
			r.planGone(fmt.Sprintf("the step %q of its plan", r.text(doc, "tree")))
			r.agendaRecord().failed |= 1
			return
		}
		q.steps = append(q.steps, call)
	}
	if r.needGovernance().agenda = q; q.started {
		r.demand(r.path(a.Region, path, false), "a plan runs a tree that is no step")
	} else {
		r.inbox(a.Region, form.Doc{"events": in["events"]})
	}
}

func (r *rebuilder) planGone(what string) {
	if r.gone(what); r.reload != nil {
		r.reload.planLost = true
	}
}
