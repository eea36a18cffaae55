package statistic

import (
	"context"
	"math"
	"math/bits"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// longestLag covers a month of days and a day of hours, and lets a link's recent
// history fit in 32 bits.
const longestLag = 31

// Rhythm measures two curves that depend on the spacing of the snapshots, for
// lengths of up to 31 snapshots or half the record.
//
// "similarity by lag" is the share of their links that two snapshots so far apart
// have in common: twice the shared links over the links of both, each summed over
// all such pairs. Self-loops do not count.
//
// "cycle strength" is the share of the variance of the activity that a cycle of
// that period explains: the adjusted R² of the means of its phases (epoch folding).
// A snapshot's activity is the sum of the square roots of its absolute weights,
// which follows both the number of links and their traffic.
//
// A record of fewer than four snapshots has neither curve.
func Rhythm() Statistic {
	return Statistic{Name: "rhythm", Measure: func(_ context.Context, net *temporal.Network) ([]Curve, error) {
		longest := min(longestLag, net.Len()/2)
		if longest < 2 {
			return nil, nil
		}
		series, strengths := activity(net), make([]float64, 0, longest)
		for period := 2; period <= longest; period++ {
			strengths = append(strengths, cycleStrength(series, period))
		}
		return []Curve{
			{Name: "similarity by lag", Values: similarityByLag(net, longest), Over: "lag", First: 1},
			{Name: "cycle strength", Values: coarsen(strengths), Over: "period", First: 2},
		}, nil
	}}
}

// similarityByLag returns the similarities at lags 1 to longest, in constant time
// for each link of each snapshot.
func similarityByLag(net *temporal.Network, longest int) []float64 {
	// Bit k of seen says that the link was present k snapshots before the last.
	type history struct {
		last int32
		seen uint32
	}
	var (
		links     = net.Links()
		histories = huge.Make[history](len(links))
		before    = make([]int, net.Len()+1) // the links of all snapshots before each
		patterns  [4][256]int                // how often each byte of a history had each value
		buf       snap.Buffer
	)
	for t := range net.Len() {
		index, _ := snap.Of(net).Row(t, &buf)
		before[t+1] = before[t]
		for _, j := range index {
			if links[j].From == links[j].To {
				continue
			}
			seen := histories[j].seen << (int32(t) - histories[j].last)
			for b := range 1 + longest/8 {
				patterns[b][uint8(seen>>(8*b))]++
			}
			histories[j] = history{int32(t), seen | 1}
			before[t+1]++
		}
	}
	var shared [longestLag + 1]int
	for b := range 1 + longest/8 {
		for pattern, count := range patterns[b] {
			for set := uint8(pattern); set != 0 && count > 0; set &= set - 1 {
				shared[8*b+bits.TrailingZeros8(set)] += count
			}
		}
	}
	similarities := make([]float64, longest)
	for lag := 1; lag <= longest; lag++ {
		earlier, later := before[net.Len()-lag], before[net.Len()]-before[lag]
		similarities[lag-1] = 2 * float64(shared[lag]) / float64(earlier+later)
	}
	return similarities
}

// activity returns the activity of each snapshot as a share of the mean, less 1.
func activity(net *temporal.Network) []float64 {
	series, mean := make([]float64, net.Len()), 0.0
	var buf snap.Buffer
	for t := range series {
		_, weights := snap.Of(net).Row(t, &buf)
		for _, w := range weights {
			series[t] += math.Sqrt(math.Abs(w))
		}
		mean += series[t] / float64(len(series))
	}
	for t := range series {
		series[t] = series[t]/mean - 1
	}
	return series
}

// cycleStrength returns the adjusted R² of a cycle in a series whose mean is 0. It
// is 0 for a constant series, which has no cycle.
func cycleStrength(series []float64, period int) float64 {
	const roundingVariance = 1e-20
	var total, explained float64
	for phase := range period {
		var sum, count float64
		for t := phase; t < len(series); t += period {
			sum += series[t]
			total += series[t] * series[t]
			count++
		}
		explained += sum * sum / count
	}
	n := float64(len(series))
	if !(total/n > roundingVariance) {
		return 0
	}
	return 1 - (1-explained/total)*(n-1)/(n-float64(period))
}
