package persist

// Finding the rows that are open, to tell them of a restore or to exit them before a reload.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/vm"
)

// Restores reports whether any node has a Restored method.
func Restores(p *vm.Program) bool { return keysOf(p).restores }

// Reissue tells the open rows of an agent that has been restored.
func Reissue(a *vm.Agent) {
	defer a.DeliverNotices()
	if s := a.Side; s != nil {
		warnLostHandles(a, s.LostHandles)
		s.LostHandles = vm.Emptied(s.LostHandles)
	}
	resumeBackend(a)
	if Restores(a.Program()) {
		a.BetweenUpdates(func() { tellRestored(a) })
	}
}

func tellRestored(a *vm.Agent) {
	if Restores(a.Program()) {
		EachOpenRow(a, func(t *vm.Task) {
			if a.Mark(t).Running() {
				a.Notify(t, t.Restored)
			}
		})
	}
}

// eachLive visits the states from leaf up to the given depth, and those that they hold.
func eachLive(a *vm.Agent, leaf *vm.State, base, entered int, visit func(s *vm.State, entered bool)) {
	for s := leaf; s != nil && s.Depth >= base; s = s.Parent {
		visit(s, s.Depth < entered)
		if h := a.HeldBy(s); h != nil {
			eachLive(a, a.State(h.Leaf), s.Depth, int(h.Entered), visit)
		}
	}
}

// eachOpen visits the open rows of a path and of the paths within it, in the order in which they would be exited.
func eachOpen(a *vm.Agent, region *vm.Region, visit func(*vm.Task)) {
	if h := vm.Cell[vm.Head](a, region.Head); h.Status == vm.Running {
		eachLive(a, a.State(h.Leaf), 0, int(h.Entered), func(s *vm.State, entered bool) {
			eachOpenOf(a, keysOf(a.Program()).states[s.ID].rows, entered, visit)
		})
	}
}

func eachOpenOf(a *vm.Agent, tasks []*vm.Task, entered bool, visit func(*vm.Task)) {
	for _, t := range slices.Backward(tasks) {
		if !a.HasOpen(t, entered) {
			continue
		}
		if eachOpenOf(a, t.Children, entered, visit); t.Flow == vm.FlowRun {
			eachOpen(a, t.Tree.Region, visit)
		}
		visit(t)
	}
}

func openRows(a *vm.Agent) (rows []*vm.Task) {
	EachOpenRow(a, func(t *vm.Task) { rows = append(rows, t) })
	return rows
}

// EachOpenRow is eachOpen for the plan's step, and then for the agent's own path.
func EachOpenRow(a *vm.Agent, visit func(*vm.Task)) {
	if region := a.RunningStep(); region != nil {
		eachOpen(a, region, visit)
	}
	eachOpen(a, a.OwnRegion(), visit)
}

// A handle dies in a restore or a load, and a task with no Restored cannot
// take another. It may then wait for ever, so snapshots and saves note it, to warn.

func losesHandle(s *vm.Side, t *vm.Task) bool {
	return s != nil && slices.Contains(s.AppendLostHandles(nil), t)
}

// warnLostHandles warns once for each row of the program, since a game may roll back in every frame.
func warnLostHandles(a *vm.Agent, rows []*vm.Task) {
	for _, t := range rows {
		waits := *a.Mark(t)&^vm.MarkKept == vm.MarkRunning
		if waits && !keysOf(a.Program()).warned[t.ID].Swap(true) {
			a.Logger().Warn("a task has lost its handle in a restore or a load, and has no Restored method to reissue its work",
				"node", t.Written.Node, "at", t.Site.Place(), "state", t.State.Path(), "agent", a.Name())
		}
	}
}
