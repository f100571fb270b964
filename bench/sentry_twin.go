package main

import (
	"math"

	"github.com/statetree-go/statetree"
)

// The leaves of the sentry, numbered as in its tree.
const (
	sentryDead = 1 + iota
	sentryStunned
	sentryFlee
	sentryWindup
	sentrySwing
	sentryChase
	sentryApproach
	sentryLook
	sentryReturn
	sentryPatrol
	sentryIdle
)

// The params that all sentries share.
const reach, leash, pace, fleeAt = 1.5, 5, 1.5, 30

// sentryTwin is sentry.tree.yaml written by hand. It compares the squares of distances, and takes a root only to walk.
type sentryTwin struct {
	units []Unit
	spots []statetree.Vec // apart from the records, since few sentries are searching
}

func newSentryTwin(units []Unit) *sentryTwin {
	for i := range units {
		units[i].sight = float32(sightOf(i))
	}
	return &sentryTwin{units, make([]statetree.Vec, len(units))}
}

func (r *sentryTwin) update(number, from, to int) {
	now, dt := int32(number), deltaOf(number).Seconds()
	units, spots := r.units[from:to], r.spots[from:to]
	for i := range units {
		u := &units[i]
		foe, sight := squared(u.Foe.Sub(u.Position)), float64(u.sight)*float64(u.sight)
		// Most sentries stay where they are, which each case finds out with the fewest tests.
		stays := u.news == noNews && u.Health > 0
		switch u.leaf {
		case sentryDead:
			if u.Health <= 0 {
				continue
			}
			stays = false
		case sentryStunned:
			if stays && now < u.due {
				continue
			}
		case sentryLook, sentryIdle:
			if stays = stays && (foe >= sight || u.Hidden); stays && now < u.due {
				continue
			}
		case sentryApproach:
			stays = stays && (foe >= sight || u.Hidden) && now < u.due
		case sentryReturn:
			stays = stays && (foe >= sight || u.Hidden)
		case sentryPatrol:
			stays = stays && (foe >= sight || u.Hidden) && now < u.due && squared(u.Home.Sub(u.Position)) <= leash*leash
		case sentryChase:
			stays = stays && !u.Hidden && u.Health >= fleeAt && foe >= reach*reach && foe <= sight*(1.25*1.25)
		case sentryWindup, sentrySwing:
			stays = stays && !u.Hidden && u.Health >= fleeAt && foe <= 4*reach*reach
		case sentryFlee:
			stays = stays && !u.Hidden && u.Health < fleeAt && foe <= sight*(1.25*1.25)
		default:
			u.choose(now, foe, sight)
			stays = false
		}
		if !stays {
			u.scan(now, foe, sight, &spots[i])
		}

		// The tick. What ends in it enters the next leaf, which is first ticked in the next frame.
		var way statetree.Vec
		var speed, within float64
		switch u.leaf {
		case sentryChase:
			way, speed, within = u.Foe.Sub(u.Position), 2*pace, 0.5
		case sentryFlee:
			way, speed = u.Position.Scale(2).Sub(u.Foe).Sub(u.Position), 3*pace
		case sentryApproach:
			way, speed, within = spots[i].Sub(u.Position), pace, 0.5
		case sentryReturn:
			way, speed, within = u.Home.Sub(u.Position), 2*pace, 1
		case sentryPatrol:
			way, speed, within = u.Home.Add(statetree.Vec{Y: 20}).Sub(u.Position), pace, 0.5
		default:
			if u.leaf == sentrySwing {
				u.Hits++
			}
			if now >= u.due {
				u.finish(now, foe, sight)
			}
			continue
		}
		left := way.Length()
		if left <= within {
			u.finish(now, foe, sight)
			continue
		}
		part := speed * dt / left
		if part > 1 { // min would also have to look for NaN
			part = 1
		}
		u.Position = u.Position.Add(way.Scale(part))
	}
}

// squared is what Vec.Length takes the root of.
func squared(v statetree.Vec) float64 { return float64(v.X*v.X) + float64(v.Y*v.Y) + float64(v.Z*v.Z) }

const forEver = math.MaxInt32

func (u *Unit) enter(leaf uint8, due int32) {
	u.leaf, u.due, u.Acc = leaf, due, u.Acc*31+uint32(leaf)
}

// choose selects from the root.
func (u *Unit) choose(now int32, foe, sight float64) {
	switch {
	case u.Health <= 0:
		u.enter(sentryDead, forEver)
	case foe < sight && !u.Hidden:
		u.fight(now, foe)
	default:
		u.calmDown(now)
	}
}

func (u *Unit) fight(now int32, foe float64) {
	switch {
	case u.Health < fleeAt:
		u.enter(sentryFlee, forEver)
	case foe < reach*reach:
		u.enter(sentryWindup, now+30)
	default:
		u.enter(sentryChase, forEver)
	}
}

func (u *Unit) calmDown(now int32) {
	if squared(u.Home.Sub(u.Position)) > leash*leash {
		u.enter(sentryReturn, forEver)
	} else {
		u.enter(sentryPatrol, now+120)
	}
}

// finish is the leaf's when_done.
func (u *Unit) finish(now int32, foe, sight float64) {
	switch u.leaf {
	case sentryStunned:
		u.choose(now, foe, sight)
	case sentryWindup:
		u.enter(sentrySwing, now+18)
	case sentrySwing:
		u.enter(sentryWindup, now+30)
	case sentryApproach:
		u.enter(sentryLook, now+60)
	case sentryLook:
		u.calmDown(now)
	case sentryReturn:
		u.enter(sentryIdle, now+60)
	case sentryIdle:
		u.enter(sentryPatrol, now+120)
	}
}

// scan is the rounds of transitions. An event outranks the polled rows, and is offered again if one of them wins instead.
func (u *Unit) scan(now int32, foe, sight float64, spot *statetree.Vec) {
	if u.Health <= 0 {
		if u.leaf != sentryDead {
			u.enter(sentryDead, forEver)
		}
		return
	}
	heard := u.hear(now, foe, sight, spot)
	u.poll(now, foe, sight, spot)
	if !heard {
		u.hear(now, foe, sight, spot)
	}
}

func (u *Unit) hear(now int32, foe, sight float64, spot *statetree.Vec) bool {
	switch {
	case u.news == heavyHit && u.leaf > sentryStunned:
		u.enter(sentryStunned, now+30)
	case u.news == noise && u.leaf >= sentryReturn && foe < 4*sight:
		u.search(now, spot)
	default:
		return false
	}
	return true
}

func (u *Unit) search(now int32, spot *statetree.Vec) {
	*spot = u.Foe
	u.enter(sentryApproach, now+90)
}

func (u *Unit) poll(now int32, foe, sight float64, spot *statetree.Vec) {
	melee := u.leaf == sentryWindup || u.leaf == sentrySwing
	switch leaf := u.leaf; {
	case leaf == sentryDead:
		u.choose(now, foe, sight)
	case leaf == sentryStunned:
	case leaf == sentryFlee && u.Health >= fleeAt:
		u.enter(sentryChase, forEver)
	case (melee || leaf == sentryChase) && u.Health < fleeAt:
		u.enter(sentryFlee, forEver)
	case melee && foe > 4*reach*reach:
		u.enter(sentryChase, forEver)
	case leaf == sentryChase && foe < reach*reach:
		u.enter(sentryWindup, now+30)
	case leaf <= sentryChase:
		if foe > sight*(1.25*1.25) || u.Hidden {
			u.search(now, spot)
		}
	case leaf == sentryApproach && now >= u.due:
		u.enter(sentryLook, now+60)
	case leaf == sentryPatrol && squared(u.Home.Sub(u.Position)) > leash*leash:
		u.enter(sentryReturn, forEver)
	case leaf == sentryPatrol && now >= u.due:
		u.enter(sentryIdle, now+60)
	case foe < sight && !u.Hidden:
		u.fight(now, foe)
	}
}
