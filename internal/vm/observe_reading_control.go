package vm

// The part of a reading that is about layers, commands and plans.

import (
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/trace"
)

func (o observer) control() {
	p := o.host.Program
	if p.Stack != nil {
		o.reading.Stack = o.readStack(p.Stack)
		o.readCommands(p.Stack)
	}
	g := o.governance()
	if g == nil || !g.agenda.open {
		return
	}
	plan := &trace.Plan{Dispatched: g.agenda.dispatched, Idle: !g.agenda.started, Done: g.agenda.done}
	for _, call := range g.agenda.steps {
		plan.Steps = append(plan.Steps, p.Agenda.Steps[call.root].describe(call))
	}
	if g.agenda.started {
		plan.Active, plan.States = o.deepestIn(p.Agenda.Region).Path(), o.path(p.Agenda.Region)
	}
	o.reading.Plan = plan
}

func (a *Agent) readAssignment(assignment Assignment) trace.Assignment {
	if assignment.Layer == NoLayer {
		return trace.Assignment{}
	}
	stack := a.host.Program.Stack
	tree := stack.Trees[assignment.Call.root]
	return trace.Assignment{Layer: stack.Layers[assignment.Layer], Tree: tree.Tree.Name, Reference: tree.describe(assignment.Call)}
}

func (o observer) readStack(stack *Stack) *trace.Stack {
	reading := &trace.Stack{Requested: o.readAssignment(o.requested()), Applied: o.readAssignment(o.Applied()), Generation: int(o.Generation())}
	reading.Reason, reading.Pending = o.PendingSwitch()
	for layer, name := range stack.Layers {
		held := trace.Assignment{Layer: name}
		if call, occupied := o.LayerCall(layer); occupied {
			held = o.readAssignment(Assignment{layer, call})
		}
		reading.Layers = append(reading.Layers, held)
	}
	return reading
}

func (o observer) readCommands(stack *Stack) {
	for serial := o.LatestCommand(); ; serial-- {
		command, known := o.Command(serial)
		if !known {
			return
		}
		reading := trace.Command{
			Serial: int(serial), Definition: o.host.Program.Universe.Tags.Name(stack.Definitions[command.Definition].Name),
			Variant: command.Variant, Status: command.Progress.String(), Reason: command.Reason,
		}
		if order := command.Order; serial == o.LatestCommand() {
			reading.Target, reading.Location, reading.Home = value.Text(order.Target), value.Text(order.Location), value.Text(order.Home)
		}
		o.reading.Commands = append(o.reading.Commands, reading)
	}
}
