package tnkit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/states"
)

// SimilarityMatrix returns the cosine similarity of every two snapshots: see
// [states.Similarity].
func (n *Network) SimilarityMatrix() (*mat.Dense, error) {
	return compute("The similarity matrix", func(ctx context.Context) (*mat.Dense, error) {
		return states.Similarity(ctx, n.Network)
	})
}

// SimilarityOptions says which snapshots [Network.Similarity] leaves out.
type SimilarityOptions struct {
	// SkipEmpty leaves out the snapshots that have no link, such as nights.
	SkipEmpty bool
	// Skip lists more snapshots to leave out, counted from 0.
	Skip []int
}

// mostSimilarityRows is the most rows that a heatmap shows without pooling them.
const mostSimilarityRows = 500

// Similarity draws [Network.SimilarityMatrix]. Periods show as stripes along the
// diagonal, and lasting states as blocks on it. More than 500 snapshots are
// first summed in runs, as the caption then says; take a window to see each.
// It takes no options, or one set of them.
func (n *Network) Similarity(options ...SimilarityOptions) display.Figure {
	if len(options) > 1 {
		return display.Failure(fmt.Errorf("the similarity takes one set of options, not %d", len(options)))
	}
	opts := append(options, SimilarityOptions{})[0]
	kept, err := n.Remaining(opts.SkipEmpty, opts.Skip)
	if err != nil {
		return display.Failure(err)
	} else if len(kept) == 0 {
		return display.Failure(errors.New("every snapshot is left out, so there are none to compare"))
	}
	shown, caption := n.Network, ""
	if len(kept) < n.Len() {
		shown = snap.With(shown, snap.Select(snap.Of(shown), kept))
		caption = fmt.Sprintf("Left out: %s of %s snapshots. ",
			display.Format(n.Len()-len(kept)), display.Format(n.Len()))
	}
	run := (len(kept)-1)/mostSimilarityRows + 1
	if run > 1 {
		if shown, err = shown.Coarsen(run); err != nil {
			return display.Failure(err)
		}
		caption += fmt.Sprintf("Each row and column is the sum of %s snapshots.", display.Format(run))
	}
	similarity, err := View(shown).SimilarityMatrix()
	if err != nil {
		return display.Failure(err)
	}
	times, axis := timeline(shown.Axis(), shown.Len())
	if len(kept) < n.Len() { // the rows are unevenly spaced in time, so they are named
		axis = display.Axis{Label: "Snapshot"}
		for i := range times {
			times[i], axis.Categories = float64(i), append(axis.Categories, snapshotName(n.Axis(), kept[i*run]))
		}
	}
	return display.Heatmap(similarity, display.HeatmapOptions{
		X: axis, XValues: times, Y: axis, YValues: times, Color: similarityScale(similarity),
	}).Title("Similarity of snapshots").Caption(strings.TrimSpace(caption))
}

// similarityScale ends the colours at a round value that 99% of the entries off the
// diagonal stay below, if a scale up to the diagonal's 1 would leave them all dark.
func similarityScale(similarity *mat.Dense) display.Axis {
	const step, dark = 0.05, 0.5
	scale := display.Axis{Label: "Cosine similarity"}
	var values []float64
	for t := range similarity.RawMatrix().Rows {
		values = append(values, similarity.RawRowView(t)[:t]...)
	}
	values = slices.DeleteFunc(values, math.IsNaN)
	if slices.Sort(values); len(values) == 0 || values[0] < 0 {
		return scale
	}
	if top := step * math.Ceil(values[len(values)*99/100]/step); top < dark {
		scale.Max = top
	}
	return scale
}
