package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tnkit/tnkit/internal/formats/xlsx/sheet"
	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/internal/text/unpack"
)

const (
	// topRows is how many filled rows show whether a sheet holds a table.
	topRows = 100
	// linkColumns is what an edge list needs: a time, a source and a target.
	linkColumns = 3
)

// reading is a sheet that is being read.
type reading struct {
	book *workbook
	sheet.Sheet
	text int64 // the bytes of all cells
	// uncomputed has the first formula without a value in each column.
	uncomputed map[int]place
	// failed is the first cell with an error value, and rounded the first whose
	// number may have lost digits. Their rows are 0 if there is none.
	failed, rounded place
}

// readSheet reads up to so many rows with content.
func (w *workbook) readSheet(entry sheetEntry, most int) (*sheet.Sheet, error) {
	o, err := w.outline(entry.part, most)
	if err != nil {
		return nil, err
	}
	rows, err := w.Rows(entry.name)
	if err != nil {
		return nil, damaged(err)
	}
	r := reading{book: w, uncomputed: map[int]place{}}
	var values []string
	number := 0
	for _, cell := range o.cells {
		for ; number < cell.row; number++ {
			if !rows.Next() {
				return nil, damaged(cmp.Or(rows.Error(), errors.New("a sheet ends early")))
			}
			if values, err = rows.Columns(); err != nil {
				return nil, damaged(err)
			}
		}
		value := ""
		if cell.column <= len(values) {
			value = values[cell.column-1]
		}
		if err := r.add(cell, value); err != nil {
			return nil, err
		}
	}
	if err := r.fillMerged(o.merged); err != nil {
		return nil, err
	}
	r.conclude()
	return &r.Sheet, nil
}

func (r *reading) add(cell outlinedCell, value string) error {
	text := r.cellText(cell, value)
	if text == "" {
		return nil
	}
	if len(r.Rows) == 0 || r.lastRow().Number != cell.row {
		r.Rows = append(r.Rows, sheet.Row{Number: cell.row})
	}
	return r.put(r.lastRow(), sheet.Cell{Column: cell.column - 1, Text: text})
}

func (r *reading) lastRow() *sheet.Row { return &r.Rows[len(r.Rows)-1] }

// put adds a cell to a row. Shared strings and merged cells can repeat a text
// without end, so the limit on unpacking holds for all cells together.
func (r *reading) put(row *sheet.Row, cell sheet.Cell) error {
	const leastCell = 8 // bytes that count for a cell beside its text
	row.Cells = append(row.Cells, cell)
	r.text += leastCell + int64(len(cell.Text))
	return unpack.CheckSize(r.text, r.book.size)
}

// cellText returns the text for a cell's stored value.
func (r *reading) cellText(cell outlinedCell, value string) string {
	// A library that writes formulas cannot compute them, and leaves the value empty or 0.
	if cell.formula && cell.kind != "str" && (value == "" || r.book.uncalculated && value == "0") {
		r.uncomputed[cell.column] = cmp.Or(r.uncomputed[cell.column], cell.place)
		return ""
	}
	switch cell.kind {
	case "b":
		return strings.ToUpper(strconv.FormatBool(value == "1" || value == "true"))
	case "e":
		r.failed = cmp.Or(r.failed, cell.place)
		return ""
	case "n":
		return r.numberText(cell, value)
	}
	return value
}

func (r *reading) numberText(cell outlinedCell, value string) string {
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil {
		return value
	}
	if math.Abs(number) >= exactBelow {
		if strings.Trim(value, "-0123456789") == "" && !strings.HasSuffix(value, "0") {
			return value // a library wrote all its digits
		}
		r.rounded = cmp.Or(r.rounded, cell.place)
	}
	var format style
	if cell.style >= 0 && cell.style < len(r.book.styles) {
		format = r.book.styles[cell.style]
	}
	return format.text(number, r.book.from1904)
}

// fillMerged repeats the value of a merged range in its other rows, as a reader
// of the sheet understands it. pandas merges the repeats in an index.
func (r *reading) fillMerged(ranges []string) error {
	rows := r.Rows
	own := slices.Clone(rows) // these keep their cells in the order of the columns
	byNumber := func(row sheet.Row, number int) int { return row.Number - number }
	byColumn := func(cell sheet.Cell, column int) int { return cell.Column - column }
	for _, reference := range ranges {
		first, last, _ := strings.Cut(reference, ":")
		top, topErr := parsePlace(first)
		bottom, bottomErr := parsePlace(last)
		i, found := slices.BinarySearchFunc(own, top.row, byNumber)
		if topErr != nil || bottomErr != nil || !found {
			continue
		}
		cells := own[i].Cells
		j, found := slices.BinarySearchFunc(cells, top.column-1, byColumn)
		for i++; found && i < len(rows) && rows[i].Number <= bottom.row; i++ {
			if err := r.put(&rows[i], cells[j]); err != nil {
				return err
			}
		}
	}
	return nil
}

// conclude adds the doubts, and marks the columns that have formulas without
// values. One that only closes its column, as a total does, is no obstacle.
func (r *reading) conclude() {
	r.Unreadable = map[int]string{}
	for column, first := range r.uncomputed {
		if len(r.Rows) > 0 && first.row < r.lastRow().Number {
			r.Unreadable[column-1] = fmt.Sprintf("cell %s has a formula whose value was not saved; "+
				"open the workbook in a spreadsheet and save it again", first)
		}
	}
	if r.failed.row > 0 {
		r.Doubts = append(r.Doubts, table.Doubt{Code: "error_cells", Sentence: fmt.Sprintf(
			"Cells with an error such as #N/A are read as empty; the first is %s.", r.failed)})
	}
	if r.rounded.row > 0 {
		r.Doubts = append(r.Doubts, table.Doubt{Code: "rounded_numbers", Sentence: fmt.Sprintf(
			"Cell %s has a number of over 15 digits, which a spreadsheet rounds. "+
				"If such numbers are ids, different ones may have become one; store them as text.", r.rounded)})
	}
}

// breadth returns the number of cells that at least two rows have, up to
// [linkColumns]. It is less for a sheet of notes than for a table.
func breadth(s *sheet.Sheet) int {
	widest, second := 0, 0
	for _, row := range s.Rows {
		second = max(second, min(widest, len(row.Cells)))
		widest = max(widest, len(row.Cells))
	}
	return min(second, linkColumns)
}
