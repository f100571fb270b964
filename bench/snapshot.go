package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/statetree-go/statetree/crowd"
)

// snapshotResult compares each direction of a snapshot with a plain copy of as many bytes.
type snapshotResult struct {
	Agents        int     `json:"agents"`
	Take          float64 `json:"snapshot_ratio"`
	Restore       float64 `json:"restore_ratio"`
	CopyMicros    float64 `json:"copy_us"`
	HashMicros    float64 `json:"hash_us"`
	Allocs        uint64  `json:"allocs"`
	BytesPerAgent float64 `json:"bytes_per_agent"`
}

func (r snapshotResult) String() string {
	return fmt.Sprintf("snapshot of %d guards, %.1f bytes each: %.2fx a plain copy (%.0f µs) to take, %.2fx to restore, %d allocations; a hash takes %.0f µs",
		r.Agents, r.BytesPerAgent, r.Take, r.CopyMicros, r.Restore, r.Allocs, r.HashMicros)
}

func reportSnapshot(c benchCase, asJSON bool) error {
	r, err := measureSnapshot(c)
	if err == nil && asJSON {
		return json.NewEncoder(os.Stdout).Encode(r)
	} else if err == nil {
		fmt.Println(r)
	}
	return err
}

func micros(work func()) float64 {
	start := time.Now()
	work()
	return float64(time.Since(start)) / float64(time.Microsecond)
}

// measureSnapshot takes a snapshot, plays a frame and rolls that back, in every frame of guard's second second.
func measureSnapshot(c benchCase) (r snapshotResult, err error) {
	const warmUp, rounds = 60, 60
	w, err := findWorkload("guard", c.Variant)
	if err != nil {
		return r, err
	}
	agents := c.Agents
	game := w.open(w, agents)
	ai, err := game.prepare("crowd", 1)
	play := func(frame int) {
		game.sense(frame, nil)
		err = errors.Join(err, ai.frame(frame, nil))
	}
	for frame := 0; frame < warmUp && err == nil; frame++ {
		play(frame)
	}
	running, ok := ai.(*crowdRunner)
	if !ok || err != nil {
		return r, err
	}
	world, snapshot, before := running.world, &crowd.Snapshot{}, liveHeap()
	err = errors.Join(world.Snapshot(snapshot), world.Restore(snapshot))
	size := int(liveHeap().HeapAlloc - before.HeapAlloc)
	from, to := make([]byte, size), make([]byte, size)
	for i := range from {
		from[i], to[i] = byte(i), 1 // pages that were never written are all one page, and too quick to read
	}
	var takes, restores, copies, hashes [rounds]float64
	for round := range rounds {
		var hash uint64
		hashes[round] = micros(func() { hash = world.Hash() })
		copies[round] = micros(func() { copy(to, from) })
		start := mallocs()
		takes[round] = micros(func() { err = errors.Join(err, world.Snapshot(snapshot)) }) / copies[round]
		r.Allocs += mallocs() - start
		play(warmUp + round)
		start = mallocs()
		restores[round] = micros(func() { err = errors.Join(err, world.Restore(snapshot)) }) / copies[round]
		if r.Allocs += mallocs() - start; world.Hash() != hash {
			return r, errors.New("the world that was restored has another hash")
		}
		play(warmUp + round)
	}
	runtime.KeepAlive(to)
	r.Agents, r.BytesPerAgent = agents, float64(size)/float64(agents)
	r.Take, r.Restore, r.CopyMicros, r.HashMicros = median(takes[:]), median(restores[:]), median(copies[:]), median(hashes[:])
	return r, err
}
