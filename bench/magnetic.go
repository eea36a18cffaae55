package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func init() {
	rows = append(rows,
		magneticRow(row{
			name: "magnetic-sparse", work: "Magnetic spectrum, 2,000 nodes, 8,000 links, 30 smallest",
			peer: "SciPy eigsh", python: "magnetic.smallest",
		}, 2000, 8000, 1, 30),
		magneticRow(row{
			name: "magnetic-days", work: "Magnetic spectra, 365 days of 140 nodes, all eigenvalues",
			peer: "NumPy eigvalsh", python: "magnetic.daily",
		}, 140, 1400, 365, magnetic.All))
}

// magneticRow completes r with k eigenvalues of random weighted snapshots.
func magneticRow(r row, nodes, links, days, k int) row {
	build := func() (*temporal.Network, error) {
		var b temporal.Builder
		random := rng.New(1, 0)
		for t := range days {
			for range links {
				u := random.IntN(nodes)
				b.Add(t, u, (u+1+random.IntN(nodes-1))%nodes, float64(1+random.IntN(120)))
			}
		}
		return b.Build(temporal.Spec{Labels: temporal.Numbered(nodes), Snapshots: days})
	}
	r.target, r.tolerance = 2, 1e-9
	r.input = func(dir string) error {
		net, err := build()
		if err != nil {
			return err
		}
		return atomicfile.Write(filepath.Join(dir, "links.txt"), func(w io.Writer) error {
			for t := range days {
				for l, weight := range net.Snapshot(t).Edges() {
					fmt.Fprintln(w, t, l.From, l.To, weight)
				}
			}
			return nil
		})
	}
	r.ours = func(string) (func() (answer, error), error) {
		net, err := build()
		return func() (answer, error) {
			spectra, err := magnetic.Fit(context.Background(), net, magnetic.Options{K: k})
			if err != nil {
				return nil, err
			}
			return answer{"spectra": spectra.Matrix().RawMatrix().Data}, nil
		}, err
	}
	return r
}
