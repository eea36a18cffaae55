package tnkit

import (
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/tnkit/pod"
)

// PODOptions says how many modes [POD] finds. The zero value asks for ten.
type PODOptions = pod.Options

// PODResult is a proper orthogonal decomposition with its figures. Modes are
// numbered from 1.
type PODResult struct {
	*pod.Result
}

// POD finds the patterns of links that carry most of a network's variation, and
// the path of its snapshots among them. See package [pod].
func POD(net Source, opts PODOptions) (*PODResult, error) {
	result, err := analyse("POD", pod.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	return &PODResult{result}, nil
}

// Project returns the coordinates of another network's snapshots, as
// [pod.Result.Project] does.
func (r *PODResult) Project(other Source) (*mat.Dense, error) {
	return r.Result.Project(networkOf(other))
}
