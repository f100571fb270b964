package vm

// Deriving a program's shortcuts, by asking the oracle every way.

import "cmp"

// These bound the size of a decision tree, and the time that a program takes to compile.
const (
	maxRunsPerTree = 96
	runBudget      = 2048
	runsPerState   = 4
)

// deriver explores the scans of one program.
type deriver struct {
	agent *Agent
	// deepest is the state that the agent is in; nil for the start.
	deepest *State
	// With neither of these, it scans with no timer due.
	due      *Rule  // the row to try, whose timer is due
	finished *State // the state to search a row for
	family   family
	budget   int // runs left for the program
	runs     int // runs left for this tree
}

func (p *Program) deriveShortcuts() {
	d := deriver{agent: p.allocateLone(), budget: runBudget + runsPerState*len(p.States)}
	d.agent.host = &p.defaultHost
	if p.Main().Root.Plan != nil {
		p.start = d.shortcut(nil, nil)
	}
	for _, s := range p.States[1:] {
		plan := s.Plan
		if plan == nil || plan.AlwaysGeneral || s.Tree.Region.Index != 0 {
			continue
		}
		d.deepest = s
		if len(plan.Ranges.List) > 0 {
			plan.Shortcut = d.shortcut(nil, nil)
		}
		for i, row := range plan.polled {
			if row.timer != 0 && !row.rule.ReadsEvent {
				plan.polled[i].shortcut = d.shortcut(row.rule, nil)
			}
		}
		if len(plan.Steps) == 0 && s.claimable[Succeeded] && len(s.Body.Tasks) > 0 && !s.Repeat && len(p.Plans) < maxPlanID {
			d.addStalled(p, s)
		}
		for i := range plan.timed {
			if t := &plan.timed[i]; plan.finishesQuietly(t.task) {
				t.quiet, t.shortcut = true, d.shortcut(nil, t.task.State)
			}
		}
	}
}

func (d *deriver) shortcut(due *Rule, finished *State) shortcut {
	d.due, d.finished, d.runs, d.family = due, finished, maxRunsPerTree, family{}
	top := d.explore(nil)
	return shortcut{top, d.family}
}

// addStalled gives s a plan for while it has succeeded and the rows that could
// claim that do not hold. Since nothing ticks, it makes no difference that a
// plan tests its ranges before step 4, and the search comes after.
func (d *deriver) addStalled(p *Program, s *State) {
	d.due, d.finished, d.runs = nil, s, maxRunsPerTree
	known, ok := d.findIdle(nil)
	if !ok {
		return
	}
	plan := derivePlan(s, variant{})
	ranges := plan.Ranges.List
	for _, k := range known {
		ranges = narrow(ranges, k.Range)
		plan.Reads.Spaces |= 1 << k.At.Space &^ 1
	}
	plan.Ranges = newRangeSet(ranges)
	plan.stalledIn, s.Plan.stalled = s, p.addPlan(plan)
}

// findIdle looks for answers with which no row is taken.
func (d *deriver) findIdle(script []bool) (known []knowledge, ok bool) {
	if !d.spend() {
		return nil, false
	}
	o := d.run(script)
	if o.open == nil {
		return o.known, o.idle && !o.vague
	}
	if known, ok = d.findIdle(append(script, false)); ok {
		return known, true
	}
	return d.findIdle(append(script, true))
}

func (d *deriver) spend() bool {
	d.runs, d.budget = d.runs-1, d.budget-1
	return d.runs >= 0 && d.budget >= 0
}

func (d *deriver) explore(script []bool) *decision {
	if !d.spend() {
		return nil
	}
	o := d.run(script)
	if o.open == nil {
		if j := d.agent.host.Program.planJump(d.deepest, d.finished, o.rule, o.move); j != nil {
			return &decision{jump: j}
		}
		return nil
	}
	yes := d.explore(append(script, true))
	no := d.explore(append(script, false))
	if yes == nil && no == nil {
		return nil
	}
	d.family.add(o.open)
	return &decision{test: *o.open, yes: cmp.Or(yes, &decision{}), no: cmp.Or(no, &decision{})}
}

func (d *deriver) run(script []bool) (o *oracle) {
	o = &oracle{script: script}
	defer func() {
		if panicked := recover(); panicked != nil && panicked != (abandoned{}) {
			panic(panicked)
		}
	}()
	switch f := d.stage(o); {
	case d.deepest == nil:
		o.move = switchTo(f.selectAtStart(f.Path[0]), 0)
	case d.due != nil:
		_ = f.holds(d.due, nil) && f.take(d.due, nil)
	case d.finished == nil:
		f.scanStep()
	default:
		*f.Flags(d.finished) = Flags(Succeeded) | FlagFinished | FlagPassOver
		f.search(d.finished)
	}
	o.idle = o.rule == nil
	return o
}

// stage puts the agent in the deepest state, with no result and no timer due.
func (d *deriver) stage(o *oracle) *Frame {
	a, region := d.agent, d.agent.host.Program.Regions[0]
	deepest := cmp.Or(d.deepest, region.Roots[0])
	for _, s := range deepest.Plan.withWork {
		*a.Flags(s) = 0
	}
	for _, at := range deepest.Plan.timers {
		*a.Timer(at) = Never
	}
	h := Cell[Head](a, 0)
	h.Leaf, h.Entered, h.Status = deepest.ID, uint16(deepest.Depth+1), Running
	f := a.Open(region)
	f.oracle = o
	return f
}
