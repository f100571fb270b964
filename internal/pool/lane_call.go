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
	l := c.lanes
	if !step.Constant {
		c.callEach(step, members)
		return
	}
	// Most tasks only read their fields. Then the agents' blocks need not even be fetched.
	some := members.Split(&c.chunk.changed, false, &l.unshared)
	l.template = [len(l.template)]uint64{}
	vm.CopyBytes(unsafe.Pointer(&l.template), step.Task.Template, step.Task.DataType.Size)
	l.shared, l.sharing = l.template, step.Task
	c.callEach(step, members)
	l.sharing = nil
	if some {
		c.callEach(step, &l.unshared)
		members.Add(&l.unshared)
	}
}

func (c *Cursor) callEach(step *fast.Step, members *simd.Mask) {
	switch t := step.Task; {
	case step.Kind == fast.Act:
		c.forEach(members, step, (*Cursor).actEach)
	case t.TickBatch != nil:
		if t.BindOnTick {
			c.forEach(members, step, (*Cursor).bindEach)
		}
		c.forEach(members, step, (*Cursor).tickBatch)
	case t.BindOnTick:
		c.forEach(members, step, (*Cursor).bindAndTickEach)
	default:
		c.forEach(members, step, (*Cursor).tickEach)
	}
}

// written reports whether the task has just written to the shared copy of its data.
func (l *lanes) written() bool {
	return (l.shared[0]^l.template[0])|(l.shared[1]^l.template[1])|(l.shared[2]^l.template[2])|(l.shared[3]^l.template[3]) != 0
}

// unshare gives the current agent what its task has written.
func (c *Cursor) unshare() {
	if l := c.lanes; l.written() {
		t := l.sharing
		vm.CopyBytes(unsafe.Add(c.spaces[0].At(c.At), t.Data.Offset), unsafe.Pointer(&l.shared), t.DataType.Size)
		c.chunk.changed.Set(c.At)
		l.shared = l.template
	}
}

// A loop is given the members and their list, and returns those that it has not come to.
type loop func(c *Cursor, members *simd.Mask, list []uint16, step *fast.Step) (rest []uint16)

// piece is how many agents' data is fetched at a time. It stays in the core's first cache until they are called.
const piece = 128

func (c *Cursor) forEach(members *simd.Mask, step *fast.Step, work loop) {
	first, stride := c.dataOf(step.Task)
	for list := c.lanes.listOf(members); len(list) > 0; {
		n := len(list)
		if stride != 0 {
			n = min(n, piece)
			c.prefetchData(list[:n], first, stride, step.Task.DataType.Size)
		}
		list = list[n-len(c.untilFault(members, list[:n], step, work)):]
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
	c.unshare()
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
	if t == nil || t.DataType == nil {
		return nil, 0
	}
	if t.Shared != nil {
		return t.Shared, 0
	}
	if t == c.lanes.sharing {
		return unsafe.Pointer(&c.lanes.shared), 0
	}
	space := &c.spaces[t.Data.Space]
	return unsafe.Add(space.First, t.Data.Offset), space.Stride
}

func (c *Cursor) tickEach(members *simd.Mask, list []uint16, step *fast.Step) []uint16 {
	tick := step.Task.Tick
	first, stride := c.dataOf(step.Task)
	for _, i := range list {
		c.point(i)
		if c.forNodes {
			c.pointFurther(i)
		}
		if answer := tick(unsafe.Add(first, uintptr(i)*stride), &c.agent); answer != vm.Running || c.agent.Wake == 0 || c.lanes.written() {
			c.afterCall(members, step, answer)
		}
	}
	return nil
}

func (c *Cursor) bindAndTickEach(members *simd.Mask, list []uint16, step *fast.Step) []uint16 {
	bind, tick := step.Task.Bind, step.Task.Tick
	first, stride := c.dataOf(step.Task)
	for _, i := range list {
		c.point(i)
		c.pointFurther(i)
		node := unsafe.Add(first, uintptr(i)*stride)
		bind(node, &c.agent)
		if answer := tick(node, &c.agent); answer != vm.Running || c.agent.Wake == 0 {
			c.afterCall(members, step, answer)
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
			c.afterCall(members, step, vm.Running)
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

// afterCall is for an agent whose node may have done more than go on. If so, it finishes that agent's update.
func (c *Cursor) afterCall(members *simd.Mask, step *fast.Step, answer vm.Status) {
	a, i := &c.agent, c.At
	c.unshare()
	if answer == vm.Running && a.Wake != 0 {
		return
	}
	c.pointFurther(i)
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
		return c.tickEach(members, list, step)
	}
	(*Batch)(c).Settle()
	return membersAfter(list, c.At)
}

// Take hands out the group, once: the places of its agents, and where the task's data lies for each place.
func (b *Batch) Take() (list []uint16, first unsafe.Pointer, stride uintptr) {
	list, b.batch.list = b.batch.list, nil
	first, stride = (*Cursor)(b).dataOf(b.batch.step.Task)
	return list, first, stride
}

// MoveTo makes the agent at a place the current one.
func (b *Batch) MoveTo(at uint16) { b.At = at }

// Unsettled reports whether Settle has anything to do.
func (b *Batch) Unsettled() bool { return b.batch.lent || b.lanes.written() }

// Settle finishes the update of the current agent, if its tick did more than go on.
//
//go:noinline
func (b *Batch) Settle() {
	b.batch.lent = false
	(*Cursor)(b).afterCall(b.batch.members, b.batch.step, vm.Running)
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
