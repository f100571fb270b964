package vm

// The part of the walk that is about rows and what waits in the side record.

func (w walker) rows(tasks []*Task, at standing) {
	for _, t := range tasks {
		if at.entered || w.hasOpen(t, false) {
			w.row(t, at)
			w.rows(t.Children, at)
		}
	}
}

func (w walker) row(t *Task, at standing) {
	own, m := &w.keys.rows[t.ID], *w.mark(t)
	if !w.whole && !m.open() && own.parent != nil && !w.remembers(own.parent) {
		m = 0
	}
	hasData := own.data != nil && (m.open() || t.Written.Named)
	if m == 0 && !hasData && (t.Flow != FlowMemorySequence || *w.place(t) == 0) {
		return
	}
	w.to.open(own.key)
	w.to.source(t)
	if w.whole {
		w.to.text("node", t.Written.Node)
	}
	w.status("status", m.status())
	w.status("pending", Status(m&markPending>>pendingShift))
	w.to.flag("exited", m&markExited != 0)
	w.to.flag("kept", m&markKept != 0)
	if hasData {
		w.to.data(t, own.data, w.DataOf(t), m.open())
	}
	if t.keepsPlace() && (m.running() || t.Flow == FlowMemorySequence) {
		w.child(t, "at", int(*w.place(t)))
		if w.whole && t.Flow != FlowBranch { // for when the current child is removed
			w.child(t, "after", int(*w.place(t))-1)
		}
	}
	if m.running() {
		w.runningRow(t, own, at.suspended)
		w.to.flag("stranded", w.saving && w.side.strands(t))
	}
	if m.open() && t.Flow == FlowRun {
		w.path(t.Tree.Region, at.suspended)
	}
	if m.open() && w.side != nil {
		w.listens(t)
	}
	w.to.close()
}

func (w walker) child(t *Task, key string, index int) {
	if index >= 0 && index < len(t.Children) {
		w.to.text(key, w.keys.rows[t.Children[index].ID].key)
	}
}

// remembers reports whether a behavior tree node will look at the marks of its finished children.
func (a *Agent) remembers(t *Task) bool {
	return a.mark(t).running() && (t.Flow == FlowParallel || t.Flow == FlowRandomSelector || t.Flow == FlowCustom)
}

func (w walker) runningRow(t *Task, own *rowKeys, suspended bool) {
	if t.Timer != 0 {
		w.timeLeft("left", t.Timer, suspended)
	}
	switch {
	case t.ticksOnBeat():
		w.timeLeft("ticked", t.Place, suspended)
	case t.Flow == FlowInclude:
		w.variables(own.cells, false)
		w.variables(own.cells, true)
	case t.Count != nil && t.Flow == FlowParallel:
		w.to.number("count", int64(*w.place(t)))
	case t.Count != nil && (t.Flow == FlowRepeat || t.Flow == FlowRetry):
		w.to.number("count", *Cell[int64](w.Agent, t.Place))
	}
}

// listens gives each of a task's delegates its place among all the listeners.
func (w walker) listens(t *Task) {
	for order, l := range w.side.listeners {
		if l.task == t {
			w.to.open("listens")
			w.to.number(w.tagName(l.delegate), int64(order))
			w.to.close()
		}
	}
}
