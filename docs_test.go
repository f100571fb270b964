package statetree_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	kit "github.com/statetree-go/statetree/internal/testkit"
)

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// exampleSources is the text of every example_test.go and example_*_test.go in the repository.
func exampleSources(t *testing.T) (sources []string) {
	t.Helper()
	kit.OK(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", "node_modules", "testdata"}, entry.Name()):
			return filepath.SkipDir
		case strings.HasPrefix(entry.Name(), "example_") && strings.HasSuffix(entry.Name(), "_test.go"):
			sources = append(sources, withoutSpace(string(kit.Must(os.ReadFile(path)))))
		}
		return nil
	}))
	return sources
}

func TestGoInTheDocsIsFromExamples(t *testing.T) {
	sources, goBlock := exampleSources(t), regexp.MustCompile("(?ms)^\\s*```go\\s*$(.*?)^\\s*```")
	for _, page := range slices.Concat(kit.Must(filepath.Glob("docs/*.md")), kit.Must(filepath.Glob("README.md"))) {
		for _, block := range goBlock.FindAllStringSubmatch(string(kit.Must(os.ReadFile(page))), -1) {
			snippet := withoutSpace(block[1])
			if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, snippet) }) {
				t.Errorf("%s has Go that is in no example test file:%s", page, block[1])
			}
		}
	}
}
