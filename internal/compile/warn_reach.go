package compile

import (
	"slices"

	"github.com/statetree-go/statetree/internal/vm"
)

func alwaysHolds(c *vm.Cond) bool {
	return c == nil || c.Formula != nil && c.Formula.Op == vm.True
}

// alwaysAdmitted reports whether nothing of the state's own can keep it from being selected.
func (s *state) alwaysAdmitted() bool {
	linkHolds := len(s.links) == 0 || s.Candidates || s.Slot == 0 && alwaysHolds(s.links[0].Eligible)
	return !s.Disabled && alwaysHolds(s.If) && s.Cooldown == nil && linkHolds
}

// alwaysFindsChild reports whether selection below the state cannot fail.
func (s *state) alwaysFindsChild() bool {
	if s.findsChild == nil {
		s.findsChild = new(len(s.children) == 0 || s.Select == vm.SelectSelf || slices.ContainsFunc(s.children, func(child *state) bool {
			return child.choice && child.alwaysSelected() && (s.Select != vm.SelectWeighted || child.alwaysDrawn)
		}))
	}
	return *s.findsChild
}

func (s *state) alwaysSelected() bool { return s.alwaysAdmitted() && s.alwaysFindsChild() }

// reach works out which states of one tree can come onto the path.
type reach struct {
	*builder
	onPath, selected, fallenBackTo map[*state]bool
	// pending holds the states on the path whose rows have yet to be followed.
	pending []*state
}

func (b *builder) warnUnreachable(t *tree) {
	if len(t.states) == 1 {
		return
	}
	r := reach{builder: b, onPath: map[*state]bool{}, selected: map[*state]bool{}, fallenBackTo: map[*state]bool{}}
	// What only a disabled or a reported state leads to is not a second mistake.
	for _, s := range t.states {
		if s.IsRoot() || s.Disabled {
			r.spreadFrom(s)
		}
	}
	for _, s := range t.states {
		if !r.onPath[s] {
			b.problems.Warn(s.pos, "unreachable-state", "nothing leads to %s", s.Name).Hint("%s", remedyForUnreachable(s))
			r.spreadFrom(s)
		}
	}
}

func remedyForUnreachable(s *state) string {
	if s.choice && s.parent.Select == vm.SelectFirst {
		return "selection never gets as far: give the states before it an `if`, or add a row that targets it"
	}
	return "no selection takes it, so add a row that targets it"
}

func (r *reach) spreadFrom(start *state) {
	r.choose(start)
	for len(r.pending) > 0 {
		s := r.pending[0]
		r.pending = r.pending[1:]
		for _, target := range s.requested {
			r.choose(r.stateOf(target))
		}
		for _, rule := range s.rules {
			if target := rule.Destination(r.program); target != nil {
				r.choose(r.stateOf(target))
				if rule.Fallback {
					r.fallBack(r.stateOf(target))
				}
			}
		}
	}
}

// choose follows a selection of s.
func (r *reach) choose(s *state) {
	if r.selected[s] {
		return
	}
	r.selected[s] = true
	for at := s; at != nil && at.tree == s.tree && !r.onPath[at]; at = at.parent {
		r.onPath[at], r.pending = true, append(r.pending, at)
	}
	if s.Select == vm.SelectSelf {
		return
	}
	for _, child := range s.children {
		if child.choice {
			if r.choose(child); s.Select == vm.SelectFirst && child.alwaysSelected() {
				return
			}
		}
	}
}

func (r *reach) fallBack(s *state) {
	for !r.fallenBackTo[s] && s.Next() != nil {
		r.fallenBackTo[s] = true
		if s = r.stateOf(s.Next()); !s.Manual {
			r.choose(s)
		}
	}
}
