package vm

// Working out the chains of a behavior tree, and the plans that they become.

import (
	"slices"
)

const (
	maxChainChecks = 24
	maxChains      = 1<<16 - 1
)

// addChained gives a plan whose sole task is a behavior its plans for that
// behavior's chains, and returns how much of the budget that took.
func (p *Program) addChained(plan *FastPlan, budget int) (spent int) {
	behavior := plan.SoleTask
	if behavior == nil || behavior.Flow != FlowBehavior || len(behavior.chains) > budget {
		return 0
	}
	base := *plan
	plan.chained = slices.Repeat([]*FastPlan{plan}, len(behavior.chains))
	for n, ch := range behavior.chains {
		if ch == nil || len(ch.tests) > 0 || ch.leaf.Ticking == TickPolls || len(p.Plans)+2 > maxPlanID {
			continue
		}
		own, ranges := base, slices.Clone(base.Ranges.List)
		for _, r := range ch.ranges.List {
			ranges = narrow(ranges, r)
		}
		own.Ranges, own.Reads, own.unchained, own.Steps, own.SoleTask = newRangeSet(ranges), base.Reads.With(ch.reads), plan, nil, nil
		if ch.leaf.ticksUnasked() {
			own.Steps, own.SoleTask = []planStep{{task: ch.leaf}}, ch.leaf
		}
		plan.chained[n] = p.addPlan(&own)
	}
	return len(behavior.chains)
}

func (t *Task) deriveChains() {
	t.chains = []*chain{nil}
	t.addChains(t.Children[0], chain{})
}

// addChains gives the leaves below node their chains, where way leads to node.
func (t *Task) addChains(node *Task, way chain) {
	switch node.Flow {
	case FlowLeaf:
		if !node.Instant && len(t.chains) <= maxChains {
			way.leaf, node.chain, node.behavior = node, uint16(len(t.chains)), t
			t.chains = append(t.chains, &way)
		}
		return
	case FlowParallel, FlowCustom, FlowRun:
		return
	case FlowInclude:
		if node.Tree.evaluates() {
			return
		}
	case FlowWhile:
		if !way.expect(node.Cond, true) {
			return
		}
	case FlowTimeout:
		way.timeouts = append(slices.Clip(way.timeouts), node.Timer)
	default:
	}
	for i, child := range node.Children {
		own := way
		if node.Flow != FlowBranch || !node.Reactive || own.expect(node.Cond, i == 0) {
			t.addChains(child, own)
		}
		// The later children of a reactive node run only while this one lets them.
		if node.Reactive && node.Flow != FlowBranch && !way.expectResult(child, StatusOf(node.Flow == FlowSequence)) {
			return
		}
	}
}

// expect adds a condition. It fails for one that cannot be asked twice, since
// the real cycle asks again when a chain is broken.
func (ch *chain) expect(cond *Cond, want bool) bool {
	if cond.Reads.Calls || len(ch.ranges.List)+len(ch.tests)+len(ch.timeouts) >= maxChainChecks {
		return false
	}
	ch.reads = ch.reads.With(cond.Reads)
	if folded, ok := cond.fold(want, slices.Clone(ch.ranges.List)); ok {
		ch.ranges = newRangeSet(folded)
	} else {
		ch.tests = append(slices.Clip(ch.tests), expectation{cond, want})
	}
	return true
}

// expectResult adds conditions under which a node that is not running gives a result and does nothing else.
func (ch *chain) expectResult(node *Task, want Status) bool {
	switch node.Flow {
	case FlowCheck:
		return ch.expect(node.Cond, want == Succeeded)
	case FlowWhile:
		return want == Failed && ch.expect(node.Cond, false)
	case FlowInvert:
		return ch.expectResult(node.Children[0], StatusOf(want == Failed))
	case FlowSequence, FlowSelector:
		if goOn := StatusOf(node.Flow == FlowSequence); want != goOn {
			return len(node.Children) > 0 && ch.expectResult(node.Children[0], want)
		}
		for _, child := range node.Children {
			if !ch.expectResult(child, want) {
				return false
			}
		}
		return true
	default:
		return false
	}
}
