package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/statetree-go/statetree/internal/syntax"
	// These make go test run again when a message changes.
	_ "github.com/statetree-go/statetree/internal/studio"
	_ "github.com/statetree-go/statetree/internal/studio/debug"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

func TestTheCommittedFilesAreUpToDate(t *testing.T) {
	for _, s := range sockets() {
		committed := string(kit.Must(os.ReadFile(filepath.Join(root, s.output))))
		if syntax.PlainLineEnds(committed) != kit.Must(s.generate()) {
			t.Errorf("%s is not that of the Go types: run go generate ./...", s.output)
		}
	}
}

func declared(source string, converted bool) (string, error) {
	files := token.NewFileSet()
	file := kit.Must(parser.ParseFile(files, "", "package p\n"+strings.ReplaceAll(source, "'", "`"), 0))
	pkg := kit.Must(new(types.Config).Check("p", files, []*ast.File{file}, nil))
	text, err := socket{messages: []string{"m"}, converted: converted}.declare(pkg)
	_, text, _ = strings.Cut(text, "\n")
	return strings.Join(strings.Fields(text), " "), err
}

func TestTypesAreDeclaredAsJSONHasThem(t *testing.T) {
	const source = `
		type m struct {
			inner
			Big    int64 'json:",string"'
			Named  bool  'json:"other,omitempty"'
			Hidden int   'json:"-"'
			own    int
			Next   *m
			Kinds  []kind
		}
		type inner struct{ Sizes map[string]size }
		type size float32
		type kind string
		const b, a kind = "b", "a"`
	const kinds = ` export type Kind = "a" | "b";`
	kit.Equal(t, kit.Must(declared(source, false)), "export interface M { Sizes: Record<string, number>; Big: string; other?: boolean; Next?: M; Kinds: Kind[]; }"+kinds)
	kit.Equal(t, kit.Must(declared(source, true)), "export interface M { sizes?: Record<string, number>; big: string; other?: boolean; next?: M; kinds?: Kind[]; }"+kinds)
}

func TestWhatCannotBeDeclaredIsRefused(t *testing.T) {
	for source, cause := range map[string]string{
		"type m struct{ C chan int }":           "cannot be written",
		"type m struct{ A M }; type M struct{}": "would both be M",
		"type other struct{}":                   "has no type m",
	} {
		kit.Fails(t, kit.ErrorOf(declared(source, false)), cause)
	}
}
