package syntax

import (
	"strings"
	"testing"
)

func TestPosAt(t *testing.T) {
	for _, text := range []string{
		"a: é + X",
		"a: &name  b X",
		"a: b\n  c\n\n   X",
		"a: 'it''s X'",
		`a: "\t\"\x41\u00e9\U0001F600 X"`,
		"a: \"b\\\n   c X\"",
		"a: |\n  b\n    c\n  X\n",
		"a: >- # note\n  b\n  c\n\n  X\n",
		"a: '" + strings.Repeat("é''", longText) + "X'",
	} {
		n, _ := parseAndCheck(text)
		value := n.Get("a")
		pos := value.PosAt(strings.Index(value.Text, "X"))
		if line := []rune(pos.File.Line(pos.Line)); pos.Column > len(line) || line[pos.Column-1] != 'X' {
			t.Errorf("%q: got %s", text, pos)
		}
	}
	n, _ := parseAndCheck("'ab'")
	if first, end := n.PosAt(-1), n.PosAt(99); first.Column != 2 || end.Column != 4 {
		t.Errorf("out of range: got %s and %s", first, end)
	}
}
