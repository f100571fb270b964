// Package diag collects the problems found in source files and prints them.
//
// Every stage reports into one [List] and carries on, so that one run shows all
// that is wrong with a file. A [Problem] prints as its position and message,
// the source line, a caret and the remedy. Files are untrusted: what is kept
// and what is printed is bounded, and is safe to write to a terminal.
package diag

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// File is a named source text. It never changes, so goroutines may share it.
type File struct {
	Name string

	text       string
	lineStarts []int32
}

// NewFile indexes the lines of text, which end in LF.
func NewFile(name, text string) *File {
	starts := make([]int32, 1, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, starts[len(starts)-1]+int32(len(line)))
		}
	}
	return &File{Name: name, text: text, lineStarts: starts}
}

// Text is the whole file.
func (f *File) Text() string { return f.text }

// Line returns line n, counted from 1, without its line break.
// It is empty if f is nil or has no such line.
func (f *File) Line(n int) string {
	if f == nil || n < 1 || n > len(f.lineStarts) {
		return ""
	}
	end := len(f.text)
	if n < len(f.lineStarts) {
		end = int(f.lineStarts[n]) - 1
	}
	return f.text[f.lineStarts[n-1]:end]
}

// PosAt is the position of the byte at an offset.
func (f *File) PosAt(offset int) Pos {
	line, _ := slices.BinarySearch(f.lineStarts, int32(offset+1))
	return Pos{f, line, utf8.RuneCountInString(f.text[f.lineStarts[line-1]:offset]) + 1}
}

// Pos is a place in a file. Line and Column count from 1, and Column counts
// characters, not bytes. The zero Pos is nowhere.
type Pos struct {
	File         *File
	Line, Column int
}

// StartOf is the position for a problem with a file as a whole.
func StartOf(name string) Pos { return Pos{NewFile(name, ""), 1, 1} }

// FileName returns the name of p's file, or "" if it has none.
func (p Pos) FileName() string {
	if p.File == nil {
		return ""
	}
	return p.File.Name
}

// String returns file:line:column, without the parts that are unknown.
func (p Pos) String() string {
	return location(p.FileName(), p.Line, p.Column)
}

func location(file string, line, column int) string {
	if line < 1 {
		return file
	}
	if file != "" {
		file += ":"
	}
	if column < 1 {
		return fmt.Sprintf("%s%d", file, line)
	}
	return fmt.Sprintf("%s%d:%d", file, line, column)
}
