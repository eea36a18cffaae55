package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/internal/text/unpack"
)

// magic opens and closes a Parquet file.
const magic = "PAR1"

// preambleKey names the metadata that becomes the table's [table.About.Preamble].
const preambleKey = "tnkit.network"

const (
	// batchRows keeps the columns of a batch within the processor's cache.
	batchRows = 1 << 13
	// leastShare is the fewest rows that repay a worker's own copy of the dictionaries.
	leastShare = 1 << 16
	// textPerRow is the size of the shortest row of an edge list as text, "1,2,3\n".
	// It lets the limit on the expansion of packed text bound the rows too.
	textPerRow = 6
)

type file struct {
	data    *io.SectionReader
	footer  format.FileMetaData
	rows    int
	columns []column
}

// Open reads the footer of a Parquet file.
func Open(in table.Input) (table.Table, error) {
	f := &file{data: in.Data}
	if err := f.readFooter(); err != nil {
		return nil, damaged(err)
	}
	if f.footer.EncryptionAlgorithm.Value != nil {
		return nil, errors.New("the Parquet file is encrypted; save it without encryption")
	}
	leaves, err := f.readSchema()
	if err != nil {
		return nil, damaged(err)
	}
	for _, group := range f.footer.RowGroups {
		if group.NumRows < 0 || len(group.Columns) != leaves {
			return nil, damaged(errors.New("a row group does not fit the schema"))
		}
		f.rows += int(min(group.NumRows, unpack.MaxBytes))
		if err := unpack.CheckSize(textPerRow*int64(f.rows), in.Data.Size()); err != nil {
			return nil, fmt.Errorf("the Parquet file declares %d rows or more: %w", f.rows, err)
		}
	}
	f.placeIndex()
	return f, nil
}

func damaged(err error) error {
	if errors.Is(err, limit.ErrTooLarge) || errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return fmt.Errorf("the Parquet file is damaged or cut short: %w", err)
}

func (f *file) readFooter() error {
	var tail [8]byte // the footer's length, and the magic
	end := f.data.Size() - int64(len(tail))
	if _, err := f.data.ReadAt(tail[:], end); err != nil || string(tail[4:]) != magic {
		return errors.New("its footer is missing")
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if length > end {
		return errors.New("its footer is longer than the file")
	}
	if err := limit.Memory(float64(length), "the file's metadata", "write fewer row groups"); err != nil {
		return err
	}
	footer := make([]byte, length)
	if _, err := f.data.ReadAt(footer, end-length); err != nil {
		return err
	}
	_, err := decodeStructure(footer, &f.footer)
	return err
}

func (f *file) metadata(key string) string {
	for _, entry := range f.footer.KeyValueMetadata {
		if entry.Key == key {
			return entry.Value
		}
	}
	return ""
}

// About implements [table.Table].
func (f *file) About() table.About {
	about := table.About{Zone: f.pandasZone()}
	for _, c := range f.columns {
		about.Names = append(about.Names, c.name)
	}
	// Arrow keeps the metadata when a program chooses other columns.
	if slices.Equal(about.Names, []string{"snapshot", "time", "source", "target", "weight"}) {
		about.Preamble = f.metadata(preambleKey)
	}
	return about
}

// Batches implements [table.Table]. Each worker decodes an equal run of rows,
// however these are divided into row groups.
func (f *file) Batches(ctx context.Context, columns []int, workers int, job func(int, *table.Batch) error) error {
	chosen, err := f.choose(columns)
	if err != nil {
		return err
	}
	for j := range f.columns {
		if columns != nil && !slices.Contains(columns, j) {
			f.columns[j].top = nil
		}
	}
	shares := max(1, min(workers, f.rows/leastShare))
	var unpacked atomic.Int64
	failed := make([]atomic.Bool, shares)
	return parallel.For(ctx, shares, func(_, share int) error {
		cursors := make([]cursor, len(chosen))
		for k, c := range chosen {
			cursors[k] = cursor{column: c, source: source{data: f.data, unpacked: &unpacked}, atTop: share == 0}
		}
		err := f.scan(cursors, f.rows*share/shares, f.rows*(share+1)/shares, func(b *table.Batch) error {
			for earlier := range share {
				if failed[earlier].Load() {
					return context.Canceled // the earlier error is the one returned
				}
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			return job(share, b)
		})
		failed[share].Store(err != nil)
		return err
	})
}

// choose returns the columns that were asked for. Nil stands for a column that
// is null throughout: one that the file lacks, or in a look at all columns, one
// whose values cannot be read.
func (f *file) choose(columns []int) ([]*column, error) {
	var chosen []*column
	if columns == nil {
		for j := range f.columns {
			chosen = append(chosen, &f.columns[j])
			if f.columns[j].unreadable != "" {
				chosen[j] = nil
			}
		}
	}
	for _, j := range columns {
		switch {
		case j >= len(f.columns):
			chosen = append(chosen, nil)
		case f.columns[j].unreadable != "":
			return nil, fmt.Errorf("the column %q holds %s", f.columns[j].name, f.columns[j].unreadable)
		default:
			chosen = append(chosen, &f.columns[j])
		}
	}
	return chosen, nil
}

// noValues is a batch's worth of empty texts.
var noValues [batchRows]table.Span

// scan gives the rows from first to end−1 to job. A batch ends where a page does.
func (f *file) scan(cursors []cursor, first, end int, job func(*table.Batch) error) error {
	batch := table.Batch{Columns: make([]table.Column, len(cursors))}
	groupStart := 0
	for g := range f.footer.RowGroups {
		group := &f.footer.RowGroups[g]
		groupEnd := groupStart + int(group.NumRows)
		row, last := max(first, groupStart), min(end, groupEnd)
		for k := range cursors {
			cursors[k].begin(group, row-groupStart)
		}
		for ; row < last; row += batch.Rows {
			batch.First, batch.Rows = row+1, min(batchRows, last-row)
			for k := range cursors {
				ready, err := cursors[k].ready()
				if err != nil {
					return fmt.Errorf("column %q, near row %d: %w", cursors[k].name, row+1, damaged(err))
				}
				batch.Rows = min(batch.Rows, ready)
			}
			for k := range cursors {
				batch.Columns[k] = cursors[k].take(row, batch.Rows)
			}
			if err := job(&batch); err != nil {
				return err
			}
		}
		groupStart = groupEnd
	}
	return nil
}
