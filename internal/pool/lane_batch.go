package pool

// Batch ticks: one call in which a task iterates over a whole lane. The
// invariant of the raw pointers here is the cursor's.

import (
	"time"
	"unsafe"

	"github.com/statetree-go/statetree/internal/vm"
)

// Batch is the lane that a cursor is running, as a task's TickBatch sees it.
type Batch Cursor

type batchState struct {
	plan    *vm.FastPlan
	members []uint16
	// lent says that the current agent's context has been handed out.
	lent bool
}

// noAgent is where the cursor stands until a batch has reached its first agent.
const noAgent = ChunkSize

func (c *Cursor) runBatch(plan *vm.FastPlan, members []uint16) (rest []uint16) {
	c.batch, c.At = batchState{plan: plan, members: members}, noAgent
	defer func() {
		if c.At == noAgent { // a panic before the loop is the first agent's
			c.At = members[0]
		}
	}()
	plan.SoleTask.TickBatch((*Batch)(c))
	if c.At == noAgent { // it has ticked nobody, and asking again would not help
		c.tickLane(plan, members)
		return nil
	}
	(*Batch)(c).Settle()
	return membersAfter(members, c.At)
}

// Take hands out the lane, once: the places of its agents, and where the task's data lies for each place.
func (b *Batch) Take() (members []uint16, first unsafe.Pointer, stride uintptr) {
	members, b.batch.members = b.batch.members, nil
	first, stride = (*Cursor)(b).dataColumn(b.batch.plan.SoleTask)
	return members, first, stride
}

// MoveTo makes the agent at a place the current one.
func (b *Batch) MoveTo(at uint16) { b.At = at }

// Lent reports whether Settle has anything to do.
func (b *Batch) Lent() bool { return b.batch.lent }

// Settle finishes the update of the current agent, if its tick did more than go on.
//
//go:noinline
func (b *Batch) Settle() {
	if b.batch.lent = false; b.agent.Wake != vm.Never {
		(*Cursor)(b).leaveLane(b.batch.plan, vm.Running)
	}
}

// SpaceAt is the base of a space for the agent at a place.
func (b *Batch) SpaceAt(space uint8, at uint16) unsafe.Pointer {
	col := &b.bySpace[space%(vm.MaxSpaces+1)]
	return unsafe.Add(col.first, uintptr(at)*col.stride)
}

// Agent is the current agent, for the rest of its turn.
func (b *Batch) Agent() *vm.Agent {
	(*Cursor)(b).point(b.At)
	b.batch.lent = true
	return &b.agent
}

// Delta is the dt of this step.
func (b *Batch) Delta() time.Duration { return b.pool.delta }
