package scenario_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/compile/load"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/scenario"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

// longRun finds a step that may ask for thousands of updates, which a fuzzer would take for a hang.
var longRun = regexp.MustCompile(`tick\W+(\w{4}|\de)`)

func FuzzScenario(f *testing.F) {
	names := kit.Must(filepath.Glob("../../testdata/*/*.test.yaml"))
	if len(names) == 0 {
		f.Fatal("there are no scenario files to start from")
	}
	for _, name := range names {
		// One short test is a better start than a whole file.
		if tests := strings.Split(string(kit.Must(os.ReadFile(name))), "\n  - name:"); len(tests) > 1 {
			f.Add(tests[0]+"\n  - name:"+tests[1], false)
			f.Add(tests[0]+"\n  - name:"+tests[len(tests)-1], true)
		}
	}
	f.Fuzz(func(t *testing.T, text string, roundtrip bool) {
		if longRun.MatchString(text) {
			t.Skip()
		}
		const name = "a.test.yaml"
		var problems diag.List
		tests, err := scenario.Read(load.Place{FS: fstest.MapFS{name: {Data: []byte(text)}}, Name: name, Shown: name}, &problems)
		kit.OK(t, err)
		if (len(tests) == 0) != problems.Failed() {
			t.Fatalf("%d tests, and the problems %v", len(tests), problems.Problems())
		}
		for _, test := range tests {
			test.Roundtrip = roundtrip
			for _, p := range test.Run(statetree.NewRegistry()) {
				if strings.Contains(p.Message, "runtime error:") {
					t.Errorf("the engine panicked: %v", p)
				}
			}
		}
	})
}
