package display

import (
	"math"
	"slices"
)

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// strips calls visit for each run of points that lie in one of n equal strips
// of the x axis. What lies beyond either end counts as one more strip.
func strips(f *frame, x []float64, n int, visit func(from, to int)) {
	from, current := 0, 0.0
	for i, v := range x {
		strip := math.Floor(f.x.share(v) * float64(n))
		if strip < 0 {
			strip = -1
		} else if strip > float64(n) {
			strip = float64(n)
		}
		if strip != current && finite(strip) {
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

func ascending(x []float64) bool {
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

// thinLine returns the indices of about budget points, or fewer, that draw the
// same line. Over ascending x it keeps the first, lowest, highest and last point
// of each strip a pixel wide (the M4 aggregation of Jugel and others), and a gap
// if the strip has one. A path that turns back is cut into equal runs instead,
// and also keeps how far each reaches sideways.
func thinLine(f *frame, x, y []float64, budget int) (kept []int) {
	n := max(2, min(int(f.area.w), budget/4))
	if len(x) <= 4*n {
		return indices(len(x))
	}
	visit := func(from, to int) {
		first, last, gap := -1, -1, -1
		var low, high, left, right int
		for i := from; i < to; i++ {
			switch {
			case !finite(x[i]) || !finite(y[i]):
				gap = i
				continue
			case first < 0:
				first, low, high, left, right = i, i, i, i, i
			case y[i] < y[low]:
				low = i
			case y[i] > y[high]:
				high = i
			}
			if last = i; x[i] < x[left] {
				left = i
			} else if x[i] >= x[right] {
				right = i
			}
		}
		var picks []int
		if first >= 0 {
			picks = append(picks, first, low, high, left, right, last)
		}
		if gap >= 0 {
			picks = append(picks, gap)
		}
		slices.Sort(picks)
		kept = append(kept, slices.Compact(picks)...)
	}
	if ascending(x) {
		strips(f, x, n, visit)
		return kept
	}
	if budget = min(budget, 6000); len(x) <= budget {
		return indices(len(x))
	}
	for run, from := 6*len(x)/budget+1, 0; from < len(x); from += run {
		visit(from, min(from+run, len(x)))
	}
	return kept
}

// thinPoints returns the indices of at most budget points in view. Where there
// are more, it keeps the last in each square of the finest grid that meets the
// budget, so outliers stay.
func thinPoints(f *frame, x, y []float64, budget int) (kept []int) {
	view := f.area.inset(-0.01, -0.01, -0.01, -0.01)
	for i := range x {
		if view.contains(f.at(x[i], y[i])) {
			kept = append(kept, i)
		}
	}
	for side := 1.0; len(kept) > budget; side *= 1.3 {
		across := int(view.w/side) + 1
		taken := make([]bool, across*(int(view.h/side)+1))
		next := len(kept)
		for _, i := range slices.Backward(kept) {
			at := f.at(x[i], y[i])
			if square := int((at.y-view.y)/side)*across + int((at.x-view.x)/side); !taken[square] {
				taken[square] = true
				next--
				kept[next] = i
			}
		}
		kept = kept[next:]
	}
	return kept
}

// thinBars returns the indices of the bars to draw, and the room of each in
// pixels. Of the bars that share a pixel it keeps those that reach highest and
// lowest, the same in all layers of a stack.
func (c *chart) thinBars(f *frame, s series, budget int) (kept []int, slot float64) {
	slot = min(f.area.w*c.pitch/2/(f.x.hi/2-f.x.lo/2), f.area.w/2)
	if f.x.Log {
		slot = min(8, f.area.w/float64(len(s.x)+1))
	}
	n := max(2, min(int(f.area.w), budget))
	if len(s.x) <= n {
		return indices(len(s.x)), max(slot, 1)
	}
	stack := [][]float64{s.y}
	for _, other := range c.series {
		if s.stacked && other.stacked && slices.Equal(other.x, s.x) {
			stack = append(stack, other.y)
		}
	}
	highest, lowest := slices.Repeat([]int{-1}, n+1), slices.Repeat([]int{-1}, n+1)
	top, bottom := make([]float64, n+1), make([]float64, n+1)
	for i, x := range s.x {
		share := f.x.share(x)
		if !(share >= 0 && share <= 1) {
			continue
		}
		strip := int(share * float64(n))
		for _, y := range stack {
			if v := y[i]; v > top[strip] && finite(v) {
				top[strip], highest[strip] = v, i
			} else if v < bottom[strip] && finite(v) {
				bottom[strip], lowest[strip] = v, i
			}
		}
	}
	for strip := range highest {
		up, down := highest[strip], lowest[strip]
		if up >= 0 && s.y[up] > 0 {
			kept = append(kept, up)
		}
		if down >= 0 && s.y[down] < 0 {
			kept = append(kept, down)
		}
	}
	return kept, max(slot, min(3, 1.5*f.area.w/float64(n)))
}

// thinBand returns a band of about budget points, or fewer, that covers s.
func thinBand(f *frame, s series, budget int) (x, low, high []float64) {
	n := max(2, min(int(f.area.w), budget/2))
	if len(s.x) <= 2*n {
		return s.x, s.base, s.y
	}
	visit := func(from, to int) {
		var across, reach extent
		for i := from; i < to; i++ {
			if finite(s.x[i]) && finite(s.base[i]) && finite(s.y[i]) {
				across.add(s.x[i])
				reach.add(s.base[i], s.y[i])
			}
		}
		if !across.any {
			reach.lo = math.NaN()
		}
		x, low, high = append(x, across.lo, across.hi), append(low, reach.lo, reach.lo), append(high, reach.hi, reach.hi)
	}
	if ascending(s.x) {
		strips(f, s.x, n, visit)
		return x, low, high
	}
	for run, from := len(s.x)/n+1, 0; from < len(s.x); from += run {
		visit(from, min(from+run, len(s.x)))
	}
	return x, low, high
}
