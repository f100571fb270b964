package vm

// Running the lanes that pool_lane_sort.go has made. The cursor's agent is set up once for
// a whole lane, and only pointed at each agent in turn. One that does more than
// its plan goes through finish like any other.

import (
	"slices"
	"unsafe"
)

// runLane follows a plan for some agents of a lane, and returns those that are
// left: after a fault, or a batch that stopped short.
func (c *Cursor) runLane(plan *fastPlan, members []uint16) (rest []uint16) {
	steady := c.pool.lanes.steady[plan.id]
	if plan.simple && len(plan.steps) == 0 {
		for i := 0; steady && i < len(members); i++ {
			c.chunk.sleep(members[i])
		}
		return nil
	}
	defer func() {
		if c.agent.busy {
			c.point(c.at) // a batch points only when it must
			rest = membersAfter(members, c.at)
			c.fault(recover())
		}
	}()
	c.joinLane(plan)
	if t := plan.soleTask; t == nil || t.Shared == nil {
		c.warmBlocks(members)
	}
	switch t := plan.soleTask; {
	case t != nil && t.TickBatch != nil:
		rest = c.runBatch(plan, members)
	case t != nil && t.Flow == FlowLeaf:
		c.tickLane(plan, members)
	default:
		c.followLane(plan, members, steady)
	}
	c.agent.busy = false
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
func (c *Cursor) joinLane(plan *fastPlan) {
	a, p := &c.agent, c.pool
	a.plan, a.side, a.now, a.delta, a.wake, a.updates, a.busy, a.wentGeneral = plan, nil, p.now, p.delta, never, p.updates, true, false
	c.before, c.wasPaused, c.touched = Running, false, false
	if plan != nil && plan.soleTask != nil {
		a.task = plan.soleTask.ID
	}
}

// tickLane is followLane for the commonest case, where there is one plain task and it is running.
func (c *Cursor) tickLane(plan *fastPlan, members []uint16) {
	a, tick := &c.agent, plan.soleTask.Tick
	first, stride := c.dataColumn(plan.soleTask)
	for _, i := range members {
		c.point(i)
		if answer := tick(unsafe.Add(first, uintptr(i)*stride), a); answer != Running || a.wake != never {
			c.leaveLane(plan, answer)
		}
	}
}

func (c *Cursor) dataColumn(t *Task) (first unsafe.Pointer, stride uintptr) {
	if t.Shared != nil {
		return t.Shared, 0
	}
	return c.columnOf(t.Data)
}

// leaveLane finishes the update of an agent whose tick did more than go on.
func (c *Cursor) leaveLane(plan *fastPlan, answer Status) {
	c.agent.takeOverAfter(plan.soleTask, answer)
	c.finish(false)
	c.joinLane(plan)
}

func (c *Cursor) followLane(plan *fastPlan, members []uint16, steady bool) {
	a := &c.agent
	for _, i := range members {
		c.point(i)
		idle, wake, transitions := steady && a.canSleep(plan, c.pool.lanes.announced), c.chunk.alarm[i%ChunkSize], c.Transitions
		if a.wake = wake; plan.simple {
			a.followSteps(plan)
		} else {
			a.follow(plan)
		}
		if changed := a.wentGeneral || c.Transitions != transitions; changed || idle || a.wake != wake {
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
		if c.agent.busy {
			rest = membersAfter(leavers, c.at)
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
		if a.wake = c.chunk.alarm[i]; a.now >= a.wake {
			a.plan = plan
			a.followTimers(plan)
		} else if j := a.decide(&plan.shortcut); j != nil && plan.simple {
			a.take(j)
		} else {
			allAlone = append(allAlone, i)
			continue
		}
		if a.wentGeneral || a.wake == 0 {
			c.finish(false)
			c.joinLane(nil)
			continue
		}
		plan, i = a.plan, c.at%ChunkSize
		c.chunk.lane[i], c.chunk.alarm[i] = a.laneOf(plan), a.wake
		if c.onlyWaits(plan) && a.inRanges(&plan.ranges) { // the next step would only find that it can sleep
			c.chunk.sleep(i)
		}
	}
	a.busy = false
	return nil, allAlone
}

// onlyWaits reports whether an agent with the plan can sleep, so long as its ranges hold.
func (c *Cursor) onlyWaits(plan *fastPlan) bool {
	return len(plan.steps) == 0 && plan.simple && c.pool.lanes.steady[plan.id]
}

// laneOf is the ID of a plan, or of its twin if the task that a lane would tick is not running.
func (a *Agent) laneOf(plan *fastPlan) uint16 {
	if t := plan.soleTask; t != nil && *a.mark(t) != markRunning {
		return plan.id + 1
	}
	return plan.id
}
