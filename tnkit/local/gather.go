package local

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
)

// Gather groups the vertices by k-means on their components, with each
// eigenvector and then each vertex scaled to length 1. Unlike the signs, it does
// not split a cluster whose components lie near zero. It is not decentralised:
// the components must be gathered in one place, though the graph need not be.
//
// The largest connected part gets up to [Clustering.Clusters] groups, and every
// other part one. They are numbered in order of first appearance.
func (c *Clustering) Gather() []int {
	points := c.Components()
	_, k := points.Dims()
	lengths := make([]float64, k)
	for _, v := range c.core {
		for l, x := range points.RawRowView(v) {
			if !math.IsNaN(x) {
				lengths[l] = math.Hypot(lengths[l], x)
			}
		}
	}
	rows := make([][]float64, len(c.core))
	for i, v := range c.core {
		row := points.RawRowView(v)
		for l := range row {
			if row[l] /= lengths[l]; math.IsNaN(row[l]) {
				row[l] = 0
			}
		}
		if length := floats.Norm(row, 2); length > 0 {
			divide(row, length)
		}
		rows[i] = row
	}
	groups := make([]int, len(c.part))
	for i, group := range kMeans(rows, k) {
		groups[c.core[i]] = group
	}
	return c.number(func(v int) string { return strconv.Itoa(groups[v]) })
}

// Components returns the eigenvectors for [Clustering.Eigenvalues] as the
// vertices estimate them, with a row for each vertex. An entry is NaN where the
// vertex did not find that eigenvalue, or lies outside the largest part.
func (c *Clustering) Components() *mat.Dense {
	components := c.blank(c.Clusters())
	for _, v := range c.core {
		vertex, row := c.Vertices[v], components.RawRowView(v)
		if len(vertex.Components) == len(row) {
			copy(row, vertex.Components)
			continue
		}
		row[0] = vertex.Components[0]
		for l := 1; l < len(row); l++ {
			matches := func(value float64) bool { return consensus{eigenvalues: c.Eigenvalues}.matches(l, value) }
			if at := slices.IndexFunc(vertex.Eigenvalues, matches); at >= 0 {
				row[l] = vertex.Components[at]
			}
		}
	}
	return components
}

// blank returns a matrix of NaN with a row for each vertex.
func (c *Clustering) blank(columns int) *mat.Dense {
	return mat.NewDense(len(c.part), columns, slices.Repeat([]float64{math.NaN()}, len(c.part)*columns))
}

// kMeans returns the best grouping of ten runs of Lloyd's method, each from
// centres drawn in proportion to their squared distance from the earlier ones.
func kMeans(points [][]float64, k int) []int {
	var best []int
	least := math.Inf(1)
	distances := make([]float64, len(points))
	for run := range 10 {
		random := rng.New(uint64(run), probeStream)
		groups := make([]int, len(points))
		centres := [][]float64{slices.Clone(points[random.IntN(len(points))])}
		for len(centres) < k {
			assign(points, centres, groups, distances)
			floats.CumSum(distances, distances)
			next, _ := slices.BinarySearch(distances, random.Float64()*distances[len(points)-1])
			centres = append(centres, slices.Clone(points[next]))
		}
		cost := assign(points, centres, groups, distances)
		for previous := math.Inf(1); cost < (1-1e-6)*previous; {
			sizes := make([]float64, k)
			for i, group := range groups { // a running mean
				sizes[group]++
				for l, x := range points[i] {
					centres[group][l] += (x - centres[group][l]) / sizes[group]
				}
			}
			previous, cost = cost, assign(points, centres, groups, distances)
		}
		if cost < least {
			best, least = groups, cost
		}
	}
	return best
}

// assign finds each point's nearest centre and its squared distance from it,
// and returns the sum of those.
func assign(points, centres [][]float64, groups []int, distances []float64) float64 {
	for i, point := range points {
		distances[i] = math.Inf(1)
		for group, centre := range centres {
			distance := 0.0
			for l, x := range point {
				distance += (x - centre[l]) * (x - centre[l])
			}
			if distance < distances[i] {
				groups[i], distances[i] = group, distance
			}
		}
	}
	return floats.Sum(distances)
}
