package parquet

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"sync/atomic"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tnkit/tnkit/internal/text/table"
)

// cursor decodes one column a page at a time, and hands out runs of its rows.
type cursor struct {
	*column // nil for a column that is null throughout
	source
	// atTop says that the cursor began at the file's first row. Only such a cursor, of
	// which a column has one at a time, may touch the column's kept dictionary.
	atTop bool

	left    int // rows of the row group in pages that are still to come
	passing int // rows to pass over before the first that is handed out

	page     table.Column
	at, rows int // the page's rows that have been handed out, and all
	words    int // in the dictionary
	identity int // of the dictionary, among those of all files

	// dictionary and values keep the memory that page refers to.
	dictionary, values decoder
	levels, codes      []int32
	null               []bool
}

func (c *cursor) stored() bool { return c.column != nil && c.counter == nil }

// begin moves to a row of a row group.
func (c *cursor) begin(group *format.RowGroup, row int) {
	if !c.stored() {
		return
	}
	chunk := &group.Columns[c.leaf].MetaData
	c.offset, c.codec = chunk.DataPageOffset, chunk.Codec
	if chunk.DictionaryPageOffset > 0 && (chunk.DictionaryPageOffset < c.offset || c.offset == 0) {
		c.offset = chunk.DictionaryPageOffset
	}
	c.left, c.passing = int(group.NumRows), row
	c.at, c.rows, c.words = 0, 0, 0
}

// ready returns how many rows can be taken, which is at least one.
func (c *cursor) ready() (int, error) {
	if !c.stored() {
		return batchRows, nil
	}
	for c.at == c.rows {
		if err := c.nextPage(); err != nil {
			return 0, err
		}
	}
	return c.rows - c.at, nil
}

// take returns the next rows, which begin at the given row of the file. They
// hold until [cursor.ready] is called.
func (c *cursor) take(row, rows int) table.Column {
	if c.column == nil {
		return table.Column{Spans: noValues[:rows]}
	}
	if c.counter != nil {
		return c.counter.column(row, rows)
	}
	run, first, end := c.page, c.at, c.at+rows
	c.at = end
	if run.Null != nil {
		run.Null = run.Null[first:end]
	}
	switch {
	case run.Codes != nil:
		run.Codes = run.Codes[first:end]
	case run.Kind == table.Text:
		run.Spans = run.Spans[first:end]
	case run.Kind == table.Float:
		run.Floats = run.Floats[first:end]
	default:
		run.Ints = run.Ints[first:end]
	}
	return run
}

func (c *cursor) nextPage() error {
	header, err := c.header()
	if err != nil {
		return err
	}
	rows, encoding := int(header.DataPageHeader.V.NumValues), header.DataPageHeader.V.Encoding
	switch header.Type {
	case format.DictionaryPage:
		return c.readDictionary(header)
	case format.DataPageV2:
		rows, encoding = int(header.DataPageHeaderV2.V.NumValues), header.DataPageHeaderV2.V.Encoding
	}
	if rows < 0 || rows > c.left {
		return errors.New("a page declares more rows than its row group has")
	}
	c.left -= rows
	if rows <= c.passing {
		c.passing -= rows
		c.skip(header)
		return c.grow(usualHeader, 0) // which bounds the time spent on empty pages
	}
	data, err := c.body(header, rows)
	if err != nil {
		return err
	}
	data, present, err := c.readLevels(header, data, rows)
	if err != nil {
		return err
	}
	if err := c.readValues(encoding, data, present); err != nil {
		return err
	}
	if present < rows {
		c.insertNulls(rows)
	}
	c.at, c.rows, c.passing = c.passing, rows, 0
	return nil
}

// dictionaries counts the dictionaries that have been read.
var dictionaries atomic.Int64

func (c *cursor) readDictionary(header *format.PageHeader) error {
	words := int(header.DictionaryPageHeader.V.NumValues)
	if words < 0 || c.words > 0 {
		return errors.New("a dictionary is out of place")
	}
	c.words, c.identity = words, int(dictionaries.Add(1))
	if c.atTop && c.top != nil && c.top.offset == c.offset {
		c.dictionary.result = c.top.words
		c.skip(header)
		return nil
	}
	offset := c.offset
	data, err := c.body(header, words)
	if err != nil {
		return err
	}
	c.dictionary.joined = append(c.dictionary.joined[:0], data...) // the next page replaces data
	err = c.dictionary.decode(c, format.Plain, c.dictionary.joined, words)
	if err == nil && c.atTop && c.top == nil {
		c.top = &keptDictionary{offset, c.dictionary.result}
		c.dictionary = decoder{result: c.top.words} // the next one needs other memory
	}
	return err
}

// keptDictionary is the first dictionary of a column. The top of a table is read several
// times, and its dictionaries are most of that work.
type keptDictionary struct {
	offset int64
	words  table.Column
}

// readLevels reads which rows are null. It returns the rest of the page, and the number of values there.
func (c *cursor) readLevels(header *format.PageHeader, data []byte, rows int) (rest []byte, present int, err error) {
	start, size := 0, 0
	switch {
	case header.Type == format.DataPageV2:
		start = int(header.DataPageHeaderV2.V.RepetitionLevelsByteLength)
		size = int(header.DataPageHeaderV2.V.DefinitionLevelsByteLength)
	case c.level == 0:
	case header.DataPageHeader.V.DefinitionLevelEncoding != format.RLE:
		return nil, 0, unsupported(header.DataPageHeader.V.DefinitionLevelEncoding)
	case len(data) >= 4:
		start, size = 4, int(binary.LittleEndian.Uint32(data))
	}
	if start < 0 || size < 0 || start+size > len(data) {
		return nil, 0, errShort
	}
	coded, rest := data[start:start+size], data[start+size:]
	if c.level == 0 || opensWithRun(coded, rows, c.level) {
		return rest, rows, nil
	}
	c.levels, c.null = resize(c.levels, rows), resize(c.null, rows)
	if err := decodeRuns(c.levels, coded, bits.Len32(uint32(c.level))); err != nil {
		return nil, 0, err
	}
	for i, level := range c.levels {
		c.null[i] = level != c.level
		if level == c.level {
			present++
		}
	}
	return rest, present, nil
}

// readValues decodes the values that are not null into the page.
func (c *cursor) readValues(encoding format.Encoding, data []byte, count int) error {
	if count == 0 {
		c.page = table.Column{}
		return nil
	}
	//nolint:staticcheck // older files have the deprecated name of the encoding
	if encoding != format.RLEDictionary && encoding != format.PlainDictionary {
		err := c.values.decode(c, encoding, data, count)
		c.page = c.values.result
		return err
	}
	if len(data) == 0 {
		return errShort
	}
	c.codes = resize(c.codes, count)
	if err := decodeRuns(c.codes, data[1:], int(data[0])); err != nil {
		return err
	}
	var highest uint32
	for _, code := range c.codes {
		highest = max(highest, uint32(code))
	}
	if int(highest) >= c.words {
		return errors.New("a value is missing from its dictionary")
	}
	c.page = c.dictionary.result
	switch c.page.Kind {
	case table.Text:
		c.page.Codes, c.page.Dictionary = c.codes, c.identity
	case table.Float:
		c.values.floats = lookUp(c.values.floats, c.page.Floats, c.codes)
		c.page.Floats = c.values.floats
	default:
		c.values.ints = lookUp(c.values.ints, c.page.Ints, c.codes)
		c.page.Ints = c.values.ints
	}
	return nil
}

func lookUp[T any](values, dictionary []T, codes []int32) []T {
	values = resize(values, len(codes))
	for i, code := range codes {
		values[i] = dictionary[code]
	}
	return values
}

// insertNulls moves the page's values to their rows.
func (c *cursor) insertNulls(rows int) {
	page := &c.page
	page.Null = c.null[:rows]
	switch {
	case page.Codes != nil:
		page.Codes = spread(page.Codes, page.Null)
	case page.Kind == table.Text:
		page.Spans = spread(page.Spans, page.Null)
	case page.Kind == table.Float:
		page.Floats = spread(page.Floats, page.Null)
	default:
		page.Ints = spread(page.Ints, page.Null)
	}
}

// spread moves values to the places that are not null, and zeroes the others.
func spread[T any](values []T, null []bool) []T {
	next := len(values)
	values = append(values, make([]T, len(null)-next)...)
	for i := len(null) - 1; i >= next; i-- {
		var value T
		if !null[i] {
			next--
			value = values[next]
		}
		values[i] = value
	}
	return values
}
