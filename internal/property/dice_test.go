package property

import "math/rand/v2"

// dice is a seeded source of choices.
type dice struct{ *rand.Rand }

// newDice gives independent choices for each stream of one seed.
func newDice(seed, stream uint64) dice { return dice{rand.New(rand.NewPCG(seed, stream))} }

func (d dice) percent(p int) bool { return d.IntN(100) < p }

func (d dice) between(least, most int) int { return least + d.IntN(most-least+1) }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// several calls draw from least to most times.
func several[T any](d dice, least, most int, draw func() T) []T {
	all := make([]T, d.between(least, most))
	for i := range all {
		all[i] = draw()
	}
	return all
}
