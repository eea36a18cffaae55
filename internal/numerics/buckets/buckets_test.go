package buckets

import (
	"slices"
	"testing"
)

func TestItemsKeepTheirOrderWithinAKey(t *testing.T) {
	keys := []int32{3, 0, 3, 1, 0}
	index := New(5, len(keys), func(i int) int32 { return keys[i] })
	for key, want := range [][]int32{{1, 4}, {3}, {}, {0, 2}, {}} {
		if got := index.Of(int32(key)); !slices.Equal(got, want) {
			t.Errorf("key %d has %v, want %v", key, got, want)
		}
	}
}
