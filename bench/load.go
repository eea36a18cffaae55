package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/cache"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func init() {
	const peer = "pandas with pyarrow, and SciPy"
	rows = append(rows,
		row{name: "load-01m", work: "Loading, 1 million rows to daily bins", peer: peer, target: 2.5,
			input: messages(1e6, numeric), ours: loading(netio.Load, false), python: "load.edge_list"},
		row{name: "load-10m", work: "Loading, 10 million rows to daily bins", peer: peer, target: 2,
			input: messages(1e7, numeric), ours: loading(netio.Load, false), python: "load.edge_list"},
		row{name: "load-text", work: "Loading, 1 million rows of text ids and dates", peer: peer, target: 2,
			input: messages(1e6, dated), ours: loading(netio.Load, false), python: "load.edge_list"},
		row{name: "load-text-polars", work: "The same", peer: "Polars, NumPy and SciPy", target: 2,
			input: messages(1e6, dated), ours: loading(netio.Load, false), python: "load.text_with_polars"},
		row{name: "load-10m-again", work: "The same file in a second cell", peer: "the first cell", target: 5,
			input: cached(messages(1e7, numeric)), ours: loading(loadCached, false), theirs: loading(loadCached, true)})
}

func numeric(seconds, from, to int) string { return fmt.Sprintf("%d,%d,%d", seconds, from, to) }

// dated spells a row as a register does: 2019-02-18 13:05:00,NL0971310,NL4269554.
func dated(seconds, from, to int) string {
	id := func(node int) int { return node * 7_368_787 % 10_000_000 }
	return fmt.Sprintf("%s,NL%07d,NL%07d", time.Unix(int64(seconds), 0).UTC().Format(time.DateTime), id(from), id(to))
}

// messages writes a year of messages among 100,000 people, in no order. Some
// write far more than others, and each mostly to a circle of about twenty.
func messages(count int, spell func(seconds, from, to int) string) func(dir string) error {
	const people, start, year = 100_000, 1_546_300_800, 365 * 86400
	return func(dir string) error {
		return atomicfile.Write(filepath.Join(dir, "messages.csv"), func(w io.Writer) error {
			random := rng.New(1, 0)
			_, err := fmt.Fprintln(w, "time,source,target")
			for i := 0; i < count && err == nil; i++ {
				from := int(people * random.Float64() * random.Float64())
				to := (from*7919 + 104729*int(8*random.ExpFloat64())) % people
				_, err = fmt.Fprintln(w, spell(start+random.IntN(year), from, to))
			}
			return err
		})
	}
}

// cached also does the first cell's work, in the process that writes the input.
func cached(input func(dir string) error) func(dir string) error {
	return func(dir string) error {
		if err := input(dir); err != nil {
			return err
		}
		work, err := loading(loadCached, false)(dir)
		if err == nil {
			_, err = work()
		}
		return err
	}
}

type loader func(context.Context, string, netio.Options) (*temporal.Network, *netio.Report, error)

func loadCached(ctx context.Context, path string, o netio.Options) (*temporal.Network, *netio.Report, error) {
	record, err := netio.LoadCached(ctx, []string{path}, o)
	if err != nil {
		return nil, nil, err
	}
	return record.Network, record.Report, nil
}

// loading times a loader, with an empty cache for every run if it is to be cold.
func loading(load loader, cold bool) side {
	return func(dir string) (func() (answer, error), error) {
		return func() (answer, error) {
			folder, err := filepath.Join(dir, "cache"), error(nil)
			if cold {
				folder, err = os.MkdirTemp(dir, "cache")
			}
			if err := errors.Join(err, os.Setenv(cache.Env, folder)); err != nil {
				return nil, err
			}
			net, _, err := load(context.Background(), filepath.Join(dir, "messages.csv"), netio.Options{Bin: "1d"})
			if err != nil {
				return nil, err
			}
			result := answer{"nodes": {float64(net.Nodes())}}
			for _, count := range net.EdgeCounts() {
				result["edges"] = append(result["edges"], float64(count))
			}
			return result, nil
		}, nil
	}
}
