// Package grid holds the cells of a format that must be read whole before its
// columns are known: a sheet, JSON records or the edges of a GEXF file.
package grid

import (
	"context"
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/internal/text/unpack"
)

// MaxColumns is the width of a sheet in Excel.
const MaxColumns = 1 << 14

const (
	// A block is closed at so many bytes of text, or at so many places in the
	// rectangle around its cells.
	blockBytes  = 1 << 18
	blockPlaces = 1 << 15
	// bytesPerCell is the size of a cell, with the room that append leaves.
	bytesPerCell = 16
)

// Grid is a [table.Table] of text that is filled row by row. It stores only the
// cells that are not empty.
type Grid struct {
	// Facts is what About returns.
	Facts table.About

	fileSize int64
	blocks   []block
	open     block
	rowStart int   // in the open block's text
	text     int64 // bytes in the closed blocks
	cells    int64 // in the closed blocks
	refusals map[int]error
}

// block is a run of rows, and becomes one batch.
type block struct {
	text    []byte
	cells   []cell
	numbers []int
	width   int
}

type cell struct {
	row, column uint16
	table.Span
}

// New returns an empty grid for a file of the given size, which bounds its text.
func New(fileSize int64) *Grid { return &Grid{fileSize: fileSize, refusals: map[int]error{}} }

// Set gives the current row a cell. Of two in one column the later counts.
func (g *Grid) Set(column int, text []byte) error {
	b := &g.open
	switch {
	case len(text) == 0:
		return nil
	case column >= MaxColumns:
		return fmt.Errorf("%w: a table may have %d columns", limit.ErrTooLarge, MaxColumns)
	case len(b.text)-g.rowStart+len(text) > delimited.MaxLine:
		return fmt.Errorf("%w: a row may have %d MB of text", limit.ErrTooLarge, delimited.MaxLine>>20)
	}
	span := table.Span{Start: int32(len(b.text)), End: int32(len(b.text) + len(text))}
	b.text = append(b.text, text...)
	b.cells = append(b.cells, cell{uint16(len(b.numbers)), uint16(column), span})
	b.width = max(b.width, column+1)
	return nil
}

// EndRow closes the current row, under the number that messages give it.
func (g *Grid) EndRow(number int) error {
	b := &g.open
	b.numbers = append(b.numbers, number)
	g.rowStart = len(b.text)
	if len(b.text) < blockBytes && len(b.numbers)*max(b.width, 1) < blockPlaces {
		return nil
	}
	g.text, g.cells = g.text+int64(len(b.text)), g.cells+int64(len(b.cells)+len(b.numbers))
	g.blocks, g.rowStart = append(g.blocks, *b), 0
	*b = block{text: make([]byte, 0, len(b.text)), cells: make([]cell, 0, len(b.cells))}
	if err := unpack.CheckSize(g.text, g.fileSize); err != nil {
		return err
	}
	return limit.Total(float64(g.text+bytesPerCell*g.cells), "the file's cells", "save it as CSV or Parquet")
}

// Refuse makes it an error to ask for a column by its number, since some of its
// values could not be read. A column's first error is kept.
func (g *Grid) Refuse(column int, err error) {
	if g.refusals[column] == nil {
		g.refusals[column] = err
	}
}

// Refused reports whether [Grid.Refuse] was called for a column.
func (g *Grid) Refused(column int) bool { return g.refusals[column] != nil }

// About implements [table.Table].
func (g *Grid) About() table.About { return g.Facts }

// Batches implements [table.Table].
func (g *Grid) Batches(ctx context.Context, columns []int, workers int, job func(int, *table.Batch) error) error {
	for _, column := range columns {
		if err := g.refusals[column]; err != nil {
			return err
		}
	}
	blocks := g.blocks
	if len(g.open.numbers) > 0 {
		blocks = append(slices.Clip(blocks), g.open)
	}
	shares := min(workers, len(blocks))
	return parallel.For(ctx, shares, func(_, share int) error {
		var batch table.Batch
		for _, b := range blocks[len(blocks)*share/shares : len(blocks)*(share+1)/shares] {
			if err := ctx.Err(); err != nil {
				return err
			}
			b.fill(&batch, columns, len(g.Facts.Names))
			if err := job(share, &batch); err != nil {
				return err
			}
		}
		return nil
	})
}

// fill makes a batch of the block's cells in the given columns, or for nil in all.
func (b block) fill(batch *table.Batch, columns []int, named int) {
	if columns == nil {
		columns = make([]int, max(b.width, named))
		for j := range columns {
			columns[j] = j
		}
	}
	rows := len(b.numbers)
	*batch = table.Batch{Rows: rows, First: b.numbers[0], Numbers: b.numbers}
	batch.Columns = make([]table.Column, len(columns))
	spans, empty := make([][]table.Span, b.width), make([]table.Span, rows)
	for k, column := range columns {
		batch.Columns[k] = table.Column{Bytes: b.text, Spans: empty}
		if column < b.width {
			spans[column] = make([]table.Span, rows)
			batch.Columns[k].Spans = spans[column]
		}
	}
	for _, c := range b.cells {
		if spans[c.column] != nil {
			spans[c.column][c.row] = c.Span
		}
	}
}
