package diag

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestProblemString(t *testing.T) {
	at := func(text string, line, column int) Pos { return Pos{NewFile("f", text), line, column} }
	r := strings.Repeat
	tests := []struct {
		name    string
		problem Problem
		want    string
	}{
		{"all parts", Problem{Pos: at("a\nif: x\n", 2, 5), Remedy: "one\ntwo"}, "f:2:5: m [c]\n    if: x\n        ^\n    one\n    two"},
		{"warning", Problem{Pos: at("a", 1, 1), Warning: true}, "f:1:1: warning: m [c]\n    a\n    ^"},
		{"no position", Problem{}, "m [c]"},
		{"file alone", Problem{Pos: at("a", 0, 0)}, "f: m [c]"},
		{"no column", Problem{Pos: at("a", 1, 0)}, "f:1: m [c]\n    a"},
		{"beyond the line", Problem{Pos: at("ab", 1, 9)}, "f:1:9: m [c]\n    ab\n      ^"},
		{"beyond the file", Problem{Pos: at("ab", 7, 1)}, "f:7:1: m [c]"},
		{"tab", Problem{Pos: at("a\tb", 1, 3)}, "f:1:3: m [c]\n    a    b\n         ^"},
		{"wide", Problem{Pos: at("守卫: x", 1, 5)}, "f:1:5: m [c]\n    守卫: x\n          ^"},
		{"combining", Problem{Pos: at("e\u0301x", 1, 3)}, "f:1:3: m [c]\n    e\u0301x\n     ^"},
		{"controls", Problem{Pos: at("\x1b\u202e\xffx", 1, 4), Remedy: "\a"}, "f:1:4: m [c]\n    \ufffd\ufffd\ufffdx\n       ^\n    \ufffd"},
		{
			"long line", Problem{Pos: at(r("a", 500)+"X"+r("b", 500), 1, 501)},
			"f:1:501: m [c]\n    ..." + r("a", 80) + "X" + r("b", 79) + "...\n    " + r(" ", 83) + "^",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.problem.Code, test.problem.Message = "c", "m"
			if got := test.problem.String(); got != test.want {
				t.Errorf("got\n%s\nwant\n%s", got, test.want)
			}
		})
	}
}

func TestLongMessageKeepsItsEnds(t *testing.T) {
	var list List
	got := list.Error(Pos{}, "c", "unknown %s in a state", strings.Repeat("守", 1<<20)).Message
	if len(got) > maxText+10 || !utf8.ValidString(got) || !strings.HasPrefix(got, "unknown 守") || !strings.HasSuffix(got, "守 in a state") {
		t.Errorf("got %.2000q", got)
	}
}
