package compile

import (
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
)

func (b *builder) readDelegates(t *tree) {
	n := t.node.Get("delegates")
	t.delegates = map[string]*syntax.Node{}
	var names []*syntax.Node
	if n != nil && n.Kind == syntax.Map {
		for _, pair := range n.Pairs {
			pair.Value.Mapping(b.problems, "a delegate", "description")
			names = append(names, pair.Key)
		}
	} else {
		names = n.Sequence(b.problems, "`delegates`")
	}
	for _, name := range names {
		if b.readTag(name) != 0 {
			t.delegates[name.Text] = name
		}
	}
}

// delegate reads the name of a delegate that t uses. Like events, delegates go
// by name across all the trees of an agent.
func (b *builder) delegate(t *tree, n *syntax.Node) value.Tag {
	name, ok := n.Scalar(b.problems, "a delegate")
	if !ok {
		return 0
	}
	for at := t; at != nil; at = at.outer {
		if key := at.delegates[name]; key != nil {
			b.used[key] = true
			return b.universe.Tags.Intern(name)
		}
	}
	var names []string
	for ; t != nil && !b.problems.Full(); t = t.outer {
		names = append(names, namesIn(t.node.Get("delegates"))...)
	}
	b.problems.Error(n.Pos, "unknown-name", "the delegate %q is not declared", name).Hint("add it under `delegates`").Suggest(name, names)
	return 0
}
