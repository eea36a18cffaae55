// Package rng derives independent random streams from one seed.
package rng

import "math/rand/v2"

// New returns stream number stream of the given seed. It depends on those two
// numbers alone, so replicate i is the same for any number of workers. Seed 0
// is a seed like any other.
func New(seed, stream uint64) *rand.Rand {
	high := mix(seed)
	return rand.New(rand.NewPCG(high, mix(high^mix(stream))))
}

// mix is the SplitMix64 bijection. It keeps neighbouring seeds from giving
// neighbouring generator states.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
