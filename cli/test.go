package cli

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/cover"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/discover"
	"github.com/statetree-go/statetree/internal/scenario"
)

type testCommand struct {
	Paths       []string `arg:"" name:"path" sep:"none" help:"Scenario files, or folders to search for *.test.yaml."`
	Verbose     bool     `short:"v" help:"Name the tests that pass too."`
	Jobs        uint     `short:"j" placeholder:"N" help:"Run this many files at once. The default is one for each core."`
	Cover       bool     `help:"List the states and rows that no scenario reached."`
	Roundtrip   bool     `help:"Save the instance and load it into a fresh one around every update."`
	NoFastPaths bool     `help:"Run every update by the general rules, which must give the same results."`
	manifestFlag
}

func (*testCommand) Help() string {
	return `A failure shows the expected value beside the actual one. The last line is "N passed, M failed".

Examples:

	statetree test guard.test.yaml
	statetree test trees/ --cover
	statetree test trees/ --nodes nodes.json`
}

// outcome is that of a test, or of a file that could not be read.
type outcome struct {
	name     string
	problems []*diag.Problem
}

func (cmd *testCommand) Run(c *console, own *statetree.Registry) error {
	files, err := discover.Files(discover.Scenarios, cmd.Paths...)
	if err != nil {
		return usageError{err}
	}
	nodes, err := cmd.registry(c, own)
	if err != nil {
		return err
	}
	var coverage *cover.Profile
	if cmd.Cover {
		coverage = cover.NewProfile()
	}
	passed, failed := 0, 0
	for i, pending := range cmd.startAll(files, nodes, coverage) {
		outcomes := <-pending
		bad := cmd.report(c, files[i], outcomes)
		passed, failed = passed+len(outcomes)-bad, failed+bad
	}
	if cmd.Cover {
		addUntested(c, coverage, cmd.Paths, nodes)
		sayCoverage(c, coverage.Files())
	}
	if c.say("%d passed, %d failed", passed, failed); failed > 0 {
		return errReported
	}
	return nil
}

// startAll gives each file a channel of its own, so that the output keeps their order.
func (cmd *testCommand) startAll(files []string, nodes *statetree.Registry, coverage *cover.Profile) []chan []outcome {
	results, queue := make([]chan []outcome, len(files)), make(chan int, len(files))
	for i := range files {
		results[i] = make(chan []outcome, 1)
		queue <- i
	}
	close(queue)
	for range workers(cmd.Jobs, len(files)) {
		go func() {
			for i := range queue {
				results[i] <- cmd.runScenarios(files[i], nodes, coverage)
			}
		}()
	}
	return results
}

// workers is what --jobs asks for, but never more than there is work for.
func workers(jobs uint, work int) int {
	return int(min(cmp.Or(jobs, uint(runtime.GOMAXPROCS(0))), uint(work)))
}

func (cmd *testCommand) runScenarios(file string, nodes *statetree.Registry, coverage *cover.Profile) (outcomes []outcome) {
	tests, problems := scenario.Load(file)
	if len(tests) == 0 {
		return []outcome{{"the file cannot be read", problems}}
	}
	for _, test := range tests {
		test.Coverage, test.Roundtrip, test.NoFastPaths = coverage, cmd.Roundtrip, cmd.NoFastPaths
		outcomes = append(outcomes, outcome{test.Name, test.Run(nodes)})
	}
	return outcomes
}

func (cmd *testCommand) report(c *console, file string, outcomes []outcome) (failed int) {
	defer c.flush()
	for _, o := range outcomes {
		if len(o.problems) > 0 {
			failed++
			c.say("FAIL  %s: %s", file, diag.Printable(o.name))
		} else if cmd.Verbose {
			c.say("ok    %s: %s", file, diag.Printable(o.name))
		}
		for _, problem := range o.problems {
			c.say("      %s", strings.ReplaceAll(problem.String(), "\n", "\n      "))
		}
	}
	if failed == 0 && !cmd.Verbose {
		c.say("ok    %s (%s)", file, counted(len(outcomes), "test"))
	}
	return failed
}
