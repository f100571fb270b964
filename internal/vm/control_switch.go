package vm

// Applying what has been requested of the stack, at a safe point.

import (
	"fmt"

	"github.com/statetree-go/statetree/trace"
)

// Switch is a change of the tree that runs.
type Switch struct {
	From, To Assignment
	Reason   string
	Result   Status // of the old tree
	Fault    *Fault
}

// arbitrate falls back from a tree that has ended and, if asked, applies a
// request. The new tree may end, or ask for another, as it starts; so that
// cannot hang the game, the rest waits for the next safe point after some laps.
func (a *Agent) arbitrate(requests bool) {
	for laps := len(a.host.Program.Stack.Layers) + 1; ; laps-- {
		if a.Status() == Running {
			if !requests || laps <= 0 || a.StopAsked || !a.switchWanted() || a.anyLatched() {
				break
			}
		} else if !a.releaseLayer() || laps < 0 {
			return
		}
		a.timeless(func() { a.switchTrees(laps == 0) })
	}
	if requests && !a.StopAsked && a.backendDue() && int(a.StackRecord().Applied) != a.host.Program.Stack.CommandLayer {
		a.startCommand()
	}
	a.NotePending()
}

// releaseLayer empties the layer whose tree has ended, and reports whether the
// agent goes on. The lowest layer keeps its tree: with its end the agent ends.
func (a *Agent) releaseLayer() bool {
	stack, record, status := a.host.Program.Stack, a.StackRecord(), a.Status()
	layer := int(record.Applied)
	outcome := Outcome{Progress: WorkFailed, Reason: ReasonFinished}
	switch status {
	case Succeeded:
		outcome.Progress = WorkSucceeded
	case Faulted:
		outcome.Reason, outcome.Fault = ReasonFault, a.Fault()
	default:
	}
	switch {
	case status == Stopped || layer <= 0 && (a.StopAsked || !a.switchWanted()):
		return false
	case record.Stale || layer <= 0: // what the layer holds now is not what ended
	case layer == stack.CommandLayer:
		a.settleCommand(outcome)
	default:
		*a.LayerRoot(layer) = 0
		a.layerChanged(layer, a.tag(outcome.Reason))
	}
	return !a.heedStop()
}

// heedStop reports whether the agent, whose tree is over, has been asked to stop. It then ends as stopped, unless that faulted.
func (a *Agent) heedStop() bool {
	if a.StopAsked && a.Status() != Faulted {
		Cell[Head](a, 0).Status = Stopped
	}
	return a.StopAsked
}

// switchTrees stops what runs and starts what is requested, or else with park the idle tree.
// Nodes may ask for more as they exit, so the request is read again afterwards.
func (a *Agent) switchTrees(park bool) {
	stack, record := a.host.Program.Stack, a.StackRecord()
	leavesLayer := func() bool { return park || a.requestedLayer() != int(record.Applied) }
	if leavesLayer() {
		a.dropPlan(ReasonCleared)
	}
	if a.stopMain(); a.Status() == Faulted {
		a.releaseLayer() // a fault on the way out counts like any other
	}
	if leavesLayer() {
		a.dropPlan(ReasonCleared)
	}
	if a.heedStop() {
		return
	}
	to := Assignment{Layer: NoLayer}
	if !park {
		to = a.Requested()
	}
	if stack.OnSwitch != nil || a.Side != nil {
		a.announceSwitch(Switch{
			From: a.Chosen(), To: to, Reason: a.host.Program.Universe.Tags.Name(record.Reason), Result: a.Status(), Fault: a.Fault(),
		})
	}
	a.chooseLayer(&to)
	a.guard(a.startChosen)
}

func (a *Agent) announceSwitch(s Switch) {
	if s.Fault != nil {
		a.Logger().Error("tree faulted", "fault", s.Fault)
	}
	if a.traced() {
		a.Side.Last = nil
		a.traceControl(trace.Switched, fmt.Sprintf("%s -> %s (%s)", a.ReadAssignment(s.From), a.ReadAssignment(s.To), s.Reason))
	}
	if tell := a.host.Program.Stack.OnSwitch; tell != nil {
		tell(a, s)
	}
	if s.Fault != nil {
		a.Side.Fault = nil // the agent itself goes on
	}
}

func (a *Agent) chooseRequested() { a.chooseLayer(new(a.Requested())) }

func (a *Agent) chooseLayer(to *Assignment) {
	stack, record := a.host.Program.Stack, a.StackRecord()
	record.Applied, record.Stale = int8(to.Layer), false
	if to.Layer == NoLayer {
		*Cell[uint16](a, a.OwnRegion().RootAt) = uint16(stack.Idle)
	} else {
		a.choose(stack.Trees[to.Call.root], &to.Call)
	}
}

func (a *Agent) startChosen() {
	record := a.StackRecord()
	record.Generation++
	if a.WentGeneral = true; record.Applied != NoLayer && int(record.Applied) == a.host.Program.Stack.CommandLayer {
		a.startCommand()
	}
	a.startMain()
}

// ReadAssignment is an assignment as an observer sees it.
func (a *Agent) ReadAssignment(assignment Assignment) trace.Assignment {
	if assignment.Layer == NoLayer {
		return trace.Assignment{}
	}
	stack := a.host.Program.Stack
	tree := stack.Trees[assignment.Call.root]
	return trace.Assignment{Layer: stack.Layers[assignment.Layer], Tree: tree.Tree.Name, Reference: tree.Describe(assignment.Call)}
}
