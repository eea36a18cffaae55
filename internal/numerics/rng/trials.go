package rng

import (
	"iter"
	"math"
	"math/rand/v2"
)

// Successes yields, in order, which of n independent trials succeed with
// probability p. It jumps from one to the next, so failures cost nothing.
func Successes(r *rand.Rand, n int, p float64) iter.Seq[int] {
	return func(yield func(int) bool) {
		rate := -math.Log1p(-p)
		for k := -1.0; p > 0; {
			if k += 1 + math.Floor(r.ExpFloat64()/rate); k >= float64(n) || !yield(int(k)) {
				return
			}
		}
	}
}

// Coins returns 64 independent bits, each set with probability p. It compares
// 64 uniform numbers with p digit by digit, which takes about eight draws.
func Coins(r *rand.Rand, p float64) (heads uint64) {
	for open := uint64(math.MaxUint64); open != 0 && p > 0; {
		ones := r.Uint64()
		if p *= 2; p >= 1 {
			heads, open, p = heads|open&^ones, open&ones, p-1
		} else {
			open &^= ones
		}
	}
	return heads
}
