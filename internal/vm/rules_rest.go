package vm

// When an agent next needs more than its polls and ticks: guarantee 6 of the execution rules.

import (
	"slices"
	"time"
)

// Summary is what the rules look up about the states that are entered, in the order in which they need it.
type Summary struct {
	Path    []*State // from the root down. Frames share it, and never write to it.
	Rules   []*Rule  // the transition rows, in the order of the scan
	Effects []*Rule  // outermost first
	Working []*State // those that can have a result or a running task
	// Size is roughly the number of entries.
	Size int

	timers []Offset // of the rows that are reached, and of evaluators
	timed  []timedTask
	// polls says that an update may do something although no timer is due and nothing has been sent.
	polls   bool
	decides bool // some task has Decide
}

// timedTask is a task whose timer counts while it runs.
type timedTask struct{ mark, timer Offset }

// Summarize gives the states their summaries, within a budget: a very deep tree repeats its upper rows in each.
func (p *Program) Summarize() {
	budget := 1<<16 + 64*len(p.States)
	sizes := make([]int, len(p.States))
	for _, s := range p.States[1:] {
		size := 1 + len(s.Any) + len(s.Transitions) + len(s.Effects) + len(s.Tasks) + len(s.Links)
		if s.Parent != nil {
			size += sizes[s.Parent.ID]
		}
		if sizes[s.ID] = size; size <= budget {
			budget -= size
			s.Summary = &Summary{Size: size}
			s.Summary.fill(s.Lineage())
		}
	}
}

// summary is good until the path changes.
func (f *Frame) summary() *Summary {
	entered := f.Path[:f.Entered()]
	if known := entered[len(entered)-1].Summary; known != nil {
		return known
	}
	f.ownSummary.fill(entered)
	return &f.ownSummary
}

func (sum *Summary) fill(entered []*State) {
	*sum = Summary{
		Path: entered, Rules: AppendScanOrder(sum.Rules[:0], entered), Size: sum.Size,
		Effects: sum.Effects[:0], Working: sum.Working[:0], timers: sum.timers[:0], timed: sum.timed[:0],
	}
	for _, s := range entered {
		sum.Effects = append(sum.Effects, s.Effects...)
		if len(s.Tasks) > 0 || len(s.Links) > 0 {
			sum.Working = append(sum.Working, s)
		}
		if s.IsRoot() {
			sum.addTree(s.Tree)
		}
		sum.polls = sum.polls || s.Candidates || slices.ContainsFunc(s.Tasks, (*Task).TicksUnasked)
		for _, t := range s.Tasks {
			sum.decides = sum.decides || t.Decide != nil
			if t.Timer != 0 {
				sum.timed = append(sum.timed, timedTask{t.Mark, t.Timer})
			}
		}
	}
	for _, rules := range [...][]*Rule{sum.Effects, sum.Rules} {
		for _, rule := range rules {
			sum.polls = sum.polls || rule.Trigger == Continuous
			if rule.Timer != 0 {
				sum.timers = append(sum.timers, rule.Timer)
			}
		}
	}
}

func (sum *Summary) addTree(tree *Tree) {
	sum.polls = sum.polls || tree.Refresh != nil
	for _, e := range tree.Evaluators {
		if e.Period != nil {
			sum.timers = append(sum.timers, e.Timer)
		} else {
			sum.polls = sum.polls || e.Evaluate != nil
		}
	}
}

// Settle ends the general rules' work on the agent's own path, by finding its wake.
func (f *Frame) Settle() {
	f.FastPlan, f.WentGeneral = nil, true
	if !f.Running() {
		return
	}
	f.Wake = 0
	if !f.Latched() && !f.Side.HasWork() {
		f.Wake = f.restsUntil()
	}
}

// restsUntil is when the first timer is due, or zero if the states have other work at hand.
func (f *Frame) restsUntil() time.Duration {
	summary := f.summary()
	if summary.decides {
		return 0
	}
	for _, s := range summary.Working {
		if !f.stateRests(s) {
			return 0
		}
		for _, t := range s.Tasks {
			if *f.Mark(t)&MarkPending != 0 {
				return 0
			}
		}
	}
	return f.FirstTimer(summary)
}

// FirstTimer is when the first timer of the entered states is due.
func (a *Agent) FirstTimer(summary *Summary) time.Duration {
	first := Never
	for _, at := range summary.timers {
		first = min(first, *a.Timer(at))
	}
	for _, t := range summary.timed {
		if *Cell[Mark](a, t.mark) == MarkRunning {
			first = min(first, *a.Timer(t.timer))
		}
	}
	return max(first, 0)
}

// stateRests reports whether step 4 would only tick the state's running rows,
// and step 5 would only poll the rows that could take its result.
func (f *Frame) stateRests(s *State) bool {
	fl := *f.Flags(s)
	if fl&FlagFinished != 0 {
		putOff := f.retry && fl.unclaimed() && s.Claimable[fl.Result()]
		return fl&(FlagNews|FlagPassOver) == 0 && !putOff
	}
	if fl.Result() != Unset {
		return false
	}
	g := &s.Body
	if fl&FlagEntering != 0 {
		// States are entered below an Entry only after a rare return.
		if g = &s.Enter; s.Depth != f.Entered()-1 {
			return false
		}
	}
	return !g.InOrder || f.Mark(g.Tasks[*f.CurrentRow(g)]).Running()
}
