package compile

// The stock tasks. Their constants live in closures and not in an agent's
// block, so most of them take only the byte of their mark.

import (
	"math"
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

type agent = *vm.Agent

func (b *builder) readStock(r *row) {
	switch r.name {
	case "wait":
		b.stockWait(r)
	case "wait_until":
		b.stockWaitUntil(r)
	case "wait_for":
		b.stockWaitFor(r)
	case "set":
		b.stockSet(r)
	case "log":
		b.stockLog(r)
	case "send":
		b.stockSend(r)
	case "broadcast", "listen":
		b.stockDelegate(r)
	case "move":
		b.stockMove(r)
	case "call":
		b.stockCall(r)
	case "run":
		b.stockRun(r)
	case "dispatch", "enqueue":
		b.stockPlan(r)
	case "await_plan":
		b.stockAwaitPlan(r)
	case "cancel_command":
		b.stockCancelCommand(r)
	case "mock":
		b.stockMock(r)
	case "succeed", "fail":
		b.fields(r)
		result := vm.StatusOf(r.name == "succeed")
		r.Instant, r.Enter = true, func(unsafe.Pointer, agent) vm.Status { return result }
	default:
		b.fields(r) // idle has no hooks
	}
}

func succeededIf(done bool) vm.Status {
	if done {
		return vm.Succeeded
	}
	return vm.Running
}

// always makes an action the whole of an instant task.
func always(action func(agent)) vm.Hook {
	return func(_ unsafe.Pointer, a agent) vm.Status {
		if action != nil {
			action(a)
		}
		return vm.Succeeded
	}
}

func (b *builder) stockWait(r *row) {
	field := b.fields(r, "for", "jitter")
	r.Ticking = vm.TickOnTimer
	r.state.want(&r.Timer, 8, plain)
	r.build = func(sc scope) {
		period, timer := sc.duration(b.need(r, field, "for"), "`for`"), r.Timer
		if jitter := field("jitter"); jitter != nil {
			period = jittered(period, sc.duration(jitter, "`jitter`"))
		}
		r.Enter = func(_ unsafe.Pointer, a agent) vm.Status {
			due := a.In(period(a))
			*vm.Cell[time.Duration](a, timer) = due
			return succeededIf(a.Due(due))
		}
		r.Tick = func(_ unsafe.Pointer, a agent) vm.Status {
			return succeededIf(a.Due(*vm.Cell[time.Duration](a, timer)))
		}
	}
}

// conditionOf is the argument of a node whose one field is a condition, which may itself be a mapping.
func (b *builder) conditionOf(r *row) *syntax.Node {
	if r.args == nil || r.args.Get("condition") != nil {
		return b.need(r, b.fields(r, "condition"), "condition")
	}
	return r.args
}

func (b *builder) stockWaitUntil(r *row) {
	r.Ticking = vm.TickPolls
	r.build = func(sc scope) {
		cond := sc.condition(b.conditionOf(r))
		r.Cond = cond
		r.Enter = func(_ unsafe.Pointer, a agent) vm.Status { return succeededIf(a.Heeded(cond).Test(a)) }
		r.Tick, r.Reads = r.Enter, cond.Reads
	}
}

func (b *builder) stockWaitFor(r *row) {
	tag := b.eventTag(r.tree, b.need(r, b.fields(r, "event"), "event"))
	r.Ticking = vm.TickOnEvents
	r.Tick = func(_ unsafe.Pointer, a agent) vm.Status { return succeededIf(a.FindEvent(tag, false) != nil) }
}

func (b *builder) stockSet(r *row) {
	r.Instant = true
	if r.args == nil {
		b.problems.Error(r.pos, "unbound-input", "set needs something to assign").Hint("write set: {name: value}")
	}
	r.build = func(sc scope) { r.Enter = always(sc.compiler().Assignments(r.args)) }
}

func (b *builder) stockLog(r *row) {
	field := b.fields(r, "text")
	r.Instant = true
	r.build = func(sc scope) {
		text := sc.compiler().Text(b.need(r, field, "text")).String
		r.Enter = always(func(a agent) { a.Log(text(a)) })
	}
}

func (b *builder) stockSend(r *row) {
	field := b.fields(r, "event", "with")
	name := b.need(r, field, "event")
	tag := b.eventTag(r.tree, name)
	r.Instant = true
	r.build = func(sc scope) {
		var fill []func(agent, *payload.Event)
		if tag != 0 {
			EachField(b.program.ShapeOf(tag), name.Text, field("with"), b.problems, func(to *payload.Field, n *syntax.Node) {
				if e := sc.compiler().Value(n, to.Type); e.Valid() {
					store := e.Storer(to.Type, expr.SiteAt("send", n.Pos))
					fill = append(fill, func(a agent, event *payload.Event) { store(a, to.Own(event)) })
				}
			})
		}
		r.Enter = func(_ unsafe.Pointer, a agent) vm.Status {
			event := a.Draft(tag)
			for _, f := range fill {
				f(a, event)
			}
			return vm.StatusOf(a.Send(event) == nil)
		}
	}
}

func (b *builder) stockDelegate(r *row) {
	delegate := b.delegate(r.tree, b.need(r, b.fields(r, "delegate"), "delegate"))
	if r.name == "broadcast" {
		r.Instant, r.Enter = true, always(func(a agent) { a.Broadcast(delegate) })
		return
	}
	r.Enter = func(_ unsafe.Pointer, a agent) vm.Status {
		a.Listen(delegate)
		return vm.Running
	}
	r.Hear = func(unsafe.Pointer, agent, value.Tag) vm.Status { return vm.Succeeded }
}

func (b *builder) stockMove(r *row) {
	field := b.fields(r, "position", "to", "speed", "within")
	r.build = func(sc scope) {
		c := sc.compiler()
		place := c.Place(b.need(r, field, "position"))
		if place.Valid() && place.Type.Kind != value.KindVec {
			b.problems.Error(field("position").Pos, "type-mismatch", "move needs a vec to move, and this is %s", place.Type.Phrase())
		}
		number := func(name string, absent float64) func(agent) float64 {
			if n := field(name); n != nil {
				return c.Value(n, value.Float).Float
			}
			return func(agent) float64 { return absent }
		}
		at, to, speed, within := place.Addr, c.Value(b.need(r, field, "to"), value.Vector).Vec, number("speed", 1), number("within", 0)
		r.Enter = func(_ unsafe.Pointer, a agent) vm.Status {
			return succeededIf(to(a).Sub(*(*value.Vec)(at(a))).Length() <= within(a))
		}
		r.Tick = func(_ unsafe.Pointer, a agent) vm.Status {
			step := math.Max(0, speed(a)*(float64(a.Delta())/float64(time.Second)))
			return succeededIf(moveToward((*value.Vec)(at(a)), to(a), step, within(a)))
		}
	}
}

// moveToward reports whether position is within reach of the goal afterwards.
func moveToward(position *value.Vec, goal value.Vec, step, reach float64) bool {
	way := goal.Sub(*position)
	distance := way.Length()
	switch {
	case distance <= reach:
		return true
	case distance-step <= 1e-9*step: // rounding must not cost another update
		*position = goal
		return true
	}
	*position = position.Add(way.Scale(step / distance))
	return distance-step <= reach
}
