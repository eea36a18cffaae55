// Package table is what every file format yields: typed columns, in batches of
// rows. A format knows nothing of roles, filters, bins or reports. Package netio
// applies those to any [Table].
package table

import (
	"context"
	"io"
)

// Input is the content of one file, unpacked from gzip or from an archive.
type Input struct {
	Data *io.SectionReader
	// Sheet is the user's choice among the file's tables, or empty.
	Sheet string
}

// Table is an open file.
type Table interface {
	// About returns what the format itself says of the rows.
	About() About
	// Batches calls job for all rows, a batch at a time, and stops at the first
	// error, which it returns as it is or wrapped. Every call begins at the first
	// row: the reader looks at the top of a table before it reads the whole.
	//
	// Column k of a batch is the file's column columns[k], counted from 0, and no
	// column is asked for twice. A column that a row lacks is null. Nil asks for
	// all columns that the batch's rows have.
	//
	// At most workers goroutines call job, each with its own number below workers
	// and with its batches in the file's order. A batch holds until job returns,
	// and job does not change it. A few thousand rows make a good batch.
	Batches(ctx context.Context, columns []int, workers int, job func(worker int, b *Batch) error) error
}

// About is what a format knows beyond the cells. All of it is optional.
type About struct {
	// Names are the headings. Without them, as in a sheet, the header and any
	// titles above it are sought among the first rows.
	Names []string
	// Roles fixes the columns' roles by position, as in
	// "source,target,time,until,weight". With "until", links last. A null until is
	// then the end of the record, and a null time its start.
	Roles string
	// Undirected says that (u, v) and (v, u) are one link.
	Undirected bool
	// Nodes lists nodes that belong to the network even without a link, and
	// Attributes has a value for each of them under an attribute's name.
	Nodes      []string
	Attributes map[string][]string
	// Preamble holds the comment lines of a network that tnkit saved, from
	// "# tnkit network 1" on. The columns are then snapshot, time, source, target
	// and weight, and the cells hold the nodes' names as they are.
	Preamble string
	// Zone is the time zone, other than UTC, in which the file's moments were kept.
	Zone string
	// RowName is what messages call a row, such as "record". The default is "row".
	RowName string
	// Doubts are about things that were read as written but may not be meant so.
	Doubts []Doubt
}

// Doubt is a sentence for a reader, with a code for a script.
type Doubt struct{ Code, Sentence string }

// Batch is a run of rows.
type Batch struct {
	// Rows is the number of rows, and so of values in each column.
	Rows int
	// First is the number of the first row in the file, counted from 1. If the
	// rows do not follow one another, Numbers has the number of each.
	First   int
	Numbers []int
	Columns []Column
}

// Number returns the number in the file of the batch's row i.
func (b *Batch) Number(i int) int {
	if b.Numbers != nil {
		return b.Numbers[i]
	}
	return b.First + i
}

// Select returns a batch of the given rows. It shares the texts of b.
func (b *Batch) Select(rows []int) *Batch {
	out := &Batch{Rows: len(rows), Numbers: make([]int, len(rows)), Columns: make([]Column, len(b.Columns))}
	for i, row := range rows {
		out.Numbers[i] = b.Number(row)
	}
	for k, c := range b.Columns {
		switch {
		case c.Kind == Float:
			c.Floats = pick(c.Floats, rows)
		case c.Kind != Text:
			c.Ints = pick(c.Ints, rows)
		case c.Codes != nil:
			c.Codes = pick(c.Codes, rows)
		default:
			c.Spans = pick(c.Spans, rows)
		}
		if c.Null != nil {
			c.Null = pick(c.Null, rows)
		}
		out.Columns[k] = c
	}
	return out
}

func pick[T any](values []T, rows []int) []T {
	out := make([]T, len(rows))
	for i, row := range rows {
		out[i] = values[row]
	}
	return out
}
