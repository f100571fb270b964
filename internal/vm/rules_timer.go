package vm

// The timers of after, every and delay: section 7 of the execution rules.

import (
	"time"

	"github.com/statetree-go/statetree/internal/payload"
)

// comesUp is the trigger of a continuous row, an after or an every.
func (a *Agent) comesUp(rule *Rule) bool {
	return rule.Trigger == Continuous || a.Due(*a.Timer(rule.Timer)) && (rule.Trigger == After || a.useBeat(rule))
}

// useBeat moves an every row to its first beat after now.
func (a *Agent) useBeat(rule *Rule) bool {
	a.nextBeat(rule.Timer, rule.Period(a))
	return true
}

func (a *Agent) nextBeat(timer Offset, period time.Duration) {
	due, period := a.Timer(timer), max(period, 1)
	beat := *due
	if late := a.Now - beat; late >= period { // a division is slow, and beats are seldom missed
		beat = a.Now - late%period
	}
	*due = Later(beat, period)
}

// spendAfter keeps an after row that has run or won from holding again.
func (a *Agent) spendAfter(rule *Rule) {
	if rule.Trigger == After {
		*a.Timer(rule.Timer) = Never
	}
}

// tryDelayed arms a row with a delay, or takes it once its time has come.
func (f *Frame) tryDelayed(rule *Rule, r *round) bool {
	due := f.Timer(rule.Timer)
	if *due == Never {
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
		event = f.Side.takeArmed(rule)
	}
	holds := f.pickup.rule != nil || f.holds(rule, event) // a plan gets that far only while it does
	if ready || !holds {
		*due = Never
	}
	return ready && holds && f.take(rule, event)
}

func (f *Frame) arm(rule *Rule, event *payload.Event) {
	f.oracle.giveUp()
	*f.Timer(rule.Timer) = min(f.In(rule.Delay(f.Agent)), Never-1)
	if rule.ReadsEvent {
		f.Side.Armed = append(f.Side.Armed, ArmedEvent{rule, *event})
	}
}

func (a *Agent) startTimers(s *State) {
	for _, r := range s.Timed {
		a.StartTimer(r)
	}
}

// StartTimer sets a row's timer as entering its state does.
func (a *Agent) StartTimer(r *Rule) {
	due := Never // a delay is not armed yet
	if r.Period != nil {
		due = a.In(r.Period(a))
	}
	*a.Timer(r.Timer) = due
}
