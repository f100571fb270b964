package syntax

import (
	"strings"
	"testing"
	"unicode"

	"github.com/statetree-go/statetree/internal/diag"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"a: &x {if: min(a, b) > 1, to: A}\nb: [*x, log: hi {n}]\nc: {<<: *x, log: a, 'b'}",
		"- if: !(a > b)\n- ! c # note\n- {n} left\n- 'a' == \"b\\n\"",
		"a: >\n  b\n\n  c\n? [d]\n: {e, f: }\n---\n",
		"\xff\xfea\x00:\x00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, problems := parseAndCheck(text)
		if n == nil && !problems.Failed() {
			t.Fatal("refused without a problem")
		}
		exercise(n, problems, map[*Node]bool{nil: true})
		for _, problem := range problems.Problems() {
			if strings.ContainsFunc(problem.String(), func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
				t.Errorf("a control character in %q", problem)
			}
		}
	})
}

func exercise(n *Node, problems *diag.List, seen map[*Node]bool) {
	if seen[n] {
		return
	}
	seen[n] = true
	n.PosAt(len(n.Text) / 2)
	for _, call := range expectations(n, problems) {
		call()
	}
	for _, item := range n.Items {
		exercise(item, problems, seen)
	}
	for _, pair := range n.Pairs {
		exercise(pair.Key, problems, seen)
		exercise(pair.Value, problems, seen)
	}
}
