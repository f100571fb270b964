package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/discover"
	"github.com/statetree-go/statetree/internal/fast"
)

// A generated tree can have one note on thousands of rows, so only so many are printed in full, and then by their line.
const maxInFull, maxByLine = 5, 20

type speedNote struct {
	File    string    `json:"file"`
	Line    int       `json:"line"`
	Column  int       `json:"column"`
	Code    string    `json:"code"`
	Cost    fast.Cost `json:"cost"`
	Message string    `json:"message"`
	Remedy  string    `json:"remedy"`
	Source  string    `json:"source,omitempty"`
}

// speedNotes has each note once, although a linked file is compiled with each of its users.
type speedNotes struct {
	list []speedNote
	seen map[speedNote]bool
}

func (s *speedNotes) add(tree *statetree.Tree) {
	unit := (*compile.Unit)(tree)
	files, identities := map[string]*diag.File{}, map[string]string{}
	for _, text := range unit.Source().Texts() {
		files[text.Shown], identities[text.Shown] = diag.NewFile(text.Shown, text.Text), discover.Identity(text.Shown)
	}
	for _, note := range unit.SlowRows() {
		at := note.Site
		if id := (speedNote{File: identities[at.File], Line: at.Line, Column: at.Column, Message: note.Why}); !s.seen[id] {
			s.seen[id] = true
			s.list = append(s.list, speedNote{at.File, at.Line, at.Column, note.Code, note.Cost, note.Why, note.Remedy, files[at.File].Line(at.Line)})
		}
	}
}

func (s *speedNotes) costliestFirst() []speedNote {
	costs := fast.Costs()
	slices.SortStableFunc(s.list, func(a, b speedNote) int { return slices.Index(costs, a.Cost) - slices.Index(costs, b.Cost) })
	return s.list
}

func saySpeed(c *console, result checkResult) {
	counts := map[fast.Cost]int{}
	for _, alike := range groupAlike(result.Speed) {
		counts[alike[0].Cost] += len(alike)
		warnAlike(c, alike)
	}
	switch {
	case len(result.Speed) > 0:
		c.say("%s on speed: %s for every update, %s for staying awake, %s for when a row fires", counted(len(result.Speed), "note"),
			grouped(counts[fast.EachUpdate]), grouped(counts[fast.Awake]), grouped(counts[fast.EachSwitch]))
	case result.refused < result.Files:
		c.say("no row takes an agent off the fast path or keeps it awake")
	}
	if result.refused > 0 {
		c.say("%s with errors could not be checked for speed", counted(result.refused, "file"))
	}
}

// groupAlike puts together the notes that say the same of one file.
func groupAlike(notes []speedNote) (groups [][]speedNote) {
	places := map[[2]string]int{}
	for _, note := range notes {
		key := [2]string{note.File, note.Message}
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], note)
	}
	return groups
}

func warnAlike(c *console, alike []speedNote) {
	inFull := min(len(alike), maxInFull)
	if alike[0].Cost == fast.EachSwitch { // it seldom matters
		inFull = 1
	}
	for _, n := range alike[:inFull] {
		c.warn("%s", diag.Render(n.File, n.Line, n.Column, n.Code, "speed: "+n.Message, n.Remedy, n.Source, false))
	}
	var places []string
	rest := alike[inFull:]
	for _, n := range rest[:min(len(rest), maxByLine)] {
		places = append(places, strconv.Itoa(n.Line)+":"+strconv.Itoa(n.Column))
	}
	if len(rest) > maxByLine {
		places = append(places, fmt.Sprintf("and %s more, which --json lists", grouped(len(rest)-maxByLine)))
	}
	if len(places) > 0 {
		c.warn("    also at %s", strings.Join(places, ", "))
	}
}
