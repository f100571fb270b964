package vm

// Updating a lone agent. Most updates need only Update itself, which is follow
// written out for a simple plan: each call that it saves is a tenth of its time.

import (
	"time"

	"github.com/statetree-go/statetree/internal/value"
)

// Update runs one update of a lone agent.
func (a *Agent) Update(dt time.Duration) Status {
	plan, now := a.plan, a.now+dt
	if plan == nil || a.busy || a.visiting || a.side != nil && (a.side.paused || a.side.mailbox != nil) || dt < 0 || uint64(now) >= uint64(a.wake) {
		return a.updateFully(dt)
	}
	switch p, base := &plan.ranges.pair, a.At(Loc{Space: plan.ranges.base.Space}); plan.simpleRepr {
	case value.F32:
		if outside[float32](base, p.at[0], &p.gate[0]) || outside[float32](base, p.at[1], &p.gate[1]) {
			return a.updateFully(dt)
		}
	case value.F64:
		if outside[float64](base, p.at[0], &p.gate[0]) || outside[float64](base, p.at[1], &p.gate[1]) {
			return a.updateFully(dt)
		}
	default:
		if !plan.simple || !a.inRanges(&plan.ranges) {
			return a.updateFully(dt)
		}
	}
	a.now, a.delta = now, dt
	a.updates++
	if len(plan.steps) == 0 { // nothing so far can panic, so an agent that only waits is spared the defer
		return Running
	}
	return a.tickGuarded(plan)
}

func (a *Agent) tickGuarded(plan *fastPlan) (status Status) {
	defer func() {
		if a.busy {
			a.concludeWith(Running, recover())
			status = a.Status()
		}
	}()
	a.busy = true
	t := plan.soleTask
	if t == nil || *a.mark(t) != markRunning {
		a.followSteps(plan)
		return
	}
	a.task = t.ID
	if answer := t.Tick(a.DataOf(t), a); answer != Running || a.now >= a.wake {
		a.takeOverAfter(t, answer)
		return
	}
	a.busy = a.run != nil // a runner that was borrowed must be given back
	return Running
}

func (a *Agent) updateFully(dt time.Duration) Status {
	a.updateGuarded(dt)
	return a.Status()
}

func (a *Agent) updateGuarded(dt time.Duration) {
	if a.plan == nil || a.busy || a.visiting {
		return
	}
	if a.side != nil {
		if a.side.paused {
			return
		}
		a.side.tap.begin(false, dt)
		a.checkMail()
	}
	a.delta = max(dt, 0)
	a.now = min(later(a.now, a.delta), never-1)
	a.updates++
	a.busy = true
	defer a.conclude(Running)
	a.advance()
}
