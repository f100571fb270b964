package statetree

import (
	"strings"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/vm"
)

// Problem is a mistake in a file, or a warning about it.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`   // from 1
	Column  int    `json:"column"` // from 1, in characters
	Code    string `json:"code"`   // such as unknown-state
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
	Source  string `json:"source,omitempty"` // the line itself
	Warning bool   `json:"warning"`
}

// String shows the problem with its line, a caret and the remedy.
func (p Problem) String() string {
	return diag.Render(p.File, p.Line, p.Column, p.Code, p.Message, p.Remedy, p.Source, p.Warning)
}

// Problems is the error of a tree that was refused. It lists every problem, in the order of the files.
type Problems []Problem

func (ps Problems) Error() string {
	texts := make([]string, len(ps))
	for i, p := range ps {
		texts[i] = p.String()
	}
	return strings.Join(texts, "\n")
}

func problemsOf(found []*diag.Problem) Problems { return diag.Flatten[Problems](found) }

// Fault is why an agent ended as [Faulted].
type Fault struct {
	Agent        string // its description, else its tree and entity
	State        string // the path at the time
	Node         string
	File         string
	Line, Column int
	Cause        error
	Stack        []byte // of a panic; nil for an error in an expression
}

func (f *Fault) Error() string {
	site := vm.Site{Name: f.Node, File: f.File, Line: f.Line, Column: f.Column}
	return (&vm.Fault{Agent: f.Agent, State: f.State, Site: site, Cause: f.Cause}).Error()
}

// Unwrap gives the cause, and through it an error that a node panicked with.
func (f *Fault) Unwrap() error { return f.Cause }

func faultOf(a *vm.Agent) error {
	f := a.Fault()
	if f == nil {
		return nil
	}
	return &Fault{f.Agent, f.State, f.Site.Name, f.Site.File, f.Site.Line, f.Site.Column, f.Cause, f.Stack}
}
