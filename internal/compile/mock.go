package compile

import (
	"errors"
	"unsafe"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// errMock is what a stand-in panics with when it is told to.
var errMock = errors.New("a stand-in was told to panic")

// script is when and how a stand-in finishes.
type script struct {
	ticks  func(agent) int64 // nil for never
	result vm.Status         // Faulted for a panic
}

func (b *builder) readScript(sc scope, ticks, result *syntax.Node) script {
	s := script{result: vm.Succeeded}
	if ticks != nil {
		s.ticks = sc.compiler().Value(ticks, value.Int).Int
	}
	if choice := result.Choice(b.problems, "`result`", "success", "failure", "panic"); choice > 0 {
		s.result = []vm.Status{1: vm.Failed, 2: vm.Faulted}[choice]
	}
	return s
}

func (s script) after(a agent, count int64) vm.Status {
	if s.ticks == nil || count < s.ticks(a) {
		return vm.Running
	}
	if s.result == vm.Faulted {
		panic(errMock)
	}
	return s.result
}

func (b *builder) stockMock(r *row) {
	field := b.fields(r, "name", "ticks", "result", "hooks")
	r.spec = &catalog.Node{
		Name: "mock", Data: value.Int, Template: value.Int.New(),
		Fields: []catalog.Field{{Name: "count", Role: catalog.Output, Type: value.Int}},
	}
	r.Template = r.spec.Template
	r.build = func(sc scope) {
		name := func(agent) string { return "mock" }
		if n := field("name"); n != nil {
			name = sc.compiler().Text(n).String
		}
		say := func(what string) vm.Notice {
			return func(_ unsafe.Pointer, a agent) { a.Log(name(a) + "." + what) }
		}
		enter, tick := say("enter"), say("tick")
		if r.Exit = say("exit"); r.usage == asEvaluator {
			enter, r.Exit = say("start"), say("stop")
		}
		plot := b.readScript(sc, field("ticks"), field("result"))
		if r.usage == asEvaluator && plot.result != vm.Faulted {
			plot.ticks = nil // an evaluator has no result
		}
		r.Enter = func(node unsafe.Pointer, a agent) vm.Status {
			enter(node, a)
			return plot.after(a, 0)
		}
		r.Tick = func(node unsafe.Pointer, a agent) vm.Status {
			tick(node, a)
			count := (*int64)(node)
			*count++
			return plot.after(a, *count)
		}
		if field("hooks").Bool(b.problems, "`hooks`", false) {
			completed := say("completed")
			r.Suspend, r.Resume = say("suspend"), say("resume")
			r.Completed = func(node unsafe.Pointer, a agent, _ vm.Status, _ *vm.State) { completed(node, a) }
		}
	}
}
