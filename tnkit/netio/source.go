package netio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/names"
	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/internal/text/unpack"
)

// rowSource is an open file: a table of text, or a [table.Table] of another format.
type rowSource interface {
	about() table.About
	// dialect says how text is split, and is nil for other formats.
	dialect() *delimited.Dialect
	// lines calls visit for copies of the rows from the first on, until it returns false.
	lines(ctx context.Context, visit func(line) bool) error
	// peek calls visit for the format's columns of the rows of data, until it
	// returns false. The cells hold during the call.
	peek(ctx context.Context, f *format, visit func(cells [][]byte) bool) error
	// batches uses up the rows of data, as [table.Table] says.
	batches(ctx context.Context, f *format, workers int, job batchJob) (skippedLines, error)
}

type batchJob = func(worker int, b *table.Batch) error

// skippedLines counts the lines that are no rows of data.
type skippedLines struct {
	blank, comments int
	// ragged is a line with another number of fields than the first row, or 0.
	ragged int
}

// withSource opens a file of any format and runs read on it. A table of text is
// expected to have at least the given number of columns.
func withSource(f *unpack.File, o Options, columns int, read func(rowSource) error) error {
	format := formatOf(sampleOf(f))
	if format == nil {
		if o.Sheet != "" {
			return fmt.Errorf("%s is for workbooks, and this is a table of text", option("Sheet"))
		}
		text, err := openText(f, o.Separator, o.Encoding, columns)
		if err != nil {
			return err
		}
		return read(textSource{text})
	}
	if format.open == nil {
		return format.unread()
	}
	data, err := f.Whole()
	if err != nil {
		return err
	}
	t, err := format.open(table.Input{Data: data, Sheet: o.Sheet})
	if err != nil {
		return err
	}
	if closer, ok := t.(io.Closer); ok {
		defer func() { _ = closer.Close() }() // it was only read
	}
	return read(tableSource{t})
}

func sampleOf(f *unpack.File) sample {
	return sample{bytes.TrimPrefix(f.Head(), []byte(names.ByteOrderMark)), f.Members}
}

// firstLines returns the rows among which the header and the first data are sought.
func firstLines(ctx context.Context, source rowSource) ([]line, error) {
	const mostRows, mostLines = 50, 2000 // without and with comments
	var lines []line
	rows := 0
	err := source.lines(ctx, func(l line) bool {
		if lines = append(lines, l); !l.marked {
			rows++
		}
		return rows < mostRows && len(lines) < mostLines
	})
	if err == nil && len(lines) == 0 {
		return nil, errEmpty
	}
	return lines, err
}

// tableSource reads a format other than text.
type tableSource struct{ table table.Table }

func (s tableSource) about() table.About {
	about := s.table.About()
	about.RowName = cmp.Or(about.RowName, "row")
	return about
}

func (tableSource) dialect() *delimited.Dialect { return nil }

var errEnough = errors.New("enough rows were seen")

// rows calls visit for the cells of each row that has any, until it returns false.
func (s tableSource) rows(ctx context.Context, columns []int, visit func(number int, cells [][]byte) bool) error {
	var cells [][]byte
	err := s.table.Batches(ctx, columns, 1, func(_ int, b *table.Batch) error {
		for row := range b.Rows {
			cells = cells[:0]
			for k := range b.Columns {
				cells = append(cells, bytes.TrimSpace(b.Columns[k].Cell(row, nil)))
			}
			filled := slices.ContainsFunc(cells, func(cell []byte) bool { return len(cell) > 0 })
			if filled && !visit(b.Number(row), cells) {
				return errEnough
			}
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func (s tableSource) lines(ctx context.Context, visit func(line) bool) error {
	return s.rows(ctx, nil, func(number int, cells [][]byte) bool {
		l := line{number: number}
		for _, cell := range cells {
			l.fields = append(l.fields, string(cell))
		}
		l = l.trimmed()
		l.text = strings.Join(l.fields, ",")
		return visit(l)
	})
}

func (s tableSource) peek(ctx context.Context, f *format, visit func(cells [][]byte) bool) error {
	return s.rows(ctx, f.wanted, func(number int, cells [][]byte) bool {
		return number <= f.header.number || visit(cells)
	})
}

func (s tableSource) batches(ctx context.Context, f *format, workers int, job batchJob) (skippedLines, error) {
	return skippedLines{}, s.table.Batches(ctx, f.wanted, workers, func(worker int, b *table.Batch) error {
		if err := ctx.Err(); err != nil || b.Rows == 0 {
			return err
		}
		if b.Number(0) <= f.header.number {
			b = selectRows(b, func(row int) bool { return b.Number(row) > f.header.number })
		}
		return job(worker, b)
	})
}

// selectRows returns the rows of a batch that pass a test.
func selectRows(b *table.Batch, keep func(row int) bool) *table.Batch {
	rows := make([]int, 0, b.Rows)
	for row := range b.Rows {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	if len(rows) == b.Rows {
		return b
	}
	return b.Select(rows)
}
