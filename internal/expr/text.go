package expr

import (
	"errors"
	"strings"

	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// Text compiles text with {expression} placeholders. A doubled brace is a brace.
func (c *Compiler) Text(n *syntax.Node) *Expr {
	source, ok := n.Scalar(c.Problems, "text")
	if !ok {
		return Invalid()
	}
	var parts []*Expr
	var plain strings.Builder
	flush := func() {
		if plain.Len() > 0 || len(parts) == 0 {
			parts = append(parts, text(constant(plain.String())).asConst())
			plain.Reset()
		}
	}
	for at := 0; at < len(source); at++ {
		switch rest := source[at:]; {
		case strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}"):
			plain.WriteByte(rest[0])
			at++
		case rest[0] != '{':
			plain.WriteByte(rest[0])
		case placeholderEnd(rest) < 0:
			c.Problems.Error(n.PosAt(at), "bad-expression", "this placeholder has no closing }").Hint("write {{ for a brace in the text")
			return Invalid()
		default:
			flush()
			end := at + placeholderEnd(rest)
			e := c.source(n, source[:end], at+1, nil)
			ok = ok && e.Valid()
			parts, at = append(parts, c.shown(e, n)), end
		}
	}
	flush()
	if !ok {
		return Invalid()
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return joined(SiteAt("a text", n.Pos), parts...).from(parts...)
}

// maxText bounds a text that is built, in bytes: a few rows that each double
// one would otherwise use up the game's memory within an update.
const maxText = 1 << 20

var errLongText = errors.New("the text would be longer than 1 MiB")

func joined(site vm.Site, parts ...*Expr) *Expr {
	pieces := getters(parts, func(e *Expr) func(agent) string { return e.String })
	return text(func(a agent) string {
		var all strings.Builder
		for _, piece := range pieces {
			if all.WriteString(piece(a)); all.Len() > maxText {
				vm.Raise(site, errLongText)
			}
		}
		return all.String()
	})
}

// placeholderEnd finds the first closing brace that is not inside quotes.
func placeholderEnd(rest string) int {
	var quote byte
	for i := 0; i < len(rest); i++ {
		switch c := rest[i]; {
		case quote != 0 && c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && c == '}':
			return i
		}
	}
	return -1
}

func (c *Compiler) shown(e *Expr, n *syntax.Node) *Expr {
	if !e.Valid() || e.String != nil {
		return e
	}
	return text(apply(e.Exporter(c.Universe, SiteAt("a placeholder", n.Pos)), value.Text)).from(e)
}
