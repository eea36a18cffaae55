package tnkit

import (
	"context"
	"io"
	"sync"

	"github.com/tnkit/tnkit/tnkit/netio"
)

// LoadOptions says how to read an edge list. The zero value suits a file whose
// header has usual names, such as time, source, target and weight.
type LoadOptions = netio.Options

// Load reads an edge list, or a .npy stack of adjacency matrices. The path may begin
// with ~, be a pattern such as "days/*.csv", or name an archive of several files.
//
// What it makes of a file of a megabyte or more is kept in the user's cache
// folder, under the file's content and the options, so that the next cell gets
// it at once and never gets a stale one. TNKIT_CACHE names another folder, or
// is "off". [netio.Load] is the same without a cache.
func Load(path string, options LoadOptions) (*Network, error) {
	return LoadFiles([]string{path}, options)
}

// LoadFiles is [Load] for several files, which it reads as one log.
func LoadFiles(paths []string, options LoadOptions) (*Network, error) {
	return compute("Loading", func(ctx context.Context) (*Network, error) {
		return loaded(netio.LoadCached(ctx, paths, options))
	})
}

// Read is [Load] for an edge list that is not in a file. It uses no cache.
func Read(r io.Reader, options LoadOptions) (*Network, error) {
	return compute("Loading", func(ctx context.Context) (*Network, error) {
		return loaded(netio.ReadRecord(ctx, r, options))
	})
}

func loaded(record *netio.Record, err error) (*Network, error) {
	if err != nil {
		return nil, err
	}
	return &Network{Network: record.Network, Report: record.Report, log: &lineage{record: record}}, nil
}

// Lazy returns a function that computes a value when it is first called, and
// treats an error as [Must] does.
//
// In a notebook its value is computed again in each cell that calls it. A plain
// variable above %% is better there, because it is kept if it was slow.
func Lazy[T any](value func() (T, error)) func() T {
	return sync.OnceValue(func() T { return Must(value()) })
}
