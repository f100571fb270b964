package vm

// The view of one path that the rules work on, and the scratch memory behind it.

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/payload"
)

// runner is the scratch memory of the general code. Nothing in it outlives an
// update, so agents share runners.
type runner struct {
	frames  []frame // by region
	options []option
	event   *payload.Event // what event.<field> reads
	draft   payload.Event  // the event that a send is filling in
	change  change
	scratch unsafe.Pointer
}

// frame is an agent seen along one of its paths.
type frame struct {
	*Agent
	region *Region
	head   *head
	path   []*State // from the root down; the same as head.leaf says
	// ownPath is the memory of a path that no plan has.
	ownPath []*State

	// once records what may happen only once in an update.
	once     []onceMarks // by state ID
	onceUsed []uint16

	pickup pickup
	rules  []*Rule
	// oracle answers conditions while a plan is being derived.
	oracle *oracle
}

type onceMarks uint8

const (
	workedEnter onceMarks = 1 << iota // an in-order group has worked on a row
	workedBody
	rowTaken // a row was taken for the state's result
)

func newRunner(p *Program) *runner {
	r := &runner{frames: make([]frame, len(p.Regions))}
	once := make([]onceMarks, len(p.States))
	for i, region := range p.Regions {
		r.frames[i] = frame{region: region, once: once}
	}
	if p.Scratch != nil {
		r.scratch = reflect.New(p.Scratch).UnsafePointer()
	}
	return r
}

func (a *Agent) runner() *runner {
	if a.run == nil {
		p := a.host.Program
		if pooled, ok := p.runners.Get().(*runner); ok {
			a.run = pooled
		} else {
			a.run = newRunner(p)
		}
	}
	return a.run
}

// returnRunner gives a lone agent's runner back. A cursor keeps its own.
func (a *Agent) returnRunner() {
	if a.host.cursor == nil {
		a.host.Program.runners.Put(a.run)
		a.run = nil
	}
}

// Scratch is the memory for the fields of Go functions, valid for one call.
func (a *Agent) Scratch() unsafe.Pointer { return a.runner().scratch }

// open readies the frame of a region for an update.
func (a *Agent) open(region *Region) *frame {
	f := &a.runner().frames[region.Index]
	f.Agent, f.head, f.pickup = a, Cell[head](a, region.Head), pickup{}
	for _, id := range f.onceUsed {
		f.once[id] = 0
	}
	f.onceUsed = f.onceUsed[:0]
	f.setPath(f.state(f.head.leaf))
	return f
}

func (a *Agent) state(id uint16) *State { return a.host.Program.States[id] }

// setPath makes leaf, which may be nil, the end of the path.
func (f *frame) setPath(leaf *State) {
	if leaf == nil {
		f.path, f.head.leaf = f.path[:0], 0
		return
	}
	f.head.leaf = leaf.ID
	if leaf.Plan != nil {
		f.path = leaf.Plan.path
		return
	}
	known := len(f.ownPath)
	f.ownPath = slices.Grow(f.ownPath, max(0, leaf.Depth+1-known))[:leaf.Depth+1]
	// Above a state that is there already, the path is right.
	for s := leaf; s != nil && (s.Depth >= known || f.ownPath[s.Depth] != s); s = s.Parent {
		f.ownPath[s.Depth] = s
	}
	f.path = f.ownPath
}

// cutPath keeps the first n states of the path.
func (f *frame) cutPath(n int) {
	f.path = f.path[:n]
	f.head.leaf = 0
	if n > 0 {
		f.head.leaf = f.path[n-1].ID
	}
	f.head.entered = min(f.head.entered, uint16(n))
}

func (f *frame) running() bool { return f.head.status == Running }

func (f *frame) onPath(s *State) bool { return s.Depth < len(f.path) && f.path[s.Depth] == s }

func (f *frame) entered() int { return int(f.head.entered) }

// live is how many states of the path are entered and have not been left.
func (f *frame) live() int {
	if f.latched() {
		return int(f.latch().base)
	}
	return f.entered()
}

func (f *frame) markOnce(s *State, mark onceMarks) {
	if f.once[s.ID] == 0 {
		f.onceUsed = append(f.onceUsed, s.ID)
	}
	f.once[s.ID] |= mark
}

// IsEntered reports whether s is on its path and entered, so that its memory is its own.
func (a *Agent) IsEntered(s *State) bool {
	h := Cell[head](a, s.Tree.Region.Head)
	return s.Depth < int(h.entered) && s.Contains(a.state(h.leaf))
}

// Deepest is the last entered state of the agent's own path, or nil.
func (a *Agent) Deepest() *State { return a.deepestOf(Cell[head](a, 0)) }

// deepestIn is Deepest for the path of any region.
func (a *Agent) deepestIn(region *Region) *State { return a.deepestOf(Cell[head](a, region.Head)) }

func (a *Agent) deepestOf(h *head) *State {
	s := a.state(h.leaf)
	for s != nil && s.Depth >= int(h.entered) {
		s = s.Parent
	}
	return s
}

// isLive is IsEntered for a state of any region, whose memory may be another's while it does not run.
func (a *Agent) isLive(s *State) bool { return a.regionRuns(s.Tree.Region) && a.IsEntered(s) }

func (a *Agent) regionRuns(region *Region) bool {
	if t := region.Task; t != nil && (!a.isLive(t.State) || !a.mark(t).open()) {
		return false
	}
	return Cell[head](a, region.Head).status == Running
}

// LiveTrees lists the trees whose roots are entered.
func (a *Agent) LiveTrees() (trees []*Tree) {
	for _, s := range a.host.Program.States[1:] {
		if s.IsRoot() && a.isLive(s) {
			trees = append(trees, s.Tree)
		}
	}
	for _, t := range a.host.Program.Tasks[1:] {
		if t.Flow == FlowInclude && a.isLive(t.State) && a.mark(t).running() {
			trees = append(trees, t.Tree)
		}
	}
	return trees
}
