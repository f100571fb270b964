package vm

// Working out a jump from a move that the oracle has found.

import "slices"

const (
	maxJumps = 1<<16 - 1
	// Each jump has its own list, so many rows that lead to one vast state would multiply.
	maxJumpSteps = 256
)

// planJump returns nil for a move that needs the general code. The start has no from and no rule.
func (p *Program) planJump(from, finished *State, rule *Rule, m Move) *Jump {
	if m.Kind != MoveSwitch || len(p.jumps) > maxJumps || m.Leaf.Plan == nil || m.Leaf.Plan.AlwaysGeneral || m.Leaf.Depth < m.Base {
		return nil
	}
	if rule != nil && len(rule.Do) > 0 || finished != nil && finished.Depth < m.Base {
		return nil
	}
	j := &Jump{
		id: uint16(len(p.jumps)), leaf: m.Leaf.ID, entered: uint16(m.Leaf.Depth + 1),
		plan: m.Leaf.Plan, finished: finished, change: Change{Source: from, Target: m.Leaf, base: m.Base},
		mayBeArmed: slices.ContainsFunc(m.Leaf.Plan.delayed, func(r *Rule) bool { return r.State.Depth < m.Base }),
	}
	if j.then = stepTick; from == nil || finished != nil {
		j.then = stepComplete
	}
	if rule != nil {
		j.set = rule.Set
	}
	for s := from; s != nil && s.Depth >= m.Base; s = s.Parent {
		if !j.addExit(s) {
			return nil
		}
	}
	j.departs = j.set != nil || len(j.exits) > 0
	var steps []enterStep
	for _, s := range j.plan.path[m.Base:] {
		if len(steps)+len(s.Timed)+len(s.Enter.Tasks)+len(s.Body.Tasks) > maxJumpSteps {
			return nil
		}
		if !s.plain() || s.Enter.InOrder || slices.ContainsFunc(s.Enter.Tasks, func(t *Task) bool { return !t.Instant }) {
			return nil
		}
		j.clear, steps = addSpans(j.clear, s.Clear), appendEntry(steps, s)
	}
	for i := range slices.Backward(steps) {
		steps[i].next, j.steps = j.steps, &steps[i]
	}
	if last := len(steps) - 1; last >= 0 {
		j.ticksLast = steps[last].kind == enterSharedRow && steps[last].task == j.plan.SoleTask
	}
	p.jumps = append(p.jumps, j)
	return j
}

func (j *Jump) addExit(s *State) bool {
	if len(j.exits)+len(s.Body.Tasks) > maxJumpSteps || !s.Body.onlyLeaves() || len(s.Exit.Tasks) > 0 || s.Held != 0 || s.IsRoot() && len(s.Tree.Evaluators) > 0 {
		return false
	}
	for _, t := range slices.Backward(s.Body.Tasks) {
		if t.Exit != nil {
			j.exits = append(j.exits, exitStep{task: t})
		}
	}
	if len(s.Cleanup) > 0 || s.Cooldown != nil {
		j.exits = append(j.exits, exitStep{state: s})
	}
	return true
}

func appendEntry(steps []enterStep, s *State) []enterStep {
	add := func(step enterStep) {
		step.entered, step.state = uint16(s.Depth+1), s
		steps = append(steps, step)
	}
	if len(s.Enter.Tasks) > 0 {
		add(enterStep{kind: enterBeginEntry})
	}
	for _, r := range s.Timed {
		add(enterStep{kind: enterTimer, timer: r})
	}
	for _, t := range s.Enter.Tasks {
		add(enterStep{kind: enterEntryRow, task: t})
	}
	if len(s.Enter.Tasks) > 0 {
		add(enterStep{kind: enterEndEntry})
	}
	for _, t := range s.Body.Tasks {
		if t.Shared != nil && t.Bind == nil && t.Enter != nil {
			add(enterStep{kind: enterSharedRow, task: t})
		} else {
			add(enterStep{kind: enterBodyRow, task: t})
		}
	}
	return steps
}

// plain reports whether the body of s is only a plain list of tasks.
func (s *State) plain() bool {
	if s.IsRoot() && (s.Parent != nil || len(s.Tree.Evaluators) > 0) {
		return false
	}
	return len(s.Links) == 0 && !s.Body.InOrder && !s.Repeat && len(s.Outputs) == 0 && s.Body.onlyLeaves()
}

// onlyLeaves reports whether every row is a task with nothing below it, which is never kept.
func (g *Group) onlyLeaves() bool {
	return !slices.ContainsFunc(g.Tasks, func(t *Task) bool { return t.Keep || t.Flow != FlowLeaf })
}
