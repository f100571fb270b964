package scenario

import (
	"testing"
	"testing/fstest"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/compile/load"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/fast"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

func TestFastPathsStayOffThroughOverridesAndLoads(t *testing.T) {
	const name, text = "a.test.yaml", `
tests:
  - name: a slot
    tree:
      subtrees: {rest: {tasks: [idle]}}
      states: {A: {link: {tree: rest, slot: work}}}
    steps:
      - tick: 1
      - {override: {work: {tasks: [idle]}}, tick: 1}
`
	for _, off := range []bool{false, true} {
		place := load.Place{FS: fstest.MapFS{name: {Data: []byte(text)}}, Name: name, Shown: name}
		test := kit.Must(Read(place, new(diag.List)))[0]
		test.Roundtrip, test.NoFastPaths = true, off
		r := &run{Test: test, registry: catalog.New()}
		kit.Equal(t, r.start(r.compile(), nil), true)
		for _, step := range test.node.Get("steps").Items {
			r.step(step, defaultDelta)
			kit.Equal(t, r.problems.Failed(), false)
			kit.Equal(t, fast.Of(r.agent().Program()) == nil, off)
		}
	}
}
