package tnkit

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/tnkit/local"
)

type (
	// LocalOptions configures [Local].
	LocalOptions = local.Options
	// LocalBlockOptions configures [LocalBlock].
	LocalBlockOptions = local.BlockOptions
)

// LocalResult is the model of one vertex's series.
type LocalResult struct{ *local.Model }

// LocalBlockResult is the model of several vertices' series.
type LocalBlockResult struct{ *local.BlockModel }

// Local finds a system's eigenvalues, and a model that predicts, from the series
// of one vertex; see [local.Fit].
func Local(series []float64, opts LocalOptions) (*LocalResult, error) {
	return compute("The local fit", func(ctx context.Context) (*LocalResult, error) {
		model, err := local.Fit(ctx, series, opts)
		if err != nil {
			return nil, err
		}
		return &LocalResult{model}, nil
	})
}

// LocalBlock is [Local] for the series in the rows of a matrix; see [local.FitBlock].
func LocalBlock(series mat.Matrix, opts LocalBlockOptions) (*LocalBlockResult, error) {
	return compute("The block fit", func(ctx context.Context) (*LocalBlockResult, error) {
		model, err := local.FitBlock(ctx, series, opts)
		if err != nil {
			return nil, err
		}
		return &LocalBlockResult{model}, nil
	})
}
