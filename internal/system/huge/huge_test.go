package huge

import (
	"slices"
	"testing"
)

func TestArraysAreEmptyAndApart(t *testing.T) {
	var slab Slab[int]
	for _, n := range []int{0, 3, 1000, 5, 100_000, 100_000, 1_000_000, 7} {
		values := slab.Take(n)
		if len(values) != n || cap(values) != n || slices.Contains(values, 1) {
			t.Fatalf("an array of %d has length %d and capacity %d, or was used", n, len(values), cap(values))
		}
		for i := range values {
			values[i] = 1
		}
	}
}
