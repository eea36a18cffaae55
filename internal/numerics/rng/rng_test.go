package rng

import "testing"

func TestStreamsRepeatAndDiffer(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(30) {
		for stream := range uint64(30) {
			first := New(seed, stream).Uint64()
			if first != New(seed, stream).Uint64() {
				t.Fatalf("stream (%d, %d) does not repeat", seed, stream)
			}
			if seen[first] {
				t.Fatalf("stream (%d, %d) starts as an earlier one does", seed, stream)
			}
			seen[first] = true
		}
	}
}
