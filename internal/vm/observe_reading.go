package vm

// What an observer can read: section 12 of the execution rules.

import (
	"fmt"
	"slices"

	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/trace"
)

// observer gathers a reading without changing the agent.
type observer struct {
	*Agent
	reading *trace.Reading
}

// Read describes the agent as it stands between two updates.
func (a *Agent) Read() trace.Reading {
	p := a.host.Program
	reading := trace.Reading{
		Tree: a.Top().Name, Description: a.Description(), Status: a.Status().String(), Paused: a.Paused(),
		Time: a.Elapsed(), Update: int(a.updates), Result: a.Status().result(), Active: a.Deepest().Path(),
	}
	o := observer{a, &reading}
	outer := a.task
	reading.States = o.path(p.Regions[0])
	o.control()
	a.task = outer
	o.handoff()
	o.variables()
	if fault := a.Fault(); fault != nil {
		reading.Fault = fault.Error()
	}
	if a.side != nil && a.side.last != nil {
		reading.Last = new(*a.side.last)
	}
	if in := a.inboxOf(p.Regions[0]); in != nil {
		for i := in.next; i < len(in.queue); i++ {
			reading.Events = append(reading.Events, in.queue[i].Describe(p.Universe))
		}
	}
	return reading
}

func (o observer) handoff() {
	l := o.latchOf(o.ownRegion())
	if l.stage == 0 {
		return
	}
	action, target := move{kind: l.kind, leaf: o.state(l.target)}.describe()
	if l.kind == moveSucceed || l.kind == moveFail {
		target = action
	}
	budget := stageEnter - int(l.stage)
	o.reading.Handoff = &trace.Handoff{Budget: budget, Boundary: o.reading.Update + budget, Destination: target}
}

func (o observer) variables() {
	p := o.host.Program
	for _, v := range o.Top().Reach {
		shown := trace.Value{Name: v.Name, Type: v.Type.Name, Text: value.Text(p.Universe.Export(v.Type, o.At(v.At)))}
		if v.Param {
			o.reading.Params = append(o.reading.Params, shown)
		} else {
			o.reading.Vars = append(o.reading.Vars, shown)
		}
	}
}

func (o observer) path(region *Region) []trace.State {
	h, l := Cell[head](o.Agent, region.Head), o.latchOf(region)
	if h.leaf == 0 {
		return nil
	}
	var states []trace.State
	lineage := o.state(h.leaf).lineage()
	for _, s := range lineage {
		left := l.stage != 0 && s.Depth >= int(l.base)
		states = append(states, o.readState(s, s.Depth < int(h.entered), left, true))
	}
	for _, s := range slices.Backward(lineage) {
		o.readHeld(s)
	}
	return states
}

func (o observer) readHeld(holder *State) {
	h := o.heldBy(holder)
	if h == nil {
		return
	}
	lineage := o.state(h.leaf).lineage()[holder.Depth:]
	for _, s := range slices.Backward(lineage) {
		o.reading.Suspended = append(o.reading.Suspended, o.readState(s, s.Depth < int(h.entered), false, false))
	}
	for _, s := range slices.Backward(lineage) {
		o.readHeld(s)
	}
}

func (o observer) readState(s *State, entered, left, acting bool) trace.State {
	state := trace.State{Row: s.Site.Row(), Path: s.Path(), Tree: s.Tree.Name, Root: s.IsRoot(), Lifecycle: trace.Waiting}
	var fl flags
	if entered {
		fl = *o.flags(s)
		state.Lifecycle = lifecycleOf(fl, left)
	}
	begun := entered && fl&flagEntering == 0
	if begun {
		state.Pass = 1
		if s.Repeat {
			state.Pass = int(*Cell[uint32](o.Agent, s.Passes))
		}
	}
	if fl&flagFinished != 0 {
		state.Result = fl.result().result()
	}
	exited := left && len(s.Exit.Tasks) > 0 && *o.mark(s.Exit.Tasks[0]) != 0
	state.Enter = o.readGroup(&s.Enter, entered, entered && (!fl.inEntry() || left), acting)
	state.Tasks = o.readGroup(&s.Body, entered, begun && fl.result() != Unset || left, acting)
	state.Exit = o.readGroup(&s.Exit, entered, exited, acting)
	for i := 0; left && !exited && i < len(state.Exit.Rows); i++ {
		state.Exit.Rows[i].Status = trace.Deferred
	}
	if s.IsRoot() && entered && acting {
		for _, e := range s.Tree.Evaluators {
			o.reading.Evaluators = append(o.reading.Evaluators, o.readTask(e, true, false, false))
		}
	}
	return state
}

func lifecycleOf(fl flags, left bool) trace.Lifecycle {
	switch {
	case left:
		return trace.Exit
	case fl&flagFinished != 0:
		return trace.Finished
	case fl&flagEntering != 0:
		return trace.Entry
	default:
		return trace.Active
	}
}

func (o observer) readGroup(g *Group, entered, complete, acting bool) trace.Group {
	group := trace.Group{Complete: complete}
	for _, t := range g.Tasks {
		group.Rows = append(group.Rows, o.readTask(t, entered, complete, acting))
	}
	if len(g.Tasks) == 1 && g.Tasks[0].Flow == FlowBehavior {
		group.Rows = group.Rows[0].Children // the row that holds a behavior is not the author's
	}
	return group
}

func (o observer) readTask(t *Task, entered, groupComplete, acting bool) trace.Task {
	task := trace.Task{Row: t.Site.Row()}
	var m mark
	if entered || o.hasOpen(t, false) {
		m = *o.mark(t)
	}
	switch {
	case m.running():
		task.Status = trace.Running
	case m.status() == Running:
		task.Status = trace.Canceled
	case m.status() == Succeeded:
		task.Status = trace.Succeeded
	case m.status() == Failed:
		task.Status = trace.Failed
	case groupComplete:
		task.Status = trace.Skipped
	}
	if acting && m == markRunning && len(t.Children) == 0 {
		o.reading.Actions = append(o.reading.Actions, task.Row)
	}
	if m.open() && t.Debug != nil {
		task.Debug = o.debugLine(t)
	}
	for _, child := range t.Children {
		task.Children = append(task.Children, o.readTask(child, entered, false, acting))
	}
	if t.Flow == FlowRun && m.open() {
		task.States = o.path(t.Tree.Region)
	}
	return task
}

// debugLine never faults the agent: looking must change nothing.
func (o observer) debugLine(t *Task) (line string) {
	defer func() {
		if panicked := recover(); panicked != nil {
			line = fmt.Sprint("Debug panicked: ", panicked)
		}
	}()
	o.task = t.ID
	return t.Debug(o.DataOf(t), o.Agent)
}
