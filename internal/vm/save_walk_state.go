package vm

// The part of the walk that is about one state, with its flags and timers.

import "time"

func (w walker) liveState(s *State, at standing) {
	own := &w.keys.states[s.ID]
	w.to.text("name", own.key)
	w.to.flag("waiting", !at.entered)
	w.to.flag("childless", w.whole && len(s.Children) == 0)
	if at.entered {
		w.progress(s)
		if s.IsRoot() {
			w.root(s, own)
		}
		if !at.left && len(s.Timed) > 0 {
			w.rules(s, own, at.suspended)
		}
	}
	if len(own.rows) > 0 {
		w.to.open("rows")
		w.rows(own.rows, at)
		w.to.close()
	}
	if w.whole {
		w.wordings(own, at.entered)
	}
	if h := w.heldBy(s); h != nil {
		w.to.open("holds")
		w.to.text("return", h.by.key())
		w.to.openList("states")
		w.states(w.state(h.leaf), s.Depth, int(h.entered), int(h.entered), true)
		w.to.close()
		w.to.close()
	}
}

// flagKeys names the flags of a state, apart from its result.
func flagKeys() [5]namedFlag {
	return [...]namedFlag{{"entering", flagEntering}, {"finished", flagFinished}, {"unannounced", flagNews}, {"pass_over", flagPassOver}, {"spent", flagSpent}}
}

type namedFlag struct {
	key  string
	flag flags
}

func (w walker) progress(s *State) {
	if fl := *w.flags(s); fl != 0 {
		w.status("result", fl.result())
		for _, named := range flagKeys() {
			w.to.flag(named.key, fl&named.flag != 0)
		}
	}
	if s.Repeat {
		w.to.number("pass", int64(*Cell[uint32](w.Agent, s.Passes)))
	}
}

func (w walker) status(key string, status Status) {
	if status != Unset {
		w.to.text(key, status.String())
	}
}

func (w walker) root(s *State, own *stateKeys) {
	if s != w.Top().Root { // whose variables outlast its run
		w.variables(own.cells, false)
		w.variables(own.cells, true)
	}
	if own.link != nil && len(own.link.Arguments) > 0 {
		w.to.open("overridden")
		for _, argument := range own.link.Arguments {
			w.to.flag(argument.Name, *Cell[bool](w.Agent, argument.Taken))
		}
		w.to.close()
	}
	for _, cooled := range own.cooled {
		w.cooldown(cooled, "", cooled.ReadyAt)
	}
	for _, t := range own.cooledRows {
		w.cooldown(t.State, w.keys.rows[t.ID].key, t.Place)
	}
}

func (w walker) cooldown(s *State, row string, at Offset) {
	if w.Due(*w.timer(at)) {
		return
	}
	w.to.openList("cooldowns")
	w.to.open("")
	w.address("state", s, s.Tree.Root)
	w.to.text("row", row)
	w.timeLeft("left", at, false)
	w.to.close()
	w.to.close()
}

const neverKey = "never"

// timeLeft walks a timer as the time until it is due, which a suspended one holds already.
func (w walker) timeLeft(key string, at Offset, suspended bool) {
	switch due := *w.timer(at); {
	case due == never:
		w.to.text(key, neverKey)
	case suspended:
		w.to.number(key, int64(due))
	default:
		w.to.number(key, int64(due-w.now+w.origin))
	}
}

func (w walker) rules(s *State, own *stateKeys, suspended bool) {
	w.to.open("timers")
	for i, rule := range s.Timed {
		w.timeLeft(own.timers[i], rule.Timer, suspended)
	}
	w.to.close()
	for i := 0; w.side != nil && len(w.side.armed) > 0 && i < len(s.Timed); i++ {
		for n := range w.side.armed {
			if armed := &w.side.armed[n]; armed.rule == s.Timed[i] {
				w.to.open("armed")
				w.event(own.timers[i], &armed.event)
				w.to.close()
			}
		}
	}
}

// dueIn is the inverse of timeLeft for a timer that is set.
func (a *Agent) dueIn(left time.Duration) time.Duration {
	return min(later(a.now, max(left, -never/2)), never-1)
}
