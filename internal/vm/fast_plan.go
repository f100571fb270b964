package vm

import (
	"github.com/statetree-go/statetree/internal/value"
)

// A FastPlan is what an update amounts to while one state is the deepest entered
// and nothing happens. It is derived from the same rows, in the same order, as
// the general code uses.
type FastPlan struct {
	ID uint16

	// While every range holds, the rows that they were folded from do not.
	Ranges rangeSet
	// simpleRepr is that of the ranges' pair if the plan is simple, and otherwise Other.
	simpleRepr value.Repr
	// guards are the other continuous rows, in the order in which they are reached.
	guards []*Rule
	trees  []*Tree // those with something to do in step 2
	// evaluated has those too whose evaluators only wait for their timers.
	evaluated []*Tree
	Steps     []planStep

	rules   []*Rule  // the scan order
	effects []*Rule  // outermost first
	timers  []Offset // of the rows that are reached, and of evaluators
	timed   []timedTask
	// These are the effects and the transitions that can act while the ranges hold and nothing is sent.
	polledEffects []*Rule
	polled        []polledRow
	eventRows     []*Rule // the transitions that an event sets off
	// path is the states from the root down. Frames share it, and never write to it.
	path []*State
	// delayed holds the delayed continuous rows, which need watching while armed.
	delayed []*Rule
	// armed is the plan for while the only such row is armed.
	armed *FastPlan
	// chained has a plan for each chain of the sole task, a behavior, that is only
	// ranges. It ticks the chain's leaf itself, and its unchained is this plan.
	chained   []*FastPlan
	unchained *FastPlan
	// entry is the plan for until the state's Entry has succeeded.
	entry *FastPlan
	// stalled is the plan for while the state has succeeded and no row takes that. Its stalledIn is the state.
	stalled   *FastPlan
	stalledIn *State
	// withWork lists the states that can have a result or a running task.
	withWork []*State

	Reads Reads
	// EvaluatorsTick says that step 2 changes something in every update.
	EvaluatorsTick bool
	// AlwaysGeneral says that every update needs the general code.
	AlwaysGeneral bool
	// Simple says that the plan is only ranges and ticks, so that sorting
	// a crowd into lanes does all of its steps 2 and 3.
	Simple bool

	// ticksOnEvents says that some task ticks only when it can see an event.
	ticksOnEvents bool
	// passesEvents says that steps 2 and 3 have nothing to do before an event is offered, timers aside.
	passesEvents bool
	// SoleTask is the plan's only step, if that is a leaf or a behavior which always ticks.
	// The next ID is then a twin without the step, for a crowd's agents whose task is not running.
	SoleTask *Task

	Shortcut shortcut // for an update in which a range does not hold
}

// planStep is a task to tick, or a state whose candidates are to be reviewed.
type planStep struct {
	task    *Task
	state   *State
	current *Tree
}

// PlanOf is the plan for how the deepest entered state stands.
func (a *Agent) PlanOf(deepest *State) *FastPlan {
	switch plan := deepest.Plan; {
	case plan == nil:
		return a.host.Program.Plans[1]
	case plan.entry != nil && *a.Flags(deepest)&FlagEntering != 0:
		return plan.entry
	case plan.armed != nil && *a.Timer(plan.delayed[0].Timer) != Never:
		return plan.armed
	case plan.stalled != nil && *a.Flags(deepest) == Flags(Succeeded)|FlagFinished:
		return plan.stalled
	case plan.chained != nil && *a.Mark(plan.SoleTask) == MarkRunning:
		return plan.chained[*Cell[uint16](a, plan.SoleTask.Place)]
	default:
		return plan
	}
}

// Unplan gives a running agent the plan that leaves every update to the general code.
func (a *Agent) Unplan() { a.Plan, a.Wake = a.host.Program.Plans[1], 0 }
