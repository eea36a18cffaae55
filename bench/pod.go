package main

import (
	"context"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/pod"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func init() {
	binary := func() (*temporal.Network, error) {
		return generators.DARN(generators.DARNOptions{Nodes: 200, Snapshots: 1000, Directed: true, Seed: 1})
	}
	dense := func(undirected bool) generator {
		return func() (*temporal.Network, error) {
			return generators.Sinusoids(
				generators.SinusoidsOptions{Nodes: 200, Snapshots: 500, Undirected: undirected, Seed: 1},
			)
		}
	}
	rows = append(rows,
		generated(binary, podAnswer, row{
			name: "pod-binary", work: "POD, binary, 200 nodes × 1,000 steps, 10 modes",
			peer: "NumPy, Gram route in float32", target: 4, python: "pod.binary", tolerance: 1e-4,
		}),
		generated(dense(false), podAnswer, row{
			name: "pod-dense-1", work: "POD, dense weighted, 200 × 500, 10 modes",
			peer: "scikit-learn PCA", target: 3, python: "pod.pca", agree: agreeOnTwoModes,
		}),
		generated(dense(false), podAnswer, row{
			name: "pod-dense-2", work: "The same", peer: "NumPy, Gram route", target: 1.5,
			python: "pod.dense", tolerance: 1e-6,
		}),
		generated(dense(true), podAnswer, row{
			name: "pod-dense-3", work: "The same, undirected", peer: "NumPy, Gram route", target: 2,
			python: "pod.dense", tolerance: 1e-6,
		}),
	)
}

type generator func() (*temporal.Network, error)

// generated completes a row in which both sides start with a network in memory.
// The peer gets it as a stack of matrices.
func generated(generate generator, analyse func(*temporal.Network) (answer, error), r row) row {
	r.input = func(dir string) error {
		net, err := generate()
		if err != nil {
			return err
		}
		return netio.SaveStack(filepath.Join(dir, "network.npy"), net)
	}
	r.ours = func(string) (func() (answer, error), error) {
		net, err := generate()
		return func() (answer, error) { return analyse(net) }, err
	}
	return r
}

// podAnswer returns the eigenvalues, and the coordinates and whole matrices of one mode after another.
func podAnswer(net *temporal.Network) (answer, error) {
	r, err := pod.Fit(context.Background(), net, pod.Options{})
	if err != nil {
		return nil, err
	}
	n := net.Nodes()
	modes := make([]float64, r.Rank()*n*n)
	for k := range r.Rank() {
		mode, err := r.ModeMatrix(k + 1)
		if err != nil {
			return nil, err
		}
		mode.DoNonZero(func(u, v int, weight float64) { modes[(k*n+u)*n+v] = weight })
	}
	return answer{
		"eigenvalues": r.Eigenvalues,
		"coordinates": mat.DenseCopyOf(r.Coordinates.T()).RawMatrix().Data,
		"modes":       modes,
	}, nil
}

// agreeOnTwoModes allows for a randomised solver, which only roughly finds the
// eight modes that are noise.
func agreeOnTwoModes(ours, theirs answer) error {
	for _, a := range []answer{ours, theirs} {
		for _, name := range []string{"coordinates", "modes"} {
			a[name] = a[name][:2*len(a[name])/pod.DefaultRank]
		}
	}
	return ours.within(1e-3, theirs)
}
