package tnkit

import (
	"context"
	"math"

	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/statistic"
)

// GOFOptions configures [GOF].
type GOFOptions = gof.Options

// GOFResult is a goodness-of-fit test with its figures.
type GOFResult struct {
	*gof.Result
	// SpectralDistance is the mean over the snapshots of the distance between the
	// observed and the expected spectrum, or NaN if no spectrum was measured.
	SpectralDistance float64
}

// GOF tests whether a model could have produced the observed network; see
// package [gof]. A model is a generator's options.Draw, [gof.Shuffle],
// [gof.Rewire], another of package null, or any function like them.
func GOF(observed Source, model gof.Model, opts GOFOptions) (*GOFResult, error) {
	return computeGOF("The test", func(ctx context.Context) (*gof.Result, error) {
		return gof.Fit(ctx, networkOf(observed), model, opts)
	})
}

// GOFShard computes part number shard, counted from 1, of a [GOF] test that is
// divided into so many shards. It saves it in the folder and returns its path.
func GOFShard(observed Source, model gof.Model, opts GOFOptions, shard, shards int, folder string) (string, error) {
	return compute("The shard", func(ctx context.Context) (string, error) {
		part, err := gof.Simulate(ctx, networkOf(observed), model, opts, shard, shards)
		if err != nil {
			return "", err
		}
		return part.Save(folder)
	})
}

// MergeGOF returns the test whose shards are in the given folders or files; see
// [gof.Merge]. It needs neither the data nor the model.
func MergeGOF(paths ...string) (*GOFResult, error) {
	return computeGOF("The merge", func(ctx context.Context) (*gof.Result, error) {
		shards, err := gof.ReadShards(paths...)
		if err != nil {
			return nil, err
		}
		return gof.Merge(ctx, shards...)
	})
}

func computeGOF(title string, work func(context.Context) (*gof.Result, error)) (*GOFResult, error) {
	result, err := compute(title, work)
	if err != nil {
		return nil, err
	}
	r := &GOFResult{result, math.NaN()}
	for _, c := range r.Checks {
		if c.Name == statistic.SpectralDistance {
			r.SpectralDistance = c.Average.Observed
		}
	}
	return r, nil
}
