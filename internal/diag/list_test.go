package diag

import (
	"slices"
	"testing"
)

func TestProblemsAreSortedAndDistinct(t *testing.T) {
	var list List
	list.Warn(Pos{NewFile("a", ""), 2, 1}, "c", "m")
	if list.Failed() {
		t.Error("a warning failed the list")
	}
	for range 2 {
		list.Error(Pos{NewFile("b", ""), 1, 1}, "c", "m")
		list.Error(Pos{NewFile("a", ""), 10, 1}, "c", "m")
		list.Error(Pos{NewFile("a", ""), 2, 3}, "c", "m")
	}
	var got []string
	for _, problem := range list.Problems() {
		got = append(got, problem.Pos.String())
	}
	if want := []string{"a:2:1", "a:2:3", "a:10:1", "b:1:1"}; !slices.Equal(got, want) || !list.Failed() {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestListIsBounded(t *testing.T) {
	var list List
	expect := func(count int, last string) {
		t.Helper()
		got := list.Problems()
		if len(got) != count || got[len(got)-1].String() != last {
			t.Fatalf("got %d problems, ending in %q", len(got), got[len(got)-1])
		}
	}
	for i := range 2 * maxProblems {
		list.Warn(Pos{}, "c", "%d", i)
		list.Error(Pos{}, "c", "%d", i%maxProblems)
	}
	expect(2*maxProblems+1, "warning: too many warnings: only the first 1000 are shown [too-many-problems]")
	if remedy := list.Error(Pos{}, "c", "one more").Suggest("helth", []string{"health"}).Remedy; remedy != "" || !list.Full() {
		t.Errorf("a dropped problem got the remedy %q", remedy)
	}
	expect(2*maxProblems+1, "too many errors and warnings: only the first 1000 of each are shown [too-many-problems]")
}
