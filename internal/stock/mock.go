package stock

import (
	"errors"
	"unsafe"

	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// errMock is what a stand-in panics with when it is told to.
var errMock = errors.New("a stand-in was told to panic")

var scriptResults = []string{"success", "failure", "panic"}

// Script is when and how a mock, or the stand-in for a game's node, finishes.
type Script struct {
	Ticks  func(*vm.Agent) int64 // nil for never
	result vm.Status             // Faulted for a panic
}

// ReadScript takes nil for a value that is absent.
func ReadScript(c *expr.Compiler, ticks, result *syntax.Node) Script {
	s := Script{result: vm.Succeeded}
	if ticks != nil {
		s.Ticks = c.Value(ticks, value.Int).Int
	}
	if choice := result.Choice(c.Problems, "`result`", scriptResults...); choice > 0 {
		s.result = []vm.Status{1: vm.Failed, 2: vm.Faulted}[choice]
	}
	return s
}

// After is the status after so many ticks.
func (s Script) After(a *vm.Agent, count int64) vm.Status {
	if s.Ticks == nil || count < s.Ticks(a) {
		return vm.Running
	}
	if s.result == vm.Faulted {
		panic(errMock)
	}
	return s.result
}

func readMock(r *row) {
	r.compiler.ReserveData(value.Int, "count")
	r.build = func(sc Scope) {
		name := sc.Expr().Text(r.field("name")).String
		say := func(what string) vm.Notice {
			return func(_ unsafe.Pointer, a agent) { a.Log(name(a) + "." + what) }
		}
		enter, tick := say("enter"), say("tick")
		if r.Exit = say("exit"); r.AsEvaluator {
			enter, r.Exit = say("start"), say("stop")
		}
		script := ReadScript(sc.Expr(), r.field("ticks"), r.field("result"))
		if r.AsEvaluator && script.result != vm.Faulted {
			script.Ticks = nil // an evaluator has no result
		}
		r.Enter = func(node unsafe.Pointer, a agent) vm.Status {
			enter(node, a)
			return script.After(a, 0)
		}
		r.Tick = func(node unsafe.Pointer, a agent) vm.Status {
			tick(node, a)
			count := (*int64)(node)
			*count++
			return script.After(a, *count)
		}
		if r.flag("hooks") {
			completed := say("completed")
			r.Suspend, r.Resume = say("suspend"), say("resume")
			r.Completed = func(node unsafe.Pointer, a agent, _ vm.Status, _ *vm.State) { completed(node, a) }
		}
	}
}
