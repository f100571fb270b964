// Package statetreetest runs scenario files from go test, with the game's own nodes.
//
//	func TestTrees(t *testing.T) {
//		statetreetest.Run(t, "trees", game.Nodes())
//	}
package statetreetest

import (
	"path/filepath"
	"testing"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/discover"
	"github.com/statetree-go/statetree/internal/scenario"
)

// Setup gives the options of one test's instance, such as [statetree.Supply] for
// its records and services. It is called afresh for each test, with that test's t.
// A required record or service that no Setup supplies is a zero value.
type Setup func(t *testing.T) []statetree.Option

// Run runs the scenario file at path, or every *.test.yaml in and below that
// folder. Each file is a subtest, and each of its tests a subtest of that. The
// registry may be nil if the trees use only stock nodes.
func Run(t *testing.T, path string, nodes *statetree.Registry, setups ...Setup) {
	t.Helper()
	if nodes == nil {
		nodes = statetree.NewRegistry()
	}
	files, err := discover.Files(discover.Scenarios, path)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		name, err := filepath.Rel(path, file)
		if err != nil || name == "." {
			name = filepath.Base(file)
		}
		t.Run(filepath.ToSlash(name), func(t *testing.T) { runFile(t, file, nodes, setups) })
	}
}

func runFile(t *testing.T, file string, nodes *statetree.Registry, setups []Setup) {
	tests, problems := scenario.Load(file)
	report(t, problems)
	for _, test := range tests {
		t.Run(test.Name, func(t *testing.T) {
			var options []statetree.Option
			for _, setup := range setups {
				options = append(options, setup(t)...)
			}
			report(t, test.Run(nodes, options...))
		})
	}
}

// report leaves out the Go line that t.Error would add: a problem has its own position.
func report(t *testing.T, problems []*diag.Problem) {
	for _, problem := range problems {
		t.Fail()
		_, _ = t.Output().Write([]byte(problem.String() + "\n")) // the test has failed either way
	}
}
