package vm

// Most cycles of a behavior tree walk down to the leaf that was running, find
// the conditions on the way as they were, and tick it. A chain is that walk,
// worked out at compile time. Whatever else happens is left to the real cycle.

import (
	"unsafe"
)

// chain is what must hold for a cycle to do nothing but tick one running leaf.
type chain struct {
	leaf     *Task
	ranges   rangeSet
	tests    []expectation
	timeouts []Offset
	reads    Reads
}

type expectation struct {
	cond *Cond
	want bool
}

// SetBehaviorHooks makes t the row that runs one cycle of its child in each
// tick. Its Place is two bytes, for the chain that the last cycle ended in.
func (t *Task) SetBehaviorHooks() {
	t.Flow = FlowBehavior
	t.Enter = func(_ unsafe.Pointer, a *Agent) Status {
		*Cell[uint16](a, t.Place) = 0
		return Running
	}
	t.Tick = func(_ unsafe.Pointer, a *Agent) Status {
		switch ch := a.chainOf(t); {
		case ch == nil:
		case !a.InRanges(&ch.ranges) || len(ch.timeouts)+len(ch.tests) > 0 && !a.expected(ch):
			a.WentGeneral = true
		default:
			return a.answerFor(t, ch.leaf, a.askTask(ch.leaf))
		}
		return a.cycle(t)
	}
}

func (a *Agent) chainOf(behavior *Task) *chain {
	return behavior.chains[*Cell[uint16](a, behavior.Place)]
}

func (a *Agent) expected(ch *chain) bool {
	for _, at := range ch.timeouts {
		if a.Due(*a.Timer(at)) {
			return false
		}
	}
	for _, test := range ch.tests {
		if test.cond.Test(a) != test.want {
			return false
		}
	}
	return true
}

// cycle runs the nodes, and notes the chain of the leaf that they end in.
func (a *Agent) cycle(behavior *Task) Status {
	node := behavior.Children[0]
	result := a.runNode(node, nil)
	for node != nil && len(node.Children) > 0 {
		node = a.runningChild(node)
	}
	*Cell[uint16](a, behavior.Place) = 0
	if node != nil && a.Mark(node).Running() && !a.witnessed() { // a chain tests conditions without visiting their nodes
		*Cell[uint16](a, behavior.Place) = node.chain
	}
	if a.Plan != nil && a.Plan.chained != nil && *Cell[uint16](a, behavior.Place) != 0 { // the chain may have a plan of its own
		a.Plan, a.WentGeneral = a.PlanOf(a.Deepest()), true
	}
	return result
}

func (a *Agent) runningChild(node *Task) *Task {
	for _, child := range node.Children {
		if a.Mark(child).Running() {
			return child
		}
	}
	return nil
}

// answerFor turns what a leaf answered to a plan into what its behavior answers.
func (a *Agent) answerFor(behavior, leaf *Task, answer Status) Status {
	if answer == Running && *a.Mark(leaf) == MarkRunning {
		return Running
	}
	// The answer waits in the leaf's mark, for the cycle to walk down to.
	a.holdAnswer(leaf, answer)
	a.resuming = true
	return a.cycle(behavior)
}

// ForgetChains has each behavior tree visit its nodes again. Under a witness it notes no new chain.
func (a *Agent) ForgetChains() {
	for _, t := range a.host.Program.Tasks[1:] {
		if t.Flow == FlowBehavior && a.IsLive(t.State) {
			*Cell[uint16](a, t.Place) = 0
		}
	}
}
