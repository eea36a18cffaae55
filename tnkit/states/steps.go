package states

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/numerics/quantile"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// windowShare limits a window to this part of the rows, so that one step touches
// at most a third of the differences from which their usual size is judged.
const windowShare = 8

// leastNoise is the share of a column's standard deviation that counts as noise at
// least. In a network that hardly changes from one snapshot to the next, the switch of
// a single link would otherwise be a step.
const leastNoise = 0.35

// Under fullRows rows that share falls with the root of their number. The windows
// are then so narrow that not even a step without any noise would pass.
const fullRows = 100

// fewWindows widens a scale that rests on only n windows by the factor 1 + fewWindows/n,
// as Student's distribution widens the Gaussian.
const fewWindows = 3

// A scan compares, at each row of a series, the mean of a window of rows from there
// on with that of the window before: the moving-sum method (Eichinger and Kirch, "A
// MOSUM procedure for the estimation of multiple random change points"). Windows have
// 1, 2, 4, … rows, and level l has 2^l. Each difference is measured against the usual
// one at its level, so bursts and drift raise the bar by themselves.
type scan struct {
	series
	totals []float64
	sums   [][]float64
	// scales has the usual difference at each level, for each column.
	scales [][]float64
}

// newScan takes floor as the least standard deviation of a row of weight 1.
func newScan(s series, floor float64) *scan {
	c := &scan{series: s, totals: s.runningSums(nil), sums: make([][]float64, len(s.columns))}
	for width := 1; width <= max(2, len(s.times)/windowShare); width *= 2 {
		c.scales = append(c.scales, make([]float64, len(s.columns)))
	}
	rows, meanWeight := len(s.times), stat.Mean(s.weights, nil)
	noiseShare := leastNoise * math.Sqrt(min(1, float64(rows)/fullRows))
	parallel.Each(len(s.columns), func(_, k int) {
		c.sums[k] = s.runningSums(s.columns[k])
		_, variance := stat.PopMeanVariance(s.columns[k], s.weights)
		scale := max(floor, noiseShare*math.Sqrt(max(0, variance)*meanWeight))
		var differences []float64
		for level, scales := range c.scales {
			width := 1 << level
			differences = differences[:0]
			for i := width; i+width <= rows; i += max(1, width/4) { // neighbours are nearly equal
				differences = append(differences, c.difference(k, i, width))
			}
			// Memory can only add to the differences of longer windows, so no level has a
			// lower scale than the one before.
			scale = max(scale, robustScale(differences)*(1+fewWindows*float64(width)/float64(rows)))
			scales[k] = scale
		}
	})
	return c
}

// difference returns the step of column k at row i, in units of the standard deviation
// that independent rows would give it. It is NaN if a window has no weight.
func (c *scan) difference(k, i, width int) float64 {
	w := c.windowsAt(i, width)
	return w.difference(c.sums[k])
}

// windows are the rows lo to row−1 and row to hi−1, with their weights.
type windows struct {
	lo, row, hi          int
	before, after, scale float64
}

func (c *scan) windowsAt(row, width int) windows {
	lo, hi := max(row-width, 0), min(row+width, len(c.times))
	before, after := c.totals[row]-c.totals[lo], c.totals[hi]-c.totals[row]
	scale := math.NaN()
	if before != 0 && after != 0 {
		scale = 1 / math.Sqrt(before*after*(before+after))
	}
	return windows{lo, row, hi, before, after, scale}
}

// difference is [scan.difference] for the running sums of a column.
func (w *windows) difference(sums []float64) float64 {
	return ((sums[w.hi]-sums[w.row])*w.before - (sums[w.row]-sums[w.lo])*w.after) * w.scale
}

// score returns the largest step at a row over its usual size, and the column that has it.
func (c *scan) score(i, level int) (score float64, column int) {
	w := c.windowsAt(i, 1<<level)
	for k, scale := range c.scales[level] {
		if z := math.Abs(w.difference(c.sums[k])) / scale; z > score {
			score, column = z, k
		}
	}
	return score, column
}

// A step is a row at which a scan finds a difference.
type step struct {
	row, level int
	score      float64
}

// peaks returns the steps of a level that pass the threshold and are the largest
// within their windows, largest first.
func (c *scan) peaks(level int, threshold float64) []step {
	scores, width := make([]float64, len(c.times)), 1<<level
	const rowsPerJob = 1 << 11
	parallel.Runs(len(scores), rowsPerJob, func(start, end int) {
		for i := start; i < end; i++ {
			scores[i], _ = c.score(i, level)
		}
	})
	var peaks []step
	for i, score := range scores {
		lo, hi := max(0, i-width+1), min(i+width, len(scores))
		isLocal := score > threshold && score >= scores[max(i-1, 0)] && score >= scores[min(i+1, len(scores)-1)]
		if isLocal && lo+floats.MaxIdx(scores[lo:hi]) == i {
			peaks = append(peaks, step{i, level, score})
		}
	}
	slices.SortStableFunc(peaks, func(a, b step) int { return -cmp.Compare(a.score, b.score) })
	return peaks
}

// lasts reports whether a step passes the threshold, and at least half of it is still
// there between the two sets of rows, in the mean and in the median.
func (c *scan) lasts(s step, threshold float64, before, after []int) bool {
	score, k := c.score(s.row, s.level)
	width := 1 << s.level
	if !(score > threshold && score*c.scales[s.level][k] > threshold*c.localNoise(k, s.row, width)) {
		return false
	}
	jump := c.mean(c.span(s.row, s.row+width))[k] - c.mean(c.span(s.row-width, s.row))[k]
	inMean, inMedian := c.mean(after)[k]-c.mean(before)[k], c.median(k, after)-c.median(k, before)
	return min(inMean/jump, inMedian/jump) >= 0.5
}

// localNoise returns the scale of a column's differences from row to row, on the noisier
// side of a row. A mode that lives in one state is quiet elsewhere, so its usual
// difference over the whole record can be far too low.
func (c *scan) localNoise(k, row, width int) (noise float64) {
	// leastRows give the scale to about a third, so it counts only beyond that margin.
	const leastRows, margin = 16, 1.3
	// The upper quartile still sees a state that fills only part of those rows.
	const upper, gaussianUpper = 0.75, 1.15
	rows := max(width, leastRows)
	for _, side := range [][]int{c.span(row-rows, row), c.span(row+1, row+rows)} {
		magnitudes := []float64{0}
		for _, i := range side {
			if difference := c.difference(k, i, 1); !math.IsNaN(difference) {
				magnitudes = append(magnitudes, math.Abs(difference))
			}
		}
		noise = max(noise, quantile.Of(magnitudes, upper)/gaussianUpper/margin)
	}
	return noise
}

// locate returns the row, at most reach away, that best divides the rows lo to hi−1
// between the means that lie before and after the given row. The rows are projected
// on the line through the means, and an outlier counts no more than a clear vote.
func (c *scan) locate(row, reach, lo, hi int) int {
	before, after := c.mean(c.span(lo, row)), c.mean(c.span(row, hi))
	best, least, loss := row, math.Inf(1), 0.0
	for i := max(lo+1, row-reach); i <= min(hi-1, row+reach); i++ {
		if loss < least {
			best, least = i, loss
		}
		var along, length float64
		for k, column := range c.columns {
			direction := (after[k] - before[k]) / (c.scales[0][k] * c.scales[0][k])
			along += (column[i] - (before[k]+after[k])/2) * direction
			length += (after[k] - before[k]) * direction
		}
		loss += c.weights[i] * max(-1, min(1, along/length))
	}
	return best
}
