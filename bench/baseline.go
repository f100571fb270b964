package main

// The leaves of the guard, numbered as in its tree.
const (
	dead = 1 + iota
	flee
	attack
	chase
	patrol
	idle
)

// baseline is the guard written by hand. A leaf's time is kept as the frame in
// which it ends, so an agent that only waits is never written to.
type baseline struct {
	bodies       []Body
	patrol, idle int32
}

func newBaseline(w *workload, bodies []Body, workers int) (runner, error) {
	r := &baseline{bodies, w.patrol, w.idle}
	return handWritten(r.update, len(bodies), workers), nil
}

func (b *Body) enter(leaf uint8) {
	b.leaf, b.Acc = leaf, b.Acc*31+uint32(leaf)
}

func (r *baseline) update(number, from, to int) {
	now, bodies := int32(number), r.bodies[from:to]
	patrolEnds, idleEnds := now+r.patrol, now+r.idle
	for i := range bodies {
		b := &bodies[i]
		health, dist := b.Health, b.Dist
		switch b.leaf {
		case patrol:
			if health > 0 && dist >= 10 {
				if now < b.due {
					b.X += stride
				} else {
					b.enter(idle)
					b.due = idleEnds
				}
				continue
			}
		case idle:
			if health > 0 && dist >= 10 && now < b.due {
				continue
			}
		case chase:
			if health >= 25 && dist >= 2 && dist < 10 {
				b.X += 2 * stride
				continue
			}
		case attack:
			if health >= 25 && dist < 2 {
				b.Hits++
				continue
			}
		case flee:
			if health > 0 && health < 25 && dist < 10 {
				b.X += -4 * stride
				continue
			}
		case dead:
			if health <= 0 {
				continue
			}
		}
		// Selection, with each leaf's Enter and first tick in place.
		switch {
		case health <= 0:
			b.enter(dead)
		case dist >= 10:
			b.enter(patrol)
			b.due = patrolEnds
			b.X += stride
		case health < 25:
			b.enter(flee)
			b.X += -4 * stride
		case dist < 2:
			b.enter(attack)
			b.Hits++
		default:
			b.enter(chase)
			b.X += 2 * stride
		}
	}
}
