package states

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/quantile"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

const (
	// dimensions is the number of coordinates, enough to tell [MostStates] states apart.
	dimensions = MostStates
	// negligibleMode is the share of the first eigenvalue that rounding can account for.
	negligibleMode = 1e-10
	// weightCap is the quantile at which the snapshots' weights are cut off, so that
	// one flood of links cannot outweigh the rest.
	weightCap = 0.9
	// halvings is the number of random divisions of the nodes that may confirm a
	// finding. One alone could put all of a small group on one side.
	halvings = 3
)

// A view is a network, or the links within half of its nodes, as a series of
// coordinates with a row for each snapshot of the whole that has a link.
type view struct {
	// The weight of a row is its effective number of links, to which the precision
	// of its coordinates is proportional. It is 0 if the view has no link there.
	series
	// scaled has the square roots of the links' weights, evened out between links, and
	// then between rows by the factors rowScales.
	scaled    *snap.Sparse
	rowScales []float64
	// The direction of coordinate k is the sum of the rows of scaled, each times its entry
	// in column k of loadings.
	loadings *mat.Dense
}

// roots returns the signed square roots of the weights of the links that are kept,
// in the given snapshots.
func roots(net *temporal.Network, times []int, keep func(temporal.Link) bool) *snap.Sparse {
	// Adding 1 for a link that is kept is quicker than a branch that cannot be predicted.
	kept, entries := make([]uint8, len(net.Links())), 0
	for j, link := range net.Links() {
		if keep(link) {
			kept[j] = 1
		}
	}
	var buf snap.Buffer
	for _, t := range times {
		index, _ := snap.Of(net).Row(t, &buf)
		for _, j := range index {
			entries += int(kept[j])
		}
	}
	start, end := make([]int, len(times)+1), 0
	links, values := huge.Make[int32](entries+1), huge.Make[float64](entries+1)
	for i, t := range times {
		index, weight := snap.Of(net).Row(t, &buf)
		for e, j := range index {
			if links[end], values[end] = j, weight[e]; weight[e] != 0 {
				end += int(kept[j])
			}
		}
		start[i+1] = end
		for e := start[i]; e < end; e++ {
			values[e] = signedRoot(values[e])
		}
	}
	return &snap.Sparse{Links: len(kept), Start: start, Index: links[:end], Weight: values[:end]}
}

func largestMagnitude(values []float64) (largest float64) {
	for _, x := range values {
		if x = math.Abs(x); x > largest {
			largest = x
		}
	}
	return largest
}

func signedRoot(w float64) float64 { return math.Copysign(math.Sqrt(math.Abs(w)), w) }

// regularisedScales returns 1/√(x + the mean of the positive x) for each x. Adding
// the mean keeps the rarest links and the emptiest snapshots from taking over (Qin
// and Rohe, "Regularized spectral clustering under the degree-corrected stochastic
// blockmodel").
func regularisedScales(squares []float64) []float64 {
	mean := floats.Sum(squares) / float64(floats.Count(func(x float64) bool { return x > 0 }, squares))
	scales := make([]float64, len(squares))
	for i, x := range squares {
		scales[i] = 1 / math.Sqrt(x+mean)
	}
	return scales
}

// newView analyses the links that are kept. If there are none, the view has no columns.
func newView(ctx context.Context, net *temporal.Network, times []int, keep func(temporal.Link) bool) (*view, error) {
	scaled, rows := roots(net, times, keep), len(times)
	v := &view{series: series{times: times, weights: make([]float64, rows)}, scaled: scaled}
	if len(scaled.Index) == 0 {
		return v, nil
	}
	// Dividing by the largest root first keeps the sums of squares finite.
	floats.Scale(1/largestMagnitude(scaled.Weight), scaled.Weight)
	linkSquares := make([]float64, scaled.Links)
	for e, j := range scaled.Index {
		linkSquares[j] += scaled.Weight[e] * scaled.Weight[e]
	}
	linkScales := regularisedScales(linkSquares)
	for e, j := range scaled.Index {
		scaled.Weight[e] *= linkScales[j]
	}

	rowSquares, volumes := make([]float64, rows), make([]float64, rows)
	for i := range rows {
		row := scaled.Weight[scaled.Start[i]:scaled.Start[i+1]]
		if rowSquares[i], volumes[i] = floats.Dot(row, row), floats.Norm(row, 1); rowSquares[i] > 0 {
			v.weights[i] = volumes[i] * volumes[i] / rowSquares[i]
		}
	}
	capWeights(v.weights)
	v.rowScales = regularisedScales(rowSquares)
	for i, scale := range v.rowScales {
		floats.Scale(scale, scaled.Weight[scaled.Start[i]:scaled.Start[i+1]])
	}

	values, vectors, err := gram.Of(scaled).Rough(ctx, dimensions)
	if err != nil {
		return nil, err
	}
	for k := 0; k < len(values) && values[k] > negligibleMode*values[0]; k++ {
		column := mat.Col(nil, k, vectors)
		for i := range column { // the mean of the mode over the snapshot's links
			if column[i] *= math.Sqrt(values[k]) / (v.rowScales[i] * volumes[i]); v.weights[i] == 0 {
				column[i] = 0
			}
		}
		v.columns = append(v.columns, column)
	}
	v.loadings = gram.Columns(vectors, 0, len(v.columns))
	gram.ScaleColumns(v.loadings, func(k int) float64 { return 1 / math.Sqrt(values[k]) })
	return v, nil
}

// linkPositions returns each link's entry in a direction that is given in coordinates.
func (v *view) linkPositions(direction []float64) []float64 {
	positions := make([]float64, v.scaled.Links)
	for i := range v.times {
		factor := floats.Dot(v.loadings.RawRowView(i), direction)
		index, weight := v.scaled.Row(i, nil)
		for e, j := range index {
			positions[j] += factor * weight[e]
		}
	}
	return positions
}

func capWeights(weights []float64) {
	positive := slices.DeleteFunc(slices.Clone(weights), func(w float64) bool { return w == 0 })
	most := quantile.Of(positive, weightCap)
	for i, w := range weights {
		weights[i] = min(w, most)
	}
}

// halves makes the views of the halves of a network when they are first needed.
type halves struct {
	ctx   context.Context
	net   *temporal.Network
	times []int
	views [halvings][2]*view
	err   error
}

// confirm reports whether, in some halving of the nodes, both halves show a finding.
// It reports false once h.err is set.
func (h *halves) confirm(shows func(*view) bool) bool {
	return h.confirmTogether(func(a, b *view) bool { return shows(a) && shows(b) })
}

// confirmTogether is confirm with a test that takes both halves.
func (h *halves) confirmTogether(agree func(a, b *view) bool) bool {
	for halving := range halvings {
		if a, b := h.pair(halving); h.err == nil && agree(a, b) {
			return true
		}
	}
	return false
}

func (h *halves) pair(halving int) (a, b *view) {
	views := &h.views[halving]
	if views[0] == nil && h.err == nil {
		order := rng.New(0, uint64(halving)).Perm(h.net.Nodes())
		h.err = parallel.For(h.ctx, len(views), func(_, side int) error {
			v, err := newView(h.ctx, h.net, h.times, func(l temporal.Link) bool {
				return order[l.From]%2 == side && order[l.To]%2 == side
			})
			if err == nil {
				views[side] = &view{series: v.series} // the rest is not needed, and is large
			}
			return err
		})
	}
	return views[0], views[1]
}
