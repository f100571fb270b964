package compile

// A few lines of links can stand for millions of rows. The survey adds up what the copies would come to,
// and visits each tree once. It passes over what is wrong or unclear: the builder reports that, and counts again.

import (
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/stock"
	"github.com/statetree-go/statetree/internal/syntax"
)

type survey struct {
	*builder
	total size
	// linked is, for each tree that has been visited, what its links come to.
	linked map[*syntax.Node]size
	depth  int
}

// surroundings is where the names in a tree's links are looked up.
type surroundings struct {
	source   *Source
	subtrees map[string]syntax.Pair
	outer    *surroundings
}

func surroundingsOf(t *tree) *surroundings {
	if t == nil {
		return nil
	}
	return &surroundings{t.source, t.subtrees, surroundingsOf(t.outer)}
}

// reference is the name or the path in a link, a candidate, a run or an include.
type reference struct {
	*syntax.Node
	included bool
}

// fits reports whether there is room for a copy of d, with all that it links.
func (b *builder) fits(d definition) bool {
	b.survey(d)
	return !b.overflow && !d.source.files.tooLarge()
}

func (b *builder) survey(d definition) size {
	s := survey{builder: b, total: b.size, linked: map[*syntax.Node]size{}}
	s.visit(d.node, d.source, surroundingsOf(d.outer), reference{Node: d.node})
	return s.total
}

func (s *survey) visit(n *syntax.Node, source *Source, outer *surroundings, by reference) {
	linked, visited := s.linked[n]
	if s.total = s.total.plus(s.copySize(n, by.included)).plus(linked); !s.within(s.total, by.Pos) || visited {
		return
	}
	if s.depth > maxNesting { // only includes can get this deep
		s.tooLarge(by.Pos, tooNested)
		return
	}
	s.linked[n] = size{} // for a cycle
	before := s.total
	s.depth++
	s.follow(referencesOf(n, nil), &surroundings{source, subtreesOf(n), outer})
	s.depth--
	s.linked[n] = s.total.minus(before)
}

// follow reads all the files that a tree links before it parses one, since they may be too large together.
func (s *survey) follow(references []reference, here *surroundings) {
	sources, least := make([]*Source, len(references)), s.total
	for i, r := range references {
		if _, owner := here.find(r.Text); owner == nil && looksLikePath(r.Text) {
			sources[i] = here.source.readLinked(r.Text, s.problems)
		}
		if sources[i] != nil && !r.included && !here.source.files.tooLarge() {
			least.states += sources[i].skimmed.ownStates
		}
		if !s.within(least, r.Pos) {
			return
		}
	}
	for i, r := range references {
		if s.overflow {
			return
		}
		if subtree, owner := here.find(r.Text); owner != nil {
			s.visit(subtree, owner.source, owner, r)
		} else if source := sources[i]; source != nil {
			if source.parse(s.problems); source.Node != nil {
				s.visit(source.Node, source, nil, r)
			}
		}
	}
}

func (s *surroundings) find(name string) (subtree *syntax.Node, owner *surroundings) {
	for ; s != nil; s = s.outer {
		if pair, ok := s.subtrees[name]; ok {
			return pair.Value, s
		}
	}
	return nil, nil
}

// referencesOf appends those of a state or a tree, and of the states below it.
func referencesOf(state *syntax.Node, found []reference) []reference {
	for _, pair := range state.Pairs {
		switch n := pair.Value; pair.Key.Text {
		case "states":
			for _, child := range n.Pairs {
				found = referencesOf(child.Value, found)
			}
		case "link":
			found = appendReference(found, n, false)
		case "candidates":
			for _, item := range n.Items {
				found = appendReference(found, item, false)
			}
		case "enter", "tasks", "exit", "behavior":
			found = referencesOfRows(n, found)
		}
	}
	return found
}

// referencesOfRows keeps out of the fields of tasks, where a game may have one called run.
func referencesOfRows(n *syntax.Node, found []reference) []reference {
	if n.Kind == syntax.Scalar && looksLikePath(n.Text) {
		return appendReference(found, n, true)
	}
	for _, item := range n.Items {
		found = referencesOfRows(item, found)
	}
	if disabled(n) {
		return found
	}
	for _, pair := range n.Pairs {
		switch key := pair.Key.Text; {
		case key == "run" || key == "include":
			found = appendReference(found, pair.Value, key == "include")
		case key == "in_order", key == "do", key == "then", key == "else", stock.Find(key).HasChildren():
			found = referencesOfRows(pair.Value, found)
		}
	}
	return found
}

func appendReference(found []reference, n *syntax.Node, included bool) []reference {
	if n.Kind == syntax.Map && !disabled(n) {
		n = n.Get("tree")
	}
	if n == nil || n.Kind != syntax.Scalar {
		return found
	}
	return append(found, reference{n, included})
}

func disabled(n *syntax.Node) bool { return !n.Get("enabled").Bool(&diag.List{}, "", true) }
