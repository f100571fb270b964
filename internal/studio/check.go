package studio

import (
	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/fast"
)

// problem is as `statetree check --json` gives it.
type problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
	Source  string `json:"-"` // the page has the text, and a line may be megabytes long
	Warning bool   `json:"warning"`
}

// slowRow is a note of `statetree check --speed`.
type slowRow struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Code    string `json:"code"`
	Cost    string `json:"cost"`
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
}

// maxSlowRows bounds what the page has to draw, as a list of problems is bounded.
const maxSlowRows = 1000

type checked struct {
	unit     *compile.Unit // nil if the tree is refused
	problems []problem
}

// check compiles a tree as it would be once the unsaved texts were saved.
func (s *Server) check(path string, unsaved map[string]string) (checked, error) {
	if err := checkPath(path); err != nil {
		return checked{}, err
	}
	var list diag.List
	source, err := compile.Open(s.Folder.FS(unsaved), path, path, &list)
	if err != nil {
		return checked{}, err
	}
	unit := compile.Compile(source, s.Nodes, compile.Options{}, &list)
	s.Folder.include(source.Paths())
	var problems []problem
	for _, p := range list.Problems() {
		problems = append(problems, problem(p.Flat()))
	}
	return checked{unit, problems}, nil
}

// slowRows has the costliest first. It compiles the tree again, so the page asks apart from its checks.
func slowRows(unit *compile.Unit) (rows []slowRow) {
	notes := unit.SlowRows()
	for _, cost := range fast.Costs() {
		for _, n := range notes {
			if n.Cost == cost && len(rows) < maxSlowRows {
				rows = append(rows, slowRow{n.Site.File, n.Site.Line, n.Site.Column, n.Code, string(cost), n.Why, n.Remedy})
			}
		}
	}
	return rows
}
