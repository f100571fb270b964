package vm

// Handoffs: section 8 of the execution rules.

import "github.com/statetree-go/statetree/internal/payload"

const (
	stageExit  = 1 // the exit groups run in the next update
	stageEnter = 2 // the new states are entered in the next update
)

func (f *frame) latch() *latch { return Cell[latch](f.Agent, f.region.Latch) }

func (f *frame) latched() bool { return f.region.Latch != 0 && f.latch().stage != 0 }

func (f *frame) unlatch() {
	if f.region.Latch != 0 {
		*f.latch() = latch{}
	}
}

// handOff leaves the old states and, unless that latches, enters the new ones.
func (f *frame) handOff(m move, event *payload.Event) {
	outer := f.setChange(f.changeFor(m, event))
	switch {
	case m.kind == movePush || m.kind == movePushAfresh:
		f.push(m)
	case f.leaveFor(m):
		*f.latch() = latch{m.leaf.ID, uint16(m.base), m.kind, stageExit}
	default:
		f.arrive(m)
	}
	f.setChange(outer)
}

// leaveFor leaves the states that m replaces, and reports whether any of them
// is owed an exit group.
func (f *frame) leaveFor(m move) (owed bool) {
	switch m.kind {
	case moveSwitch:
		f.leaveDownTo(m.base, m.leaf)
	case moveResume, moveReenter:
		f.leaveDownTo(m.base+1, nil)
		f.leave(f.path[m.base], m.base < f.entered(), false) // what it holds comes back
	default:
		f.leaveDownTo(m.base, nil)
	}
	for depth := m.base; f.region.Latch != 0 && depth < f.entered(); depth++ {
		if len(f.path[depth].Exit.Tasks) > 0 {
			return true
		}
	}
	return false
}

func (f *frame) arrive(m move) {
	switch m.kind {
	case moveSwitch:
		f.cutPath(m.base)
		f.setPath(m.leaf)
		f.enterWaiting()
	case moveResume, moveReenter:
		f.comeBack(m)
	case moveSucceed:
		f.endTree(m.leaf, Succeeded)
	default:
		f.endTree(m.leaf, Failed)
	}
}

// advanceLatch does the next stage of a latched handoff.
func (f *frame) advanceLatch() {
	l := f.latch()
	m := move{l.kind, int(l.base), f.state(l.target)}
	if l.stage == stageExit {
		outer := f.setChange(f.changeFor(m, nil))
		f.runExitGroups(m.base)
		l.stage = stageEnter
		f.setChange(outer)
		return
	}
	f.unlatch()
	event, shown := f.showCarried()
	outer := f.setChange(f.changeFor(m, event))
	f.arrive(m)
	f.setChange(outer)
	f.dropCarried(shown)
}

func (f *frame) runExitGroups(base int) {
	for depth := f.entered() - 1; depth >= base; depth-- {
		f.runExitGroup(f.path[depth])
	}
}

func (a *Agent) latchOf(region *Region) latch {
	if region.Latch == 0 {
		return latch{}
	}
	return *Cell[latch](a, region.Latch)
}

func (a *Agent) latchedIn(region *Region) bool {
	return a.latchOf(region).stage != 0
}
