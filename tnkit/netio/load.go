package netio

import (
	"context"
	"io"
	"os"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Load reads the edge list in a file, in the files of an archive, or in those that
// a pattern such as "days/*.csv" matches. A faulty row gives a [*RowError]. Time
// and memory are linear in the number of rows, at about 50 bytes a row.
func Load(ctx context.Context, path string, o Options) (*temporal.Network, *Report, error) {
	return parts(LoadRecord(ctx, []string{path}, o))
}

// Read is [Load] for an edge list that is not in a file.
func Read(ctx context.Context, r io.Reader, o Options) (*temporal.Network, *Report, error) {
	return parts(ReadRecord(ctx, r, o))
}

func parts(r *Record, err error) (*temporal.Network, *Report, error) {
	if err != nil {
		return nil, nil, err
	}
	return r.Network, r.Report, nil
}

// LoadRecord reads files, patterns and archives as one log, and bins it.
func LoadRecord(ctx context.Context, paths []string, o Options) (*Record, error) {
	paths, err := findFiles(paths)
	if err != nil {
		return nil, err
	}
	return load(ctx, inputs{paths: paths}, o, false)
}

// ReadRecord is [LoadRecord] for content that is not in a file.
func ReadRecord(ctx context.Context, r io.Reader, o Options) (*Record, error) {
	if file, ok := r.(*os.File); ok {
		atomicfile.ProtectFile(file)
	}
	return load(ctx, inputs{stream: r}, o, true)
}
