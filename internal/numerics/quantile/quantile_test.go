package quantile

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSelectionAgreesWithSorting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := 1; n < 60; n++ {
		values := make([]float64, n)
		for i := range values {
			values[i] = float64(r.IntN(1 + n%7*n)) // some lengths have many ties
		}
		sorted := slices.Sorted(slices.Values(values))
		for k, want := range sorted {
			if got := Select(slices.Clone(values), k); got != want {
				t.Fatalf("place %d of %v has %g, want %g", k, values, got, want)
			}
		}
		if Median(values) != sorted[n/2] || Of(values, 1) != sorted[n-1] {
			t.Fatalf("%v has the median %g and the top %g", values, Median(values), Of(values, 1))
		}
	}
	if !math.IsNaN(Median(nil)) {
		t.Error("no values have a median")
	}
}
