package pool

// Running the lanes that lane_sort.go has made. The cursor's agent is set up once for
// a whole lane, and only pointed at each agent in turn. One that does more than
// its plan goes through finish like any other.

import (
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/vm"
)

// runLane follows a plan for some agents of a lane, and returns those that are
// left: after a fault, or a batch that stopped short.
func (c *Cursor) runLane(plan *vm.FastPlan, members []uint16) (rest []uint16) {
	steady := c.pool.lanes.steady[plan.ID]
	if plan.Simple && len(plan.Steps) == 0 {
		for i := 0; steady && i < len(members); i++ {
			c.chunk.sleep(members[i])
		}
		return nil
	}
	defer func() {
		if c.agent.Busy {
			c.point(c.At) // a batch points only when it must
			rest = membersAfter(members, c.At)
			c.fault(recover())
		}
	}()
	c.joinLane(plan)
	if t := plan.SoleTask; t == nil || t.Shared == nil {
		c.warmBlocks(members)
	}
	switch t := plan.SoleTask; {
	case t != nil && t.TickBatch != nil:
		rest = c.runBatch(plan, members)
	case t != nil && t.Flow == vm.FlowLeaf:
		c.tickLane(plan, members)
	default:
		c.followLane(plan, members, steady)
	}
	c.agent.Busy = false
	return rest
}

// membersAfter is the members of a lane that come after one of them.
func membersAfter(members []uint16, at uint16) []uint16 {
	if members[len(members)-1] == at {
		return nil
	}
	return members[slices.Index(members, at)+1:]
}

// joinLane sets what is the same for every agent of a lane.
func (c *Cursor) joinLane(plan *vm.FastPlan) {
	a, p := &c.agent, c.pool
	a.Plan, a.Side, a.Now, a.Dt, a.Wake, a.Updates, a.Busy, a.WentGeneral = plan, nil, p.now, p.delta, vm.Never, p.updates, true, false
	c.before, c.wasPaused, c.Touched = vm.Running, false, false
	if plan != nil && plan.SoleTask != nil {
		a.Task = plan.SoleTask.ID
	}
}

// tickLane is followLane for the commonest case, where there is one plain task and it is running.
func (c *Cursor) tickLane(plan *vm.FastPlan, members []uint16) {
	a, tick := &c.agent, plan.SoleTask.Tick
	first, stride := c.dataColumn(plan.SoleTask)
	for _, i := range members {
		c.point(i)
		if answer := tick(unsafe.Add(first, uintptr(i)*stride), a); answer != vm.Running || a.Wake != vm.Never {
			c.leaveLane(plan, answer)
		}
	}
}

func (c *Cursor) dataColumn(t *vm.Task) (first unsafe.Pointer, stride uintptr) {
	if t.Shared != nil {
		return t.Shared, 0
	}
	return c.columnOf(t.Data)
}

// leaveLane finishes the update of an agent whose tick did more than go on.
func (c *Cursor) leaveLane(plan *vm.FastPlan, answer vm.Status) {
	c.agent.TakeOverAfter(plan.SoleTask, answer)
	c.finish(false)
	c.joinLane(plan)
}

func (c *Cursor) followLane(plan *vm.FastPlan, members []uint16, steady bool) {
	a := &c.agent
	for _, i := range members {
		c.point(i)
		idle, wake, transitions := steady && a.CanSleep(plan, c.pool.lanes.announced), c.chunk.alarm[i%ChunkSize], c.Transitions
		if a.Wake = wake; plan.Simple {
			a.FollowSteps(plan)
		} else {
			a.Follow(plan)
		}
		if changed := a.WentGeneral || c.Transitions != transitions; changed || idle || a.Wake != wake {
			c.finish(idle && !changed)
			c.joinLane(plan)
		}
	}
}

// runLeavers updates the leavers that have a timer due or a jump to take, and appends the
// others to alone. It leaves some only after a fault.
func (c *Cursor) runLeavers(leavers, alone []uint16) (rest, allAlone []uint16) {
	allAlone = alone
	defer func() {
		if c.agent.Busy {
			rest = membersAfter(leavers, c.At)
			c.fault(recover())
		}
	}()
	c.joinLane(nil)
	if len(leavers) < sparse {
		c.warmBlocks(leavers)
	}
	a := &c.agent
	for _, i := range leavers {
		i %= ChunkSize
		plan := c.plans[c.chunk.lane[i]]
		if plan == nil {
			allAlone = append(allAlone, i)
			continue
		}
		c.point(i)
		if a.Wake = c.chunk.alarm[i]; a.Now >= a.Wake {
			a.Plan = plan
			a.FollowTimers(plan)
		} else if j := a.Decide(&plan.Shortcut); j != nil && plan.Simple {
			a.Take(j)
		} else {
			allAlone = append(allAlone, i)
			continue
		}
		if a.WentGeneral || a.Wake == 0 {
			c.finish(false)
			c.joinLane(nil)
			continue
		}
		plan, i = a.Plan, c.At%ChunkSize
		c.chunk.lane[i], c.chunk.alarm[i] = laneOf(a, plan), a.Wake
		if c.onlyWaits(plan) && a.InRanges(&plan.Ranges) { // the next step would only find that it can sleep
			c.chunk.sleep(i)
		}
	}
	a.Busy = false
	return nil, allAlone
}

// onlyWaits reports whether an agent with the plan can sleep, so long as its ranges hold.
func (c *Cursor) onlyWaits(plan *vm.FastPlan) bool {
	return len(plan.Steps) == 0 && plan.Simple && c.pool.lanes.steady[plan.ID]
}

// laneOf is the ID of a plan, or of its twin if the task that a lane would tick is not running.
func laneOf(a *vm.Agent, plan *vm.FastPlan) uint16 {
	if t := plan.SoleTask; t != nil && *a.Mark(t) != vm.MarkRunning {
		return plan.ID + 1
	}
	return plan.ID
}
