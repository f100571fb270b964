package vm

// Hot reload is a save and a load with nothing encoded. A first rebuilding only
// finds out what cannot go on, and that is then exited under the old program.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/form"
)

// Reload is a change from one program to its edited twin.
type Reload struct {
	To *Program
	// OldName and NewName are those of the tree that was edited.
	OldName, NewName string
}

// reloading is what one agent's rebuilding has found. Its methods do nothing for nil.
type reloading struct {
	Reload
	kept  map[*Task]*Task // the open rows that go on, with their twins
	depth map[*Region]int // where the paths that must select again are cut
	// planLost says that the edit has removed a step of the agent's plan.
	planLost bool
}

func (l *reloading) changed(row form.Doc, t *Task) bool {
	old, _ := row[sourceKey].(*Task)
	if l == nil || old == nil {
		return false
	}
	if old.Written.Text() != t.Written.Text() || (old.Template == nil) != (t.Template == nil) {
		return true
	}
	same := func(a, b NodeField) bool { return a.Name == b.Name && a.Type.Same(b.Type) }
	return t.Template != nil && (old.DataType.Go != t.DataType.Go || !slices.EqualFunc(old.Written.Fields, t.Written.Fields, same))
}

func (l *reloading) noteKept(row form.Doc, t *Task) {
	if old, ok := row[sourceKey].(*Task); ok {
		l.kept[old] = t
	}
}

func (l *reloading) noteCut(path form.Doc, depth int) {
	if old, ok := path[sourceKey].(*Region); ok {
		l.depth[old] = depth
	}
}

func (l *reloading) wasCut(path form.Doc) bool {
	old, ok := path[sourceKey].(*Region)
	return ok && l.depth[old] > 0
}

// Reloaded is an agent that is ready for another program.
type Reloaded struct {
	*Rebuilt
	kept map[*Task]*Task
}

// Shed exits what the edited program no longer has, and rebuilds the agent for it.
func (a *Agent) Shed(change Reload) (*Reloaded, error) { return a.shed(change, maxSheddings) }

// maxSheddings is for an agent under control, where a node that faults as it is
// shed hands over to another tree, which must then be shed in its turn.
const maxSheddings = 4

func (a *Agent) shed(change Reload, tries int) (*Reloaded, error) {
	l := &reloading{Reload: change, kept: map[*Task]*Task{}, depth: map[*Region]int{}}
	rebuilt, err := l.rebuild(a)
	lost := len(l.depth) > 0 || l.planLost
	a.eachOpenRow(func(t *Task) { lost = lost || l.kept[t] == nil })
	if err == nil && lost {
		generation := a.Generation()
		if l.planLost {
			a.endAgenda(Outcome{Progress: WorkCanceled, Reason: ReasonReloaded})
		}
		a.betweenUpdates(func() { l.shed(a) })
		clear(l.kept)
		l.planLost = false
		if rebuilt, err = l.rebuild(a); l.planLost || a.Generation() != generation {
			if tries == 0 {
				a.Stop()
			}
			return a.shed(change, tries-1)
		}
	}
	return &Reloaded{rebuilt, l.kept}, err
}

func (l *reloading) rebuild(a *Agent) (*Rebuilt, error) {
	doc, _ := (&exporter{inPlace: true}).of(a) // it encodes nothing, so it cannot fail
	r := &rebuilder{Loading: Loading{Reselect: true}, reload: l}
	rebuilt, err := r.rebuild(a, l.To, doc)
	if err == nil && a.Fault() != nil {
		r.side.fault = a.Fault() // with its cause and stack
	}
	return rebuilt, err
}

func (l *reloading) shed(a *Agent) {
	if a.dropAbandonedStep(); a.runningStep() != nil {
		l.cut(a, a.runningStep())
	}
	l.cut(a, a.ownRegion())
	a.eachOpenRow(func(t *Task) {
		if t.Flow == FlowRun {
			l.cut(a, t.Tree.Region)
		}
	})
	a.eachOpenRow(func(t *Task) {
		if l.kept[t] == nil {
			a.exitTask(t)
			*a.mark(t) = 0
		}
	})
}

func (l *reloading) cut(a *Agent, region *Region) {
	if f := a.open(region); l.depth[region] > 0 && f.running() {
		outer := f.setChange(change{source: f.deepestOf(f.head)})
		f.dropFrom(l.depth[region])
		f.unlatch()
		f.setChange(outer)
	}
}

// Adopt is Assume for a reload, in which the handles of the rows that go on stay
// alive. The agent has its new program already, and the side record that it had.
func (a *Agent) Adopt(r *Reloaded) {
	if a.side == nil {
		a.Assume(r.Rebuilt)
		return
	}
	box, last := a.side.mailbox, a.side.last
	a.side.mailbox = nil
	watchers := a.takeWatchers()
	if a.Assume(r.Rebuilt); a.side.governance != nil {
		a.side.governance.watchers = watchers
	}
	if a.side.mailbox, a.side.last = box, last; box != nil {
		box.move(a, r.kept)
	}
}

// move makes a mailbox serve an agent of another program.
func (box *mailbox) move(a *Agent, twins map[*Task]*Task) {
	box.mu.Lock()
	defer box.mu.Unlock()
	for i := range box.messages {
		m := &box.messages[i]
		if from := box.ofSerial(m.serial); from != nil && m.request.To > 0 { // a state's place may be another's now
			if s := box.program.StateIn(from.task.State.Tree, m.request.To); s != nil {
				m.request.To = s.AsLastingTarget()
			}
		}
	}
	box.program = a.host.Program
	for i := range box.activations {
		box.activations[i].task = twins[box.activations[i].task]
	}
	if cursor := a.host.cursor; cursor != nil {
		if box.alert = cursor.pool.alert; box.full.Load() {
			box.alert(box.slot)
		}
	}
}
