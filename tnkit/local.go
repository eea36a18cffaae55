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
	// ClusterOptions configures [Cluster].
	ClusterOptions = local.ClusterOptions
)

// LocalizeResult says at which vertices a linear system is localizable.
type LocalizeResult struct{ *local.Localizability }

// LocalResult is the model of one vertex's series.
type LocalResult struct{ *local.Model }

// LocalBlockResult is the model of several vertices' series.
type LocalBlockResult struct{ *local.BlockModel }

// ClusterResult holds what the vertices of a graph found about its clusters.
type ClusterResult struct {
	*local.Clustering
	// Reference is nil until [ClusterResult.Checked] computes it.
	Reference *local.Reference
}

// Localize tests whether the series of a vertex determines the whole state of a
// system, at the given vertices or at all; see [local.Localize].
func Localize(system *local.System, vertices ...int) (*LocalizeResult, error) {
	return compute("The test of localizability", func(ctx context.Context) (*LocalizeResult, error) {
		result, err := local.Localize(ctx, system, vertices...)
		if err != nil {
			return nil, err
		}
		return &LocalizeResult{result}, nil
	})
}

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

// Cluster lets every vertex of a graph, or of the sum of a network's snapshots,
// find its cluster from its own samples of a wave; see [local.Cluster].
func Cluster(net Source, opts ClusterOptions) (*ClusterResult, error) {
	clustering, err := analyse("Clustering", local.Cluster, net, opts)
	if err != nil {
		return nil, err
	}
	return &ClusterResult{Clustering: clustering}, nil
}

// Checked returns the result with the exact eigenvectors of the whole graph,
// which its card and figures then set beside those of the vertices.
func (r *ClusterResult) Checked() (*ClusterResult, error) {
	return compute("The exact eigenvectors", func(ctx context.Context) (*ClusterResult, error) {
		reference, err := r.Exact(ctx)
		if err != nil {
			return nil, err
		}
		return &ClusterResult{r.Clustering, reference}, nil
	})
}
