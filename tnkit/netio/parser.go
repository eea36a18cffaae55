package netio

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/text/names"
	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
)

// parser turns the batches of one goroutine into chunks of the log, whatever their
// format. It numbers the nodes in its own way.
type parser struct {
	*format // of the file that is being read
	timer   timeReader
	nodes   names.Set
	regions regionLog
	chunks  []chunk
	seen    tally

	// The chunks' arrays are cut from these.
	nodeSlab   huge.Slab[int32]
	timeSlab   huge.Slab[int64]
	weightSlab huge.Slab[float64]

	dictionaries  [target + 1]dictionary
	buffer, stamp []byte
}

// chunk is a [binning.Chunk] with the place of its first row.
type chunk struct {
	binning.Chunk
	at place
}

// begin prepares for the rows of another file.
func (p *parser) begin(f *format) {
	p.format, p.timer.timeFormat = f, f.times
	clear(p.dictionaries[:])
}

// batch reads a batch into a chunk. Rows that are no links are rare, so they are
// sought only after a first attempt has failed.
func (p *parser) batch(b *table.Batch) error {
	var seen tally
	c, links, err := p.readValues(b, &seen)
	if err != nil {
		seen = tally{}
		if c, links, err = p.readValues(p.sift(b, &seen), &seen); err != nil {
			return err
		}
	}
	if err := p.readNodes(links, &c); err != nil {
		return err
	}
	if p.binary && !p.changes {
		seen.zeros = dropZeros(&c)
	}
	p.seen.add(&seen)
	if len(c.From) > 0 {
		p.chunks = append(p.chunks, chunk{c, p.place(links, 0)})
	}
	return nil
}

var errNoNode = errors.New("a row lacks its source or its target")

// readValues returns the rows that pass the filters, and a chunk with their times
// and weights.
func (p *parser) readValues(b *table.Batch, seen *tally) (c binning.Chunk, links *table.Batch, err error) {
	if p.saved == nil && (hasBlank(b, p.column(b, source)) || hasBlank(b, p.column(b, target))) {
		return c, nil, errNoNode
	}
	if links, err = p.applyFilters(b); err != nil {
		return c, nil, err
	}
	seen.rows += b.Rows
	seen.filtered += b.Rows - links.Rows
	if links.Rows == 0 {
		return c, links, nil
	}
	for _, read := range []func(*table.Batch, *binning.Chunk, *tally) error{
		p.readStarts, p.readEnds, p.readWeights, p.readDirections,
	} {
		err = earlier(err, read(links, &c, seen))
	}
	return c, links, err
}

// earlier returns the fault of the earlier row, or nil if both are nil.
func earlier(a, b error) error {
	first, okA := errors.AsType[*RowError](a)
	second, okB := errors.AsType[*RowError](b)
	if a == nil || okA && okB && second.Line < first.Line {
		return b
	}
	return a
}

func (p *parser) column(b *table.Batch, r role) *table.Column { return &b.Columns[p.slot[r]] }

// cell returns the text of a role in a row, which holds until the next call.
func (p *parser) cell(b *table.Batch, r role, row int) []byte {
	if p.slot[r] < 0 {
		return nil
	}
	if p.buffer == nil {
		p.buffer = make([]byte, 64) // longer than any timestamp
	}
	return bytes.TrimSpace(p.column(b, r).Cell(row, p.buffer))
}

func (p *parser) place(b *table.Batch, row int) place { return place{p.file, b.Number(row)} }

// hasBlank reports whether a column may have a row without a value.
func hasBlank(b *table.Batch, c *table.Column) bool {
	switch {
	case slices.Contains(c.Null, true):
		return true
	case c.Kind == table.Float:
		return slices.ContainsFunc(c.Floats, math.IsNaN)
	case c.Kind != table.Text:
		return false
	}
	text := c.Bytes
	isBlank := func(span table.Span) bool {
		visible := span.Start < span.End && '!' <= text[span.Start] && text[span.Start] <= '~'
		return !visible && len(bytes.TrimSpace(text[span.Start:span.End])) == 0
	}
	if c.Codes == nil {
		return slices.ContainsFunc(c.Spans[:b.Rows], isBlank)
	}
	return slices.ContainsFunc(c.Codes[:b.Rows], func(code int32) bool { return isBlank(c.Spans[code]) })
}

// sift removes the rows that are no links, and counts them: repeated headers, totals,
// and rows without a source or a target.
func (p *parser) sift(b *table.Batch, seen *tally) *table.Batch {
	repeats := func(r role, row int) bool {
		return strings.TrimPrefix(string(p.cell(b, r, row)), names.ByteOrderMark) == p.header.field(p.at[r])
	}
	timed := func(row int) bool {
		if time := p.cell(b, when, row); len(time) > 0 && time[0]-'0' <= 9 {
			return true // or else it is a faulty time, and no word
		}
		_, err := p.readTime(b, when, row)
		return err == nil
	}
	return selectRows(b, func(row int) bool {
		whole := len(p.cell(b, source, row)) > 0 && len(p.cell(b, target, row)) > 0
		switch {
		case whole && repeats(source, row) && repeats(target, row) && repeats(when, row):
			seen.headers++
		case (!whole || !timed(row)) && p.anyCell(b, row, isTotal):
			seen.totals++
		case whole || p.saved != nil:
			return true
		case !p.anyCell(b, row, func(cell string) bool { return cell != "" }):
			seen.blank++
		default:
			seen.rows++
			seen.incomplete++
			seen.firstIncomplete.note(p.place(b, row))
		}
		return false
	})
}

// anyCell reports whether the time, the source or the target of a row passes a test.
func (p *parser) anyCell(b *table.Batch, row int, test func(string) bool) bool {
	return slices.ContainsFunc([]role{when, source, target}, func(r role) bool {
		return test(string(p.cell(b, r, row)))
	})
}

// isTotal reports whether a cell is such as "Total" or "Grand total 2019".
func isTotal(cell string) bool {
	return totalWords.has(fold(cell)) || slices.Contains(words(cell), "total")
}

func (p *parser) applyFilters(b *table.Batch) (*table.Batch, error) {
	var fault error
	for i := range p.filters {
		f := &p.filters[i]
		rows, column := b, &b.Columns[f.slot]
		b = selectRows(rows, func(row int) bool {
			cell := column.Cell(row, p.buffer)
			ok, err := f.passes(column, cell)
			if err != nil && fault == nil {
				err = fmt.Errorf("%s %w, so %q cannot be tested", quote(cell), err, f.text)
				fault = p.fault(rows, row, f.column, err)
			}
			return ok
		})
	}
	return b, fault
}

func (p *parser) fault(b *table.Batch, row, column int, err error) error {
	return &RowError{Line: b.Number(row), Column: column + 1, Err: err, rowName: p.file.rowName}
}

// cellFault describes a fault in a cell. A missing value or an older encoding goes
// before any other cause, which completes a sentence that begins with the cell.
func (p *parser) cellFault(b *table.Batch, row int, r role, cell string, cause error) error {
	if cell == "" {
		return p.fault(b, row, p.at[r], fmt.Errorf("the %s is missing for %s", roleNames[r], p.link(b, row)))
	}
	if err := checkText(cell); err != nil {
		cause = err
	}
	return p.fault(b, row, p.at[r], fmt.Errorf("the %s %s %w", roleNames[r], quote(cell), cause))
}

// link names the link of a row.
func (p *parser) link(b *table.Batch, row int) string {
	from := quote(p.cell(b, source, row))
	return fmt.Sprintf("the link from %s to %s", from, quote(p.cell(b, target, row)))
}

func (p *parser) readWeights(b *table.Batch, c *binning.Chunk, seen *tally) error {
	if p.slot[weight] < 0 {
		return nil
	}
	column, weights, ones := p.column(b, weight), p.weightSlab.Take(b.Rows), true
	for row := range weights {
		w, err := p.weight(column, row, seen)
		if err == nil && !(math.Abs(w) <= math.MaxFloat64) {
			err = errNotFinite
		} else if err == nil && p.changes && math.Abs(w) != 1 {
			err = errors.New("is neither 1 nor -1, by which a dynamic KONECT file adds and removes links")
		}
		if err != nil {
			return p.weightFault(b, row, err)
		}
		weights[row], ones = w, ones && w == 1
	}
	if !ones {
		c.Weight = weights
	}
	return nil
}

// weight returns the weight of a row, which is 1 for an empty cell.
func (p *parser) weight(c *table.Column, row int, seen *tally) (float64, error) {
	switch {
	case c.Null != nil && c.Null[row]:
	case c.Kind == table.Integer:
		return float64(c.Ints[row]), nil
	case c.Kind == table.Float && !math.IsNaN(c.Floats[row]):
		return c.Floats[row], nil
	default:
		if cell := c.Cell(row, nil); len(cell) > 0 {
			return p.mark.Float(cell)
		}
	}
	seen.unweighted++
	return 1, nil
}

func (p *parser) weightFault(b *table.Batch, row int, cause error) error {
	cell, link := string(p.cell(b, weight, row)), p.link(b, row)
	cause = fmt.Errorf("of %s at time %s %w", link, p.cell(b, when, row), numberError(cause))
	if b.Number(row) == p.first.number && isWord(cell) {
		cause = fmt.Errorf(`%w; if the column holds no weights, set %s to "-"`, cause, option("Weight"))
	}
	return p.cellFault(b, row, weight, cell, cause)
}

// dropZeros removes the rows of weight 0 and then all weights. It counts those rows.
func dropZeros(c *binning.Chunk) int {
	rows := len(c.From)
	if slices.Contains(c.Weight, 0) {
		marks := make([]int32, rows)
		for i, w := range c.Weight {
			if w == 0 {
				marks[i] = -1
			}
		}
		c.Keep(marks)
	}
	c.Weight = nil
	return rows - len(c.From)
}

// readDirections notes which directions the rows say that they have.
func (p *parser) readDirections(b *table.Batch, _ *binning.Chunk, seen *tally) error {
	if p.slot[linkType] < 0 {
		return nil
	}
	known, previous := directions(p.header.field(p.at[linkType])), ""
	for row := range b.Rows {
		cell := p.cell(b, linkType, row)
		if string(cell) == previous {
			continue
		}
		previous = string(cell)
		if undirected, ok := known[strings.ToLower(previous)]; undirected {
			seen.undirected.note(p.place(b, row))
		} else if ok {
			seen.directed.note(p.place(b, row))
		}
	}
	return nil
}
