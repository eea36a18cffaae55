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

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/names"
	"github.com/tnkit/tnkit/internal/text/npy"
	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/internal/text/unpack"
)

// openText starts on a table of text with at least the given number of columns.
func openText(f *unpack.File, separator, encoding string, columns int) (*delimited.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		charset, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fmt.Errorf(`%s must be a name such as "windows-1252", not %q`, option("Encoding"), encoding)
		}
		decoder = charset.NewDecoder()
	}
	var content io.Reader = f
	if start, _ := f.Peek(1); encoding != "" || !names.IsASCII(string(start)) { // or the decoder would only copy
		content = transform.NewReader(f, unicode.BOMOverride(decoder))
	}
	text := delimited.NewReader(content)
	const sampled, binaryShare = 1024, 100 // one byte in a hundred is zero in no text
	head := text.Head()[:min(len(text.Head()), sampled)]
	switch {
	case bytes.HasPrefix(head, []byte(npy.Magic)):
		return nil, errors.New("this is a NumPy array, not a table of text")
	case bytes.Count(head, []byte{0}) > len(head)/binaryShare:
		return nil, errors.New("this is not a table of text; save it as CSV in UTF-8, plain or packed with gzip or zip")
	}
	return text, text.Sniff(separator, columns)
}

// decimalMark returns what is known of the decimal mark before any row is read.
// The dialect is nil for a file that is not text.
func decimalMark(dialect *delimited.Dialect, given string) (delimited.Decimal, error) {
	marks := map[string]delimited.Decimal{"": delimited.LikelyPoint, ".": delimited.Point, ",": delimited.Comma}
	if dialect != nil {
		marks[""] = dialect.DefaultDecimal()
	}
	return choose("Decimal", given, marks, `"." or ","`)
}

// textSource reads a table of text.
type textSource struct{ text *delimited.Reader }

func (textSource) about() table.About { return table.About{RowName: "line"} }

func (s textSource) dialect() *delimited.Dialect { return &s.text.Dialect }

func (s textSource) lines(_ context.Context, visit func(line) bool) error {
	for row := range s.text.Peek() {
		l := line{row.Line, row.Text(), row.Strings(), row.Marked}
		if l.marked { // A comment may be a header, and "#," the name of a column of row numbers.
			l.fields = s.text.Split(strings.TrimLeft(l.text, "#% \t"))
		}
		if !visit(l.trimmed()) {
			break
		}
	}
	return s.text.Err()
}

func (s textSource) peek(_ context.Context, f *format, visit func(cells [][]byte) bool) error {
	cells := make([][]byte, len(f.wanted))
	for row := range s.text.Peek() {
		if row.Line <= f.header.number || row.Marked && f.comments != "none" {
			continue
		}
		for k, column := range f.wanted {
			cells[k] = row.Field(column)
		}
		if !visit(cells) {
			break
		}
	}
	return s.text.Err()
}

func (s textSource) batches(ctx context.Context, f *format, workers int, job batchJob) (skippedLines, error) {
	splitters := make([]splitter, workers)
	for i := range splitters {
		splitters[i] = splitter{format: f, dialect: s.text.Dialect, fields: cmp.Or(f.width, len(f.first.fields))}
	}
	err := s.text.Blocks(ctx, workers, func(worker int, block delimited.Block) error {
		batch, fault := splitters[worker].split(block)
		return cmp.Or(job(worker, batch), fault) // the batch has the rows before the fault
	})
	var all skippedLines
	for _, sp := range splitters {
		all.blank += sp.blank
		all.comments += sp.comments
		if all.ragged == 0 || sp.ragged != 0 && sp.ragged < all.ragged {
			all.ragged = sp.ragged
		}
	}
	return all, err
}

// splitter turns the blocks of one goroutine into batches.
type splitter struct {
	format *format
	skippedLines
	dialect delimited.Dialect
	fields  int // in a regular row

	grid    delimited.Grid
	numbers []int
	// quick holds the columns of a block that was split in one pass, which point into
	// its bytes. copied holds those of a block that was read row by row, with their own.
	quick, copied []table.Column
}

// split returns the rows of a block, or those before the first fault and that fault.
func (s *splitter) split(block delimited.Block) (*table.Batch, error) {
	f := s.format
	if s.quick == nil {
		s.quick, s.copied = make([]table.Column, len(f.wanted)), make([]table.Column, len(f.wanted))
	}
	if block.FirstLine <= f.header.number {
		s.countHeading(block)
		block = block.After(f.header.number + strings.Count(f.header.text, "\n"))
	}
	if block.Lines == 0 || slices.Max(f.wanted) >= s.fields || !s.grid.Split(s.dialect, block, s.fields) {
		return s.rowByRow(block)
	}
	for k, column := range f.wanted {
		if !s.grid.Integers(column, &s.quick[k]) {
			s.grid.Column(column, &s.quick[k])
		}
	}
	return &table.Batch{Rows: block.Lines, First: block.FirstLine, Columns: s.quick}, nil
}

// countHeading counts the blank lines and the comments above the header.
func (s *splitter) countHeading(block delimited.Block) {
	row, header := s.dialect.Rows(block), s.format.header.number
	for row.Next() && row.Line < header {
		if row.Marked {
			s.comments++
		}
	}
	s.blank += row.Blank
}

// rowByRow is split for a block with comments, blank lines or irregular rows.
func (s *splitter) rowByRow(block delimited.Block) (batch *table.Batch, fault error) {
	for k := range s.copied {
		s.copied[k].Reset(table.Text)
	}
	s.numbers = s.numbers[:0]
	row := s.dialect.Rows(block)
	for fault == nil && row.Next() {
		var comment bool
		if comment, fault = s.isComment(row); comment {
			s.comments++
			continue
		}
		if fault == nil && len(row.Fields) != s.fields {
			fault = s.checkWidth(row)
		}
		if fault == nil {
			for k, column := range s.format.wanted {
				s.copied[k].Append(row.Field(column))
			}
			s.numbers = append(s.numbers, row.Line)
		}
	}
	s.blank += row.Blank
	return &table.Batch{Rows: len(s.numbers), Numbers: s.numbers, Columns: s.copied}, fault
}

// isComment reports whether a row is a comment. It refuses one that reads as a link.
func (s *splitter) isComment(row *delimited.Rows) (bool, error) {
	f, lead := s.format, row.Fields[0]
	if len(row.Fields) == 1 && string(lead) == "\x1a" { // Windows's copy ends joined files with Ctrl-Z
		return true, nil
	}
	if !row.Marked || f.comments != "" {
		return row.Marked && f.comments == "skip", nil
	}
	if len(row.Field(f.at[source])) == 0 || len(row.Field(f.at[target])) == 0 || len(row.Fields) < len(f.first.fields) {
		return true, nil
	}
	if f.at[when] == 0 && isCellError(string(lead)) && len(row.Fields) == len(f.first.fields) {
		return false, nil // a row whose time a spreadsheet has lost, which is reported as such
	}
	trial := timeReader{timeFormat: f.times}
	if _, err := trial.read(row.Field(f.at[when]), place{}); err != nil || len(lead) == 1 || lead[1] == ' ' {
		return true, nil
	}
	return false, rowError(row, -1, `%s begins as a comment does but reads as a link; set %s to "skip" if such `+
		`lines are comments, or to "none" if they are rows`, quote(row.Text()), option("Comments"))
}

// checkWidth refuses a row that overflows its header, as happens when a
// separator stands in a name or a number and shifts the fields after it.
func (s *splitter) checkWidth(row *delimited.Rows) error {
	f, n := s.format, row.Width()
	if f.width == 0 {
		unused := max(n, len(f.first.fields)) > slices.Max(f.wanted)+1
		if s.ragged == 0 && n != len(f.first.fields) && unused {
			s.ragged = row.Line
		}
		return nil
	}
	if n <= f.width {
		return nil
	}
	remedy := "put quotation marks around a value that holds the separator"
	if n == f.width+1 && row.Line == f.first.number {
		remedy += ", or give every column's role with " + option("Columns") + ", and - for row numbers"
	}
	return rowError(row, -1, "%s has %d fields and the header %d; %s", quote(row.Text()), n, f.width, remedy)
}
