package bursts_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/bursts"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// pairs returns a log of separate links, each with the same number of events, every
// one of them written twice.
func pairs(links, count int, gap func(k int) float64) *events.Log {
	var rows events.Rows
	for link := range int32(links) {
		at := events.Time(0)
		for k := range count {
			rows.From, rows.To = append(rows.From, 2*link, 2*link), append(rows.To, 2*link+1, 2*link+1)
			rows.Start = append(rows.Start, at, at)
			at += events.Time(gap(k))
		}
	}
	return testutil.Must(events.New(events.Spec{Labels: temporal.Numbered(2 * links)}, rows))
}

func TestBurstinessOfRegularRandomAndBurstyEvents(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		gap             func(k int) float64
		want, tolerance float64
	}{
		"regular":   {func(int) float64 { return 7 }, -1, 0},
		"random":    {func(int) float64 { return 1 + 1e6*random.ExpFloat64() }, 0, 0.04},
		"one burst": {func(k int) float64 { return math.Pow(1e12, float64(k/19)) }, 1, 1e-6},
	} {
		for _, byLink := range []bool{false, true} {
			r := testutil.Must(bursts.Fit(t.Context(), pairs(300, 21, c.gap), bursts.Options{ByLink: byLink}))
			testutil.Close(t, name, []float64{r.Burstiness}, []float64{c.want}, c.tolerance)
			if want := map[bool]int{false: 600, true: 300}[byLink]; r.Measured != want || len(r.Gaps) != 20*want {
				t.Errorf("%s: %d series with %d gaps", name, r.Measured, len(r.Gaps))
			}
			if observed, expected := r.Tail(1e6); name == "random" {
				testutil.Close(t, "tail", []float64{observed, expected}, []float64{1 / math.E, 1 / math.E}, 0.025)
			}
		}
	}
}

func TestAlternatingGapsHaveNegativeMemory(t *testing.T) {
	alternating := pairs(1, 12, func(k int) float64 { return float64(1 + k%2) })
	r := testutil.Must(bursts.Fit(t.Context(), alternating, bursts.Options{}))
	testutil.Close(t, "memory", []float64{r.Memory}, []float64{-1}, 1e-12)
	if !r.Doubted("coarse_times") {
		t.Error("gaps of one and two steps are not called coarse")
	}
}
