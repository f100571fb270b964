package vm

// The part of rebuilding that is about paths and states.

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/statetree-go/statetree/internal/form"
)

func (r *rebuilder) gone(what string) {
	if !r.Reselect {
		r.fail(fmt.Errorf("%w: %s", ErrStateGone, what))
	}
}

func (r *rebuilder) stateGone(parent *State, key, why string) {
	name := strings.TrimPrefix(strings.TrimPrefix(key, linkPrefix), slotPrefix)
	r.gone(strings.TrimPrefix(parent.Path()+"/"+name, "/") + why)
}

// surviving resolves the saved states below parent, as far as each is
// still there together with all that it holds.
func (r *rebuilder) surviving(parent *State, docs []form.Doc, holders []*State) (states []*State) {
	for _, doc := range docs {
		key := r.text(doc, "name")
		s := r.child(parent, key)
		if s == nil {
			r.stateGone(parent, key, "")
			break
		}
		if holds := r.doc(doc, "holds"); holds != nil {
			held := listOf[form.Doc](&r.reader, holds, "states")
			if s.Held == 0 {
				r.stateGone(parent, key, " is no longer pushed")
				break
			}
			if len(r.surviving(parent, held, append(holders, s))) < len(held) {
				break
			}
		}
		if !r.demand(!slices.Contains(holders, s), "a state holds itself") {
			break
		}
		states, parent, holders = append(states, s), s, nil
	}
	return states
}

// path reports false for a path of a tree that the region no longer runs.
func (r *rebuilder) path(region *Region, in form.Doc, suspended bool) bool {
	h := Cell[head](r.Agent, region.Head)
	*h = head{status: r.status(in, "status", Faulted)}
	docs := listOf[form.Doc](&r.reader, in, "states")
	if h.status == Running {
		if !r.demand(len(docs) > 0 && !r.flag(docs[0], "waiting"), "a running tree is in no state") || !r.chooseRoot(region, r.text(docs[0], "name")) {
			r.demand(region.Index > 0, "the path is of another tree")
			return false
		}
		root := r.rootOf(region)
		states := append([]*State{root}, r.surviving(root, docs[1:], nil)...)
		cut := len(states) < len(docs) || r.reload.wasCut(in)
		m, latched := r.latch(in, states, docs)
		if latched && (cut || m.leaf == nil) {
			states, cut, latched = states[:min(m.base, len(states))], true, false
		}
		if cut {
			r.reselect = append(r.reselect, region)
			r.reload.noteCut(in, len(states))
		}
		if !latched {
			m = move{base: len(states)}
		}
		h.leaf, h.entered = states[len(states)-1].ID, uint16(r.liveStates(states, docs, m, suspended))
		if latched {
			r.demand(m.base <= int(h.entered), "a handoff leaves states that wait")
			r.relatch(region, m, r.flag(r.doc(in, "latch"), "exited"))
		}
	}
	r.inbox(region, in)
	return true
}

// latch reads a latched handoff. Its leaf is nil if that is gone.
func (r *rebuilder) latch(path form.Doc, states []*State, docs []form.Doc) (m move, latched bool) {
	in := r.doc(path, "latch")
	base := r.number(in, "base")
	if in == nil || !r.demand(base > 0 && base < int64(len(docs)), "a handoff leaves no state") {
		return m, false
	}
	m = move{kind: r.move(in, "move", moveSwitch, moveResume, moveReenter, moveSucceed, moveFail), base: int(base)}
	if len(states) < len(docs) {
		return m, true
	}
	switch above := states[base-1]; m.kind {
	case moveSwitch:
		if m.leaf = r.find(states[0], in, "target"); m.leaf == nil {
			r.gone(strings.Join(listOf[string](&r.reader, in, "target"), "/"))
		} else if !r.demand(above.Contains(m.leaf) && m.leaf != above && m.leaf.Tree == above.Tree, "a handoff leads elsewhere") {
			m.leaf = nil
		}
	case moveSucceed, moveFail:
		if r.demand(above.IsRoot(), "a handoff ends no tree") {
			m.leaf = above
		}
	default:
		if holds := r.doc(docs[base], "holds"); r.demand(holds != nil, "a handoff returns to nothing") {
			held := append([]*State{above}, r.surviving(above, listOf[form.Doc](&r.reader, holds, "states"), nil)...)
			m.leaf = held[len(held)-1]
		}
	}
	return m, true
}

func (r *rebuilder) relatch(region *Region, m move, exited bool) {
	if region.Latch == 0 {
		r.arrivals = append(r.arrivals, arrival{region, m})
		return
	}
	l := Cell[latch](r.Agent, region.Latch)
	if *l = (latch{m.leaf.ID, uint16(m.base), m.kind, stageExit}); exited {
		l.stage = stageEnter
	}
}

// liveStates reads states that have been resolved, of which a handoff has left those
// from its base on. It returns the depth of the first that waits.
func (r *rebuilder) liveStates(states []*State, docs []form.Doc, handoff move, suspended bool) (entered int) {
	for i, s := range states {
		at := standing{entered: !r.flag(docs[i], "waiting"), suspended: suspended}
		r.demand(at.entered || !s.IsRoot(), "a linked tree has not started")
		if at.entered && r.demand(i == 0 || entered == s.Depth, "a state is entered below one that waits") {
			entered, at.left = s.Depth+1, handoff.kind != moveNone && s.Depth >= handoff.base
		}
		if r.err != nil {
			break
		}
		r.liveState(s, docs[i], at, at.left && handoff.kind == moveSwitch && s.Contains(handoff.leaf))
	}
	if last := len(states) - 1; last >= 0 && last == len(docs)-1 && len(states[last].Children) > 0 && r.flag(docs[last], "childless") {
		r.grown = append(r.grown, states[last])
	}
	return entered
}

func (r *rebuilder) liveState(s *State, in form.Doc, at standing, restarting bool) {
	own := &r.keys.states[s.ID]
	paired := r.pair(own, r.doc(in, "sums"))
	if at.entered {
		r.progress(s, in)
		if s.IsRoot() {
			r.root(s, own, in)
		}
		for _, t := range s.Outputs {
			if t.Template != nil {
				t.DataType.Copy(r.DataOf(t), t.Template)
			}
		}
		timers, armed := paired.rekeyed(r.doc(in, "timers")), paired.rekeyed(r.doc(in, "armed"))
		for i := 0; i < len(s.Timed) && !at.left; i++ {
			r.rule(s.Timed[i], own.timers[i], timers, armed, at.suspended)
		}
	}
	r.rows(own.rows, savedRows{paired.rekeyed(r.doc(in, "rows")), paired}, at, !at.entered || restarting || r.flag(in, "entering") && !at.left)
	if at.entered {
		r.placeCursor(&s.Enter)
		r.placeCursor(&s.Body)
	}
	if holds := r.doc(in, "holds"); holds != nil && r.demand(s.Held != 0, "a root holds states") {
		docs := listOf[form.Doc](&r.reader, holds, "states")
		states := r.surviving(s.Parent, docs, nil)
		h := held{by: r.move(holds, "return", moveResume, moveReenter), leaf: s.Parent.ID}
		if h.entered = uint16(r.liveStates(states, docs, move{}, true)); len(states) > 0 {
			h.leaf = states[len(states)-1].ID
		}
		*Cell[held](r.Agent, s.Held) = h
	}
}

func (r *rebuilder) progress(s *State, in form.Doc) {
	fl := flags(r.status(in, "result", Failed))
	for _, named := range flagKeys() {
		if r.flag(in, named.key) {
			fl |= named.flag
		}
	}
	r.demand(fl.result() != Running && (fl&(flagFinished|flagPassOver) == 0 || fl.result() != Unset), "a state has finished with no result")
	if fl&flagEntering != 0 && len(s.Enter.Tasks) == 0 {
		fl = 0 // it has no Entry now
	}
	if len(s.Tasks) > 0 || len(s.Links) > 0 { // the others have no flags of their own
		*r.flags(s) = fl
	}
	if s.Repeat {
		*Cell[uint32](r.Agent, s.Passes) = uint32(r.number(in, "pass"))
	}
}

func (r *rebuilder) root(s *State, own *stateKeys, in form.Doc) {
	if s != r.Top().Root {
		r.variables(own.cells, in)
	}
	for i := 0; own.link != nil && i < len(own.link.Arguments); i++ {
		argument := &own.link.Arguments[i]
		*Cell[bool](r.Agent, argument.Taken) = r.flag(r.doc(in, "overridden"), argument.Name)
	}
	for _, cooldown := range listOf[form.Doc](&r.reader, in, "cooldowns") {
		cooled := r.find(s, cooldown, "state")
		if cooled == nil || cooled.Tree != s.Tree {
			continue
		}
		key := r.text(cooldown, "row")
		if t := r.keys.states[cooled.ID].byKey[key]; t != nil && t.Flow == FlowCooldown {
			r.setTimer(t.Place, cooldown, "left", false)
		} else if key == "" && cooled.Cooldown != nil {
			r.setTimer(cooled.ReadyAt, cooldown, "left", false)
		}
	}
}

// setTimer reports false if the timer was not saved.
func (r *rebuilder) setTimer(at Offset, in form.Doc, key string, suspended bool) bool {
	switch word, _ := in[key].(string); {
	case in[key] == nil:
		return false
	case word == neverKey:
		*r.timer(at) = never
	case suspended:
		*r.timer(at) = time.Duration(r.number(in, key))
	default:
		*r.timer(at) = r.dueIn(time.Duration(r.number(in, key)) - r.origin)
	}
	return true
}

func (r *rebuilder) rule(rule *Rule, key string, timers, armed form.Doc, suspended bool) {
	if !r.setTimer(rule.Timer, timers, key, suspended) {
		*r.timer(rule.Timer), r.timers = never, append(r.timers, rule)
	}
	if rule.Delay == nil || !rule.ReadsEvent || *r.timer(rule.Timer) == never {
		return
	}
	event, ok := r.event(r.doc(armed, key))
	if ok && r.host.Program.Universe.Tags.Matches(event.Tag(), rule.Tag) {
		r.needSide().armed = append(r.needSide().armed, armedEvent{rule, event})
	} else {
		*r.timer(rule.Timer) = never
	}
}
