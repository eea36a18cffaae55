package states

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/kmeans"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

const (
	// leastSeparation is the distance between two states, in standard deviations along
	// the line that joins them, that they must exceed. Cutting a Gaussian cloud gives 2.65.
	leastSeparation = 3.0
	// A state has at least fewestMembers snapshots, and the share leastShare of all.
	fewestMembers, leastShare = 3, 0.01
	// Its two longest runs hold at most episodeShare of it, unless it holds lastingShare
	// of all snapshots. Otherwise each lesson at a school is a state, with its own seating.
	episodeShare, lastingShare = 0.75, 0.1
	// attempts is the number of directions in which a split is tried. The best one may
	// be a burst or a few odd snapshots, with the states behind it.
	attempts = 4
	// leastLikeness is how much a half's own cut must have in common with the whole's.
	leastLikeness = 0.3
	// restarts is the number of runs of k-means.
	restarts = 4
)

// splitter divides the rows of a view into states.
type splitter struct {
	*view
	halves *halves
	// sparsity is 0, or the logarithm of how much too sparse a row is: see [newSplitter].
	sparsity []float64
	// period is the shortest of the rhythms, in snapshots, or 0.
	period float64
}

// newSplitter takes a row for too sparse if it has under a quarter of the links of the
// snapshot that a typical link is in. Such rows lie apart in both halves at once, merely
// for having few links, so the tests must allow for that.
func newSplitter(d *detector) splitter {
	const sparseShare = 0.25
	whole := d.whole
	links := make([]float64, len(whole.times))
	for i := range links {
		links[i] = float64(whole.scaled.Count(i))
	}
	enough := sparseShare * stat.Mean(links, links)
	for i, count := range links {
		links[i] = max(0, math.Log(enough/count))
	}
	return splitter{whole, d.halves, links, cmp.Or(d.periods...)}
}

// states returns the rows of each state, given the steps that the halves have confirmed.
func (s splitter) states(steps []step) [][]int {
	var states [][]int
	for open := [][]int{s.span(0, len(s.times))}; len(open) > 0; open = open[1:] {
		var parts [][]int
		if len(states)+len(open) < MostStates && s.halves.ctx.Err() == nil {
			parts = s.split(open[0])
		}
		if open = append(open, parts...); parts == nil {
			states = append(states, open[0])
		}
	}
	states = s.merged(states, leastSeparation)
	for k := range states {
		if eras := s.eras(states[k], steps); len(states)+len(eras)-1 <= MostStates {
			states[k], states = eras[0], append(states, eras[1:]...)
		}
	}
	return states
}

// eras divides a state at the steps within it, where that leaves parts that clearly differ. The
// test of a cut gains its evidence from each crossing between the parts, so it misses
// states that follow each other once. The steps are their evidence instead.
func (s splitter) eras(rows []int, steps []step) [][]int {
	var parts [][]int
	for _, at := range steps {
		place := func(row int) int { return sort.SearchInts(rows, row) }
		n := place(at.row)
		before, after := n-place(at.row-lastingRows), place(at.row+lastingRows)-n
		if 2*min(before, after) > lastingRows { // the state holds on both sides of the step
			parts, rows = append(parts, rows[:n]), rows[n:]
		}
	}
	return s.merged(append(parts, rows), clearSeparation)
}

// points returns the coordinates and the weights of some rows.
func (s series) points(rows []int) (*mat.Dense, []float64) {
	points, weights := mat.NewDense(len(rows), len(s.columns), nil), make([]float64, len(rows))
	for n, i := range rows {
		point := points.RawRowView(n)
		for k, column := range s.columns {
			point[k] = column[i]
		}
		weights[n] = s.weights[i]
	}
	return points, weights
}

// partition returns the rows of each group.
func partition(rows, groups []int) [][]int {
	parts := make([][]int, slices.Max(groups)+1)
	for n, group := range groups {
		parts[group] = append(parts[group], rows[n])
	}
	return parts
}

// cuts returns ways to cut the rows in two by k-means. The first uses only the first
// coordinate, which says how much a snapshot keeps to the usual links. If period is not
// 0, the second uses the direction of the average cycle. Each of the others uses all
// coordinates, after the directions of the earlier ones of that kind are projected out.
// Rows without weight are in neither part.
func (s series) cuts(rows []int, fewest int, period float64) iter.Seq2[[]int, []int] {
	return func(yield func(a, b []int) bool) {
		rows := slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return s.weights[i] == 0 })
		if len(rows) < 2*fewest || len(s.columns) == 0 {
			return
		}
		offer := func(g kmeans.Grouping) (goOn bool) {
			parts := partition(rows, g.Groups)
			return len(parts) < 2 || min(len(parts[0]), len(parts[1])) < fewest || yield(parts[0], parts[1])
		}
		points, weights := s.points(rows)
		if !offer(kmeans.FitWeighted(gram.Columns(points, 0, 1), weights, 2, 1, 0)) {
			return
		}
		if direction := s.cycleDirection(rows, period); direction != nil {
			if !offer(kmeans.FitWeighted(linalg.Mul(points, direction), weights, 2, restarts, 0)) {
				return
			}
		}
		for range min(attempts, len(s.columns)) {
			halved := kmeans.FitWeighted(points, weights, 2, restarts, 0)
			if len(halved.Centres) < 2 || !offer(halved) {
				return
			}
			direction := floats.SubTo(halved.Centres[0], halved.Centres[0], halved.Centres[1])
			floats.Scale(1/floats.Norm(direction, 2), direction)
			for n := range rows {
				point := points.RawRowView(n)
				floats.AddScaled(point, -floats.Dot(point, direction), direction)
			}
		}
	}
}

// cycleDirection returns the direction that best divides the phases of the average cycle
// in two, or nil. A state that comes at one time of day stands out there, even if single
// days differ from each other by more.
func (s series) cycleDirection(rows []int, period float64) *mat.VecDense {
	const mostPhases = 24 // the hours of a day
	if period == 0 {
		return nil
	}
	var means, weights []float64
	for _, phase := range s.byPhase(rows, period, min(int(math.Round(period)), mostPhases)) {
		weight := 0.0
		for _, i := range phase {
			weight += s.weights[i]
		}
		if weight > 0 {
			means, weights = append(means, s.mean(phase)...), append(weights, weight)
		}
	}
	centres := kmeans.FitWeighted(mat.NewDense(len(weights), len(s.columns), means), weights, 2, restarts, 0).Centres
	if len(centres) < 2 {
		return nil
	}
	return mat.NewVecDense(len(s.columns), floats.SubTo(centres[0], centres[0], centres[1]))
}

// recursOrLasts reports whether some rows are more than an episode or two.
func (s series) recursOrLasts(rows []int) bool {
	runs := []int{0, 1}
	for n := 1; n < len(rows); n++ {
		if rows[n] > rows[n-1]+1 {
			runs = append(runs, 0)
		}
		runs[len(runs)-1]++
	}
	slices.Sort(runs)
	episodes, all := float64(runs[len(runs)-1]+runs[len(runs)-2]), float64(len(rows))
	return episodes <= episodeShare*all || all >= lastingShare*float64(len(s.times))
}

// switchesSharply reports whether the series crosses between two sets of rows in steps,
// and not by drifting: on average, the few rows on either side of a border must differ
// by a good part of what the two sets do.
func (s series) switchesSharply(a, b []int) bool {
	const nearRows, goodPart = 3, 0.4
	rows, inA := slices.Sorted(slices.Values(slices.Concat(a, b))), s.members(a)
	var nearA, nearB []int
	for n, i := range rows {
		near := rows[max(0, n-nearRows):min(n+nearRows+1, len(rows))]
		if !slices.ContainsFunc(near, func(j int) bool { return inA[j] != inA[i] }) {
			continue
		}
		if inA[i] {
			nearA = append(nearA, i)
		} else {
			nearB = append(nearB, i)
		}
	}
	apart, nearApart := s.mean(a), s.mean(nearA)
	floats.Sub(apart, s.mean(b))
	floats.Sub(nearApart, s.mean(nearB))
	return floats.Dot(nearApart, apart) >= goodPart*floats.Dot(apart, apart)
}

// split returns two parts of the rows that are different states, or nil.
func (s splitter) split(rows []int) [][]int {
	fewest := max(fewestMembers, int(leastShare*float64(len(s.times))))
	ownCuts := map[*view][][2][]int{}
	// closest returns the half's own cut that is most like the cut of a. Since the other
	// half had no part in making it, it can be tested there.
	closest := func(half *view, a []int) (best [2][]int) {
		if _, done := ownCuts[half]; !done {
			ownCuts[half] = nil
			for a, b := range half.cuts(rows, fewestMembers, s.period) {
				ownCuts[half] = append(ownCuts[half], [2][]int{a, b})
			}
		}
		most, inA := leastLikeness, s.members(a)
		for _, cut := range ownCuts[half] {
			if l := likeness(cut, inA); l > most {
				best, most = cut, l
			}
		}
		return best
	}
	for a, b := range s.cuts(rows, fewest, s.period) {
		predicts := func(half, other *view) bool {
			cut := closest(half, a)
			return other.tellsApart(cut[0], cut[1], s.sparsity)
		}
		agree := func(x, y *view) bool {
			var shows [2]bool
			parallel.Each(len(shows), func(_, side int) {
				shows[side] = []*view{x, y}[side].tellsApart(a, b, s.sparsity)
			})
			return shows[0] && shows[1] && (predicts(x, y) || predicts(y, x))
		}
		isClear := s.recursOrLasts(a) && s.recursOrLasts(b) && s.separation(a, b) > leastSeparation
		if isClear && s.switchesSharply(a, b) && s.halves.confirmTogether(agree) && !s.onlyBusier(a, b) {
			return [][]int{a, b}
		}
	}
	return nil
}

// likeness returns the difference between the shares of a cut's two parts that are in a set.
func likeness(cut [2][]int, inSet []bool) float64 {
	var shares [2]float64
	for side, rows := range cut {
		for _, i := range rows {
			if inSet[i] {
				shares[side] += 1 / float64(len(rows))
			}
		}
	}
	return math.Abs(shares[0] - shares[1])
}

// merged joins the states that are at most so far apart, as when an early split went through one.
func (s splitter) merged(states [][]int, separation float64) [][]int {
	for i := range states {
		for j := range i {
			if s.separation(states[i], states[j]) <= separation {
				states[j] = slices.Sorted(slices.Values(slices.Concat(states[i], states[j])))
				return s.merged(slices.Delete(states, i, i+1), separation)
			}
		}
	}
	return states
}

// resolution is the share of the first coordinate below which differences are taken
// for the errors of the decomposition.
const resolution = 1e-6

// leastDeviation returns the standard deviation that is assumed of noise-free coordinates.
func (s series) leastDeviation() float64 { return resolution * largestMagnitude(s.columns[0]) }

// separation returns the distance between the means of two sets of rows, over the
// pooled standard deviation along the line that joins them.
func (s series) separation(a, b []int) float64 {
	means := [][]float64{s.mean(a), s.mean(b)}
	distance := floats.Distance(means[0], means[1], 2)
	if !(distance > 0) {
		return 0
	}
	var squares, total float64
	for side, rows := range [][]int{a, b} {
		along := make([]float64, len(rows))
		for k, column := range s.columns {
			mean, direction := means[side][k], (means[0][k]-means[1][k])/distance
			for n, i := range rows {
				along[n] += (column[i] - mean) * direction
			}
		}
		for n, i := range rows {
			squares, total = squares+s.weights[i]*along[n]*along[n], total+s.weights[i]
		}
	}
	return distance / max(math.Sqrt(squares/total), s.leastDeviation())
}
