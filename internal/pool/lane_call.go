package pool

// Calling a node for each agent of a group. The cursor's agent is set up once, and only
// pointed at each in turn. The invariant of the raw pointers here is the cursor's.

import (
	"slices"
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/fast"
	"github.com/statetree-go/statetree/internal/simd"
	"github.com/statetree-go/statetree/internal/vm"
)

// call does a Tick or an Act step. An agent that does more than go on finishes its update by itself, at once.
func (c *Cursor) call(step *fast.Step, members *simd.Mask) {
	t := step.Task
	switch {
	case step.Kind == fast.Act:
		c.forEach(members, step, (*Cursor).actEach)
	case t.TickBatch == nil:
		c.forEach(members, step, (*Cursor).tickEach)
	default:
		if t.BindOnTick {
			c.forEach(members, step, (*Cursor).bindEach)
		}
		c.forEach(members, step, (*Cursor).tickBatch)
	}
}

// A loop is given the members and their list, and returns those that it has not come to.
type loop func(c *Cursor, members *simd.Mask, list []uint16, step *fast.Step) (rest []uint16)

func (c *Cursor) forEach(members *simd.Mask, step *fast.Step, work loop) {
	for list := c.lanes.listOf(members); len(list) > 0; {
		list = c.untilFault(members, list, step, work)
	}
}

func (c *Cursor) untilFault(members *simd.Mask, list []uint16, step *fast.Step, work loop) (rest []uint16) {
	defer c.catch(members, list, &rest)
	c.rejoin(step)
	return work(c, members, list, step)
}

// catch must be deferred directly. It faults the agent that a loop has come to.
func (c *Cursor) catch(members *simd.Mask, list []uint16, rest *[]uint16) {
	panicked := recover()
	if panicked == nil {
		return
	}
	if c.At == noAgent { // a panic before a batch's loop is the first agent's
		c.At = list[0]
	}
	c.point(c.At) // a batch points only when it must
	c.pointFurther(c.At)
	members.Unset(c.At)
	*rest = membersAfter(list, c.At)
	c.faultInLane(panicked)
}

func membersAfter(list []uint16, at uint16) []uint16 {
	if list[len(list)-1] == at {
		return nil
	}
	n, _ := slices.BinarySearch(list, at)
	return list[n+1:]
}

// rejoin undoes what the update of one agent has left in the cursor.
func (c *Cursor) rejoin(step *fast.Step) {
	c.agent.Wake = vm.Never
	if step.Task != nil {
		c.agent.Task = step.Task.ID
	}
}

// dataOf is where a task's data lies for the first agent of the chunk, and how far it is to the next.
func (c *Cursor) dataOf(t *vm.Task) (first unsafe.Pointer, stride uintptr) {
	if t == nil {
		return nil, 0
	}
	if t.Shared != nil {
		return t.Shared, 0
	}
	space := &c.spaces[t.Data.Space]
	return unsafe.Add(space.First, t.Data.Offset), space.Stride
}

func (c *Cursor) tickEach(members *simd.Mask, list []uint16, step *fast.Step) []uint16 {
	a, t := &c.agent, step.Task
	first, stride := c.dataOf(t)
	if tick := t.Tick; len(c.further) == 0 && !t.BindOnTick { // the usual case, with least to reload after each call
		for _, i := range list {
			c.point(i)
			if answer := tick(unsafe.Add(first, uintptr(i)*stride), a); answer != vm.Running || a.Wake == 0 {
				c.leave(members, step, answer)
			}
		}
		return nil
	}
	for _, i := range list {
		c.point(i)
		c.pointFurther(i)
		node := unsafe.Add(first, uintptr(i)*stride)
		if t.BindOnTick {
			t.Bind(node, a)
		}
		if answer := t.Tick(node, a); answer != vm.Running || a.Wake == 0 {
			c.leave(members, step, answer)
		}
	}
	return nil
}

func (c *Cursor) actEach(members *simd.Mask, list []uint16, step *fast.Step) []uint16 {
	a, do := &c.agent, step.Do
	first, stride := c.dataOf(step.Task)
	for _, i := range list {
		c.point(i)
		c.pointFurther(i)
		if do(unsafe.Add(first, uintptr(i)*stride), a); a.Wake == 0 {
			c.leave(members, step, vm.Running)
		}
	}
	return nil
}

func (c *Cursor) bindEach(_ *simd.Mask, list []uint16, step *fast.Step) []uint16 {
	first, stride := c.dataOf(step.Task)
	for _, i := range list {
		c.point(i)
		c.pointFurther(i)
		step.Task.Bind(unsafe.Add(first, uintptr(i)*stride), &c.agent)
	}
	return nil
}

// leave finishes the update of the agent that has just been called.
func (c *Cursor) leave(members *simd.Mask, step *fast.Step, answer vm.Status) {
	a, i := &c.agent, c.At
	members.Unset(i)
	c.plans[c.chunk.lane[i]].Give(a)
	a.Wake = min(a.Wake, c.chunk.alarm[i])
	next := step.Next
	if step.Kind == fast.Tick {
		next = fast.AfterTick(a, step, answer)
	}
	fast.Run(a, next, true)
	c.storeSingle(fast.Busy)
	c.rejoin(step)
}

// Batch is the group that a cursor is ticking, as a task's TickBatch sees it.
type Batch Cursor

type batchState struct {
	step    *fast.Step
	members *simd.Mask
	list    []uint16
	// lent says that the current agent's context has been handed out.
	lent bool
}

// noAgent is where the cursor stands until a batch has reached its first agent.
const noAgent = ChunkSize

func (c *Cursor) tickBatch(members *simd.Mask, list []uint16, step *fast.Step) (rest []uint16) {
	c.batch, c.At = batchState{step: step, members: members, list: list}, noAgent
	step.Task.TickBatch((*Batch)(c))
	if c.At == noAgent { // it has ticked nobody, and asking again would not help
		return c.tickBound(members, list, step)
	}
	(*Batch)(c).Settle()
	return membersAfter(list, c.At)
}

// tickBound is tickEach for agents whose fields have been refreshed.
func (c *Cursor) tickBound(members *simd.Mask, list []uint16, step *fast.Step) []uint16 {
	for _, i := range list {
		c.point(i)
		c.pointFurther(i)
		if answer := step.Task.Tick(c.agent.DataOf(step.Task), &c.agent); answer != vm.Running || c.agent.Wake == 0 {
			c.leave(members, step, answer)
		}
	}
	return nil
}

// Take hands out the group, once: the places of its agents, and where the task's data lies for each place.
func (b *Batch) Take() (list []uint16, first unsafe.Pointer, stride uintptr) {
	list, b.batch.list = b.batch.list, nil
	first, stride = (*Cursor)(b).dataOf(b.batch.step.Task)
	return list, first, stride
}

// MoveTo makes the agent at a place the current one.
func (b *Batch) MoveTo(at uint16) { b.At = at }

// Lent reports whether Settle has anything to do.
func (b *Batch) Lent() bool { return b.batch.lent }

// Settle finishes the update of the current agent, if its tick did more than go on.
//
//go:noinline
func (b *Batch) Settle() {
	if b.batch.lent = false; b.agent.Wake == 0 {
		(*Cursor)(b).leave(b.batch.members, b.batch.step, vm.Running)
	}
}

// SpaceAt is the base of a space for the agent at a place.
func (b *Batch) SpaceAt(space uint8, at uint16) unsafe.Pointer {
	return b.spaces[space%(vm.MaxSpaces+1)].At(at)
}

// Agent is the current agent, for the rest of its turn.
func (b *Batch) Agent() *vm.Agent {
	(*Cursor)(b).point(b.At)
	(*Cursor)(b).pointFurther(b.At)
	b.batch.lent = true
	return &b.agent
}

// Delta is the dt of this step.
func (b *Batch) Delta() time.Duration { return b.pool.delta }
