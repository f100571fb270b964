package vm

// Delegates: binding tasks to them, and broadcasting.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/value"
)

// listener is a task that is bound to a delegate.
type listener struct {
	task     *Task
	delegate value.Tag
	owed     bool // the broadcast under way has yet to reach it
}

// Listen binds the current task to a delegate until it unbinds or is exited.
func (a *Agent) Listen(delegate value.Tag) {
	t := a.currentTask("Bind")
	if s := a.needSide(); a.mark(t).open() && delegate != 0 {
		if !slices.ContainsFunc(s.listeners, func(l listener) bool { return l.task == t && l.delegate == delegate }) {
			s.listeners = append(s.listeners, listener{task: t, delegate: delegate})
		}
	}
}

// Unlisten undoes Listen.
func (a *Agent) Unlisten(delegate value.Tag) {
	if t := a.currentTask("Unbind"); a.side != nil && delegate != 0 {
		a.side.unbind(t, delegate)
	}
}

// unbind removes t from one delegate, or from all for none.
func (s *side) unbind(t *Task, delegate value.Tag) {
	if len(s.listeners) > 0 {
		s.listeners = slices.DeleteFunc(s.listeners, func(l listener) bool {
			return l.task == t && (delegate == 0 || l.delegate == delegate)
		})
	}
}

// Broadcast runs a delegate's listeners, and lets its rows fire in the next scan.
func (a *Agent) Broadcast(delegate value.Tag) {
	a.currentTask("Broadcast")
	if delegate != 0 {
		a.broadcast(delegate)
	}
}

func (a *Agent) broadcast(delegate value.Tag) {
	s := a.needSide()
	a.disturb()
	if s.hearing {
		if !slices.Contains(s.echoes, delegate) {
			s.echoes = append(s.echoes, delegate)
		}
		return
	}
	a.tellPaths(a.ownRegion(), delegate)
	if step := a.runningStep(); step != nil {
		a.tellPaths(step, delegate)
	}
	for i := range s.listeners {
		l := &s.listeners[i]
		l.owed = l.delegate == delegate && a.canHear(l.task)
	}
	// A listener may bind and unbind, so the list is searched afresh each time.
	outer := a.task
	s.hearing = true
	for {
		at := slices.IndexFunc(s.listeners, func(l listener) bool { return l.owed })
		if at < 0 {
			break
		}
		s.listeners[at].owed = false
		if t := s.listeners[at].task; t.Hear != nil {
			a.task = t.ID
			if result := t.Hear(a.DataOf(t), a, delegate); result != Running {
				a.finishTask(t, result)
			}
		}
	}
	a.task, s.hearing = outer, false
}

// tellPaths notes a broadcast for a path and for those of the run tasks along it.
func (a *Agent) tellPaths(region *Region, delegate value.Tag) {
	in := a.needInbox(region)
	in.broadcasts = append(in.broadcasts, delegate)
	if len(a.host.Program.Regions) == 1 {
		return
	}
	for s := a.deepestIn(region); s != nil; s = s.Parent {
		for _, t := range s.Tasks {
			if t.Flow == FlowRun && a.mark(t).running() {
				a.tellPaths(t.Tree.Region, delegate)
			}
		}
	}
}

// canHear reports whether an open task is neither suspended nor inside a run task that is.
func (a *Agent) canHear(t *Task) bool {
	for ; t != nil; t = t.State.Tree.Region.Task {
		if !t.State.Contains(a.state(Cell[head](a, t.State.Tree.Region.Head).leaf)) {
			return false
		}
	}
	return true
}

// echo makes the broadcasts that listeners made in the last update.
func (a *Agent) echo() {
	for range len(a.side.echoes) {
		delegate := a.side.echoes[0]
		a.side.echoes = slices.Delete(a.side.echoes, 0, 1)
		a.broadcast(delegate)
	}
}
