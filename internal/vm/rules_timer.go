package vm

// The timers of after, every and delay: section 7 of the execution rules.

import (
	"time"

	"github.com/statetree-go/statetree/internal/payload"
)

// comesUp is the trigger of a continuous row, an after or an every.
func (a *Agent) comesUp(rule *Rule) bool {
	return rule.Trigger == Continuous || a.Due(*a.timer(rule.Timer)) && (rule.Trigger == After || a.useBeat(rule))
}

// useBeat moves an every row to its first beat after now.
func (a *Agent) useBeat(rule *Rule) bool {
	a.nextBeat(rule.Timer, rule.Period(a))
	return true
}

func (a *Agent) nextBeat(timer Offset, period time.Duration) {
	due, period := a.timer(timer), max(period, 1)
	beat := *due
	if late := a.now - beat; late >= period { // a division is slow, and beats are seldom missed
		beat = a.now - late%period
	}
	*due = later(beat, period)
}

// spendAfter keeps an after row that has run or won from holding again.
func (a *Agent) spendAfter(rule *Rule) {
	if rule.Trigger == After {
		*a.timer(rule.Timer) = never
	}
}

// tryDelayed arms a row with a delay, or takes it once its time has come.
func (f *frame) tryDelayed(rule *Rule, r *round) bool {
	due := f.timer(rule.Timer)
	if *due == never {
		if f.triggered(rule, r) && f.holds(rule, r.event) {
			f.arm(rule, r.event)
		}
		return false
	}
	ready := f.Due(*due)
	if !r.polled || !ready && rule.Trigger != Continuous {
		return false
	}
	var event *payload.Event
	if rule.ReadsEvent {
		event = f.side.takeArmed(rule)
	}
	holds := f.pickup.rule != nil || f.holds(rule, event) // a plan gets that far only while it does
	if ready || !holds {
		*due = never
	}
	return ready && holds && f.take(rule, event)
}

func (f *frame) arm(rule *Rule, event *payload.Event) {
	f.oracle.giveUp()
	*f.timer(rule.Timer) = min(f.In(rule.Delay(f.Agent)), never-1)
	if rule.ReadsEvent {
		f.side.armed = append(f.side.armed, armedEvent{rule, *event})
	}
}

func (a *Agent) startTimers(s *State) {
	for _, r := range s.Timed {
		a.startTimer(r)
	}
}

func (a *Agent) startTimer(r *Rule) {
	due := never // a delay is not armed yet
	if r.Period != nil {
		due = a.In(r.Period(a))
	}
	*a.timer(r.Timer) = due
}
