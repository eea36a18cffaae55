package statistic_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/statistic"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func TestRhythmFollowsItsDefinitions(t *testing.T) {
	const nodes = 5
	for _, days := range []int{4, 17, 150} {
		var b temporal.Builder
		r := rng.New(1, uint64(days))
		for range 3 * days {
			if day := r.IntN(days); day < 40 || day > 90 { // the gap is longer than any lag
				b.Add(day, r.IntN(nodes), r.IntN(nodes), r.NormFloat64())
			}
		}
		net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(nodes), Snapshots: days}))
		curves := testutil.Must(statistic.Rhythm().Measure(t.Context(), net))
		var similarities, strengths []float64
		for length := 1; length <= min(31, days/2); length++ {
			similarities, strengths = append(similarities, similarity(net, length)),
				append(strengths, strength(net, length))
		}
		testutil.Close(t, curves[0].Name, curves[0].Values, similarities, 1e-15)
		testutil.Close(t, curves[1].Name, curves[1].Values, strengths[1:], 1e-9)
	}
}

func similarity(net *temporal.Network, lag int) float64 {
	var shared, all float64
	for day := range net.Len() - lag {
		for _, pair := range [][2]int{{day, day + lag}, {day + lag, day}} {
			for link := range net.Snapshot(pair[0]).Edges() {
				if link.From != link.To {
					all++
					shared += math.Ceil(min(1, math.Abs(net.Snapshot(pair[1]).At(int(link.From), int(link.To)))))
				}
			}
		}
	}
	return shared / all
}

// strength is 1 less the variance within the phases over that of the whole series.
func strength(net *temporal.Network, period int) float64 {
	series, phases := make([]float64, net.Len()), make([][]float64, period)
	for day := range series {
		for _, w := range net.Snapshot(day).Edges() {
			series[day] += math.Sqrt(math.Abs(w))
		}
		phases[day%period] = append(phases[day%period], series[day])
	}
	within := 0.0
	for _, phase := range phases {
		within += float64(len(phase)-1) * stat.Variance(phase, nil) / float64(net.Len()-period)
	}
	return 1 - within/stat.Variance(series, nil)
}
