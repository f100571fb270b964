package vm

// The one walk over an agent's live values. Saves, hashes, snapshots and reloads
// are its sinks. It lays the values out as docs/save-format.md describes.

import (
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/form"
)

// sink is told of an agent's values as nested mappings and lists. The items of a list have no key.
type sink interface {
	open(key string)
	openList(key string)
	close()
	flag(key string, set bool)
	number(key string, n int64)
	text(key, s string)
	// value may leave out what equals usual, unless that is nil.
	value(key string, f *form.Form, at, usual unsafe.Pointer)
	field(key string, f *form.Form, at unsafe.Pointer) // of an event
	// data is a node's. One that is not open has only its public parts alive.
	data(t *Task, parts *nodeData, at unsafe.Pointer, open bool)
	// source says which *Region or *Task the open mapping is of.
	source(of any)
}

type walker struct {
	*Agent
	keys *keys
	to   sink
	// whole adds what only an observer can see, and the fast paths need not keep up.
	whole bool
	// saving adds what only a load needs.
	saving bool
	// origin is added to the time that a running timer has left.
	origin time.Duration
}

// standing is how a live state stands.
type standing struct {
	entered   bool
	left      bool // a latched handoff has left it
	suspended bool
}

func (a *Agent) walker(to sink, whole bool) walker {
	return walker{Agent: a, keys: a.host.Program.keys(), to: to, whole: whole}
}

func (w walker) agent() {
	top := &w.keys.states[w.Top().Root.ID]
	w.to.text("tree", top.key)
	if w.Status() != Unset {
		w.to.number("time", int64(w.Elapsed()))
	}
	w.to.number("random", int64(*w.stream()))
	w.to.flag("paused", w.Paused())
	w.variables(w.keys.vars, false)
	w.variables(top.cells, true)
	w.slots()
	w.path(w.ownRegion(), false)
	w.control()
	if w.side != nil {
		w.tags("echoes", w.side.echoes)
	}
	if w.whole {
		w.to.number("update", int64(w.updates))
		w.self()
		w.to.text("description", w.Description())
		w.fault()
	}
}

// self lets a load turn the agent's references to itself into its new entity.
func (w walker) self() {
	if self := w.Self(); self != 0 {
		w.to.field("self", w.keys.entity, unsafe.Pointer(&self))
	}
}

func (w walker) fault() {
	if fault := w.Fault(); fault != nil {
		w.to.open("fault")
		w.to.text("agent", fault.Agent)
		w.to.text("state", fault.State)
		w.to.text("node", fault.Site.Name)
		w.to.text("file", fault.Site.File)
		w.to.number("line", int64(fault.Site.Line))
		w.to.number("column", int64(fault.Site.Column))
		w.to.text("cause", fault.Cause.Error())
		w.to.close()
	}
}

// variables walks the params among cells, or else the vars. A param that has
// the value which the file gives it is the file's to change.
func (w walker) variables(cells []cell, params bool) {
	if len(cells) == 0 {
		return
	}
	w.to.open(variablesKey(params))
	for _, c := range cells {
		if c.Param && params {
			w.to.value(c.Name, c.form, w.At(c.At), c.first())
		} else if !c.Param && !params {
			w.to.value(c.Name, c.form, w.At(c.At), nil)
		}
	}
	w.to.close()
}

func variablesKey(params bool) string {
	if params {
		return "params"
	}
	return "vars"
}

// slots walks the host's overrides. Slots with one tag have one choice.
func (w walker) slots() {
	for _, s := range w.keys.slots {
		link := w.LinkOf(s)
		if link == s.Links[0] {
			continue
		}
		w.to.open("slots")
		w.to.open(w.host.Program.Universe.Tags.Name(s.Slot))
		w.to.text("tree", w.keys.states[link.Tree.Root.ID].key)
		w.to.open("params")
		for _, argument := range link.Arguments {
			if *Cell[bool](w.Agent, argument.Given) {
				w.to.value(argument.Name, w.keys.forms[argument.Type], w.At(argument.At), nil)
			}
		}
		w.to.close()
		w.to.close()
		w.to.close()
	}
}

func (w walker) path(region *Region, suspended bool) {
	h := Cell[head](w.Agent, region.Head)
	w.to.open("path")
	w.to.source(region)
	w.to.text("status", h.status.String())
	if h.status == Running {
		live, l := int(h.entered), w.latchOf(region)
		if l.stage != 0 {
			live = int(l.base)
			w.latch(l)
		}
		w.to.openList("states")
		w.states(w.state(h.leaf), 0, int(h.entered), live, suspended)
		w.to.close()
	}
	if in := w.inboxOf(region); in != nil {
		w.inbox(in)
	}
	w.to.close()
}

func (w walker) latch(l latch) {
	w.to.open("latch")
	w.to.text("move", l.kind.key())
	w.to.number("base", int64(l.base))
	w.to.flag("exited", l.stage == stageEnter)
	if l.kind == moveSwitch {
		w.address("target", w.state(l.target), nil)
	}
	w.to.close()
}

func (k moveKind) key() string {
	return [...]string{moveSwitch: "switch", moveResume: "resume", moveReenter: "reenter", moveSucceed: "succeed", moveFail: "fail"}[k]
}

// address lists the keys that lead to s from below top, or from below the root of its path.
func (w walker) address(key string, s, top *State) {
	w.to.openList(key)
	w.steps(s, top)
	w.to.close()
}

func (w walker) steps(s, top *State) {
	if s != top && s.Parent != nil {
		w.steps(s.Parent, top)
		w.to.text("", w.keys.states[s.ID].key)
	}
}

// states walks the states from the given depth down to leaf.
func (w walker) states(leaf *State, base, entered, live int, suspended bool) {
	if leaf == nil || leaf.Depth < base {
		return
	}
	w.states(leaf.Parent, base, entered, live, suspended)
	w.to.open("")
	w.liveState(leaf, standing{leaf.Depth < entered, leaf.Depth >= live && leaf.Depth < entered, suspended})
	w.to.close()
}
