// Package records reads a table from JSON: an array of records, JSON Lines, or a
// document that holds the table in one of the usual ways.
package records

import (
	"bytes"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tnkit/tnkit/internal/formats/grid"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/table"
)

// maxName bounds a column's name, in which the keys of nested objects are joined.
const maxName = 1 << 10

// reader fills a grid with records. Each key is a column, and the keys of a
// nested object are named as in "sender.id".
type reader struct {
	scanner
	grid    *grid.Grid
	columns map[string]int
	name    []byte // of the value that is being read
	last    int    // the column of the value before it
	rows    int
}

// Open reads a whole file. The input's Sheet chooses among a document's arrays of records.
func Open(in table.Input) (table.Table, error) {
	const copies = 3 // the text, and the cells with their places
	size := in.Data.Size()
	if err := limit.Memory(copies*float64(size), "the JSON text", "save it as CSV or Parquet"); err != nil {
		return nil, err
	}
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	decoded := transform.NewReader(io.NewSectionReader(in.Data, 0, size), unicode.BOMOverride(transform.Nop))
	if _, err := text.ReadFrom(decoded); err != nil {
		return nil, err
	}
	r := &reader{scanner: scanner{data: text.Bytes()}, grid: grid.New(size), columns: map[string]int{}}
	r.grid.Facts.RowName = "record"
	if err := r.read(in.Sheet); err != nil {
		return nil, err
	}
	return r.grid, nil
}

func (r *reader) read(sheet string) error {
	if r.peek() == '{' {
		members, err := r.members()
		if err != nil {
			return err
		}
		if r.done() {
			return r.document(members, sheet)
		}
		r.at = 0
	}
	for !r.done() {
		var err error
		if r.holdsRecords() || r.emptyArray() {
			err = r.each(r.record)
		} else {
			err = r.record(nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holdsRecords reports whether an array comes next that begins with an object or an array.
func (s scanner) holdsRecords() bool { return s.accept('[') && s.nested() }

func (s scanner) emptyArray() bool { return s.accept('[') && s.accept(']') }

// record reads a row: an object, or an array of the values in order.
func (r *reader) record([]byte) (err error) {
	r.rows++
	if r.peek() == '{' {
		err = r.each(r.field)
	} else {
		column := -1
		err = r.each(func([]byte) error {
			column++
			return r.cell(column)
		})
	}
	if err == nil {
		err = r.grid.EndRow(r.rows)
	}
	if err != nil {
		return fmt.Errorf("record %d: %w", r.rows, err)
	}
	return nil
}

func (r *reader) field(key []byte) (err error) {
	outer := len(r.name)
	r.name = append(r.name, key...)
	switch {
	case len(r.name) > maxName:
		err = fmt.Errorf("%w: a key may have %d bytes", limit.ErrTooLarge, maxName)
	case r.peek() == '{':
		r.name = append(r.name, '.')
		err = r.each(r.field)
	default:
		var column int
		if column, err = r.column(r.name); err == nil {
			err = r.cell(column)
		}
	}
	r.name = r.name[:outer]
	return err
}

// column returns the number of the column of a name, which may be new.
func (r *reader) column(name []byte) (int, error) {
	names := &r.grid.Facts.Names
	// Most records have their keys in the same order.
	if r.last++; r.last < len(*names) && (*names)[r.last] == string(name) {
		return r.last, nil
	}
	column, known := r.columns[string(name)]
	if !known {
		if column = len(*names); column == grid.MaxColumns {
			return 0, fmt.Errorf("%w: the records may have %d different keys", limit.ErrTooLarge, grid.MaxColumns)
		}
		*names = append(*names, string(name))
		r.columns[string(name)] = column
	}
	r.last = column
	return column, nil
}

// cell reads a value into a column of the current row.
func (r *reader) cell(column int) error {
	if !r.nested() {
		text, err := r.scalar()
		if err != nil {
			return err
		}
		return r.grid.Set(column, text)
	}
	if column < grid.MaxColumns && !r.grid.Refused(column) {
		r.grid.Refuse(column, fmt.Errorf("record %d has the list %s… where one value is needed; "+
			"give each of its items a record of its own", r.rows, r.excerpt()))
	}
	return r.skip(nil)
}
