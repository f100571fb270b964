package compile_test

import (
	"strings"
	"testing"
	"time"

	"github.com/statetree-go/statetree"
)

// A scenario has one seed, so it cannot compare two runs.
func TestTheSeedDecidesEveryDraw(t *testing.T) {
	const again = "transitions: [{every: 100ms, to: root}]\n"
	for _, text := range []string{
		again + "select: random\nstates: {A: , B: }",
		again + "select: weighted\nstates: {A: {score: 1}, B: {score: 0.5}}",
		again + "states: {A: {if: chance(0.5)}, B: }",
		"states: {A: {tasks: [wait: {for: 300ms, jitter: 200ms}], when_done: B}, B: {transitions: [{if: true, to: A}]}}",
	} {
		unit, problems := compileText(t, text)
		if unit == nil {
			t.Fatal(problems)
		}
		run := func(seed uint64) string {
			instance, err := (*statetree.Tree)(unit).New(statetree.Seed(seed))
			if err == nil {
				err = instance.Start()
			}
			if err != nil {
				t.Fatal(err)
			}
			var path strings.Builder
			for range 100 {
				instance.Update(100 * time.Millisecond)
				path.WriteString(instance.Active())
			}
			return path.String()
		}
		if first, same, other := run(1), run(1), run(2); first != same || first == other {
			t.Errorf("%s\nseed 1 gave %s\nand then    %s\nseed 2 gave %s", text, first, same, other)
		}
	}
}
