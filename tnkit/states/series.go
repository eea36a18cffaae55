package states

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/numerics/quantile"
)

// A series has some numbers, and a weight, for each of some snapshots.
type series struct {
	times   []int       // the snapshot of each row, ascending
	columns [][]float64 // each with a number per row
	weights []float64   // inversely proportional to the variance of a row's numbers
}

// mean returns the weighted mean of each column over some rows, or NaN if they have no weight.
func (s series) mean(rows []int) []float64 {
	means := make([]float64, len(s.columns))
	for k, column := range s.columns {
		var sum, total float64
		for _, i := range rows {
			sum, total = sum+s.weights[i]*column[i], total+s.weights[i]
		}
		means[k] = sum / total
	}
	return means
}

// median returns the median of a column over the rows that have weight, or NaN.
func (s series) median(k int, rows []int) float64 {
	values := make([]float64, 0, len(rows))
	for _, i := range rows {
		if s.weights[i] > 0 {
			values = append(values, s.columns[k][i])
		}
	}
	return quantile.Median(values)
}

// members says of each row whether it is one of the given rows.
func (s series) members(rows []int) []bool {
	is := make([]bool, len(s.times))
	for _, i := range rows {
		is[i] = true
	}
	return is
}

// rowAt returns the first row at or after a snapshot.
func (s series) rowAt(t int) int { return sort.SearchInts(s.times, t) }

// span returns the rows lo to hi−1, as far as there are any.
func (s series) span(lo, hi int) []int { return counting(max(lo, 0), min(hi, len(s.times))) }

// counting returns the numbers lo to hi−1.
func counting(lo, hi int) []int {
	numbers := make([]int, max(hi-lo, 0))
	for i := range numbers {
		numbers[i] = lo + i
	}
	return numbers
}

// runningSums returns the sums of the first 0, 1, 2, … weights, times the column unless it is nil.
func (s series) runningSums(column []float64) []float64 {
	sums := make([]float64, len(s.weights)+1)
	if copy(sums[1:], s.weights); column != nil {
		floats.Mul(sums[1:], column)
	}
	return floats.CumSum(sums, sums)
}

// byPhase sorts the rows that have weight into so many equal parts of a cycle, at least one.
func (s series) byPhase(rows []int, period float64, parts int) [][]int {
	phases := make([][]int, max(parts, 1))
	for _, i := range rows {
		_, turn := math.Modf((float64(s.times[i]) + 0.5) / period)
		if phase := int(turn * float64(len(phases))); s.weights[i] > 0 {
			phases[phase] = append(phases[phase], i)
		}
	}
	return phases
}

// phaseRows is the number of rows that each part of a cycle should have. With fewer,
// the average cycle would take in much of the noise.
const phaseRows = 8

// withoutCycle takes off the average cycle of a period, in snapshots, by classical
// decomposition: it is the median at each phase of what a moving average over one
// period leaves. A step in the series spoils only one cycle of that.
func (s series) withoutCycle(period float64) series {
	phases := s.byPhase(s.span(0, len(s.times)), period, min(int(math.Round(period)), len(s.times)/phaseRows))
	lo, hi := make([]int, len(s.times)), make([]int, len(s.times))
	length, last := int(math.Round(period)), s.times[len(s.times)-1]
	for i, t := range s.times {
		start := max(min(t-length/2, last+1-length), s.times[0])
		lo[i], hi[i] = s.rowAt(start), s.rowAt(start+length)
	}
	out, totals := series{times: s.times, weights: s.weights}, s.runningSums(nil)
	var deviations []float64
	for _, column := range s.columns {
		sums, rest := s.runningSums(column), slices.Clone(column)
		for _, rows := range phases {
			deviations = deviations[:0]
			for _, i := range rows {
				deviations = append(deviations, column[i]-(sums[hi[i]]-sums[lo[i]])/(totals[hi[i]]-totals[lo[i]]))
			}
			usual := quantile.Median(deviations)
			for _, i := range rows {
				rest[i] -= usual
			}
		}
		out.columns = append(out.columns, rest)
	}
	return out
}

// gaussianMedian is the median magnitude of a standard Gaussian number.
const gaussianMedian = 0.6745

// robustScale estimates the standard deviation of numbers around 0 from their median
// magnitude. It passes over NaN, and is 0 if nothing else is left.
func robustScale(values []float64) float64 {
	magnitudes := make([]float64, 0, len(values))
	for _, x := range values {
		if !math.IsNaN(x) {
			magnitudes = append(magnitudes, math.Abs(x))
		}
	}
	if len(magnitudes) == 0 {
		return 0
	}
	return quantile.Median(magnitudes) / gaussianMedian
}
