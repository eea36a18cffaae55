package parquet

import (
	"encoding/binary"
	"io"
	"math"
	"time"

	"github.com/klauspost/compress/snappy"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// A Field is one column's part of a row group that is to be written. It has no
// nulls. [Integers], [Floats], [Timestamps] and [Strings] make one.
type Field struct {
	schema format.SchemaElement
	rows   int
	// plain holds the values, or with codes the words of the dictionary.
	plain []byte
	words int
	codes []int32
}

func newField(name string, physical format.Type, rows int) Field {
	schema := format.SchemaElement{Name: name, Type: thrift.New(physical), RepetitionType: thrift.New(format.Required)}
	return Field{schema: schema, rows: rows}
}

// Integers returns a field of 64-bit integers.
func Integers(name string, values []int64) Field {
	f := newField(name, format.Int64, len(values))
	for _, value := range values {
		f.plain = binary.LittleEndian.AppendUint64(f.plain, uint64(value))
	}
	return f
}

// Floats returns a field of 64-bit floating-point numbers.
func Floats(name string, values []float64) Field {
	f := newField(name, format.Double, len(values))
	for _, value := range values {
		f.plain = binary.LittleEndian.AppendUint64(f.plain, math.Float64bits(value))
	}
	return f
}

// Timestamps returns a field of moments, which count units since 1970 in UTC.
// The unit is a microsecond or a nanosecond.
func Timestamps(name string, values []int64, unit time.Duration) Field {
	f := Integers(name, values)
	logical := &format.TimestampType{IsAdjustedToUTC: true, Unit: format.TimeUnit{Value: new(format.MicroSeconds)}}
	if unit == time.Nanosecond {
		logical.Unit.Value = new(format.NanoSeconds)
	}
	f.schema.LogicalType.Value = logical
	return f
}

// Strings returns a field whose row i is words[codes[i]]. The words are UTF-8.
func Strings(name string, codes []int32, words []string) Field {
	f := newField(name, format.ByteArray, len(codes))
	f.schema.LogicalType.Value = new(format.StringType)
	f.schema.ConvertedType = thrift.New(deprecated.UTF8)
	f.codes = make([]int32, len(codes))
	used := map[int32]int32{} // a row group's dictionary holds only its own words
	for i, code := range codes {
		own, known := used[code]
		if !known {
			own = int32(len(used))
			used[code] = own
			f.plain = binary.LittleEndian.AppendUint32(f.plain, uint32(len(words[code])))
			f.plain = append(f.plain, words[code]...)
		}
		f.codes[i] = own
	}
	f.words = len(used)
	return f
}

// A Writer writes a flat table, packed with Snappy.
type Writer struct {
	w      io.Writer
	offset int64
	footer format.FileMetaData
	err    error
}

// NewWriter begins a file.
func NewWriter(w io.Writer) *Writer {
	writer := &Writer{w: w, footer: format.FileMetaData{Version: 2, CreatedBy: "tnkit"}}
	writer.write([]byte(magic))
	return writer
}

// Group writes a row group. It is called at least once, if need be with no rows,
// and always with fields of the same names and types.
func (w *Writer) Group(fields ...Field) error {
	w.footer.Schema = []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(fields)))}}
	for _, f := range fields {
		w.footer.Schema = append(w.footer.Schema, f.schema)
	}
	group := format.RowGroup{NumRows: int64(fields[0].rows), Ordinal: int16(len(w.footer.RowGroups))}
	if group.NumRows == 0 {
		return w.err
	}
	for _, f := range fields {
		chunk := w.chunk(f)
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: chunk})
		group.TotalByteSize += chunk.TotalUncompressedSize
	}
	w.footer.RowGroups = append(w.footer.RowGroups, group)
	w.footer.NumRows += group.NumRows
	return w.err
}

// chunk writes a field as one data page, after a dictionary page if it is text.
func (w *Writer) chunk(f Field) format.ColumnMetaData {
	chunk := format.ColumnMetaData{
		Type: f.schema.Type.V, PathInSchema: []string{f.schema.Name}, Codec: format.Snappy,
		Encoding: []format.Encoding{format.Plain}, NumValues: int64(f.rows),
	}
	data := format.DataPageHeader{
		NumValues: int32(f.rows), DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
	}
	content := f.plain
	if f.codes != nil {
		chunk.DictionaryPageOffset = w.offset
		dictionary := thrift.New(format.DictionaryPageHeader{NumValues: int32(f.words)})
		w.page(&chunk, format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: dictionary}, f.plain)
		data.Encoding = format.RLEDictionary
		chunk.Encoding = append(chunk.Encoding, data.Encoding)
		content, _ = new(rle.DictionaryEncoding).EncodeInt32(nil, f.codes) // it chooses a width that fits
	}
	chunk.DataPageOffset = w.offset
	w.page(&chunk, format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(data)}, content)
	return chunk
}

func (w *Writer) page(chunk *format.ColumnMetaData, header format.PageHeader, content []byte) {
	packed := snappy.Encode(nil, content)
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(content)), int32(len(packed))
	header.CRC = checksum(packed)
	headerSize := w.structure(&header)
	w.write(packed)
	chunk.TotalUncompressedSize += int64(headerSize + len(content))
	chunk.TotalCompressedSize += int64(headerSize + len(packed))
}

// Close ends the file. Its metadata keeps the preamble of a saved network.
func (w *Writer) Close(preamble string) error {
	w.footer.KeyValueMetadata = []format.KeyValue{{Key: preambleKey, Value: preamble}}
	size := w.structure(&w.footer)
	w.write(append(binary.LittleEndian.AppendUint32(nil, uint32(size)), magic...))
	return w.err
}

// structure writes a Thrift structure and returns its size.
func (w *Writer) structure(value any) int {
	content, err := thrift.Marshal(new(thrift.CompactProtocol), value)
	if w.err == nil {
		w.err = err
	}
	w.write(content)
	return len(content)
}

func (w *Writer) write(content []byte) {
	if w.err == nil {
		_, w.err = w.w.Write(content)
		w.offset += int64(len(content))
	}
}
