package rng

import (
	"math"
	"math/bits"
	"testing"
)

func TestTrialsSucceedAtTheirRate(t *testing.T) {
	const n = 64 * 4000
	for _, p := range []float64{0, 0.001, 0.3, 0.5, 0.9, 1} {
		r, coins, jumps, last := New(1, 0), 0, 0, -1
		for range n / 64 {
			coins += bits.OnesCount64(Coins(r, p))
		}
		for k := range Successes(r, n, p) {
			if k <= last || k >= n {
				t.Fatalf("p = %g: trial %d follows trial %d", p, k, last)
			}
			jumps, last = jumps+1, k
		}
		for _, got := range []int{coins, jumps} {
			if math.Abs(float64(got)-n*p) > 5*math.Sqrt(n*p*(1-p)) {
				t.Errorf("p = %g: %d heads and %d successes in %d trials", p, coins, jumps, n)
			}
		}
	}
}
