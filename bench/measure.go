package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"
)

const usualAgents = 100_000

// benchCase is one row of the table.
type benchCase struct {
	Workload string `json:"workload"`
	Variant  string `json:"variant,omitempty"`
	Impl     string `json:"impl"`
	Agents   int    `json:"agents"`
	Workers  int    `json:"workers"`
}

// result has the medians of a case's runs.
type result struct {
	benchCase
	Ratio float64 `json:"ratio"`
	// Relative compares the time for each agent with that of one worker and 100,000 agents, where that
	// differs; for control and followed, with that of the same crowd without.
	Relative float64 `json:"relative,omitempty"`
	// With several workers, Gain is how many times quicker they are than one, BaselineGain the same
	// for the hand-written loop on as many goroutines, and GainRatio the first over the second.
	Gain           float64 `json:"gain,omitempty"`
	BaselineGain   float64 `json:"baseline_gain,omitempty"`
	GainRatio      float64 `json:"gain_ratio,omitempty"`
	Nanos          float64 `json:"ns_per_agent_frame"`
	BaselineNanos  float64 `json:"baseline_ns_per_agent_frame"`
	AllocsPerFrame float64 `json:"allocs_per_frame"`
	BytesPerAgent  float64 `json:"bytes_per_agent"`
	Checksum       string  `json:"checksum"`
}

// sample is one run from start to finish.
type sample struct {
	nanos, allocsPerFrame, bytesPerAgent float64
	checksum                             uint32
}

func liveHeap() (stats runtime.MemStats) {
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return stats
}

func mallocs() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Mallocs
}

// runOnce times the AI of every frame. The first half of the frames is the warm-up for counting allocations.
func runOnce(w *workload, impl string, agents, workers int) (s sample, err error) {
	game, changed := w.open(w, agents), make([]int, 0, agents)
	before := liveHeap()
	ai, err := game.prepare(impl, workers)
	if err != nil {
		return s, err
	}
	runtime.GC() // so that no collection of the set-up runs into the timed part
	var spent time.Duration
	var warm uint64
	for frame := 0; frame < w.frames && err == nil; frame++ {
		if frame == w.frames/2 {
			warm = mallocs()
		}
		changed = game.sense(frame, changed[:0])
		start := time.Now()
		err = ai.frame(frame, changed)
		spent += time.Since(start)
	}
	s.allocsPerFrame = float64(mallocs()-warm) / float64(w.frames-w.frames/2)
	s.bytesPerAgent = max(0, float64(liveHeap().HeapAlloc)-float64(before.HeapAlloc)) / float64(agents)
	s.nanos, s.checksum = float64(spent)/float64(agents)/float64(w.frames), game.checksum()
	runtime.KeepAlive(ai)
	runtime.KeepAlive(changed)
	if closer, ok := ai.(io.Closer); ok {
		err = errors.Join(err, closer.Close())
	}
	return s, err
}

// measure runs a case and the baseline in turn, and takes the median of each figure.
func measure(c benchCase, runs int) (result, error) {
	all := make([]result, runs)
	for i := range all {
		var err error
		if all[i], err = measureOnce(c); err != nil {
			return result{}, err
		}
	}
	medians := all[0]
	for figure, into := range medians.figures() {
		values := make([]float64, runs)
		for i := range all {
			values[i] = *all[i].figures()[figure]
		}
		*into = median(values)
	}
	return medians, nil
}

func (r *result) figures() []*float64 {
	return []*float64{&r.Ratio, &r.Relative, &r.Gain, &r.BaselineGain, &r.GainRatio, &r.Nanos, &r.BaselineNanos, &r.AllocsPerFrame, &r.BytesPerAgent}
}

// measureOnce runs the baseline, the case, and whatever else the case is compared with. A wrong checksum is an error.
func measureOnce(c benchCase) (result, error) {
	w, err := findWorkload(c.Workload, c.Variant)
	if err != nil {
		return result{}, err
	}
	twin := w
	if w.baseline != "" {
		twin, _ = findWorkload(w.baseline, "")
	}
	run := func(w *workload, impl string, agents, workers int) (s sample) {
		if err == nil {
			s, err = runOnce(w, impl, agents, workers)
		}
		if right, known := w.checksums[agents]; err == nil && known && s.checksum != right {
			err = fmt.Errorf("%+v: %s gave the checksum %08x, and the table has %08x", c, impl, s.checksum, right)
		}
		return s
	}
	base, own := run(twin, "baseline", c.Agents, 1), run(w, c.Impl, c.Agents, c.Workers)
	if err == nil && twin == w && own.checksum != base.checksum {
		err = fmt.Errorf("%+v gave the checksum %08x, and the baseline %08x", c, own.checksum, base.checksum)
	}
	r := result{
		benchCase: c, Ratio: own.nanos / base.nanos, Nanos: own.nanos, BaselineNanos: base.nanos,
		AllocsPerFrame: own.allocsPerFrame, BytesPerAgent: own.bytesPerAgent, Checksum: fmt.Sprintf("%08x", own.checksum),
	}
	plain := c.Impl
	if plain == "control" || plain == "followed" {
		plain = "crowd"
	}
	if c.Workers > 1 || c.Agents > usualAgents || plain != c.Impl {
		r.Relative = own.nanos / run(w, plain, min(c.Agents, usualAgents), 1).nanos
	}
	if c.Workers > 1 {
		r.Gain = 1 / r.Relative
		if c.Agents > usualAgents || plain != c.Impl { // Relative compared more than the workers
			r.Gain = run(w, c.Impl, c.Agents, 1).nanos / own.nanos
		}
		r.BaselineGain = base.nanos / run(twin, "baseline", c.Agents, c.Workers).nanos
		r.GainRatio = r.Gain / r.BaselineGain
	}
	return r, err
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
