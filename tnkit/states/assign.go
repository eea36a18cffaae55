package states

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// assign returns the state of each row: the likeliest path, by Viterbi's method, of a
// Markov chain that switches as often as the given states do and has Gaussian noise.
// So a snapshot of few links, which says little itself, follows its neighbours.
func (s series) assign(states [][]int) []int {
	labels := make([]int, len(s.times))
	if len(states) == 1 {
		return labels
	}
	centres := make([][]float64, len(states))
	for state, rows := range states {
		centres[state] = s.mean(rows)
		for _, i := range rows {
			labels[i] = state
		}
	}
	costs := s.costs(centres, labels)
	// The first path shows how often the states really switch, and the second uses that.
	for range 2 {
		switches := 1.0
		for i := 1; i < len(labels); i++ {
			if labels[i] != labels[i-1] {
				switches++
			}
		}
		stayOdds := (float64(len(labels)+1) - switches) / (switches / float64(len(states)-1))
		labels = viterbi(costs, max(0, math.Log(stayOdds)))
	}
	return labels
}

// costs returns the negative log-likelihood of each row in each state, for Gaussian
// noise with the covariance that the rows have about their own centres. Directions in
// which the snapshots vary within a state then count for little.
func (s series) costs(centres [][]float64, labels []int) [][]float64 {
	// ridge is the share of the mean variance that is added in every direction.
	const ridge = 0.01
	points, weights := s.points(s.span(0, len(labels)))
	residuals, width := mat.DenseCopyOf(points), len(s.columns)
	for i, own := range labels {
		floats.Sub(residuals.RawRowView(i), centres[own])
		floats.Scale(math.Sqrt(weights[i]/float64(len(labels))), residuals.RawRowView(i))
	}
	covariance := linalg.Mul(residuals.T(), residuals)
	added := max(ridge*mat.Trace(covariance)/float64(width), s.leastDeviation()*s.leastDeviation())
	for k := range width {
		covariance.Set(k, k, covariance.At(k, k)+added)
	}
	var directions mat.Dense
	means := mat.NewDense(len(centres), width, slices.Concat(centres...))
	_ = directions.Solve(covariance, means.T()) // the ridge keeps it well conditioned
	products, offsets := linalg.Mul(points, &directions), linalg.Mul(means, &directions)
	costs := make([][]float64, len(labels))
	for i := range costs {
		costs[i] = products.RawRowView(i)
		for state, product := range costs[i] {
			costs[i][state] = weights[i] * (offsets.At(state, state)/2 - product)
		}
	}
	return costs
}

// viterbi returns the path of least cost, where each switch costs the penalty.
func viterbi(costs [][]float64, penalty float64) []int {
	totals := make([][]float64, len(costs))
	totals[0] = costs[0]
	for i := 1; i < len(costs); i++ {
		totals[i] = slices.Clone(costs[i])
		least := floats.Min(totals[i-1])
		for state, before := range totals[i-1] {
			totals[i][state] += min(before-least, penalty)
		}
	}
	path, state := make([]int, len(costs)), floats.MinIdx(totals[len(costs)-1])
	for i := len(costs) - 1; i >= 0; i-- {
		if best := floats.MinIdx(totals[i]); totals[i][best]+penalty < totals[i][state] {
			state = best
		}
		path[i] = state
	}
	return path
}
