package vm

// Moving one agent from its chunk into a cursor, and back. The invariant of the
// raw pointers here is the cursor's.

import (
	"fmt"
	"reflect"
	"unsafe"
)

// load makes the cursor's agent the one at i. It panics if the host has no record for it.
func (c *Cursor) load(i uint16) {
	a, ch, p := &c.agent, c.chunk, c.pool
	i %= ChunkSize
	a.now, a.delta, a.wake, a.updates, a.side, a.wentGeneral = p.now, p.delta, ch.alarm[i], p.updates, nil, false
	c.before, c.wasPaused, c.touched, c.idle = Running, false, false, false
	if lane := ch.lane[i]; lane != 0 && !c.scattered {
		a.plan = c.plans[lane]
		c.point(i)
		return
	}
	c.at, a.block, a.plan, a.wake = i, p.blockAt(ch, i), nil, *ch.wakeOf(i)
	if c.before = a.Status(); c.before == Running {
		a.plan = a.planOf(a.Deepest())
	}
	if ch.sides != nil && ch.sides[i] != nil {
		a.side = ch.sides[i]
		if a.side.lag > 0 && a.wake != never {
			a.wake = max(a.wake-a.side.lag, 0)
		}
		if a.now -= a.side.lag; a.side.paused {
			a.now, c.wasPaused = a.side.pausedAt, true
		}
	}
	if c.scattered {
		c.gather()
	} else {
		c.point(i)
	}
}

// gather finds an agent's records one by one. One that is missing faults the
// agent, whose tasks then exit on a stand-in.
func (c *Cursor) gather() {
	p := c.pool
	defer func() {
		for _, col := range c.columns {
			if space := p.program.Spaces[col.space-1]; *col.pointer == nil && !space.Optional {
				*col.pointer = reflect.New(space.Type).UnsafePointer()
			}
		}
	}()
	for _, col := range c.columns {
		if *col.pointer = nil; int(c.at) < col.count {
			*col.pointer = unsafe.Add(col.first, uintptr(c.at)*col.stride)
		}
	}
	for _, col := range c.columns {
		if at := p.Sources[col.space-1].At; at != nil {
			*col.pointer = at(c.entity())
		}
		if space := p.program.Spaces[col.space-1]; *col.pointer == nil && !space.Optional && c.agent.busy {
			Raise(Site{}, fmt.Errorf("%s needs %s, but the Slice ends before its Index, or the Accessor gave nil", p.program.Name, space))
		}
	}
}

// store writes back what load read, and says when the agent is next needed.
func (c *Cursor) store(mayRest bool) {
	a, ch, i := &c.agent, c.chunk, c.at%ChunkSize
	if a.plan == nil || a.side != nil || ch.lane[i] == 0 {
		c.storeRare(mayRest)
		return
	}
	ch.lane[i], ch.alarm[i] = a.laneOf(a.plan), a.wake
	c.schedule(mayRest)
}

func (c *Cursor) schedule(mayRest bool) {
	if mayRest && !c.touched && c.agent.wake != 0 {
		c.chunk.sleep(c.at)
	} else {
		c.chunk.awake.set(c.at)
	}
}

func (c *Cursor) storeRare(mayRest bool) {
	a, ch, i, p := &c.agent, c.chunk, c.at, c.pool
	paused := a.Paused()
	c.storeSide()
	ch.lane[i] = 0
	if a.plan == nil {
		ch.running.unset(i)
		ch.awake.unset(i)
		ch.alarm[i] = never
		return
	}
	ch.running.set(i)
	wake := a.wake // by the clock of the pool
	if a.side != nil && wake != 0 {
		wake = later(wake, a.side.lag)
	}
	if ch.paced.has(i) {
		ch.paces[i].wake = wake
	}
	switch {
	case paused:
		ch.alarm[i] = never // resuming disturbs it, so its wake is not needed
		ch.sleep(i)
	case ch.hasInterval(i):
		if mayRest || c.wasPaused {
			// In a driven pool the wake of a plan's step does not say whether that ticks.
			p.rest(ch, i, c.idle && !c.touched && (!p.Driven || !a.governance().active()))
		} else {
			ch.awake.set(i)
		}
	default:
		if ch.alarm[i] = wake; a.side == nil && !ch.paced.has(i) {
			ch.lane[i] = a.laneOf(a.plan)
		}
		c.schedule(mayRest)
	}
}
