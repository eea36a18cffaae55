package spread

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/events"
)

// Band is the spread of a number over the runs.
type Band struct {
	Mean, Median float64
	// Low and High hold the middle 90% of the runs.
	Low, High float64
}

// bandTail is the share of the runs on either side of a [Band].
const bandTail = 0.05

// bandOf sorts the values.
func bandOf(values []float64) Band {
	slices.Sort(values)
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, values, nil) }
	return Band{stat.Mean(values, nil), quantile(0.5), quantile(bandTail), quantile(1 - bandTail)}
}

// Size returns the spread of Sizes.
func (o *Outcome) Size() Band {
	sizes := make([]float64, len(o.Sizes))
	for i, size := range o.Sizes {
		sizes[i] = float64(size)
	}
	return bandOf(sizes)
}

// Duration returns the longest time from the start of a run to an infection.
func (o *Outcome) Duration() events.Time {
	longest := 0.0
	for _, run := range o.outbreaks {
		longest = max(longest, run.delays[len(run.delays)-1])
	}
	return events.Time(math.Ceil(longest))
}

// curveRuns is the most runs that a curve is made of. The edges of its band are
// then right to half a percent of the runs.
const curveRuns = 10_000

// Curve returns the epidemic curve at ascending times after the start of a run: how
// many nodes have been infected by then, and how many are infectious.
func (o *Outcome) Curve(delays []events.Time) (infected, infectious []Band) {
	runs := o.outbreaks[:min(curveRuns, len(o.outbreaks))]
	times := make([]float64, len(delays))
	// ever[k][i] and now[k][i] begin as the changes in run i up to time k.
	ever, now := make([][]float64, len(times)+1), make([][]float64, len(times)+1)
	for k := range ever {
		ever[k], now[k] = make([]float64, len(runs)), make([]float64, len(runs))
	}
	for k, delay := range delays {
		times[k] = float64(delay)
	}
	index := func(time float64) int {
		k, _ := slices.BinarySearch(times, time)
		return k
	}
	parallel.Each(len(runs), func(_, i int) {
		// The changes are counted apart first, since neighbouring runs share a cache line.
		infected, infectious := make([]float64, len(times)+1), make([]float64, len(times)+1)
		first := runs[i].nodes[0]
		for delay, nodes := range runs[i].byDelay() {
			k := index(delay)
			infected[k] += float64(len(nodes))
			for _, node := range nodes {
				seed := delay == 0 && (node == first || slices.Contains(o.model.seeds, node))
				from, until := o.model.infectious(runs[i].key, node, delay, seed)
				if from == delay {
					infectious[k]++
				} else {
					infectious[index(from)]++
				}
				if !math.IsInf(until, 1) {
					infectious[index(until)]--
				}
			}
		}
		for k := range times {
			ever[k][i], now[k][i] = infected[k], infectious[k]
		}
	})
	for k := range times {
		for i := range runs {
			ever[k+1][i] += ever[k][i]
			now[k+1][i] += now[k][i]
		}
		infected, infectious = append(infected, bandOf(ever[k])), append(infectious, bandOf(now[k]))
	}
	return infected, infectious
}
