package vm

// The part of rebuilding that is about rows and what waits in an inbox. The
// invariant of the raw pointers here: old data is copied only to data of its own type.

import (
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/form"
)

type orderedListener struct {
	listener
	order int64
}

// savedRows is what a save has of a state's rows, by the keys that they have now.
type savedRows struct {
	docs form.Doc
	pairing
}

// rows leaves a row at rest if it was not saved, or cannot go on as it was.
// Mending then enters it. With mayKeep, rows can be waiting for their body.
func (r *rebuilder) rows(tasks []*Task, saved savedRows, at standing, mayKeep bool) {
	for _, t := range tasks {
		if in := r.doc(saved.docs, r.keys.rows[t.ID].key); in != nil && r.err == nil {
			m := r.markOf(in)
			waits := m&markKept != 0
			if !mayKeep || !t.Keep || !m.running() {
				m &^= markKept
			}
			// A row can be open only where leaving its state will exit it.
			canBeOpen := m&markKept != 0 || at.entered && !at.left && !slices.Contains(t.State.Passing, t) && !waits
			if (at.entered || m.open()) && (canBeOpen || !m.open()) && r.row(t, m, in, saved.pairing, at.suspended) {
				*r.mark(t) = m
			}
		}
		r.rows(t.Children, saved, at, false)
	}
}

func (r *rebuilder) markOf(in form.Doc) mark {
	m := mark(r.status(in, "status", Failed))
	if pending := r.status(in, "pending", Failed); r.demand(pending != Running, "a task has finished as running") && m == markRunning {
		m |= mark(pending) << pendingShift
	}
	if r.flag(in, "kept") {
		m |= markKept
	}
	if r.flag(in, "exited") {
		m = m&markStatus | markExited
	}
	return m
}

func (r *rebuilder) row(t *Task, m mark, in form.Doc, paired pairing, suspended bool) bool {
	own := &r.keys.rows[t.ID]
	if r.text(in, "node") != t.Written.Node {
		return false
	}
	if r.reload.changed(in, t) {
		return !m.open() // one that is over need not run again
	}
	if t.keepsPlace() {
		r.placeAt(t, paired.current(r.text(in, "at")), paired.current(r.text(in, "after")))
	}
	if m.running() && !r.runningRow(t, own, in, suspended) {
		return false
	}
	if m.open() && t.Flow == FlowRun {
		path := r.doc(in, "path")
		if !r.demand(m.running() == (r.status(path, "status", Faulted) == Running), "a run task and its tree disagree") || !r.path(t.Tree.Region, path, suspended) {
			return false
		}
	}
	if own.data != nil && (m.open() || t.Written.Named) {
		r.data(t, own.data, in, m.open())
	}
	if m.open() {
		r.reload.noteKept(in, t)
		if r.flag(in, "stranded") && t.Restored == nil {
			r.stranded = append(r.stranded, t)
		}
		listens := r.doc(in, "listens")
		for delegate := range listens {
			r.listeners = append(r.listeners, orderedListener{listener{task: t, delegate: r.tag(delegate)}, r.number(listens, delegate)})
		}
	}
	return true
}

// placeAt puts a node at its current child or, if that is gone, past the one before.
func (r *rebuilder) placeAt(t *Task, at, after string) {
	place := r.childHolding(t, at)
	if place < 0 {
		place = r.childHolding(t, after) + 1
	}
	if t.Reactive || t.Flow == FlowBranch { // the others can stand past their last child, and then finish
		place = max(min(place, len(t.Children)-1), 0)
	}
	*r.place(t) = int32(place)
}

// childHolding is the index of the child that is, or now holds, the row with a key; or -1.
func (r *rebuilder) childHolding(t *Task, key string) int {
	child := r.keys.states[t.State.ID].byKey[key]
	for child != nil && r.keys.rows[child.ID].parent != t {
		child = r.keys.rows[child.ID].parent
	}
	return slices.Index(t.Children, child)
}

func (r *rebuilder) runningRow(t *Task, own *rowKeys, in form.Doc, suspended bool) bool {
	if t.Timer != 0 && !r.setTimer(t.Timer, in, "left", suspended) {
		return false
	}
	switch count := r.number(in, "count"); {
	case t.ticksOnBeat():
		return r.setTimer(t.Place, in, "ticked", suspended)
	case t.Flow == FlowInclude:
		r.variables(own.cells, in)
	case t.Flow == FlowParallel && t.Count == nil:
		*r.place(t) = int32(len(t.Children))
	case t.Flow == FlowParallel:
		*r.place(t) = int32(min(max(count, 0), int64(len(t.Children))))
		return in["count"] != nil
	case t.Count != nil && (t.Flow == FlowRepeat || t.Flow == FlowRetry):
		*Cell[int64](r.Agent, t.Place) = count
		return count > 0
	case t.Flow == FlowCheck:
		return false
	}
	return true
}

func (r *rebuilder) data(t *Task, data *nodeData, in form.Doc, open bool) {
	at := r.DataOf(t)
	if old, inPlace := in[placeKey].(unsafe.Pointer); inPlace {
		t.DataType.Copy(at, old)
		for _, span := range data.wired {
			copyBytes(unsafe.Add(at, span.Start), unsafe.Add(t.Template, span.Start), span.Size)
		}
		return
	}
	t.DataType.Copy(at, t.Template)
	fields := r.doc(in, "data")
	for i := range data.parts {
		if p := &data.parts[i]; !data.leftToHooks(p) {
			r.fail(t.blame("load", p.name, r.store(p.form, p.in(at), fields[p.name])))
		}
	}
	if open && data.hooks.form != nil {
		r.fail(t.blame("load", "UnmarshalBinary", r.store(data.hooks.form, data.hooks.in(at), in["own"])))
	}
}

// placeCursor finds an in-order group's row from the marks: the one that is
// open, else the one after the last that is over.
func (r *rebuilder) placeCursor(g *Group) {
	if !g.InOrder {
		return
	}
	cursor := slices.IndexFunc(g.Tasks, func(t *Task) bool { return r.mark(t).open() })
	if cursor < 0 {
		for cursor = len(g.Tasks); cursor > 0 && *r.mark(g.Tasks[cursor-1]) == 0; {
			cursor--
		}
	}
	*r.currentRow(g) = int32(min(cursor, len(g.Tasks)-1))
	for _, later := range g.Tasks[*r.currentRow(g)+1:] {
		if r.demand(!r.mark(later).open(), "two rows run in one in-order group") {
			*r.mark(later) = 0 // it has been moved here from an earlier place
		}
	}
}
