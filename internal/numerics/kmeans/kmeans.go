// Package kmeans groups points around k centres, and compares two groupings.
package kmeans

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// A run stops after maxRounds, or when a round lowers the inertia by less than
// the share tolerance. Both numbers are scikit-learn's.
const (
	maxRounds = 300
	tolerance = 1e-4
)

// Grouping is a partition of the points.
type Grouping struct {
	// Groups has the group of each point. Groups are numbered from 0 in the order
	// of their first points, and none is empty.
	Groups []int
	// Centres has the mean of each group.
	Centres [][]float64
	// Inertia is the sum of the squared distances of the points from their centres.
	Inertia float64
}

// Fit groups the rows of points, which must be finite, into k groups, or fewer if
// there are fewer distinct points. It returns the best of so many runs of Lloyd's
// method, each from a greedy k-means++ start (Arthur and Vassilvitskii,
// "k-means++: the advantages of careful seeding"). Run i depends on the seed and
// i alone.
func Fit(points *mat.Dense, k, restarts int, seed uint64) Grouping {
	n, _ := points.Dims()
	return FitWeighted(points, slices.Repeat([]float64{1}, n), k, restarts, seed)
}

// FitWeighted is [Fit] for points with positive weights, which count in the centres
// and in the inertia.
func FitWeighted(points *mat.Dense, weights []float64, k, restarts int, seed uint64) Grouping {
	c := newCloud(points, weights)
	runs := make([]Grouping, max(restarts, 1))
	parallel.Each(len(runs), func(_, i int) { runs[i] = c.lloyd(c.seedCentres(k, rng.New(seed, uint64(i)))) })
	best := runs[0]
	for _, run := range runs {
		if run.Inertia < best.Inertia {
			best = run
		}
	}
	return summarised(points, weights, best.Groups)
}

func squaredDistance(a, b []float64) float64 {
	b = b[:len(a)]
	sum := 0.0
	for i, x := range a {
		sum += (x - b[i]) * (x - b[i])
	}
	return sum
}

// cloud holds points less their mean, one coordinate after another, so that the
// distances of all points from a centre come from a few long vector operations.
type cloud struct {
	columns          [][]float64
	squares, weights []float64
}

func newCloud(points *mat.Dense, weights []float64) cloud {
	n, width := points.Dims()
	c := cloud{make([][]float64, width), make([]float64, n), weights}
	for d := range c.columns {
		column := mat.Col(nil, d, points)
		floats.AddConst(-floats.Sum(column)/float64(n), column)
		for i, x := range column {
			c.squares[i] += x * x
		}
		c.columns[d] = column
	}
	return c
}

func (c cloud) point(i int) []float64 {
	point := make([]float64, len(c.columns))
	for d, column := range c.columns {
		point[d] = column[i]
	}
	return point
}

// distances sets dst to the squared distances from a centre. They are right to about
// 10⁻¹⁶ of the points' squared distances from their mean, and so may be just below 0.
func (c cloud) distances(dst, centre []float64) {
	copy(dst, c.squares)
	floats.AddConst(linalg.Dot(centre, centre), dst)
	for d, column := range c.columns {
		linalg.Axpy(dst, -2*centre[d], column)
	}
}

// seedCentres draws a few candidates for each centre, in proportion to their
// squared distance from the earlier centres, and keeps the one that leaves the
// least inertia.
func (c cloud) seedCentres(k int, random *rand.Rand) [][]float64 {
	// Points count as one if no more than this share of the inertia lies between them.
	const rounding = 1e-14
	n, total := len(c.weights), linalg.Dot(c.weights, c.squares)
	nearest := slices.Repeat([]float64{math.Inf(1)}, n)
	trial, best := make([]float64, n), make([]float64, n)
	candidates := []int{random.IntN(n)}
	var centres [][]float64
	for {
		var chosen []float64
		least := math.Inf(1)
		for _, candidate := range candidates {
			centre := c.point(candidate)
			c.distances(trial, centre)
			for i, distance := range trial {
				trial[i] = min(nearest[i], max(0, c.weights[i]*distance))
			}
			if inertia := floats.Sum(trial); chosen == nil || inertia < least {
				chosen, least, best, trial = centre, inertia, trial, best
			}
		}
		centres, nearest, best = append(centres, chosen), best, nearest
		if len(centres) >= k || least <= rounding*total {
			return centres
		}
		cumulative := floats.CumSum(trial, nearest)
		candidates = candidates[:0]
		for range 2 + int(math.Log(float64(k))) {
			i, _ := slices.BinarySearch(cumulative, (1-random.Float64())*cumulative[n-1])
			candidates = append(candidates, min(i, n-1))
		}
	}
}

// assign sets each point's nearest centre and its squared distance from it. It needs
// scratch space of the same length.
func (c cloud) assign(centres [][]float64, groups []int, nearest, scratch []float64) {
	c.distances(nearest, centres[0])
	clear(groups)
	for g := 1; g < len(centres); g++ {
		c.distances(scratch, centres[g])
		for i, distance := range scratch {
			group, least := groups[i], nearest[i]
			if distance < least {
				group = g
			}
			groups[i], nearest[i] = group, min(distance, least)
		}
	}
}

// lloyd assigns each point to its nearest centre and moves each centre to the
// mean of its points, until that gains next to nothing.
func (c cloud) lloyd(centres [][]float64) Grouping {
	n := len(c.weights)
	groups, earlier := make([]int, n), slices.Repeat([]int{-1}, n)
	nearest, scratch := make([]float64, n), make([]float64, n)
	sums, weights := mat.NewDense(len(centres), len(c.columns), nil), make([]float64, len(centres))
	sizes, inertia := make([]int, len(centres)), math.Inf(1)
	count := func(i, group, sign int) {
		weight, sum := float64(sign)*c.weights[i], sums.RawRowView(group)
		sizes[group] += sign
		weights[group] += weight
		for d, column := range c.columns {
			sum[d] += weight * column[i]
		}
	}
	for range maxRounds {
		c.assign(centres, groups, nearest, scratch)
		previous := inertia
		if inertia = max(0, linalg.Dot(c.weights, nearest)); inertia >= (1-tolerance)*previous {
			break
		}
		for i, group := range groups { // only the points that moved change the sums
			if group != earlier[i] {
				if count(i, group, 1); earlier[i] >= 0 {
					count(i, earlier[i], -1)
				}
				earlier[i] = group
			}
		}
		for g, size := range sizes {
			if size > 0 {
				floats.ScaleTo(centres[g], 1/weights[g], sums.RawRowView(g))
			}
		}
	}
	return Grouping{Groups: groups, Inertia: inertia}
}

// summarised numbers the groups by their first points, and finds their centres and inertia.
func summarised(points *mat.Dense, weights []float64, groups []int) Grouping {
	g, number := Grouping{Groups: groups}, slices.Repeat([]int{-1}, slices.Max(groups)+1)
	var totals []float64
	for i, group := range groups {
		if number[group] < 0 {
			number[group] = len(totals)
			g.Centres, totals = append(g.Centres, make([]float64, points.RawMatrix().Cols)), append(totals, 0)
		}
		groups[i] = number[group]
		totals[groups[i]] += weights[i]
		floats.AddScaled(g.Centres[groups[i]], weights[i], points.RawRowView(i))
	}
	for group, centre := range g.Centres {
		floats.Scale(1/totals[group], centre)
	}
	for i, group := range groups {
		g.Inertia += weights[i] * squaredDistance(points.RawRowView(i), g.Centres[group])
	}
	return g
}
