package compile

import "github.com/statetree-go/statetree/internal/diag"

// CountStates gives the states of a tree by the survey, and by the builder's own count.
func CountStates(u *Unit) (surveyed, admitted int) {
	b := newBuilder(u.registry, u.options, &diag.List{})
	surveyed = b.limits.Survey(u.source.Node, u.source, nil).States
	b.compileMain(u.source)
	return surveyed, b.limits.Total.States
}
