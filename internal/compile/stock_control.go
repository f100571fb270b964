package compile

// The stock tasks that deal with plans and commands.

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/vm"
)

// plannedStep is one step of a row.
type plannedStep struct {
	*step
	with *syntax.Node
	call vm.Call // with the constants
	fill []func(agent, *vm.Call)
}

func (b *builder) stockPlan(r *row) {
	b.needAgenda()
	list := r.args
	if list == nil || list.Kind == syntax.Map && list.Get("tree") == nil {
		list = b.need(r, b.fields(r, "steps"), "steps")
	}
	items := []*syntax.Node{list}
	if list.Kind == syntax.List {
		items = list.Items
	}
	if len(items) > vm.MaxSteps {
		b.problems.Error(list.Pos, "too-large", "a plan can have at most %d steps", vm.MaxSteps).Hint("join some of them in one tree")
		items = nil
	}
	var planned []plannedStep
	for _, item := range items {
		if s := b.findStep(r.tree, item); s != nil {
			planned = append(planned, plannedStep{step: s, with: item.Get("with")})
			r.steps = append(r.steps, s)
		}
	}
	replace := r.name == "dispatch"
	r.Instant = true
	r.build = func(sc scope) {
		for i := range planned {
			planned[i].compile(sc)
		}
	}
	r.Enter = func(_ unsafe.Pointer, a agent) vm.Status {
		if a.OpenPlan(len(planned), replace, nil) != nil {
			return vm.Failed
		}
		for i := range planned {
			call := a.AddStep(planned[i].call)
			for _, fill := range planned[i].fill {
				fill(a, call)
			}
		}
		a.ClosePlan()
		return vm.Succeeded
	}
}

func (p *plannedStep) compile(sc scope) {
	p.call = p.callable.Call()
	if !p.with.Mapping(sc.problems, "`with`") || p.tree.namesMissing {
		return
	}
	params := p.callable.Params()
	var names []string
	for _, v := range params {
		names = append(names, v.Name)
	}
	for _, pair := range p.with.Pairs {
		at := slices.Index(names, pair.Key.Text)
		if at < 0 {
			sc.problems.Error(pair.Key.Pos, "unknown-name", "%s has no param %q", p.tree.Name, pair.Key.Text).
				Hint("a step's vars are the blackboard's, so `with` gives only its params").Suggest(pair.Key.Text, names)
			continue
		}
		switch e := sc.compiler().Value(pair.Value, params[at].Type); {
		case !e.Valid():
		case e.Const:
			sc.compiler().Store(e, params[at].Type, p.call.OwnArgument(at), pair.Value.Pos)
		default:
			store := e.Storer(params[at].Type, expr.SiteAt("with", pair.Value.Pos))
			p.fill = append(p.fill, func(a agent, call *vm.Call) { store(a, call.OwnArgument(at)) })
			p.tree.variables[pair.Key.Text].secret = p.tree.variables[pair.Key.Text].secret || e.Secret
		}
	}
}

// awaiting is the data of await_plan: the serial of the plan that was the latest at its Enter.
type awaiting struct{ Plan uint32 }

func (b *builder) stockAwaitPlan(r *row) {
	b.needAgenda()
	b.fields(r)
	r.Ticking, r.DataType = vm.TickPolls, b.universe.Of(reflect.TypeFor[awaiting]())
	r.Template = r.DataType.New()
	b.wantValue(r.state, &r.Data, r.DataType)
	r.Tick = func(data unsafe.Pointer, a agent) vm.Status { return a.PlanResult((*awaiting)(data).Plan) }
	r.Enter = func(data unsafe.Pointer, a agent) vm.Status {
		(*awaiting)(data).Plan = a.PlanSerial()
		return a.PlanResult(a.PlanSerial())
	}
}

func (b *builder) stockCancelCommand(r *row) {
	reason := vm.ReasonCanceled
	if n := b.fields(r, "reason")("reason"); n != nil {
		reason = b.universe.Tags.Name(b.readTag(n))
	}
	r.Instant = true
	r.Enter = func(_ unsafe.Pointer, a agent) vm.Status { return vm.StatusOf(a.CancelRunning(reason)) }
}
