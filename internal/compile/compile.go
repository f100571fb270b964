// Package compile turns a tree's files into an vm.Program.
//
// It works in four passes. The first reads the structure, copying every linked
// tree into place, and notes what memory each state wants. The second gives the
// events their shapes. The third lays out the block. Only then are expressions
// compiled, since their closures hold offsets.
//
// A program can be extended by further trees, for slots and for crowds whose
// agents change trees. Each extension has all four passes to itself after those
// before it, so every offset and ID of the shorter program holds in the longer
// one, and a running agent moves over by copying its block.
package compile

import (
	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

const defaultMaxEvents = 64

// Options are for tools.
type Options struct {
	// Stubs is a scenario's results and outputs for the game's nodes.
	Stubs *syntax.Node
	// Lenient gives stand-ins to nodes that are neither registered nor declared.
	Lenient bool
	// explained keeps the parts of each condition.
	explained bool
}

// builder holds one compilation.
type builder struct {
	registry *catalog.Registry
	universe *value.Universe
	problems *diag.List
	options  Options
	program  *vm.Program
	top      *tree

	// The parts that the current passes are working on.
	states []*state
	trees  []*tree

	slots    []*state // every state with a slot
	open     map[*syntax.Node]bool
	sizes    map[*syntax.Node]size // of each definition by itself
	size     size                  // of the copies so far
	nesting  int                   // rows that are being read, one inside another
	overflow bool

	shapes      map[value.Tag]*payload.Shape
	boxed       structBuilder
	scratch     structBuilder
	zeroFlags   vm.Offset
	used        map[*syntax.Node]bool // the keys of the declarations that something refers to
	tags        tagUse
	declared    map[*syntax.Node]*catalog.Node
	usedStubs   map[string]bool
	nodeFields  map[*catalog.Node][]vm.NodeField
	overrides   []*Override
	checkUnused bool
	// alternatives says that other trees will be added to run in place of the main one.
	alternatives bool

	board   map[string]*vm.Variable // the vars of the blackboard
	steps   steps
	tops    []topTree // by their place among the roots
	written map[vm.Loc]bool
}

// Compile compiles a tree. The unit is nil if problems has gained an error.
func Compile(source *Source, registry *catalog.Registry, options Options, problems *diag.List) *Unit {
	b := newBuilder(registry, options, problems)
	if source.Node == nil || !b.fits(source.definition()) {
		return nil
	}
	b.compileMain(source)
	b.checkUnusedSubtrees(source)
	b.checkStubs()
	if problems.Failed() {
		return nil
	}
	unit := b.finish(source, nil)
	b.warn()
	unit.warnings = problems.Problems()
	return unit
}

func newBuilder(registry *catalog.Registry, options Options, problems *diag.List) *builder {
	return &builder{
		registry: registry, universe: registry.Universe(), problems: problems, options: options,
		program: &vm.Program{
			Universe: registry.Universe(), States: []*vm.State{nil}, Tasks: []*vm.Task{nil},
			Closed: true, MaxEvents: defaultMaxEvents,
		},
		open: map[*syntax.Node]bool{}, sizes: map[*syntax.Node]size{}, shapes: map[value.Tag]*payload.Shape{},
		used: map[*syntax.Node]bool{}, declared: map[*syntax.Node]*catalog.Node{}, usedStubs: map[string]bool{},
		board: map[string]*vm.Variable{}, tags: tagUse{}, written: map[vm.Loc]bool{}, nodeFields: map[*catalog.Node][]vm.NodeField{},
	}
}

func (b *builder) compileMain(source *Source) {
	region := b.newRegion()
	b.admit(b.sizeOf(source.Node), source.Node.Pos) // it fits
	b.top = b.readTree(source.definition(), nil, nil, region)
	b.program.Name = b.top.Name
	b.joinBlackboard(b.top)
	b.program.MaxEvents = source.Node.Get("max_events").Int(b.problems, "`max_events`", defaultMaxEvents, 1, 1<<20)
	region.Roots = []*vm.State{b.top.Root}
	if b.checkUnused {
		b.attachUnusedSubtrees()
	}
	if b.readSteps(b.top.root); !b.overflow {
		b.shapeEvents()
		b.layOutMain(region)
		b.compileTree(b.top)
		b.compileSteps()
	}
	b.tops = append(b.tops, topTree{tree: b.top, copies: b.trees})
}

func (b *builder) newRegion() *vm.Region {
	region := &vm.Region{Index: len(b.program.Regions)}
	b.program.Regions = append(b.program.Regions, region)
	return region
}

func (b *builder) finish(source *Source, extensions []Extension) *Unit {
	p := b.program
	p.Boxed, p.Scratch = b.boxed.finish(), b.scratch.finish()
	p.Finish()
	unit := &Unit{
		size:    b.size,
		program: p, source: source, registry: b.registry, options: b.options, targets: b.top.targets(),
		extensions: extensions, overrides: b.overrides, extended: map[Extension]*Unit{},
	}
	unit.base, p.Owner = unit, unit
	return unit
}
