package main

import (
	"cmp"
	"context"
	"math/cmplx"
	"slices"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/dmd"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func init() {
	dense := func() (*temporal.Network, error) {
		return generators.Sinusoids(generators.SinusoidsOptions{Nodes: 100, Snapshots: 300, Seed: 1})
	}
	with := func(delays int) func(*temporal.Network) (answer, error) {
		return func(net *temporal.Network) (answer, error) { return dmdAnswer(net, delays) }
	}
	rows = append(rows,
		generated(dense, with(0), row{
			name: "dmd", work: "DMD, dense, 100 nodes × 300 steps, rank 20", peer: "PyDMD", target: 5,
			python: "dmd.plain", tolerance: 1e-8,
		}),
		generated(dense, with(10), row{
			name: "dmd-delays", work: "The same with 10 delays", peer: "PyDMD", target: 50, python: "dmd.delayed",
			tolerance: 1e-8,
		}),
	)
}

// dmdAnswer returns the eigenvalues on or above the real axis, from left to
// right, and the squared magnitudes of their modes.
func dmdAnswer(net *temporal.Network, delays int) (answer, error) {
	r, err := dmd.Fit(context.Background(), net, dmd.Options{Rank: 20, Delays: delays, Centering: dmd.None})
	if err != nil {
		return nil, err
	}
	order := make([]int, len(r.Modes))
	for k := range order {
		order[k] = k
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Compare(real(r.Modes[a].Eigenvalue), real(r.Modes[b].Eigenvalue))
	})
	n := net.Nodes()
	a := answer{"modes": make([]float64, len(order)*n*n)}
	for i, k := range order {
		modulus, angle := cmplx.Polar(r.Modes[k].Eigenvalue)
		a["moduli"], a["angles"] = append(a["moduli"], modulus), append(a["angles"], angle)
		re, im, err := r.ModeMatrix(k + 1)
		if err != nil {
			return nil, err
		}
		squares := a["modes"][i*n*n:]
		for _, part := range []*temporal.Snapshot{re, im} {
			part.DoNonZero(func(u, v int, weight float64) { squares[u*n+v] += weight * weight })
		}
	}
	return a, nil
}
