package compile_test

import (
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/diag"
)

const mainFile = "main.tree.yaml"

// compileFiles compiles the main one of some files.
func compileFiles(tb testing.TB, files map[string]string) (*compile.Unit, []*diag.Problem) {
	tb.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	var problems diag.List
	source, err := compile.Open(fsys, mainFile, mainFile, &problems)
	if err != nil {
		tb.Fatal(err)
	}
	return compile.Compile(source, newRegistry(), compile.Options{}, &problems), problems.Problems()
}

func compileText(tb testing.TB, text string) (*compile.Unit, []*diag.Problem) {
	tb.Helper()
	return compileFiles(tb, map[string]string{mainFile: text})
}

func newRegistry() *catalog.Registry { return (*catalog.Registry)(statetree.NewRegistry()) }

// mistake is a tree with one problem, at the ^ in it. Its message or its remedy has the words in says.
type mistake struct{ code, tree, says string }

func (m mistake) check(t *testing.T, warning bool) {
	t.Helper()
	before, after, _ := strings.Cut(m.tree, "^")
	unit, problems := compileText(t, before+after)
	if len(problems) != 1 {
		t.Errorf("%s\nwant one %s, got %d problems: %v", m.tree, m.code, len(problems), problems)
		return
	}
	p := problems[0]
	line, column := strings.Count(before, "\n")+1, utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])+1
	switch {
	case p.Code != m.code || p.Warning != warning || (unit != nil) != warning:
		t.Errorf("%s\nwant %s, got %v", m.tree, m.code, p)
	case p.Pos.Line != line || p.Pos.Column != column:
		t.Errorf("%s\nwant it at %d:%d, got %v", m.tree, line, column, p)
	case !strings.Contains(p.Message+"\n"+p.Remedy, m.says) || warning && p.Remedy == "":
		t.Errorf("%s\nwant a remedy, and the words %q, got %v", m.tree, m.says, p)
	}
}
