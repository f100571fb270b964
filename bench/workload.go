package main

import (
	"math"
	"time"
)

// Body is the game's record for one agent.
type Body struct {
	Health, Dist, X float32
	Hits, Acc       uint32

	// The rest is for implementations that keep their state in the record.
	leaf uint8
	due  int32 // the frame in which the leaf's time is up
	_    uint32
}

const (
	frameTime = 16_666_667 * time.Nanosecond
	stride    = float32(1.0 / 60)
)

func deltaOf(frame int) time.Duration {
	if frame == 0 {
		return 0
	}
	return frameTime
}

// workload is a tree, and what its agents sense in each frame.
type workload struct {
	name   string
	tree   string
	frames int
	sense  func(agent, frame int) (health, dist float32)
	// announces says that the sensor lists the agents whose dist changed.
	announces bool
	// patrol and idle are the baseline's times, in frames.
	patrol, idle int32
	// baseline names the workload to be measured against, if this has no hand-written twin.
	baseline string
	// checksums are the right results, by the number of agents.
	checksums map[int]uint32
}

func workloads() []workload {
	return []workload{
		{
			name: "guard", tree: "guard.tree.yaml", frames: 600, sense: senseGuard, patrol: 120, idle: 60,
			checksums: map[int]uint32{100: 0x385a67ed, 1000: 0x8b50c227, 10_000: 0x883afe9e, 100_000: 0x33bcc120, 1_000_000: 0x9851d029},
		},
		{
			name: "pingpong", tree: "guard.tree.yaml", frames: 100, sense: sensePingpong, patrol: 120, idle: 60,
			checksums: map[int]uint32{100: 0x31d9c171, 10_000: 0xd77f14b5, 100_000: 0x9a583525},
		},
		{
			name: "sleepy", tree: "sleepy.tree.yaml", frames: 600, sense: senseSleepy, announces: true, patrol: 6, idle: 294,
			checksums: map[int]uint32{100: 0xcec7c2d0, 10_000: 0xaa454939, 100_000: 0x76808b8e},
		},
		{
			name: "soldier", tree: "soldier.tree.yaml", frames: 600, sense: senseGuard, baseline: "guard",
			checksums: map[int]uint32{100: 0x96285400, 1000: 0x6cf9ead0},
		},
	}
}

func phases(agent, frame int) (t, u int) {
	h := uint32(agent) * 2654435761
	h ^= h >> 15
	h *= 2246822519
	h ^= h >> 13
	return int((h&0xffff + uint32(frame)) % 600), int((h>>16 + uint32(frame)) % 600)
}

func senseGuard(agent, frame int) (health, dist float32) {
	t, u := phases(agent, frame)
	return float32(570-u) * 0.25, float32(max(t-300, 300-t)) * 0.125
}

func sensePingpong(agent, frame int) (health, dist float32) {
	return 100, float32(1 + 19*((frame+agent)&1))
}

func senseSleepy(agent, frame int) (health, dist float32) {
	if t, _ := phases(agent, frame); t < 3 {
		return 100, 5
	}
	return 100, 20
}

// senseAll is the sensor pass. If the workload announces, it appends the agents whose dist changed.
func (w *workload) senseAll(bodies []Body, frame int, changed []int) []int {
	for i := range bodies {
		body := &bodies[i]
		health, dist := w.sense(i, frame)
		if w.announces && frame > 0 && dist != body.Dist {
			changed = append(changed, i)
		}
		body.Health, body.Dist = health, dist
	}
	return changed
}

func checksum(bodies []Body) uint32 {
	sum := uint32(2166136261)
	for i := range bodies {
		for _, word := range [...]uint32{bodies[i].Acc, bodies[i].Hits, math.Float32bits(bodies[i].X)} {
			sum = (sum ^ word) * 16777619
		}
	}
	return sum
}
