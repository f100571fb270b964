package syntax

import (
	"strings"
	"testing"
)

const (
	readsBang     = "YAML reads the `!` that starts this value as a tag"
	readsBrace    = "YAML reads the `{` that starts this value as a mapping"
	readsBrackets = "YAML reads the brackets in this value as a list or a mapping"
	readsColon    = "YAML reads the colon in this value as the end of a key"
	endsAtQuote   = "YAML ends this value at its closing quote"
	splits        = "YAML splits this value at its comma"
)

func TestNeedsQuotes(t *testing.T) {
	tests := []struct{ text, at, message, corrected, tree string }{
		{"{if: a[0] > 1}", "1:6", readsBrackets, `{if: "a[0] > 1"}`, "{if=BAD}"},
		{"log: {n} left # note", "1:6", readsBrace, `log: "{n} left" # note`, "{log=BAD}"},
		{"log: {a[0]}", "1:6", readsBrace, `log: "{a[0]}"`, "{log=BAD}"},
		{"[log: it's {n}, idle]", "1:7", readsBrackets, `[log: "it's {n}", idle]`, "[{log=BAD} idle]"},
		{"{é: curve(x, [[0, 1]]), to: A}", "1:5", readsBrackets, `{é: "curve(x, [[0, 1]])", to: A}`, "{é=BAD to=A}"},
		{"if: 'a' == b", "1:5", endsAtQuote, `if: "'a' == b"`, "{if=BAD}"},
		{`log: "hi", it's said`, "1:6", endsAtQuote, `log: '"hi", it''s said'`, "{log=BAD}"},
		{"- log: a: b", "1:8", readsColon, `- log: "a: b"`, "[{log=BAD}]"},
		{"if: [1,2][0] > 1", "1:5", "YAML reads the `[` that starts this value as a list", `if: "[1,2][0] > 1"`, "{if=BAD}"},
		{"log: *sigh*", "1:6", "YAML gives a meaning to the `*` that starts this value", `log: "*sigh*"`, "{log=BAD}"},
		{"if: !(a > b)", "1:5", readsBang, "if: not (a > b)", "{if=BAD}"},
		{"if: ! visible", "1:5", readsBang, "if: not visible", "{if=BAD}"},
		{"if: !a && !b && c != '!'", "1:5", readsBang, "if: not a && not b && c != '!'", "{if=BAD}"},
		{"{if: !visible, to: A}", "1:6", readsBang, "{if: not visible, to: A}", "{if=BAD to=A}"},
		{"{if: !f(a, b), to: A}", "1:6", readsBang, `{if: "not f(a, b)", to: A}`, "{if=BAD to=A}"},
		{"{if: min(a, b) > 1, to: A}", "1:6", splits, `{if: "min(a, b) > 1", to: A}`, "{if=BAD to=A}"},
		{"{if: min(a,\n  b) > 1, to: A}", "1:6", splits, `{if: "min(a, b) > 1", to: A}`, "{if=BAD to=A}"},
		{"{if: f(a, a, a, a)}", "1:6", splits, `{if: "f(a, a, a, a)"}`, "{if=BAD}"},
		{"{if: x == 'a, b'}", "1:6", splits, `{if: "x == 'a, b'"}`, "{if=BAD}"},
		{"if: [min(a, b) > 1, c]", "1:6", splits, `if: ["min(a, b) > 1", c]`, "{if=[BAD c]}"},
		{"[until: f(a, [1], 'x', b), idle]", "1:9", splits, `[until: "f(a, [1], 'x', b)", idle]`, "[{until=BAD} idle]"},
	}
	for _, test := range tests {
		t.Run(test.text, func(t *testing.T) {
			n, problems := parseAndCheck(test.text)
			if got := summary(problems); got != test.at+" needs-quotes: "+test.message || dump(n) != test.tree {
				t.Fatalf("got %s and\n%s", dump(n), got)
			}
			_, corrected, _ := strings.Cut(problems.Problems()[0].Remedy, "\n")
			if corrected != test.corrected {
				t.Errorf("got %s, want %s", corrected, test.corrected)
			}
			if _, again := parseAndCheck(corrected); again.Failed() {
				t.Errorf("the corrected line fails: %s", summary(again))
			}
		})
	}
}

func TestOneRunReportsEveryLine(t *testing.T) {
	n, problems := parseAndCheck(`a: {n} left
b: [
  x[0], y[1], z, z]
c: !(a > b)
c: 1
`)
	var got []string
	for _, problem := range problems.Problems() {
		got = append(got, problem.String())
	}
	want := `f:1:4: ` + readsBrace + ` [needs-quotes]
    a: {n} left
       ^
    put it in quotes:
    a: "{n} left"
f:3:3: ` + readsBrackets + ` [needs-quotes]
      x[0], y[1], z, z]
      ^
    put it in quotes:
      "x[0]", "y[1]", z, z]
f:3:9: ` + readsBrackets + ` [needs-quotes]
      x[0], y[1], z, z]
            ^
    put it in quotes:
      "x[0]", "y[1]", z, z]
f:4:4: ` + readsBang + ` [needs-quotes]
    c: !(a > b)
       ^
    write ` + "`not`" + ` instead (or, if it is text, put it in quotes):
    c: not (a > b)
f:5:1: duplicate key "c" [duplicate-key]
    c: 1
    ^
    it is already at line 4, column 1; remove or rename one`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if dump(n) != "{a=BAD b=[BAD BAD z z] c=BAD}" || n.Get("b").Items[2].Pos.String() != "f:3:15" {
		t.Errorf("got %s", dump(n))
	}
}
