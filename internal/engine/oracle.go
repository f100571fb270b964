package engine

// Shortcuts are derived by running the real scan and selection on an agent
// that has no data, with an oracle answering each comparison. Every way of
// answering gives one branch of a decision tree, so the tree agrees with the
// general code by construction.

import (
	"cmp"
	"math"
)

const (
	// maxQuestions bounds the conditions that one run may meet.
	maxQuestions = 48
	// maxRunsPerTree bounds the size of a decision tree.
	maxRunsPerTree = 96
	runBudget      = 2048
	runsPerState   = 4
)

type oracle struct {
	script    []bool // the answers to give, in order
	known     []knowledge
	questions int

	// A run ends with one of these, or with neither if it needs the general code.
	open *Range
	rule *Rule
	move move
}

// knowledge is what the answers so far say of a field: it is in the range, or NaN.
type knowledge struct {
	Range
	notNaN bool
}

// abandoned is the panic that cuts a run short.
type abandoned struct{}

// giveUp ends a run that has met something which only the general code can
// know. It does nothing on a nil oracle, which is what real agents have.
func (o *oracle) giveUp() {
	if o != nil {
		panic(abandoned{})
	}
}

func (o *oracle) conclude(rule *Rule, m move) { o.rule, o.move = rule, m }

func (o *oracle) answer(c *Cond) bool {
	if o.questions++; c.Formula == nil || o.questions > maxQuestions {
		o.giveUp()
	}
	return o.evaluate(c.Formula)
}

func (o *oracle) evaluate(f *Formula) bool {
	switch f.Op {
	case InRange:
		return o.inRange(f.Range)
	case Not:
		return !o.evaluate(f.Left)
	case And:
		return o.evaluate(f.Left) && o.evaluate(f.Right)
	case Or:
		return o.evaluate(f.Left) || o.evaluate(f.Right)
	default:
		return f.Op == True
	}
}

func (o *oracle) inRange(r Range) bool {
	k := o.about(r.Field)
	switch {
	case r.High < k.Low || r.Low > k.High:
		return false
	case k.notNaN && r.Low <= k.Low && k.High <= r.High:
		return true
	case len(o.script) == 0:
		o.open = &r
		o.giveUp()
	}
	yes := o.script[0]
	o.script = o.script[1:]
	narrowed, ok := r, true
	if !yes {
		narrowed, ok = r.complement()
	}
	if ok {
		k.Low, k.High = max(k.Low, narrowed.Low), min(k.High, narrowed.High)
	}
	k.notNaN = k.notNaN || yes
	return yes
}

func (o *oracle) about(field Field) *knowledge {
	for i := range o.known {
		if o.known[i].Field == field {
			return &o.known[i]
		}
	}
	o.known = append(o.known, knowledge{Range: Range{field, math.Inf(-1), math.Inf(1)}})
	return &o.known[len(o.known)-1]
}

// deriver explores the scans of one program.
type deriver struct {
	agent    *Agent
	deepest  *State
	due      Offset // the one timer that is due, or zero
	finished *State // the state to search a row for; nil to scan
	family   family
	budget   int // runs left for the program
	runs     int // runs left for this tree
}

func (p *Program) deriveShortcuts() {
	d := deriver{agent: p.allocateLone(), budget: runBudget + runsPerState*len(p.States)}
	d.agent.host = &p.defaultHost
	for _, s := range p.States[1:] {
		plan := s.Plan
		if plan == nil || plan.restless || len(s.Enter.Tasks) > 0 || s.Tree.Region.Index != 0 {
			continue
		}
		d.deepest = s
		if len(plan.ranges.list) > 0 {
			plan.shortcut = d.tree(0, nil)
		}
		for _, rule := range plan.rules {
			if rule.Trigger == After && len(plan.trees) == 0 {
				plan.addShortcut(timerShortcut{rule.Timer, nil, d.tree(rule.Timer, nil)})
			}
		}
		for _, t := range plan.timed {
			if plan.finishesQuietly(t) {
				plan.addShortcut(timerShortcut{t.Timer, t, d.tree(0, t.State)})
			}
		}
	}
}

func (plan *Plan) addShortcut(s timerShortcut) {
	if s.tree.top != nil {
		plan.timerShortcuts = append(plan.timerShortcuts, s)
	}
}

func (d *deriver) tree(due Offset, finished *State) shortcut {
	d.due, d.finished, d.runs, d.family = due, finished, maxRunsPerTree, family{}
	top := d.explore(nil)
	return shortcut{top, d.family}
}

func (d *deriver) explore(script []bool) *decision {
	if d.runs == 0 || d.budget == 0 {
		return nil
	}
	d.runs, d.budget = d.runs-1, d.budget-1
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
	a, plan := d.agent, d.deepest.Plan
	for _, s := range plan.worked {
		*a.flags(s) = 0
	}
	for _, at := range plan.timers {
		*a.timer(at) = never
	}
	if d.due != 0 {
		*a.timer(d.due) = 0
	}
	h := Cell[head](a, 0)
	h.leaf, h.entered, h.status = d.deepest.ID, uint16(d.deepest.Depth+1), Running

	o = &oracle{script: script}
	f := a.open(d.deepest.Tree.Region)
	f.oracle = o
	defer func() {
		if panicked := recover(); panicked != nil && panicked != (abandoned{}) {
			panic(panicked)
		}
	}()
	if d.finished == nil {
		f.scanStep()
	} else {
		*a.flags(d.finished) = flags(Succeeded) | flagFinished | flagPassOver
		f.search(d.finished)
	}
	return o
}
