package compile

import (
	"cmp"
	"slices"

	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// occasion is what makes a row hold. Two rows with the same one hold together.
type occasion struct {
	trigger   vm.Trigger
	tag       value.Tag
	result    vm.Status
	condition string // empty if it always holds
}

func (r *rule) occasion() occasion {
	o := occasion{trigger: r.Trigger, tag: r.Tag, result: r.Result}
	if !alwaysHolds(r.If) {
		o.condition = brief(r.node.Get("if"))
	}
	return o
}

func (b *builder) warnShadowed(s *state) {
	// The rules were read in the order of the scan, but for their priorities.
	rules := slices.DeleteFunc(slices.Clone(s.rules), func(r *rule) bool { return r.target == nil })
	slices.SortStableFunc(rules, func(a, b *rule) int { return cmp.Compare(b.Priority, a.Priority) })
	winners := map[occasion]*rule{}
	for _, r := range rules {
		if winner := b.winnerOver(r, winners); winner != nil {
			b.problems.Warn(r.pos, "shadowed-row", "this row is never taken, because the one on line %d always wins first", winner.pos.Line).
				Hint("give that row an `if`, put this one ahead of it, or remove one")
		} else if b.alwaysWins(r) {
			winners[r.occasion()] = r
		}
	}
}

// winnerOver finds an earlier row that holds whenever r does.
func (b *builder) winnerOver(r *rule, winners map[occasion]*rule) *rule {
	own := r.occasion()
	with := func(tag value.Tag, result vm.Status) *rule {
		return cmp.Or(winners[occasion{own.trigger, tag, result, ""}], winners[occasion{own.trigger, tag, result, own.condition}])
	}
	switch r.Trigger {
	case vm.OnEvent:
		var winner *rule
		for tag := r.Tag; tag != 0 && winner == nil; tag = b.universe.Tags.Parent(tag) {
			winner = with(tag, vm.Unset)
		}
		return winner
	case vm.OnResult, vm.OnIteration:
		if success := with(0, vm.Succeeded); success != nil && with(0, vm.Failed) != nil && r.Result == vm.Unset {
			return success
		}
		return cmp.Or(with(0, vm.Unset), with(0, r.Result))
	case vm.After:
		if winner := with(0, vm.Unset); winner != nil && r.fixedWait != nil && *winner.fixedWait <= *r.fixedWait {
			return winner
		}
		return nil
	default:
		return with(r.Tag, vm.Unset)
	}
}

// alwaysWins reports whether the row is taken whenever its trigger and its if hold.
func (b *builder) alwaysWins(r *rule) bool {
	switch {
	case r.Delay != nil || r.Push || r.Resume || r.Trigger == vm.Every || r.If != nil && r.If.Reads.Volatile:
		return false
	case r.Trigger == vm.After && (r.fixedWait == nil || !b.leavesOwnState(r)):
		return false // it wins once, and then the next row has its turn
	case r.Target == vm.ToRoot:
		return r.state.tree.root.alwaysFindsChild()
	}
	target := r.Destination(b.program)
	if target == nil {
		return r.Target != vm.ToReturn
	}
	at := b.stateOf(target)
	sure := !r.Any && at.alwaysSelected()
	for at = at.parent; sure && !at.Contains(r.State); at = at.parent {
		sure = at.alwaysAdmitted()
	}
	return sure
}

// leavesOwnState reports whether taking the row puts an end to its state's rows.
func (b *builder) leavesOwnState(r *rule) bool {
	if target := r.Destination(b.program); target != nil {
		return !r.State.Contains(target)
	}
	return r.Target != vm.ToStay && r.Target != vm.ToReturn && r.Target != vm.ToRoot
}

func (b *builder) warnRestartLoop(r *rule) {
	target := r.Destination(b.program)
	steady := r.Trigger == vm.Continuous && r.Delay == nil && r.Set == nil && len(r.do) == 0 && !r.If.Reads.Volatile
	if !steady || r.Any || r.Push || r.Resume || !r.State.Contains(target) {
		return
	}
	for at := b.stateOf(target); at != r.state; at = at.parent {
		if at.Uninterruptible && r.Priority != vm.Critical {
			return
		}
	}
	if to := b.stateOf(target); to.Cooldown == nil && !to.assignsOnEntry() {
		b.problems.Warn(r.pos, "restart-loop", "this row restarts %s in every update while its `if` holds", target.Name).
			Hint("move it to `any`, which passes over a state that is active, or to the states that it should leave")
	}
}

// assignsOnEntry reports whether the state may itself undo the condition that led to it.
func (s *state) assignsOnEntry() bool {
	if s.assigns == nil {
		s.assigns = new(slices.ContainsFunc(slices.Collect(s.groupRows), func(r *row) bool { return r.stock.Assigns() }))
	}
	return *s.assigns
}

func (s *state) emits(result vm.Status) value.Tag {
	if result == vm.Succeeded {
		return s.EmitSuccess
	}
	return s.EmitFailure
}

func (b *builder) warnPreempted(r *rule) {
	s := r.state
	if r.Trigger != vm.OnEvent || s.Repeat {
		return
	}
	for _, result := range []vm.Status{vm.Succeeded, vm.Failed} {
		if when := s.whenKey(result); when != nil && b.universe.Tags.Matches(s.emits(result), r.Tag) && b.leavesOwnState(when) {
			b.problems.Warn(r.pos, "preempted-row", "`%s` leaves %s before this row can hear the event that it emits", when.Cause, s.Name).
				Hint("write `on: %s` in place of `event`", resultName(result))
			return
		}
	}
}

// whenKey is the first of the state's when_ keys that takes a result. They are its last rules.
func (s *state) whenKey(result vm.Status) (first *rule) {
	for _, r := range slices.Backward(s.rules) {
		if r.node != nil {
			break
		}
		if r.Result == result || r.Result == vm.Unset {
			first = r
		}
	}
	return first
}
