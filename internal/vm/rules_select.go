package vm

// Selection: section 4 of the execution rules. It only reads.

import (
	"cmp"
	"math"
	"slices"
)

// option is a child that selection has yet to try.
type option struct {
	state   *State
	utility float64
}

// fewOptions is how many are searched for the best, which is quicker than sorting them.
const fewOptions = 16

func (f *Frame) test(c *Cond) bool {
	return c == nil || f.Heeded(c).Test(f.Agent)
}

// admits reports whether s itself may be selected.
func (f *Frame) admits(s *State) bool {
	return !s.Disabled && (s.Cooldown == nil || !f.CoolingDown(s)) && f.conditionsHold(s)
}

func (f *Frame) conditionsHold(s *State) bool {
	if !f.test(s.If) {
		return false
	}
	if len(s.Links) == 0 || s.Candidates {
		return true
	}
	return f.test(f.LinkOf(s).Eligible)
}

// CoolingDown is for a state with a cooldown, which also holds until it has been left.
func (f *Frame) CoolingDown(s *State) bool {
	if f.OnPath(s) || !f.Due(*f.Timer(s.ReadyAt)) {
		f.retry = true
		return true
	}
	return f.Suspended(s)
}

// try selects s, and returns the deepest state selected or nil.
func (f *Frame) try(s *State) *State {
	if !f.admits(s) {
		return nil
	}
	return f.SelectBelow(s, nil)
}

// SelectBelow chooses among the children of s. The child current, if any, needs
// only its own conditions.
func (f *Frame) SelectBelow(s, current *State) *State {
	switch {
	case len(s.Children) == 0 || s.Select == SelectSelf:
		return s
	case s.Select == SelectBest && len(s.Choices) <= fewOptions:
		return f.selectBest(s, current)
	case s.Select != SelectFirst:
		return f.selectByLot(s, current)
	}
	for _, child := range s.Choices {
		if leaf := f.tryChild(child, current); leaf != nil {
			return leaf
		}
	}
	return nil
}

func (f *Frame) tryChild(child, current *State) *State {
	if child != current {
		return f.try(child)
	}
	if f.conditionsHold(child) {
		return child
	}
	return nil
}

// selectBest tries a few children by utility, highest first and ties in written order.
func (f *Frame) selectBest(s, current *State) *State {
	var room [fewOptions]float64
	utilities := room[:len(s.Choices)]
	for i, child := range s.Choices {
		utilities[i] = f.Utility(child)
	}
	for range utilities {
		best, most := 0, math.Inf(-1)
		for i, utility := range utilities {
			if utility > most {
				best, most = i, utility
			}
		}
		if leaf := f.tryChild(s.Choices[best], current); leaf != nil {
			return leaf
		}
		utilities[best] = math.Inf(-1)
	}
	return nil
}

// selectByLot tries children by chance, or many by utility.
func (f *Frame) selectByLot(s, current *State) (leaf *State) {
	r := f.Run
	start := len(r.options) // the options of the levels above lie before
	for _, child := range s.Choices {
		utility := 1.0
		if s.Select != SelectRandom {
			utility = f.Utility(child)
		}
		if utility > 0 || s.Select == SelectBest {
			r.options = append(r.options, option{child, utility})
		}
	}
	end := len(r.options)
	if s.Select == SelectBest {
		slices.SortStableFunc(r.options[start:], func(a, b option) int { return cmp.Compare(b.utility, a.utility) })
	}
	for i := start; i < end && leaf == nil; i++ {
		left := r.options[i:end]
		drawn := f.draw(s.Select, left)
		child := left[drawn].state
		left[drawn] = left[0]
		leaf = f.tryChild(child, current)
	}
	r.options = r.options[:start]
	return leaf
}

func (f *Frame) draw(by Selection, options []option) int {
	if by == SelectBest || len(options) == 1 {
		return 0
	}
	if by == SelectRandom {
		return int(f.below(uint64(len(options))))
	}
	total := 0.0
	for _, o := range options {
		total += o.utility
	}
	lot := float64(f.Random() * total)
	for i, o := range options {
		if lot -= o.utility; lot < 0 {
			return i
		}
	}
	return len(options) - 1
}

// Utility is the score of s with its weight and its inertia. It is never NaN.
func (f *Frame) Utility(s *State) float64 {
	utility := 0.0
	if s.Score != nil {
		if score := s.Score(f.Agent); score > 0 { // false for NaN
			if utility = score; score > 1 {
				utility = 1
			}
		}
	}
	if s.Weight == nil && s.Inertia == nil {
		return utility
	}
	if s.Weight != nil {
		utility = float64(utility * s.Weight(f.Agent))
	}
	if s.Inertia != nil && f.OnPath(s) {
		utility += s.Inertia(f.Agent)
	}
	if utility > -math.MaxFloat64 {
		return utility
	}
	return -math.MaxFloat64 // NaN comes last too, and nothing is as low as a child that has been tried
}

// selectTarget selects target for a transition. It returns the deepest state
// selected, or nil, and how many states of the path stay as they are.
func (f *Frame) selectTarget(target *State, fallback bool) (leaf *State, base int) {
	shared := target.Parent
	for !f.OnPath(shared) {
		shared = shared.Parent
	}
	if shared.Depth < f.Entered() && f.Flags(shared).EntryFailed() {
		shared = shared.Parent
	}
	if !f.admitsDownTo(shared, target.Parent) {
		return nil, 0
	}
	leaf = f.try(target)
	if leaf == nil && fallback {
		for _, sibling := range target.laterSiblings() {
			if !sibling.Manual {
				if leaf = f.try(sibling); leaf != nil {
					break
				}
			}
		}
	}
	return leaf, shared.Depth + 1
}

// admitsDownTo tests the states below top as far as s, from the top down.
func (f *Frame) admitsDownTo(top, s *State) bool {
	return s == top || f.admitsDownTo(top, s.Parent) && f.admits(s)
}
