package netio

import (
	"bytes"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tnkit/tnkit/internal/formats/gexf"
	"github.com/tnkit/tnkit/internal/formats/parquet"
	"github.com/tnkit/tnkit/internal/formats/records"
	"github.com/tnkit/tnkit/internal/text/table"
)

// fileFormat is a kind of file other than a table of text.
type fileFormat struct {
	// name completes the sentence "this is …".
	name string
	// matches tells the format by its content. A file's name does not count.
	matches func(sample) bool
	// open reads the format. If the table is an [io.Closer], it is closed after use.
	open func(table.Input) (table.Table, error)
	// advice says what to do with a format that has no open.
	advice string
}

// sample is what a format is recognised by.
type sample struct {
	// head is up to 4 kB from the start, without a UTF-8 byte order mark.
	head []byte
	// members names the files in a zip archive.
	members []string
}

func begins(magic string) func(sample) bool {
	return func(s sample) bool { return bytes.HasPrefix(s.head, []byte(magic)) }
}

func holds(member string) func(sample) bool {
	return func(s sample) bool { return slices.Contains(s.members, member) }
}

// markup matches XML whose first lines hold the given text.
func markup(text string) func(sample) bool {
	return func(s sample) bool {
		return bytes.HasPrefix(bytes.TrimSpace(s.head), []byte("<")) && bytes.Contains(s.head, []byte(text))
	}
}

// isJSON matches an object, or an array of objects or of arrays.
func isJSON(s sample) bool {
	head, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), s.head[:min(len(s.head), 256)])
	start := bytes.Join(bytes.Fields(head), nil)
	return slices.ContainsFunc([]string{`{"`, `[{`, `[[`, `[]`}, func(opening string) bool {
		return bytes.HasPrefix(start, []byte(opening))
	})
}

const saveAsCSV = "save its links as CSV, with a row for each"

// fileFormats is the one place where a format is entered. The first match counts,
// and content that matches none is read as a table of text.
var fileFormats = []fileFormat{
	{name: "a Parquet file", matches: begins("PAR1"), open: parquet.Open},
	{name: "an Excel workbook", matches: holds("xl/workbook.xml"), open: openWorkbook},
	{name: "a GEXF file", matches: markup("<gexf"), open: gexf.Open},
	{name: "JSON", matches: isJSON, open: records.Open},
}
