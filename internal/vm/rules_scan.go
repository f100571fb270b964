package vm

// Effects and transitions: section 7 of the execution rules.

import (
	"slices"

	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/trace"
)

// round is what one scan may consider.
type round struct {
	event  *payload.Event // on offer, or nil
	polled bool
	// These were made before the step began. Later ones wait for the next.
	requests, broadcasts int
}

// scanStep is step 3 of an update, once no handoff is latched.
func (f *frame) scanStep() {
	r := round{polled: true}
	f.askTasks()
	in := f.inboxOf(f.region)
	if in != nil {
		r.requests, r.broadcasts = len(in.requests), len(in.broadcasts)
	}
	f.runEffects(&r)
	if in == nil {
		f.scan(&r)
		return
	}
	f.rounds(in, &r)
	if r.requests+r.broadcasts > 0 && f.running() {
		in.requests = slices.Delete(in.requests, 0, r.requests)
		in.broadcasts = slices.Delete(in.broadcasts, 0, r.broadcasts)
	}
}

func (f *frame) rounds(in *inbox, r *round) {
	for f.running() && !f.latched() {
		r.event = f.offer(in)
		if r.event == nil && !r.polled {
			return
		}
		if r.event != nil && !in.offered {
			in.offered = true
			f.runEffects(r)
		}
		if p := f.side.probe(); p != nil && r.event != nil {
			p.noteRound(f, r.event)
		}
		winner, byEvent := f.scan(r)
		r.polled = r.polled && byEvent
		switch {
		case !f.running() || r.event == nil:
			return
		case byEvent:
			f.spend(in, winner)
		case winner == nil:
			in.endTurn()
		}
	}
}

// runEffects runs the effects of the round's event, or those that have none.
func (f *frame) runEffects(r *round) {
	if plan := f.path[f.entered()-1].Plan; plan != nil {
		f.runEach(plan.effects, r)
		return
	}
	for _, s := range f.path[:f.entered()] {
		f.runEach(s.Effects, r)
	}
}

func (f *frame) runEach(effects []*Rule, r *round) {
	for _, effect := range effects {
		if (effect.Trigger == OnEvent) != (r.event != nil) || !f.triggered(effect, r) || !f.holds(effect, r.event) {
			continue
		}
		f.oracle.giveUp()
		if f.traced() {
			f.traceRule(trace.EffectRan, effect, r.event, move{})
		}
		f.runEffect(effect, r.event)
	}
}

func (a *Agent) runEffect(effect *Rule, event *payload.Event) {
	a.spendAfter(effect)
	a.act(effect, event)
}

func (f *frame) scanOrder() []*Rule {
	entered := f.path[:f.entered()]
	if plan := entered[len(entered)-1].Plan; plan != nil {
		return plan.rules
	}
	f.rules = appendScanOrder(f.rules[:0], entered)
	return f.rules
}

// scan takes the first row that wins, and says whether the event on offer made it.
func (f *frame) scan(r *round) (winner *Rule, byEvent bool) {
	asked := Critical + 1 // requests down to this priority have been tried
	for _, rule := range f.scanOrder() {
		if r.requests > 0 && r.polled && rule.Priority < asked {
			if winner = f.tryRequests(r, asked-1, rule.Priority); winner != nil {
				return winner, false
			}
			asked = rule.Priority
		}
		if f.tryRow(rule, r) {
			return rule, rule.Trigger == OnEvent && rule.Delay == nil
		}
	}
	if r.requests > 0 && r.polled {
		winner = f.tryRequests(r, asked-1, Low)
	}
	return winner, false
}

// tryRow takes a row if it wins.
func (f *frame) tryRow(rule *Rule, r *round) bool {
	if rule.Delay != nil {
		return f.tryDelayed(rule, r)
	}
	var event *payload.Event
	if rule.Trigger == OnEvent {
		event = r.event
	}
	return f.triggered(rule, r) && f.holds(rule, event) && f.take(rule, event)
}

func (f *frame) triggered(rule *Rule, r *round) bool {
	switch rule.Trigger {
	case OnEvent:
		return r.event != nil && f.host.Program.Universe.Tags.Matches(r.event.Tag(), rule.Tag)
	case OnDelegate:
		return r.polled && r.broadcasts > 0 && slices.Contains(f.inboxOf(f.region).broadcasts[:r.broadcasts], rule.Tag)
	default:
		return r.polled && f.comesUp(rule)
	}
}

// holds tests a row's if, unless the plan has tested it in this update.
func (f *frame) holds(rule *Rule, event *payload.Event) bool {
	if known := f.pickup.rule; known != nil {
		if rule == known {
			f.pickup.rule = nil
		}
		return rule == known
	}
	if rule.ReadsEvent {
		f.run.event = event
	}
	return f.test(rule.If)
}

// act applies a row's set, then its do.
func (a *Agent) act(rule *Rule, event *payload.Event) {
	if rule.ReadsEvent {
		a.run.event = event
	}
	if rule.Set != nil {
		rule.Set(a)
	}
	for _, t := range rule.Do {
		a.runInstant(t)
	}
}

// take makes a row's transition, unless it is declined.
func (f *frame) take(rule *Rule, event *payload.Event) bool {
	m := f.resolve(rule, Unset)
	if m.kind == moveNone {
		return false
	}
	f.commit(rule, event, m)
	return true
}

func (f *frame) commit(rule *Rule, event *payload.Event, m move) {
	if f.oracle != nil {
		f.oracle.conclude(rule, m)
		return
	}
	f.spendAfter(rule)
	f.countTransition()
	if f.traced() {
		f.traceRule(trace.Transitioned, rule, event, m)
	}
	f.act(rule, event)
	if m.kind != moveStay {
		if rule.Delay != nil {
			event = nil // the event that armed the row had its turn long ago
		}
		f.handOff(m, event)
	}
}
