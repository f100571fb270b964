package diag

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestSuggest(t *testing.T) {
	tests := []struct{ name, among, want string }{
		{"helth", "wealth health", `did you mean "health"?`},
		{"wiat", "wait log", `did you mean "wait"?`},
		{"fi", "if to", `did you mean "if"?`},
		{"FLEE", "Flea Flee", `did you mean "Flee"?`},
		{"tranzitons", "transitions tasks", `did you mean "transitions"?`},
		{"cat", "hat bat", `did you mean "bat"?`},
		{"x", "b a b", "the choices are: a, b"},
		{"x", "sight", `the only choice is "sight"`},
		{"zzz", "a b c d e f g h i", ""},
		{"x", "", ""},
	}
	for _, test := range tests {
		among := strings.Fields(test.among)
		for range 2 {
			if got := new(Problem).Suggest(test.name, among).Remedy; got != test.want {
				t.Errorf("%q among %v: got %q, want %q", test.name, among, got, test.want)
			}
			slices.Reverse(among)
		}
	}
}

func TestNearestInHugeInput(t *testing.T) {
	var among []string
	for i := range 65_535 {
		among = append(among, "State"+strconv.Itoa(i))
	}
	if got, _ := Nearest("Sttae65534", among); got != "State65534" {
		t.Errorf("got %q", got)
	}
	huge := strings.Repeat("a", 1<<20)
	if _, ok := Nearest(huge, []string{"b" + huge + "b"}); ok {
		t.Error("compared a huge name")
	}
}
