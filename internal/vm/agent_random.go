package vm

// The agent's random stream.

import (
	"math/bits"
	"time"
)

func (a *Agent) stream() *uint64 { return Cell[uint64](a, a.host.Program.RandomAt) }

// Uint64 draws from the agent's stream. It is SplitMix64, whose whole state is
// one word and for which any seed is a good one.
func (a *Agent) Uint64() uint64 {
	state := a.stream()
	*state += 0x9e3779b97f4a7c15
	z := *state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Random draws a number from 0 up to, but not including, 1.
func (a *Agent) Random() float64 { return float64(a.Uint64()>>11) / (1 << 53) }

// below draws a whole number under n.
func (a *Agent) below(n uint64) uint64 {
	high, _ := bits.Mul64(a.Uint64(), n)
	return high
}

// Jittered is d plus or minus up to jitter. It draws nothing when jitter is zero.
func (a *Agent) Jittered(d, jitter time.Duration) time.Duration {
	if jitter <= 0 {
		return d
	}
	return later(max(d, 0), time.Duration(a.below(2*uint64(jitter)+1)-uint64(jitter)))
}
