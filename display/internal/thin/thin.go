// Package thin chooses the part of a long series that draws the same picture.
// It keeps extremes, so spikes and outliers stay.
package thin

import (
	"math"
	"slices"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
)

// Indices returns the numbers from 0 to n-1.
func Indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// EvenShare returns the limit on each count that keeps their sum within total.
func EvenShare(counts []int, total int) int {
	for i, n := range slices.Sorted(slices.Values(counts)) {
		if share := total / (len(counts) - i); n > share {
			return share
		}
		total -= n
	}
	return math.MaxInt32
}

// Ascending reports whether no value is less than one before it. It ignores NaN.
func Ascending(x []float64) bool {
	last := math.Inf(-1)
	for _, v := range x {
		if v < last {
			return false
		} else if v > last {
			last = v
		}
	}
	return true
}

// strips calls visit for each run of points that lie in one of n equal strips
// of the x axis. What lies beyond either end counts as one more strip.
func strips(f *axes.Frame, x []float64, n int, visit func(from, to int)) {
	from, current := 0, 0.0
	for i, v := range x {
		strip := math.Floor(f.X.Share(v) * float64(n))
		if strip < 0 {
			strip = -1
		} else if strip > float64(n) {
			strip = float64(n)
		}
		if strip != current && canvas.Finite(strip) {
			if i > from {
				visit(from, i)
			}
			from, current = i, strip
		}
	}
	if from < len(x) {
		visit(from, len(x))
	}
}

// runs calls visit for at most n runs of equal length among so many points.
func runs(points, n int, visit func(from, to int)) {
	for length, from := points/n+1, 0; from < points; from += length {
		visit(from, min(from+length, points))
	}
}

// Line returns the indices of about budget points, or fewer, that draw the same
// line. Over ascending x it keeps the first, lowest, highest and last point of
// each strip a pixel wide (Jugel and others, "M4: A Visualization-Oriented Time
// Series Data Aggregation"), and a gap if the strip has one. A path that turns
// back is cut into equal runs instead, and also keeps how far each reaches sideways.
func Line(f *axes.Frame, x, y []float64, budget int) (kept []int) {
	const perStrip, perRun = 4, 6
	const mostInPath = 6000 // its pieces are long, and more would only fill the area
	n := max(2, min(int(f.Area.W), budget/perStrip))
	budget = min(budget, mostInPath)
	visit := func(from, to int) { kept = append(kept, extremes(x, y, from, to)...) }
	switch {
	case len(x) <= perStrip*n:
		return Indices(len(x))
	case Ascending(x):
		strips(f, x, n, visit)
	case len(x) <= budget:
		return Indices(len(x))
	default:
		runs(len(x), max(1, budget/perRun), visit)
	}
	return kept
}

// extremes returns, in order, the indices of the first, last, lowest, highest,
// leftmost and rightmost point of a run, and of its last gap.
func extremes(x, y []float64, from, to int) (picks []int) {
	first, last, gap := -1, -1, -1
	var low, high, left, right int
	for i := from; i < to; i++ {
		switch {
		case !canvas.Finite(x[i]) || !canvas.Finite(y[i]):
			gap = i
			continue
		case first < 0:
			first, low, high, left, right = i, i, i, i, i
		case y[i] < y[low]:
			low = i
		case y[i] > y[high]:
			high = i
		}
		if x[i] < x[left] {
			left = i
		} else if x[i] >= x[right] {
			right = i
		}
		last = i
	}
	if first >= 0 {
		picks = append(picks, first, low, high, left, right, last)
	}
	if gap >= 0 {
		picks = append(picks, gap)
	}
	slices.Sort(picks)
	return slices.Compact(picks)
}

// Points returns the indices of at most budget points in view. Where there are
// more, it keeps the last in each square of the finest grid that meets the budget.
func Points(f *axes.Frame, x, y []float64, budget int) (kept []int) {
	for i := range x {
		if f.Shows(f.At(x[i], y[i])) {
			kept = append(kept, i)
		}
	}
	view := f.Area.Grown(0.01)
	const squaresPerPoint = 32 // a finer grid would seldom meet the budget
	finest := max(1, math.Sqrt(view.W*view.H/float64(budget)/squaresPerPoint))
	for side := finest; len(kept) > budget; side *= 1.3 {
		across := int(view.W/side) + 1
		taken := make([]bool, across*(int(view.H/side)+1))
		next := len(kept)
		for _, i := range slices.Backward(kept) {
			at := f.At(x[i], y[i])
			if square := int((at.Y-view.Y)/side)*across + int((at.X-view.X)/side); !taken[square] {
				taken[square] = true
				next--
				kept[next] = i
			}
		}
		kept = kept[next:]
	}
	return kept
}

// Bars returns the indices of the bars with those tops that stand for n equal
// strips of the x axis: the bars that reach highest and lowest. stack holds the
// tops of all layers that lie on each other, so that they choose the same bars.
func Bars(f *axes.Frame, x, tops []float64, stack [][]float64, n int) (kept []int) {
	highest, lowest := slices.Repeat([]int{-1}, n+1), slices.Repeat([]int{-1}, n+1)
	top, bottom := make([]float64, n+1), make([]float64, n+1)
	for i := range x {
		share := f.X.Share(x[i])
		if !(share >= 0 && share <= 1) {
			continue
		}
		strip := int(share * float64(n))
		for _, y := range stack {
			if v := y[i]; v > top[strip] && canvas.Finite(v) {
				top[strip], highest[strip] = v, i
			} else if v < bottom[strip] && canvas.Finite(v) {
				bottom[strip], lowest[strip] = v, i
			}
		}
	}
	for strip := range highest {
		if up := highest[strip]; up >= 0 && tops[up] > 0 {
			kept = append(kept, up)
		}
		if down := lowest[strip]; down >= 0 && tops[down] < 0 {
			kept = append(kept, down)
		}
	}
	return kept
}

// Band returns a band of about budget points, or fewer, that covers the given one.
func Band(f *axes.Frame, x, low, high []float64, budget int) (keptX, keptLow, keptHigh []float64) {
	n := max(2, min(int(f.Area.W), budget/2))
	if len(x) <= 2*n {
		return x, low, high
	}
	visit := func(from, to int) {
		var across, reach canvas.Extent
		for i := from; i < to; i++ {
			if canvas.Finite(x[i]) && canvas.Finite(low[i]) && canvas.Finite(high[i]) {
				across.Add(x[i])
				reach.Add(low[i], high[i])
			}
		}
		if !across.Any {
			reach.Lo = math.NaN()
		}
		keptX = append(keptX, across.Lo, across.Hi)
		keptLow = append(keptLow, reach.Lo, reach.Lo)
		keptHigh = append(keptHigh, reach.Hi, reach.Hi)
	}
	if Ascending(x) {
		strips(f, x, n, visit)
	} else {
		runs(len(x), n, visit)
	}
	return keptX, keptLow, keptHigh
}

// Segments returns the indices of at most budget of n segments. Where there are
// more, it keeps one of those that join the same two squares of the finest grid
// that meets the budget.
func Segments(n int, ends func(i int) (from, to canvas.Point), budget int) []int {
	kept := slices.DeleteFunc(Indices(n), func(i int) bool {
		from, to := ends(i)
		return !from.Finite() || !to.Finite()
	})
	const fewest = 16 // the coarsest grid has four squares, which are joined in so many ways
	for side := 1.0; len(kept) > max(budget, fewest); side *= 1.5 {
		square := func(p canvas.Point) canvas.Point { return canvas.Pt(math.Floor(p.X/side), math.Floor(p.Y/side)) }
		joined := map[[2]canvas.Point]bool{}
		kept = slices.DeleteFunc(kept, func(i int) bool {
			from, to := ends(i)
			pair := [2]canvas.Point{square(from), square(to)}
			known := joined[pair]
			joined[pair] = true
			return known
		})
	}
	return kept
}
