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
	p.Plans = []*FastPlan{nil, {ID: 1, AlwaysGeneral: true}}
	p.jumps = []*Jump{nil}
	budget := planBudget + planBudgetPerState*len(p.States)
	cost := make([]int, len(p.States))
	for _, s := range p.States[1:] {
		cost[s.ID] = 1 + len(s.Any) + len(s.Transitions) + len(s.Effects) + len(s.Tasks) + len(s.Links)
		if s.Parent != nil {
			cost[s.ID] += cost[s.Parent.ID]
		}
		if cost[s.ID] <= budget && len(p.Plans)+6 <= maxPlanID {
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
	for id := 2; id < len(p.Plans); id++ {
		if p.Plans[id] == nil {
			twin := *p.Plans[id-1]
			twin.ID, twin.Steps, twin.SoleTask = uint16(id), nil, nil
			p.Plans[id] = &twin
		}
	}
}

func (p *Program) addPlan(plan *FastPlan) *FastPlan {
	if plan.ID = uint16(len(p.Plans)); plan.Simple {
		plan.simpleRepr = plan.Ranges.pair.repr
	}
	if p.Plans = append(p.Plans, plan); plan.SoleTask != nil {
		p.Plans = append(p.Plans, nil) // for its twin, once it has its shortcuts
	}
	return plan
}

const maxPlanID = 1<<16 - 1

// variant is what else holds while a plan is followed.
type variant struct {
	armed *Rule // this delayed row is armed, and no other
	entry bool  // the deepest state's Entry is under way, or has failed
}

func derivePlan(deepest *State, v variant) *FastPlan {
	entered := deepest.Lineage()
	plan := &FastPlan{rules: AppendScanOrder(nil, entered), path: entered}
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
			plan.Steps = append(plan.Steps, step)
			for _, link := range s.Links {
				if link.Eligible != nil {
					plan.Reads = plan.Reads.With(link.Eligible.Reads)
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
	plan.Simple = len(plan.guards) == 0 && len(plan.trees) == 0 && !plan.AlwaysGeneral
	for _, step := range plan.Steps {
		plan.Simple = plan.Simple && step.task != nil
	}
	plan.deriveEventRows()
	if plan.Simple && len(plan.Steps) == 1 {
		if t := plan.Steps[0].task; t.Flow != FlowRun && t.Ticking == TickAlways {
			plan.SoleTask = t
		}
	}
	return plan
}

func (plan *FastPlan) addTree(tree *Tree) {
	if tree.evaluates() {
		plan.evaluated = append(plan.evaluated, tree)
	}
	needed := tree.Refresh != nil
	plan.Reads = plan.Reads.With(tree.RefreshReads)
	for _, e := range tree.Evaluators {
		if e.Period != nil {
			plan.timers = append(plan.timers, e.Timer)
		} else if e.Tick != nil {
			needed, plan.EvaluatorsTick = true, true
		}
	}
	if needed {
		plan.trees = append(plan.trees, tree)
	}
}

func (plan *FastPlan) addRule(rule *Rule) (guard bool) {
	if rule.Timer != 0 {
		plan.timers = append(plan.timers, rule.Timer)
	}
	if rule.Trigger != Continuous {
		return false
	}
	if rule.Delay != nil {
		plan.delayed = append(plan.delayed, rule)
	}
	plan.Reads = plan.Reads.With(rule.If.Reads)
	ranges, folded := rule.If.fold(false, plan.Ranges.List)
	if plan.Ranges = newRangeSet(ranges); !folded {
		plan.guards = append(plan.guards, rule)
	}
	return !folded
}

func (plan *FastPlan) addArmed(rule *Rule) {
	ranges, folded := rule.If.fold(true, plan.Ranges.List)
	plan.Ranges = newRangeSet(ranges)
	plan.AlwaysGeneral = plan.AlwaysGeneral || !folded
	plan.timers, plan.Reads = append(plan.timers, rule.Timer), plan.Reads.With(rule.If.Reads)
}

func (plan *FastPlan) addTasks(s *State, entry bool) {
	if len(s.Tasks) > 0 || len(s.Links) > 0 {
		plan.withWork = append(plan.withWork, s)
	}
	for _, t := range s.Tasks {
		plan.AlwaysGeneral = plan.AlwaysGeneral || t.Decide != nil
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
			plan.Steps = append(plan.Steps, planStep{task: t})
			plan.Reads = plan.Reads.With(t.Reads)
		}
	}
}
