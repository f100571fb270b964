// Package cover finds the states and rows that no run of a tree reached.
//
// It goes by where a thing is written, so the copies that links, includes and
// aliases make are one, and so are the runs of separate compilations.
package cover

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/compile/outline"
	"github.com/statetree-go/statetree/internal/discover"
	"github.com/statetree-go/statetree/internal/vm"
	"github.com/statetree-go/statetree/trace"
)

// Reached is the tracer of one run.
type Reached map[vm.Site]bool

// Reached makes it an [vm.Witness].
func (r Reached) Reached(site vm.Site) { r[site] = true }

// Trace makes it a tracer.
func (Reached) Trace(trace.Record) {}

// Item is a state or a row.
type Item struct {
	Line, Column int
	State        bool
	What         string // "state Combat/Flee", "task wait: 2s"
	Reached      bool
}

// File has its items in written order.
type File struct {
	Name  string
	Items []Item
}

// Profile merges runs. It is safe for concurrent use, and a nil one does nothing.
type Profile struct {
	mu         sync.Mutex
	byName     map[string]*file // as sites have it; one file may have several
	byIdentity map[string]*file
}

type file struct {
	name  string
	items map[place]*Item
}

// place has the name because a row and its first key start at one column.
type place struct {
	line, column int
	name         string
}

// NewProfile makes a profile that knows no tree.
func NewProfile() *Profile {
	return &Profile{byName: map[string]*file{}, byIdentity: map[string]*file{}}
}

// Add makes the states and rows of a tree count, and those of the trees that it uses.
func (p *Profile) Add(unit *compile.Unit) {
	if p == nil {
		return
	}
	roots := unit.Outline()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, root := range roots {
		p.file(root.Site.File).addState(root)
	}
}

// Has reports whether a tree of the file at path has been added.
func (p *Profile) Has(path string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.byIdentity[discover.Identity(path)] != nil
}

// Count notes what a run of trees that have been added reached.
func (p *Profile) Count(reached Reached) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for site := range reached {
		if f := p.byName[site.File]; f != nil && f.items[placeOf(site)] != nil {
			f.items[placeOf(site)].Reached = true
		}
	}
}

// Files is sorted by name.
func (p *Profile) Files() []File {
	p.mu.Lock()
	defer p.mu.Unlock()
	var files []File
	for _, f := range p.byIdentity {
		var items []Item
		for _, at := range slices.SortedFunc(maps.Keys(f.items), place.compare) {
			items = append(items, *f.items[at])
		}
		files = append(files, File{f.name, items})
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files
}

func (p *Profile) file(name string) *file {
	if p.byName[name] == nil {
		id := discover.Identity(name)
		f := cmp.Or(p.byIdentity[id], &file{name, map[place]*Item{}})
		f.name = min(f.name, name) // so that it does not depend on which test came first
		p.byName[name], p.byIdentity[id] = f, f
	}
	return p.byName[name]
}

func placeOf(site vm.Site) place { return place{site.Line, site.Column, site.Name} }

func (a place) compare(b place) int {
	return cmp.Or(a.line-b.line, a.column-b.column, strings.Compare(a.name, b.name))
}

func (f *file) add(site vm.Site, item Item) {
	if at := placeOf(site); f.items[at] == nil {
		item.Line, item.Column = site.Line, site.Column
		f.items[at] = &item
	}
}

func (f *file) addState(s *outline.State) {
	if s.Path != "" {
		f.add(s.Site, Item{State: true, What: "state " + s.Path})
	}
	f.addRows("evaluator", s.Evaluators...)
	f.addRows("task", slices.Concat(s.Enter, s.Tasks, s.Exit, s.Cleanup)...)
	if s.Behavior != nil {
		f.addRows("node", s.Behavior)
	}
	for _, rule := range s.Rules {
		f.add(rule.Site, Item{What: describe(rule)})
		f.addRows("task", rule.Do...)
	}
	for _, child := range s.Children {
		f.addState(child)
	}
}

func (f *file) addRows(kind string, rows ...*outline.Row) {
	for _, row := range rows {
		f.add(row.Site, Item{What: kind + " " + row.Text})
		f.addRows(kind, row.Children...)
	}
}

func describe(rule *outline.Rule) string {
	switch {
	case rule.Target == vm.NoTarget:
		return "effect " + rule.Cause
	case rule.Push:
		return "transition " + rule.Cause + ", push " + rule.TargetText
	default:
		return "transition " + rule.Cause + ", to " + rule.TargetText
	}
}
