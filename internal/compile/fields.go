package compile

// Reading the keys of a row, or of any mapping.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/syntax"
)

// fields gives a row's fields by name. Anything but a mapping fills the first.
func (b *builder) fields(r *row, names ...string) func(name string) *syntax.Node {
	args := r.args
	switch {
	case args == nil:
		return noFields
	case len(names) == 0 && (args.Kind != syntax.Map || len(args.Pairs) > 0):
		b.problems.Error(args.Pos, "unknown-key", "%s takes no fields", r.name).Hint("write its name alone")
		return noFields
	case args.Kind == syntax.Map && (len(args.Pairs) == 0 || !args.LooksLikeText()):
		r.misspelt = b.checkKeys(args, r.name, names)
		return args.Get
	}
	r.firstField = names[0]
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
func (b *builder) need(r *row, field func(string) *syntax.Node, name string) *syntax.Node {
	if n := field(name); n != nil {
		return n
	}
	if !r.misspelt && (r.args == nil || r.args.Kind != syntax.Bad) {
		b.problems.Error(r.pos, "unbound-input", "%s needs its `%s`", r.name, name).Hint("write %s: {%s: ...}", r.name, name)
	}
	return badNode(r.pos)
}

// badNode stands for something that has been reported.
func badNode(pos diag.Pos) *syntax.Node { return &syntax.Node{Kind: syntax.Bad, Pos: pos} }

// checkKeys reports the keys of a mapping that are not among these, and whether there were any.
func (b *builder) checkKeys(n *syntax.Node, what string, keys []string) (misspelt bool) {
	return n.Mapping(b.problems, what, keys...) &&
		slices.ContainsFunc(n.Pairs, func(pair syntax.Pair) bool { return !slices.Contains(keys, pair.Key.Text) })
}

func pairsOf(n *syntax.Node) []syntax.Pair {
	if n == nil {
		return nil
	}
	return n.Pairs
}

func keysOf(n *syntax.Node) []string {
	var keys []string
	for _, pair := range pairsOf(n) {
		keys = append(keys, pair.Key.Text)
	}
	return keys
}

// namesIn lists the keys of a mapping, or the items of a list.
func namesIn(n *syntax.Node) []string {
	names := keysOf(n)
	for i := 0; n != nil && i < len(n.Items); i++ {
		names = append(names, n.Items[i].Text)
	}
	return names
}

// given reports whether a key is there with a value.
func given(n *syntax.Node) bool { return n != nil && n.Kind != syntax.Null }
