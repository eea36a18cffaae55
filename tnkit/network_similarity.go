package tnkit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/numerics/gram"
)

// SimilarityMatrix returns the cosine similarity of every two snapshots,
// ⟨A(s), A(t)⟩ / (‖A(s)‖ ‖A(t)‖): 1 where they are equal up to a factor, 0 where
// they share no link, and NaN where one is empty.
func (n *Network) SimilarityMatrix() (*mat.Dense, error) {
	if len(n.Links()) == 0 {
		return nil, errors.New("the network has no links, so its snapshots cannot be compared")
	}
	return compute("The similarity matrix", func(ctx context.Context) (*mat.Dense, error) {
		data, err := gram.New(n.Network, n.Len(), false)
		if err != nil {
			return nil, err
		}
		products, err := data.Gram(ctx)
		if err != nil {
			return nil, err
		}
		norms := make([]float64, n.Len())
		for t := range norms {
			norms[t] = math.Sqrt(products.At(t, t))
		}
		var cosines mat.Dense
		cosines.Apply(func(s, t int, product float64) float64 { return max(-1, min(1, product/(norms[s]*norms[t]))) }, products)
		return &cosines, nil
	})
}

// Similarity draws [Network.SimilarityMatrix]. Periods show as stripes along the
// diagonal, and lasting states as blocks on it. More than 500 snapshots are
// first summed in runs, as the caption then says; take a window to see each.
func (n *Network) Similarity() display.Figure {
	const most = 500
	caption := ""
	if run := (n.Len()-1)/most + 1; run > 1 {
		coarse, err := n.Coarsen(run)
		if err != nil {
			return display.Failure(err)
		}
		n, caption = coarse, fmt.Sprintf("Each row and column is the sum of %s snapshots.", display.Format(run))
	}
	similarity, err := n.SimilarityMatrix()
	if err != nil {
		return display.Failure(err)
	}
	colors := display.Axis{Label: "Cosine similarity"}
	if top := highOffDiagonal(similarity); top > 0 && top < 0.5 && !slices.ContainsFunc(similarity.RawMatrix().Data, func(v float64) bool { return v < 0 }) {
		colors.Max = top // a scale up to the diagonal's 1 would leave the rest dark
	}
	times, axis := timeline(n.Axis(), n.Len())
	return display.Heatmap(similarity, display.HeatmapOptions{
		X: axis, XValues: times, Y: axis, YValues: times, Color: colors,
	}).Title("Similarity of snapshots").Caption(caption)
}

// highOffDiagonal returns a round value that 99% of the entries off the diagonal stay below.
func highOffDiagonal(m *mat.Dense) float64 {
	var values []float64
	for t := range m.RawMatrix().Rows {
		values = append(values, m.RawRowView(t)[:t]...)
	}
	if values = slices.DeleteFunc(values, math.IsNaN); len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return math.Ceil(20*values[len(values)*99/100]) / 20
}
