package vm

// Updating a lone agent. Most updates need only Update itself, which is follow
// written out for a simple plan: each call that it saves is a tenth of its time.

import (
	"time"

	"github.com/statetree-go/statetree/internal/value"
)

// Update runs one update of a lone agent.
func (a *Agent) Update(dt time.Duration) Status {
	plan, now := a.Plan, a.Now+dt
	if plan == nil || a.Busy || a.visiting || a.Side != nil && (a.Side.Paused || a.Side.Mailbox != nil) || dt < 0 || uint64(now) >= uint64(a.Wake) {
		return a.updateFully(dt)
	}
	switch p, base := &plan.Ranges.pair, a.At(Loc{Space: plan.Ranges.base.Space}); plan.simpleRepr {
	case value.F32:
		if outside[float32](base, p.at[0], &p.gate[0]) || outside[float32](base, p.at[1], &p.gate[1]) {
			return a.updateFully(dt)
		}
	case value.F64:
		if outside[float64](base, p.at[0], &p.gate[0]) || outside[float64](base, p.at[1], &p.gate[1]) {
			return a.updateFully(dt)
		}
	default:
		if !plan.Simple || !a.InRanges(&plan.Ranges) {
			return a.updateFully(dt)
		}
	}
	a.Now, a.Dt = now, dt
	a.Updates++
	if len(plan.Steps) == 0 { // nothing so far can panic, so an agent that only waits is spared the defer
		return Running
	}
	return a.tickGuarded(plan)
}

func (a *Agent) tickGuarded(plan *FastPlan) (status Status) {
	defer func() {
		if a.Busy {
			a.ConcludeWith(Running, recover())
			status = a.Status()
		}
	}()
	a.Busy = true
	t := plan.SoleTask
	if t == nil || *a.Mark(t) != MarkRunning {
		a.FollowSteps(plan)
		return
	}
	a.Task = t.ID
	if answer := t.Tick(a.DataOf(t), a); answer != Running || a.Now >= a.Wake {
		a.TakeOverAfter(t, answer)
		return
	}
	a.Busy = a.Run != nil // a runner that was borrowed must be given back
	return Running
}

func (a *Agent) updateFully(dt time.Duration) Status {
	a.updateGuarded(dt)
	return a.Status()
}

func (a *Agent) updateGuarded(dt time.Duration) {
	if a.Plan == nil || a.Busy || a.visiting {
		return
	}
	if a.Side != nil {
		if a.Side.Paused {
			return
		}
		a.beginRecorded(false, dt)
		a.CheckMail()
	}
	a.Dt = max(dt, 0)
	a.Now = min(Later(a.Now, a.Dt), Never-1)
	a.Updates++
	a.Busy = true
	defer a.conclude(Running)
	a.Advance()
}
