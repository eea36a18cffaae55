package main

import (
	"context"
	"flag"
	"path/filepath"

	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func init() {
	const peer, python, count = "Polars, with NumPy's sort", "load_parquet.edge_list", 3e6
	rows = append(rows,
		row{name: "parquet-numbers", work: "Loading, 3 million rows of Parquet to daily bins", peer: peer, target: 1.5,
			input: asParquet(messages(count, numeric)), ours: loading(loadParquet, false), python: python},
		row{name: "parquet-text", work: "The same with text ids", peer: peer, target: 1.5,
			input: asParquet(messages(count, dated)), ours: loading(loadParquet, false), python: python})
}

// asParquet has pandas save the messages again, with its default options.
func asParquet(input func(dir string) error) func(dir string) error {
	return func(dir string) error {
		if err := input(dir); err != nil {
			return err
		}
		_, err := output([]string{flag.Lookup("python").Value.String(), "bench/peers/load_parquet.py", dir})
		return err
	}
}

// loadParquet loads the Parquet file that stands beside a CSV file.
func loadParquet(ctx context.Context, csv string, o netio.Options) (*temporal.Network, *netio.Report, error) {
	return netio.Load(ctx, filepath.Join(filepath.Dir(csv), "messages.parquet"), o)
}
