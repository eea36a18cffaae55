package gof

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
)

// sample holds one curve of every network. Network 0 is the observation.
//
// The curves are ordered twice: by their points, and by their averages, because
// ranks at single points would miss a curve that is a little too high everywhere.
type sample struct {
	curves   [][]float64
	averages []float64
	oneSided bool    // the curves are distances
	depths   []depth // with the smaller p-value of the two orders as the rank
	varies   bool    // the networks differ at some point
	lacking  int     // points where the observation is undefined and most replicates are not

	averageDecides bool // the observation is more extreme by its average than by its points
}

func newSample(rows [][]float64, offset int, c shape) *sample {
	s := &sample{curves: make([][]float64, len(rows)), oneSided: c.Width > 0, depths: newDepths(len(rows))}
	for i, row := range rows {
		s.curves[i] = row[offset : offset+c.Length]
	}
	if s.oneSided {
		s.curves = distances(s.curves, c.Width)
	}
	for _, curve := range s.curves {
		s.averages = append(s.averages, average(curve))
	}
	return s
}

// average returns the mean of the values that are defined.
func average(values []float64) float64 {
	var sum, count float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum, count = sum+v, count+1
		}
	}
	return sum / count
}

// distances replaces every width values by their root mean square distance from
// the mean. The observation counts towards the mean like any replicate, which
// keeps the test exact.
func distances(curves [][]float64, width int) [][]float64 {
	mean, count := make([]float64, len(curves[0])), make([]float64, len(curves[0]))
	for _, curve := range curves {
		for j, v := range curve {
			if !math.IsNaN(v) {
				mean[j] += v
				count[j]++
			}
		}
	}
	for j := range mean {
		mean[j] /= count[j]
	}
	out := make([][]float64, len(curves))
	for i, curve := range curves {
		out[i] = make([]float64, len(curve)/width)
		for t := range out[i] {
			var squares, n float64
			for j := t * width; j < (t+1)*width; j++ {
				if d := curve[j] - mean[j]; !math.IsNaN(d) {
					squares, n = squares+d*d, n+1
				}
			}
			out[i][t] = math.Sqrt(squares / n)
		}
	}
	return out
}

// depth says how central a network is: by the most extreme rank that it has at
// any point, and then by the area that its continuous ranks leave below that one.
type depth struct{ rank, area float64 }

func newDepths(n int) []depth { return slices.Repeat([]depth{{rank: math.Inf(1)}}, n) }

func (d *depth) add(other depth) {
	if other.rank < d.rank {
		*d = other
	} else if other.rank == d.rank {
		d.area += other.area
	}
}

// compare puts the more extreme depth first.
func (d depth) compare(other depth) int {
	if d.rank != other.rank {
		return cmp.Compare(d.rank, other.rank)
	}
	return cmp.Compare(other.area, d.area)
}

// pValues returns, for each network, the share of networks at least as extreme.
func pValues(depths []depth) []float64 {
	sorted := slices.SortedFunc(slices.Values(depths), depth.compare)
	p := make([]float64, len(depths))
	for i, d := range depths {
		atLeast := sort.Search(len(sorted), func(k int) bool { return sorted[k].compare(d) > 0 })
		p[i] = float64(atLeast) / float64(len(depths))
	}
	return p
}

// rank finds the depths, and the parts of a check that concern this curve alone.
func (s *sample) rank(ctx context.Context, c *Check, level float64) error {
	c.Observed = slices.Clone(s.curves[0])
	c.Mean, c.PointLow, c.PointHigh = undefinedLike(c.Observed), undefinedLike(c.Observed), undefinedLike(c.Observed)
	column, sorted := make([]float64, len(s.curves)), make([]float64, 0, len(s.curves))
	byPoints, byAverage := newDepths(len(column)), newDepths(len(column))
	for t, observed := range c.Observed {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i, curve := range s.curves {
			column[i] = curve[t]
		}
		if sorted = sortReplicates(sorted, column); len(sorted) > 0 {
			c.Mean[t], c.PointLow[t], c.PointHigh[t] = s.band(sorted, level)
		}
		if math.IsNaN(observed) && 2*len(sorted) > len(column) {
			s.lacking++
		}
		s.deepen(byPoints, column, sorted)
	}
	s.deepen(byAverage, s.averages, sortReplicates(sorted, s.averages))
	ofPoints, ofAverage := pValues(byPoints), pValues(byAverage)
	for i := range s.depths {
		s.depths[i].add(depth{ofPoints[i], byPoints[i].area})
		s.depths[i].add(depth{ofAverage[i], byAverage[i].area})
	}
	s.averageDecides = ofAverage[0] < ofPoints[0]
	c.Average.Observed, c.Average.Mean = s.averages[0], average(s.averages[1:])
	c.P = pValues(s.depths)[0]
	return nil
}

// sortReplicates writes the replicates' defined values to dst, ascending.
func sortReplicates(dst, column []float64) []float64 {
	dst = slices.DeleteFunc(append(dst[:0], column[1:]...), math.IsNaN)
	slices.Sort(dst)
	return dst
}

func undefinedLike(curve []float64) []float64 {
	return slices.Repeat([]float64{math.NaN()}, len(curve))
}

// band returns the mean of the sorted replicates, and the two between which
// one more replicate would fall with probability 1 − level or more.
func (s *sample) band(sorted []float64, level float64) (mean, low, high float64) {
	for _, v := range sorted {
		mean += v - sorted[0] // equal values then have exactly their own mean
	}
	n := len(sorted)
	mean = sorted[0] + mean/float64(n)
	if s.oneSided {
		return mean, 0, sorted[n-max(1, int(level*float64(n+1)))]
	}
	k := max(1, int(level/2*float64(n+1)))
	return mean, sorted[k-1], sorted[n-k]
}

// deepen adds one point to the depths. Where some networks are undefined, the
// ranks of the others are spread over the full range.
func (s *sample) deepen(depths []depth, column, sorted []float64) {
	if observed := column[0]; !math.IsNaN(observed) {
		at, _ := slices.BinarySearch(sorted, observed)
		sorted = slices.Insert(sorted, at, observed)
	}
	if len(sorted) == 0 || sorted[0] == sorted[len(sorted)-1] {
		return
	}
	s.varies = true
	n := float64(len(sorted))
	for i, v := range column {
		if math.IsNaN(v) {
			continue
		}
		if rank := depths[i].rank; rank < n && v > sorted[int(rank)] && v < sorted[len(sorted)-1-int(rank)] {
			continue // the network has been more extreme elsewhere
		}
		below, above := continuousRank(sorted, v)
		if !s.oneSided {
			above = min(below, above)
		}
		above *= float64(len(column)) / n
		whole := max(1, math.Ceil(above))
		depths[i].add(depth{whole, whole - above})
	}
}

// continuousRank returns the rank of v, one of the sorted values, from below and
// from above. The j-th value has a rank between j − 1 and j, by its place between
// its neighbours; the first and the last near 0 as they move away from the rest.
func continuousRank(sorted []float64, v float64) (below, above float64) {
	j, _ := slices.BinarySearch(sorted, v)
	last, n := len(sorted)-1, float64(len(sorted))
	switch {
	case j < last && sorted[j+1] == v:
		ties := sort.Search(len(sorted)-j, func(k int) bool { return sorted[j+k] > v })
		below = float64(j) + float64(ties)/2
	case last == 1:
		below = float64(j) + 0.5
	case j == 0:
		below = math.Exp(-(sorted[1] - v) / (sorted[last] - sorted[1]))
	case j == last:
		above = math.Exp(-(v - sorted[last-1]) / (sorted[last-1] - sorted[0]))
		return n - above, above
	default:
		below = float64(j) + (v-sorted[j-1])/(sorted[j+1]-sorted[j-1])
	}
	return below, n - below
}

// enclose sets the check's global envelope to the range of the central networks.
func (s *sample) enclose(c *Check, central func(network int) bool) {
	c.Low, c.High = undefinedLike(c.Observed), undefinedLike(c.Observed)
	c.Average.Low, c.Average.High = math.NaN(), math.NaN()
	for i, curve := range s.curves {
		if central(i) {
			for t, v := range curve {
				s.widen(&c.Low[t], &c.High[t], v)
			}
			s.widen(&c.Average.Low, &c.Average.High, s.averages[i])
		}
	}
}

func (s *sample) widen(low, high *float64, v float64) {
	if math.IsNaN(v) {
		return
	}
	if !(*high >= v) {
		*high = v
	}
	if s.oneSided {
		*low = 0
	} else if !(*low <= v) {
		*low = v
	}
}
