package studio

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/statetree-go/statetree/internal/testkit"
)

func TestNothingOutsideTheFolderIsTouched(t *testing.T) {
	s, dir := serve(t, map[string]string{"own.tree.yaml": idle})
	outside := filepath.Dir(dir)
	link(t, "../secret.tree.yaml", dir, "relative.tree.yaml")
	link(t, filepath.Join(outside, "secret.tree.yaml"), dir, "absolute.tree.yaml")
	link(t, "../made.tree.yaml", dir, "dangling.tree.yaml")
	link(t, "..", dir, "up")
	kit.OK(t, s.Folder.scan())

	for _, name := range []string{
		"relative.tree.yaml", "absolute.tree.yaml", "dangling.tree.yaml", "up/secret.tree.yaml", "up/made.tree.yaml", "up/new/made.tree.yaml",
		"../secret.tree.yaml", `..\secret.tree.yaml`, filepath.ToSlash(filepath.Join(outside, "secret.tree.yaml")),
	} {
		for _, base := range []string{"", versionOf([]byte(secret))} {
			if _, err := s.Folder.Save(name, idle, base); err == nil {
				t.Errorf("%s was saved over %q", name, base)
			}
		}
		if s.Folder.move("own.tree.yaml", name) == nil || s.Folder.move(name, "taken.tree.yaml") == nil {
			t.Errorf("%s took part in a move", name)
		}
		direct, err := s.check(name, nil)
		linked, _ := s.check("a.tree.yaml", map[string]string{"a.tree.yaml": fmt.Sprintf("states: {A: {link: '%s'}}", name)})
		if err == nil || len(linked.problems) != 1 || linked.problems[0].Code != "missing-tree" {
			t.Errorf("%s was read: %v, %v", name, direct.problems, linked.problems)
		}
	}
	if files, _ := s.Folder.Files(); strings.Contains(fmt.Sprint(files), "hidden_word") || files["relative.tree.yaml"].ReadOnly == "" {
		t.Errorf("the files are %v", files)
	}
	if entries := kit.Must(os.ReadDir(outside)); len(entries) != 2 || read(outside, "secret.tree.yaml") != secret {
		t.Errorf("outside there is %v", entries)
	}
}

func TestOnlyTreesAreSaved(t *testing.T) {
	s, _ := serve(t, map[string]string{"a.tree.yaml": "states: {A: {link: part.yaml}}", "part.yaml": idle})
	for _, name := range []string{"main.go", "ci.yaml", ".github/x.tree.yaml", "part.yaml", ""} {
		if _, err := s.Folder.Save(name, idle, fileOf(s, name).Version); err == nil {
			t.Errorf("%q was saved", name)
		}
	}
	kit.Must(s.check("a.tree.yaml", nil))
	if _, err := s.Folder.Save("part.yaml", idle+"  Busy:\n", fileOf(s, "part.yaml").Version); err != nil {
		t.Errorf("a file that a tree links is one too: %v", err)
	}
}

func TestAChangeFromOutsideIsNeverOverwritten(t *testing.T) {
	s, dir := serve(t, map[string]string{"a.tree.yaml": idle})
	base := fileOf(s, "a.tree.yaml").Version
	write(t, dir, "a.tree.yaml", "theirs:")
	if _, err := s.Folder.Save("a.tree.yaml", "mine:", base); !errors.Is(err, errConflict) {
		t.Errorf("saving gave %v", err)
	}
	if _, err := s.Folder.Save("a.tree.yaml", "mine:", ""); err == nil {
		t.Error("a new file took its place")
	}
	if read(dir, "a.tree.yaml") != "theirs:" || fileOf(s, "a.tree.yaml").Text != "theirs:" {
		t.Errorf("the file is %+v", fileOf(s, "a.tree.yaml"))
	}
	kit.OK(t, os.Remove(filepath.Join(dir, "a.tree.yaml")))
	if _, err := s.Folder.Save("a.tree.yaml", "mine:", base); !errors.Is(err, errConflict) {
		t.Errorf("saving a deleted file gave %v", err)
	}
}

func TestSavingReplacesTheFileAndKeepsItsModeAndLinks(t *testing.T) {
	s, dir := serve(t, map[string]string{"real/a.tree.yaml": idle})
	path := filepath.Join(dir, "real", "a.tree.yaml")
	link(t, "real/a.tree.yaml", dir, "b.tree.yaml")
	kit.OK(t, os.Chmod(path, 0o660))
	before := kit.Must(os.Stat(path))

	version := kit.Must(s.Folder.Save("b.tree.yaml", "new:\n", versionOf([]byte(idle))))
	after := kit.Must(os.Stat(path))
	if read(dir, "real/a.tree.yaml") != "new:\n" || after.Mode() != before.Mode() || os.SameFile(before, after) {
		t.Errorf("the file has mode %v, and was written in place: %v", after.Mode(), os.SameFile(before, after))
	}
	if entries := kit.Must(os.ReadDir(filepath.Dir(path))); len(entries) != 1 {
		t.Errorf("it left %v", entries)
	}
	kit.OK(t, os.Chmod(path, 0o440))
	if _, err := s.Folder.Save("b.tree.yaml", "newer:\n", version); !errors.Is(err, errReadOnly) {
		t.Errorf("saving a read-only file gave %v", err)
	}
}

func TestProblemsAreThoseOfTheUnsavedTexts(t *testing.T) {
	s, _ := serve(t, map[string]string{"a.tree.yaml": "states: {A: {link: sub/b.tree.yaml}}", "sub/b.tree.yaml": idle})
	problems := kit.Must(s.check("a.tree.yaml", map[string]string{"sub/b.tree.yaml": "states:\n  Idle: {when_done: Idel}\n"})).problems
	if len(problems) != 1 {
		t.Fatalf("the problems are %v", problems)
	}
	if p := problems[0]; p.File != "sub/b.tree.yaml" || p.Line != 2 || p.Column != 21 || p.Code != "unknown-state" {
		t.Errorf("the problem is %+v", p)
	}
}
