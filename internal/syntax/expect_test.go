package syntax

import (
	"fmt"
	"testing"

	"github.com/statetree-go/statetree/internal/diag"
)

// expectations calls each method that expects a shape.
func expectations(n *Node, problems *diag.List) map[string]func() any {
	return map[string]func() any{
		"Mapping":       func() any { return n.Mapping(problems, "v", "log", "hold") },
		"Sequence":      func() any { return len(n.Sequence(problems, "v")) },
		"Scalar":        func() any { return fmt.Sprint(n.Scalar(problems, "v")) },
		"Bool":          func() any { return n.Bool(problems, "v", true) },
		"Int":           func() any { return n.Int(problems, "v", 7, 1, 9) },
		"Choice":        func() any { return n.Choice(problems, "v", "first", "best") },
		"LooksLikeText": func() any { return n.LooksLikeText() },
	}
}

func TestExpectations(t *testing.T) {
	tests := []struct {
		method, value   string
		want            any
		problem, remedy string
	}{
		{"Mapping", "", true, "", ""},
		{"Mapping", "{log: a, hold}", true, "", ""},
		{"Mapping", "[]", false, "1:4 type-mismatch: v must be a mapping", "write `key: value`, with a space after the colon, in place of a list"},
		{"Mapping", "{log: a, hodl: }", true, `1:13 unknown-key: unknown key "hodl" in v`, `did you mean "hold"?`},
		{"Mapping", "{log: 'a', hodl}", true, `1:15 unknown-key: unknown key "hodl" in v`, `did you mean "hold"?`},
		{"Mapping", "{log: a, b, c, hold: true}", true, "1:10 needs-quotes: " + splits, "put it in quotes:\nv: {log: \"a, b, c\", hold: true}"},
		{"Sequence", "[a, b]", 2, "", ""},
		{"Sequence", "", 0, "", ""},
		{"Sequence", "a", 0, "1:4 type-mismatch: v must be a list", "put it in `[...]`, or start each item with `- ` on a line of its own"},
		{"Scalar", "a", "atrue", "", ""},
		{"Scalar", "{n}", "false", "1:4 needs-quotes: " + readsBrace, "put it in quotes:\nv: \"{n}\""},
		{"Scalar", "", "false", "1:3 type-mismatch: v needs a value", ""},
		{"Scalar", "[a]", "false", "1:4 type-mismatch: v must be a single value, not a list", ""},
		{"Bool", "FALSE", false, "", ""},
		{"Bool", "off", true, `1:4 type-mismatch: v must be true or false, not "off"`, "write `false`"},
		{"Int", "9", 9, "", ""},
		{"Int", "10", 7, "1:4 bad-value: v must be from 1 to 9, not 10", ""},
		{"Int", "1.5", 7, `1:4 type-mismatch: v must be a whole number, not "1.5"`, ""},
		{"Choice", "best", 1, "", ""},
		{"Choice", "frist", -1, `1:4 bad-value: v cannot be "frist"`, `did you mean "first"?`},
		{"LooksLikeText", "{a + b}", true, "", ""},
		{"LooksLikeText", "{a: }", false, "", ""},
		{"LooksLikeText", "{'a':}", false, "", ""},
		{"LooksLikeText", "{}", false, "", ""},
	}
	for _, test := range tests {
		t.Run(test.method+" "+test.value, func(t *testing.T) {
			n, problems := parseAndCheck("v: " + test.value)
			got := expectations(n.Get("v"), problems)[test.method]()
			remedy := ""
			if problems.Failed() {
				remedy = problems.Problems()[0].Remedy
			}
			if got != test.want || summary(problems) != test.problem || remedy != test.remedy {
				t.Errorf("got %v, %q, %q", got, summary(problems), remedy)
			}
		})
	}
}

func TestNilAndBadAreSilent(t *testing.T) {
	var problems diag.List
	for _, n := range []*Node{nil, {Kind: Bad}} {
		for _, call := range expectations(n, &problems) {
			call()
		}
		if n.Get("a") != nil || n.Key("a") != nil || n.PosAt(1) != (diag.Pos{}) || problems.Failed() {
			t.Errorf("%s: %s", dump(n), summary(&problems))
		}
	}
}
