package rhythm_test

import (
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/rhythm"
)

func BenchmarkWorkingWeeks(b *testing.B) {
	const snapshots = 20_000
	random := rng.New(1, 0)
	bursts := shared(logAutoregression(random, snapshots, 0.7, 0.5))
	net := sample(random, snapshots, hours, bursts, func(t, _ int) float64 { return office(float64(t), 0.2) })
	for b.Loop() {
		testutil.Must(rhythm.Fit(b.Context(), net, rhythm.Options{}))
	}
}
