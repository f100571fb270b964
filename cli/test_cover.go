package cli

// The report of test --cover.

import (
	"fmt"
	"slices"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/cover"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/discover"
)

// addUntested adds the trees in the folders among paths that no scenario ran.
func addUntested(c *console, coverage *cover.Profile, paths []string, nodes *statetree.Registry) {
	files, _ := discover.Files(discover.Trees, paths...) // a path need not have any
	for _, file := range slices.DeleteFunc(files, coverage.Has) {
		if tree, _ := loadTree(file, nodes); tree != nil {
			coverage.Add((*compile.Unit)(tree))
		} else {
			c.warn("%s does not compile by itself, and is left out of the coverage", diag.Printable(file))
		}
	}
}

func sayCoverage(c *console, files []cover.File) {
	var states, rows share
	c.say("")
	for _, file := range files {
		anyReached := slices.ContainsFunc(file.Items, func(item cover.Item) bool { return item.Reached })
		if !anyReached && len(file.Items) > 0 {
			c.say("%s: not reached: the whole file", diag.Printable(file.Name))
		}
		for _, item := range file.Items {
			if item.State {
				states.count(item.Reached)
			} else {
				rows.count(item.Reached)
			}
			if anyReached && !item.Reached {
				c.say("%s", diag.Printable(fmt.Sprintf("%s:%d:%d: not reached: %.120s", file.Name, item.Line, item.Column, item.What)))
			}
		}
	}
	c.say("reached %s of %s and %s of %s", grouped(states.reached), counted(states.all, "state"), grouped(rows.reached), counted(rows.all, "row"))
}

type share struct{ reached, all int }

func (s *share) count(reached bool) {
	if s.all++; reached {
		s.reached++
	}
}
