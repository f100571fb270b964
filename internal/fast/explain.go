package fast

// Why a row is slow. The notes are taken while plans are worked out, so they say what the plans really do.

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/statetree-go/statetree/internal/vm"
)

// Cost is what a row costs an agent.
type Cost string

// The costs, from the greatest down.
const (
	// EachUpdate takes every update off the fast path while the row is live.
	EachUpdate Cost = "update"
	// Awake keeps an agent from sleeping.
	Awake Cost = "awake"
	// EachSwitch takes only the update in which the row wins off the fast path.
	EachSwitch Cost = "switch"
)

// Note is one thing that makes a row slow.
type Note struct {
	Site        vm.Site
	Cost        Cost
	Why, Remedy string
}

// reason is a note without its site. The zero value says that there is nothing to note.
type reason struct {
	cost        Cost
	why, remedy string
}

const rarely = "; it matters only if agents switch this way many times a second"

var (
	covered reason

	tooLarge = reason{EachUpdate, "the tree is too large for this state to have a fast path", "split the tree, or move rows from the upper states down to those that need them"}
	decides  = reason{EachUpdate, "its Decide method needs the general rules in every update, and keeps the agent awake", "write a transition with `if`, or call Request from Tick"}
	oneByOne = reason{EachUpdate, "a part of its condition is worked out for one agent at a time, since it reads text, a list, a tag's parent or through a pointer",
		"compare numbers, bools, enums, entities or vecs that lie in the agent's own records or variables"}
	callsOut = reason{EachUpdate, "its condition calls Go or draws a random number, for one agent at a time, and keeps the agent awake",
		"put a cheap comparison first, as in `dist < sight and can_see()`, or test it with `every`"}
	runsTree       = reason{EachUpdate, "a tree under `run` is updated by the general rules, and keeps the agent awake", "use `link`, or move its rows into this tree"}
	runsWholeCycle = reason{EachUpdate, "while a leaf below it runs, each cycle visits the nodes one by one",
		"move what runs side by side into a parent state's `tasks`, and an include's evaluators and `with` to the tree that includes it"}
	actsInEachCycle = reason{EachUpdate, "it is run again in each cycle while a later child runs, and is more than a condition",
		"begin it with a `check`, or wrap it in a `while`"}

	ticks     = reason{Awake, "it is ticked in every update", "if it only waits, leave out its Tick or register it with TickOnEvents"}
	evaluates = reason{Awake, "the evaluator is ticked in every update", "give it `every`"}
	readsTime = reason{Awake, "it reads the clock, or a value that can change by itself", "use `after`, `every` or `wait` for time"}

	pushes        = reason{EachSwitch, "a push and a return take the general rules" + rarely, "use `to` where the old states need not go on"}
	otherTarget   = reason{EachSwitch, "`stay`, `succeed`, `fail`, `finish`, `reenter` and `fallback` take the general rules" + rarely, "name a state, `next` or `root`; for `stay`, write an effect"}
	choosesByLot  = reason{EachSwitch, "it chooses by utility or by chance, which takes the general rules" + rarely, "choose with `first`, or name the child"}
	coolsDown     = reason{EachSwitch, "it tests a cooldown, which takes the general rules" + rarely, "use `after` in the state that it comes from"}
	startsTree    = reason{EachSwitch, "it starts another tree or stops its evaluators, which takes the general rules" + rarely, "write that tree's states in place"}
	hasExitRows   = reason{EachSwitch, "it leaves a state with `exit` rows, which takes the general rules for three updates", "use `cleanup` for rows that finish at once"}
	keepsRows     = reason{EachSwitch, "it enters or leaves a state with a `keep` row, which takes the general rules" + rarely, "move that row to the parent state"}
	entryLasts    = reason{EachSwitch, "it enters a state whose `enter` rows can last, which takes the general rules" + rarely, "register those that finish in Enter as Instant, in a plain list"}
	notAPlainList = reason{EachSwitch, "it enters a state with `in_order`, `repeat` or `as`, which takes the general rules" + rarely, "write the steps as states with `when_done: next`"}
	callsInSearch = reason{EachSwitch, "taking this result calls Go or draws a random number, which takes the general rules" + rarely, "compare stored values"}
)

func unannounced(space vm.Space) reason {
	return reason{Awake, fmt.Sprintf("it reads %s, which is polled unless the game announces its changes", space.Name),
		"give it as crowd.Announced, and signal the agents whose values change"}
}

// notes does nothing for nil.
type notes struct{ found map[Note]bool }

// Explain lists what takes a program's agents off the fast path or keeps them awake, in the order of the files.
// The program must be one that nobody else holds.
func Explain(p *vm.Program) []Note {
	b := newBuilder(p)
	b.notes = &notes{map[Note]bool{}}
	b.derive()
	var all []Note
	for note := range b.notes.found {
		all = append(all, note)
	}
	slices.SortFunc(all, func(x, y Note) int {
		return cmp.Or(cmp.Compare(x.Site.File, y.Site.File), x.Site.Line-y.Site.Line, x.Site.Column-y.Site.Column, cmp.Compare(x.Why, y.Why))
	})
	return all
}

func (n *notes) slow(site vm.Site, r reason) {
	if n != nil && r != covered {
		n.found[Note{site, r.cost, r.why, r.remedy}] = true
	}
}

// covered notes why a row's switch is not. The start has no row.
func (b *builder) covered(rule *vm.Rule, r reason) bool {
	if rule != nil {
		b.notes.slow(rule.Site, r)
	}
	return r == covered
}

// awake notes what the update in which nothing happens costs.
func (n *notes) awake(b *builder, plan *Plan) {
	if n == nil {
		return
	}
	var reads uint64
	for step := plan.Quiet; step != nil; step = step.Next {
		reads |= step.Reads
	}
	for step := plan.Quiet; step != nil; step = step.Next {
		switch {
		case step.Kind == Test:
			n.test(b.program, step, siteOf(step.Cond, plan.summary), reads&Busy == 0)
		case step.Kind == Tick && step.Task.Flow == vm.FlowRun:
			n.slow(step.Task.Site, runsTree)
		case step.Kind == Tick && step.Reads&Busy != 0:
			n.slow(step.Task.Site, ticks)
		case step.Kind == Act && step.Task != nil:
			n.slow(step.Task.Site, evaluates)
		}
	}
}

// test names the records that a condition polls only if the agent could sleep but for those.
func (n *notes) test(p *vm.Program, step *Step, site vm.Site, couldSleep bool) {
	switch {
	case step.Cond.Reads.Calls:
		n.slow(site, callsOut)
	case !hasFormulas(step.Cond):
		n.slow(site, oneByOne)
	case step.Cond.Reads.Volatile:
		n.slow(site, readsTime)
	}
	for spaces := step.Reads; couldSleep && spaces != 0; spaces &= spaces - 1 {
		n.slow(site, unannounced(p.Spaces[bits.TrailingZeros64(spaces)-1]))
	}
}

func hasFormulas(c *vm.Cond) bool {
	return c == nil || (c.Connective != vm.Atom || c.Formula != nil) && hasFormulas(c.Left) && hasFormulas(c.Right)
}

// siteOf finds the row that a plan has a condition from.
func siteOf(c *vm.Cond, summary *vm.Summary) vm.Site {
	for _, s := range summary.Path {
		for _, rule := range s.Rules() {
			if rule.If == c {
				return rule.Site
			}
		}
		for _, t := range s.Tasks {
			if t.Cond == c {
				return t.Site
			}
		}
		if slices.ContainsFunc(s.Links, func(link *vm.Link) bool { return link.Eligible == c }) {
			return s.Site
		}
	}
	if c.Left != nil { // several checks have been joined
		return siteOf(c.Right, summary)
	}
	return summary.Path[len(summary.Path)-1].Site
}
