package pool

// Narrowing a group to the agents for whom a condition is as wanted. Each part of it is
// asked only of those who reach it, so whatever can be noticed happens as it does for one agent.

import (
	"unsafe"

	"github.com/statetree-go/statetree/internal/fast"
	"github.com/statetree-go/statetree/internal/formula"
	"github.com/statetree-go/statetree/internal/simd"
	"github.com/statetree-go/statetree/internal/vm"
)

// narrow reports whether it may have dropped anyone.
func (c *Cursor) narrow(members *simd.Mask, cond *fast.Parts, want bool) bool {
	switch cond.Connective {
	case vm.Not:
		return c.narrow(members, cond.Left, !want)
	case vm.And, vm.Or:
		if want == (cond.Connective == vm.And) {
			dropped := c.narrow(members, cond.Left, want)
			return c.narrow(members, cond.Right, want) || dropped
		}
		undecided := *members
		if !c.narrow(members, cond.Left, want) {
			return false
		}
		undecided.Remove(members)
		undecided.Remove(&c.lanes.gone)
		dropped := c.narrow(&undecided, cond.Right, want)
		members.Add(&undecided)
		return dropped || !c.lanes.gone.Empty()
	default:
		return c.narrowByAtom(members, cond, want)
	}
}

func (c *Cursor) narrowByAtom(members *simd.Mask, cond *fast.Parts, want bool) bool {
	columns, test := c.lanes.columns, cond.Column
	if !columns.Has(test) {
		if test.Holds == 0 || members.Count() < minColumn {
			return c.ask(members, cond.Cond, want)
		}
		columns.Want(test)
		columns.Run()
	}
	var rest simd.Mask
	if test.Faults == 0 || !members.Split(columns.Mask(test.Faults), false, &rest) {
		return members.Split(columns.Mask(test.Holds), want != test.Negated, &rest)
	}
	c.ask(&rest, cond.Cond, want)
	c.narrowByAtom(members, cond, want)
	members.Add(&rest)
	return true
}

// ask tests a condition for one agent after another.
func (c *Cursor) ask(members *simd.Mask, cond *vm.Cond, want bool) bool {
	l := c.lanes
	for list := l.listOf(members); len(list) > 0; {
		list = c.askUntilFault(members, list, cond, want)
	}
	return *members != l.listed
}

func (c *Cursor) askUntilFault(members *simd.Mask, list []uint16, cond *vm.Cond, want bool) (rest []uint16) {
	defer c.catch(members, list, &rest)
	a, f := &c.agent, cond.Function
	if f == nil {
		for _, i := range list {
			c.point(i)
			c.pointFurther(i)
			if cond.Test(a) != want {
				members.Unset(i)
			}
		}
		return nil
	}
	data := unsafe.Add(a.Scratch(), f.At)
	a.Task = f.Task
	for _, i := range list {
		c.point(i)
		c.pointFurther(i)
		f.Reset(data)
		if f.Bind != nil {
			f.Bind(data, a)
		}
		if f.Test(data, a) != want {
			members.Unset(i)
		}
	}
	return nil
}

// narrowByBlock is narrow for a Timer or an Expect step.
func (c *Cursor) narrowByBlock(members *simd.Mask, step *fast.Step) bool {
	for _, i := range c.lanes.listOf(members) {
		if c.point(i); !step.Passes(&c.agent) {
			members.Unset(i)
		}
	}
	return *members != c.lanes.listed
}

// input fills a column with what formulas read of the agents' seats.
func (c *Cursor) input(op formula.Op, first int, into *simd.Column) {
	var client uint64
	if c.agent.IsClient() {
		client = 1
	}
	for n := range into {
		switch i := uint16(first + n); op {
		case formula.Self:
			into[n] = uint64(c.chunk.Entity(i))
		case formula.Elapsed:
			into[n] = uint64(c.pool.now - c.chunk.StartedAt(i))
		default:
			into[n] = client
		}
	}
}

// findRecords asks each accessor once about the agents that are awake, and moves those who lack a record to alone.
func (c *Cursor) findRecords(awake, alone *simd.Mask) {
	l, used := c.lanes, c.pool.used(c.chunk)
	l.view.Count = used
	for n := 0; c.scattered && n < len(c.moving); n++ {
		own := &c.moving[n]
		if own.Records == nil {
			l.view.Count = min(l.view.Count, own.count)
			continue
		}
		// Formulas read every place, and another worker may be writing to a record of the chunk before.
		list := l.listOf(awake)
		for i := 0; len(list) < used && len(list) >= minColumn && i < used; i++ {
			own.Records[i] = l.blanks[own.space]
		}
		for len(list) > 0 {
			list = c.findUntilPanic(own, list, alone)
		}
	}
	for i := uint16(l.view.Count); int(i) < used; i++ {
		if awake.Has(i) {
			alone.Set(i)
		}
	}
	awake.Remove(alone)
}

// findUntilPanic leaves a panic to happen again when that agent runs by itself, where it is a fault.
func (c *Cursor) findUntilPanic(own *moving, list []uint16, alone *simd.Mask) (rest []uint16) {
	lacks := func(i uint16) {
		own.Records[i] = c.lanes.blanks[own.space]
		alone.Set(i)
	}
	defer func() {
		if recover() != nil {
			lacks(c.At)
			rest = membersAfter(list, c.At)
		}
	}()
	find, optional := c.pool.Sources[own.space-1].At, c.pool.program.Spaces[own.space-1].Optional
	for _, i := range list {
		c.At = i
		record := find(c.chunk.Entity(i))
		if own.Records[i%ChunkSize] = record; record == nil && !optional {
			lacks(i)
		}
	}
	return nil
}
