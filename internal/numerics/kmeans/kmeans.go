// Package kmeans groups points around k centres, and compares two groupings.
package kmeans

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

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
	runs := make([]Grouping, max(restarts, 1))
	parallel.Each(len(runs), func(_, i int) {
		runs[i] = lloyd(points, weights, seedCentres(points, weights, k, rng.New(seed, uint64(i))))
	})
	best := runs[0]
	for _, run := range runs {
		if run.Inertia < best.Inertia {
			best = run
		}
	}
	return best.renumbered()
}

// Nearest returns the centre that is nearest to a point, and its squared distance.
func Nearest(point []float64, centres [][]float64) (group int, distance float64) {
	distance = math.Inf(1)
	for g, centre := range centres {
		if d := squaredDistance(point, centre); d < distance {
			group, distance = g, d
		}
	}
	return group, distance
}

func squaredDistance(a, b []float64) float64 {
	b = b[:len(a)]
	sum := 0.0
	for i, x := range a {
		sum += (x - b[i]) * (x - b[i])
	}
	return sum
}

// seedCentres draws a few candidates for each centre, in proportion to their
// squared distance from the earlier centres, and keeps the one that leaves the
// least inertia.
func seedCentres(points *mat.Dense, weights []float64, k int, random *rand.Rand) [][]float64 {
	n, _ := points.Dims()
	nearest := slices.Repeat([]float64{math.Inf(1)}, n)
	cumulative, trial, best := make([]float64, n), make([]float64, n), make([]float64, n)
	candidates := []int{random.IntN(n)}
	var centres [][]float64
	for {
		var chosen []float64
		least := math.Inf(1)
		for _, candidate := range candidates {
			centre := points.RawRowView(candidate)
			for i := range trial {
				trial[i] = min(nearest[i], weights[i]*squaredDistance(points.RawRowView(i), centre))
			}
			if inertia := floats.Sum(trial); chosen == nil || inertia < least {
				chosen, least, best, trial = centre, inertia, trial, best
			}
		}
		centres, nearest, best = append(centres, slices.Clone(chosen)), best, nearest
		if len(centres) >= k || least == 0 {
			return centres
		}
		floats.CumSum(cumulative, nearest)
		candidates = candidates[:0]
		for range 2 + int(math.Log(float64(k))) {
			i, _ := slices.BinarySearch(cumulative, (1-random.Float64())*cumulative[n-1])
			candidates = append(candidates, min(i, n-1))
		}
	}
}

// lloyd assigns each point to its nearest centre and moves each centre to the
// mean of its points, until that gains next to nothing.
func lloyd(points *mat.Dense, weights []float64, centres [][]float64) Grouping {
	n, width := points.Dims()
	groups, sizes := make([]int, n), make([]float64, len(centres))
	sums := mat.NewDense(len(centres), width, nil)
	inertia := math.Inf(1)
	for range maxRounds {
		previous := inertia
		inertia = 0
		sums.Zero()
		clear(sizes)
		for i := range groups {
			point := points.RawRowView(i)
			group, distance := Nearest(point, centres)
			groups[i] = group
			inertia += weights[i] * distance
			sizes[group] += weights[i]
			floats.AddScaled(sums.RawRowView(group), weights[i], point)
		}
		for g, size := range sizes {
			if size > 0 {
				floats.ScaleTo(centres[g], 1/size, sums.RawRowView(g))
			}
		}
		if inertia >= (1-tolerance)*previous {
			break
		}
	}
	inertia = 0
	for i, group := range groups {
		inertia += weights[i] * squaredDistance(points.RawRowView(i), centres[group])
	}
	return Grouping{groups, centres, inertia}
}

// renumbered drops empty groups, and numbers the others by their first points.
func (g Grouping) renumbered() Grouping {
	number := slices.Repeat([]int{-1}, len(g.Centres))
	var centres [][]float64
	for i, group := range g.Groups {
		if number[group] < 0 {
			number[group] = len(centres)
			centres = append(centres, g.Centres[group])
		}
		g.Groups[i] = number[group]
	}
	return Grouping{g.Groups, centres, g.Inertia}
}
