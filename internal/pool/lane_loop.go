package pool

// The loops in which most of a step is spent. Each is compiled several times, for
// numbers that it would otherwise have to look up for every agent. Such a number is
// the length of an array type. The invariant of the raw pointers here is the cursor's.

import (
	"unsafe"

	"github.com/statetree-go/statetree/internal/fast"
	"github.com/statetree-go/statetree/internal/vm"
)

// A loop goes over a list of the call's members, and returns those that it has not come to.
type loop func(c *Cursor, list []uint16) (rest []uint16)

// words is the start of some constantData.
type words interface {
	[0]uint64 | [1]uint64 | [2]uint64 | [3]uint64 | [4]uint64
}

// further is how many spaces besides the first a loop points at: none, one or any number.
type further interface{ [0]bool | [1]bool | [2]bool }

type loops struct {
	tick, test                   [len(constantData{}) + 1]loop // by words
	do, bindAndTick, bindAndTest loop
}

var loopsByFurther = [...]loops{loopsFor[[0]bool](), loopsFor[[1]bool](), loopsFor[[2]bool]()}

func loopsFor[F further]() loops {
	return loops{
		tick: [...]loop{tickEach[[0]uint64, F], tickEach[[1]uint64, F], tickEach[[2]uint64, F], tickEach[[3]uint64, F], tickEach[[4]uint64, F]},
		test: [...]loop{testEach[[0]uint64, F], testEach[[1]uint64, F], testEach[[2]uint64, F], testEach[[3]uint64, F], testEach[[4]uint64, F]},
		do:   doEach[F], bindAndTick: bindAndTickEach[F], bindAndTest: bindAndTestEach[F],
	}
}

func tickEach[Shared words, F further](c *Cursor, list []uint16) []uint16 {
	for _, i := range list {
		if c.point(i); len(*new(F)) == 1 {
			c.second.point(i)
		} else if len(*new(F)) > 1 {
			c.pointFurther(i)
		}
		node := c.call.first
		if len(*new(Shared)) == 0 {
			node = unsafe.Add(node, uintptr(i)*c.call.stride)
		}
		answer := c.call.tick(node, &c.agent)
		if answer != vm.Running || c.agent.Wake == 0 || *(*Shared)(unsafe.Pointer(&c.call.shared)) != *(*Shared)(unsafe.Pointer(&c.call.template)) {
			c.afterCall(answer)
		}
	}
	return nil
}

func bindAndTickEach[F further](c *Cursor, list []uint16) []uint16 {
	for _, i := range list {
		if c.point(i); len(*new(F)) == 1 {
			c.second.point(i)
		} else if len(*new(F)) > 1 {
			c.pointFurther(i)
		}
		node := unsafe.Add(c.call.first, uintptr(i)*c.call.stride)
		c.call.do(node, &c.agent)
		if answer := c.call.tick(node, &c.agent); answer != vm.Running || c.agent.Wake == 0 {
			c.afterCall(answer)
		}
	}
	return nil
}

func doEach[F further](c *Cursor, list []uint16) []uint16 {
	for _, i := range list {
		if c.point(i); len(*new(F)) == 1 {
			c.second.point(i)
		} else if len(*new(F)) > 1 {
			c.pointFurther(i)
		}
		c.call.do(unsafe.Add(c.call.first, uintptr(i)*c.call.stride), &c.agent)
		if c.agent.Wake == 0 && c.call.step.Kind == fast.Act {
			c.afterCall(vm.Running)
		}
	}
	return nil
}

// testEach is for a condition of the game's whose arguments are the same for all agents.
func testEach[Data words, F further](c *Cursor, list []uint16) []uint16 {
	c.agent.Task = c.call.step.Cond.Function.Task
	for _, i := range list {
		if c.point(i); len(*new(F)) == 1 {
			c.second.point(i)
		} else if len(*new(F)) > 1 {
			c.pointFurther(i)
		}
		*(*Data)(unsafe.Pointer(&c.call.arguments)) = *(*Data)(unsafe.Pointer(&c.call.template))
		if c.call.test(unsafe.Pointer(&c.call.arguments), &c.agent) != c.call.want {
			c.call.members.Unset(c.At)
		}
	}
	return nil
}

func bindAndTestEach[F further](c *Cursor, list []uint16) []uint16 {
	c.agent.Task = c.call.step.Cond.Function.Task
	for _, i := range list {
		if c.point(i); len(*new(F)) == 1 {
			c.second.point(i)
		} else if len(*new(F)) > 1 {
			c.pointFurther(i)
		}
		c.call.arguments = c.call.template
		c.call.do(unsafe.Pointer(&c.call.arguments), &c.agent)
		if c.call.test(unsafe.Pointer(&c.call.arguments), &c.agent) != c.call.want {
			c.call.members.Unset(c.At)
		}
	}
	return nil
}
