package vm

// The records that a tracer is sent, and the agent's log.

import (
	"context"
	"log/slog"

	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/trace"
)

// SetTracer sends the agent's records to tracer, or nowhere for nil.
func (a *Agent) SetTracer(tracer trace.Tracer) {
	if p := a.side.probe(); p != nil {
		p.inner = tracer
	} else if tracer != nil || a.side != nil {
		a.needSide().tracer, a.side.last = tracer, nil
	}
}

func (a *Agent) traced() bool { return a.side != nil && (a.side.tracer != nil || a.side.tap != nil) }

func (a *Agent) emitRecord(record trace.Record) {
	record.Time = a.Elapsed()
	if tap := a.side.tap; tap != nil {
		tap.Records = append(tap.Records, record)
	}
	if a.side.tracer != nil {
		a.side.tracer.Trace(record)
	}
}

func (a *Agent) traceState(kind trace.Kind, s *State, result Status) {
	if a.traced() && (!s.IsRoot() || kind == trace.Started || kind == trace.StateFinished) {
		a.emitRecord(trace.Record{Kind: kind, State: a.side.paths.of(s), Row: s.Site.Row(), Result: result.result()})
	}
}

func (a *Agent) traceTask(kind trace.Kind, t *Task, result Status) {
	// The nodes that only steer a behavior tree come and go in every cycle.
	if a.traced() && (t.Flow == FlowLeaf || t.Flow == FlowRun) {
		a.emitRecord(trace.Record{Kind: kind, State: a.side.paths.of(t.State), Row: t.Site.Row(), Result: result.result()})
	}
}

func (a *Agent) traceText(kind trace.Kind, text string) {
	if a.traced() {
		a.emitRecord(trace.Record{Kind: kind, State: a.side.paths.of(a.Deepest()), Text: text})
	}
}

func (a *Agent) traceEnd(status Status) {
	if !a.traced() {
		return
	}
	text := status.String()
	if fault := a.Fault(); fault != nil {
		text += ": " + fault.Error()
	}
	// The tree has ended, so a tracer that panics here has nothing left to fault.
	a.attempt(func() { a.emitRecord(trace.Record{Kind: trace.Ended, Result: status.result(), Text: text}) })
}

func (f *frame) traceRule(kind trace.Kind, rule *Rule, event *payload.Event, m move) {
	f.reach(&rule.Site)
	transition := trace.Transition{Source: f.side.paths.of(f.deepestOf(f.head)), Row: rule.Site.Row(), Cause: rule.Cause}
	transition.Action, transition.Target = m.describe()
	if event != nil && rule.Trigger == OnEvent {
		transition.Event = event.Describe(f.host.Program.Universe)
	}
	if m.kind == moveStay {
		transition.Target = transition.Source
	}
	if kind == trace.Transitioned {
		f.side.last = &transition
		if p := f.side.probe(); p != nil {
			p.noteWinner(f, rule, event, m)
		}
	}
	f.emitRecord(trace.Record{Kind: kind, State: f.side.paths.of(rule.State), Transition: transition})
}

func (m move) describe() (action, target string) {
	actions := [...]string{
		moveStay: "stay", moveSwitch: "to", movePush: "push", movePushAfresh: "push",
		moveResume: "return", moveReenter: "return", moveSucceed: "succeed", moveFail: "fail",
	}
	return actions[m.kind], m.leaf.Path()
}

// Logger is where the agent's log lines go.
func (a *Agent) Logger() *slog.Logger {
	if a.host.Logger != nil {
		return a.host.Logger
	}
	return slog.Default()
}

// Log writes one of the tree's own messages.
func (a *Agent) Log(message string) {
	a.traceText(trace.Logged, message)
	ctx := context.Background()
	if logger := a.Logger(); logger.Enabled(ctx, slog.LevelInfo) {
		logger.LogAttrs(ctx, slog.LevelInfo, message, slog.String("agent", a.name()))
	}
}
