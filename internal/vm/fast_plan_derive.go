package vm

// Working out the plans of a program.

// planBudget bounds the entries of all plans together, since a very deep tree
// repeats its upper rows in every plan. States past it use the general code.
const (
	planBudget         = 1 << 16
	planBudgetPerState = 64
)

func (p *Program) derivePlans() {
	// The plan of an agent that has none of its own: wake is always zero with it.
	p.plans = []*fastPlan{nil, {id: 1, alwaysGeneral: true}}
	p.jumps = []*jump{nil}
	budget := planBudget + planBudgetPerState*len(p.States)
	cost := make([]int, len(p.States))
	for _, s := range p.States[1:] {
		cost[s.ID] = 1 + len(s.Any) + len(s.Transitions) + len(s.Effects) + len(s.Tasks) + len(s.Links)
		if s.Parent != nil {
			cost[s.ID] += cost[s.Parent.ID]
		}
		if cost[s.ID] <= budget && len(p.plans)+6 <= maxPlanID {
			budget -= cost[s.ID]
			s.Plan = p.addPlan(derivePlan(s, variant{}))
			if delayed := s.Plan.delayed; len(delayed) == 1 {
				armed := derivePlan(s, variant{armed: delayed[0]})
				armed.polled, armed.timed = s.Plan.polled, s.Plan.timed // to share their shortcuts
				s.Plan.armed = p.addPlan(armed)
			}
			if len(s.Enter.Tasks) > 0 {
				s.Plan.entry = p.addPlan(derivePlan(s, variant{entry: true}))
			}
			budget -= p.addChained(s.Plan, budget)
		}
	}
	p.deriveShortcuts()
	for id := 2; id < len(p.plans); id++ {
		if p.plans[id] == nil {
			twin := *p.plans[id-1]
			twin.id, twin.steps, twin.soleTask = uint16(id), nil, nil
			p.plans[id] = &twin
		}
	}
}

func (p *Program) addPlan(plan *fastPlan) *fastPlan {
	if plan.id = uint16(len(p.plans)); plan.simple {
		plan.simpleRepr = plan.ranges.pair.repr
	}
	if p.plans = append(p.plans, plan); plan.soleTask != nil {
		p.plans = append(p.plans, nil) // for its twin, once it has its shortcuts
	}
	return plan
}

const maxPlanID = 1<<16 - 1

// variant is what else holds while a plan is followed.
type variant struct {
	armed *Rule // this delayed row is armed, and no other
	entry bool  // the deepest state's Entry is under way, or has failed
}

func derivePlan(deepest *State, v variant) *fastPlan {
	entered := deepest.lineage()
	plan := &fastPlan{rules: appendScanOrder(nil, entered), path: entered}
	for _, s := range entered {
		if s.IsRoot() {
			plan.addTree(s.Tree)
		}
		for _, effect := range s.Effects {
			plan.addRule(effect)
			if effect.Trigger == Continuous || effect.Timer != 0 {
				plan.polledEffects = append(plan.polledEffects, effect)
			}
		}
		plan.effects = append(plan.effects, s.Effects...)
		plan.addTasks(s, v.entry && s == deepest)
		if s.Candidates {
			step := planStep{state: s}
			if s != deepest {
				step.current = entered[s.Depth+1].Tree
			}
			plan.steps = append(plan.steps, step)
			for _, link := range s.Links {
				if link.Eligible != nil {
					plan.reads = plan.reads.With(link.Eligible.Reads)
				}
			}
		}
	}
	for _, rule := range plan.rules {
		if rule == v.armed {
			plan.addArmed(rule)
		} else if guard := plan.addRule(rule); guard || rule.Timer != 0 {
			plan.polled = append(plan.polled, polledRow{rule: rule, timer: rule.Timer, guard: guard})
		}
	}
	plan.simple = len(plan.guards) == 0 && len(plan.trees) == 0 && !plan.alwaysGeneral
	for _, step := range plan.steps {
		plan.simple = plan.simple && step.task != nil
	}
	plan.deriveEventRows()
	if plan.simple && len(plan.steps) == 1 {
		if t := plan.steps[0].task; t.Flow != FlowRun && t.Ticking == TickAlways {
			plan.soleTask = t
		}
	}
	return plan
}

func (plan *fastPlan) addTree(tree *Tree) {
	if tree.evaluates() {
		plan.evaluated = append(plan.evaluated, tree)
	}
	needed := tree.Refresh != nil
	plan.reads = plan.reads.With(tree.RefreshReads)
	for _, e := range tree.Evaluators {
		if e.Period != nil {
			plan.timers = append(plan.timers, e.Timer)
		} else if e.Tick != nil {
			needed, plan.evaluatorsTick = true, true
		}
	}
	if needed {
		plan.trees = append(plan.trees, tree)
	}
}

func (plan *fastPlan) addRule(rule *Rule) (guard bool) {
	if rule.Timer != 0 {
		plan.timers = append(plan.timers, rule.Timer)
	}
	if rule.Trigger != Continuous {
		return false
	}
	if rule.Delay != nil {
		plan.delayed = append(plan.delayed, rule)
	}
	plan.reads = plan.reads.With(rule.If.Reads)
	ranges, folded := rule.If.fold(false, plan.ranges.list)
	if plan.ranges = newRangeSet(ranges); !folded {
		plan.guards = append(plan.guards, rule)
	}
	return !folded
}

func (plan *fastPlan) addArmed(rule *Rule) {
	ranges, folded := rule.If.fold(true, plan.ranges.list)
	plan.ranges = newRangeSet(ranges)
	plan.alwaysGeneral = plan.alwaysGeneral || !folded
	plan.timers, plan.reads = append(plan.timers, rule.Timer), plan.reads.With(rule.If.Reads)
}

func (plan *fastPlan) addTasks(s *State, entry bool) {
	if len(s.Tasks) > 0 || len(s.Links) > 0 {
		plan.withWork = append(plan.withWork, s)
	}
	for _, t := range s.Tasks {
		plan.alwaysGeneral = plan.alwaysGeneral || t.Decide != nil
		if t.Timer != 0 {
			plan.timed = append(plan.timed, timedTask{mark: t.Mark, timer: t.Timer, task: t})
		}
		plan.ticksOnEvents = plan.ticksOnEvents || t.Ticking == TickOnEvents
	}
	g := &s.Body
	if entry {
		g = &s.Enter
	}
	for _, t := range g.Tasks {
		if t.ticksUnasked() {
			plan.steps = append(plan.steps, planStep{task: t})
			plan.reads = plan.reads.With(t.Reads)
		}
	}
}
