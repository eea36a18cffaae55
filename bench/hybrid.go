package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

func init() {
	rows = append(rows, row{
		name: "hybrid-year", work: "A year of 2 million shipments, 2,000 focal farms, file to all three families",
		peer: "pandas with SciPy", target: 2, python: "hybrid.year", tolerance: 1e-8,
		input: func(dir string) error { return atomicfile.Write(filepath.Join(dir, "shipments.csv"), writeShipments) },
		ours: func(dir string) (func() (answer, error), error) {
			return func() (answer, error) { return hybridYear(filepath.Join(dir, "shipments.csv")) }, nil
		},
	})
}

// writeShipments writes a year's records, those of a day in random order.
func writeShipments(w io.Writer) error {
	net, err := generators.Shipments(generators.ShipmentsOptions{Holdings: 80_000, Days: 365, PerDay: 5600, Seed: 1})
	if err != nil {
		return err
	}
	regions, err := net.Attribute(hybrid.RegionAttribute)
	if err != nil {
		return err
	}
	fmt.Fprintln(w, "date,source,target,weight,source_region,target_region")
	r := rng.New(1, 1)
	for t := range net.Len() {
		var lines []string
		date := net.Axis().Label(t)
		for l, weight := range net.Snapshot(t).Edges() {
			from, to := net.Label(int(l.From)), net.Label(int(l.To))
			line := fmt.Sprintf("%s,%s,%s,%g,%s,%s", date, from, to, weight, regions[l.From], regions[l.To])
			lines = append(lines, line)
		}
		for _, i := range r.Perm(len(lines)) {
			fmt.Fprintln(w, lines[i])
		}
	}
	return nil
}

func hybridYear(path string) (answer, error) {
	net, _, err := netio.Load(context.Background(), path, netio.Options{Bin: "1d"})
	if err != nil {
		return nil, err
	}
	r, err := tnkit.Hybrid(net, tnkit.HybridOptions{Focal: "CR15"})
	if err != nil {
		return nil, err
	}
	whole := func(lists ...[]int) (all numbers) {
		for _, count := range slices.Concat(lists...) {
			all = append(all, float64(count))
		}
		return all
	}
	counts := func(s turnover.Series) numbers { return whole(s.Persist, s.New, s.Reactivated, s.Churn) }
	return answer{
		"volumes": slices.Concat(r.Network.Volumes[:]...),
		"tea":     counts(r.Turnover.Edges), "tna": counts(r.Turnover.Nodes),
		"mass": r.Walk.Farm, "zeros": whole(r.Magnetic.Zeros), "spectra": r.Magnetic.Matrix().RawMatrix().Data,
	}, nil
}
