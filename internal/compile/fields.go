package compile

// Reading the keys of a row, or of any mapping.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/compile/ir"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/syntax"
)

// fields gives a row's fields by name. Anything but a mapping fills the first.
func (b *builder) fields(r *ir.Row, names ...string) func(name string) *syntax.Node {
	args := r.Args
	switch {
	case args == nil:
		return noFields
	case len(names) == 0 && (args.Kind != syntax.Map || len(args.Pairs) > 0):
		b.problems.Error(args.Pos, "unknown-key", "%s takes no fields", r.Name).Hint("write its name alone")
		return noFields
	case args.Kind == syntax.Map && (len(args.Pairs) == 0 || !args.LooksLikeText()):
		r.Misspelt = b.checkKeys(args, r.Name, names)
		return args.Get
	}
	r.FirstField = names[0]
	return func(name string) *syntax.Node {
		if name == names[0] {
			return args
		}
		return nil
	}
}

func noFields(string) *syntax.Node { return nil }

// need is a field that the row must have. If it is missing, what comes back
// compiles to nothing without a further message.
func (b *builder) need(r *ir.Row, field func(string) *syntax.Node, name string) *syntax.Node {
	if n := field(name); n != nil {
		return n
	}
	if !r.Misspelt && (r.Args == nil || r.Args.Kind != syntax.Bad) {
		b.problems.Error(r.Pos, "unbound-input", "%s needs its `%s`", r.Name, name).Hint("write %s: {%s: ...}", r.Name, name)
	}
	return badNode(r.Pos)
}

// badNode stands for something that has been reported.
func badNode(pos diag.Pos) *syntax.Node { return &syntax.Node{Kind: syntax.Bad, Pos: pos} }

// checkKeys reports the keys of a mapping that are not among these, and whether there were any.
func (b *builder) checkKeys(n *syntax.Node, what string, keys []string) (misspelt bool) {
	return n.Mapping(b.problems, what, keys...) &&
		slices.ContainsFunc(n.Pairs, func(pair syntax.Pair) bool { return !slices.Contains(keys, pair.Key.Text) })
}

// given reports whether a key is there with a value.
func given(n *syntax.Node) bool { return n != nil && n.Kind != syntax.Null }
