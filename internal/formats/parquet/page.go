package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	brotli "github.com/molecule-man/go-brrr"
	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/unpack"
)

const (
	// usualHeader holds a page's header, unless that has statistics of long texts.
	usualHeader = 1 << 9
	maxHeader   = 1 << 24
	// bytesPerValue is what a row of a page takes while it is decoded.
	bytesPerValue = 32
)

var errShort = errors.New("a page holds less than it declares")

// source reads the pages of a column chunk, one after the other.
type source struct {
	data   *io.SectionReader
	offset int64
	codec  format.CompressionCodec
	// unpacked counts what all sources of one pass over the file have expanded to.
	unpacked      *atomic.Int64
	packed, plain []byte
}

// resize returns a slice of length n, in the memory of s if that is enough.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/8)
	}
	return s[:n]
}

// padded is [resize] with the room after the end that unpacking bits may touch.
func padded(s []byte, n int) []byte { return resize(s, n+bitpack.PaddingInt64)[:n] }

func (s *source) read(size int) ([]byte, error) {
	if size < 0 || s.offset < 0 || int64(size) > s.data.Size()-s.offset {
		return nil, errors.New("a page lies outside the file")
	}
	s.packed = padded(s.packed, size)
	if n, err := s.data.ReadAt(s.packed, s.offset); n < size {
		return nil, err
	}
	return s.packed, nil
}

// header reads the header of the next page. Then [source.body] or [source.skip] must follow.
func (s *source) header() (*format.PageHeader, error) {
	left := s.data.Size() - s.offset
	for size := int64(usualHeader); ; size *= 8 {
		data, err := s.read(int(min(size, left)))
		if err != nil {
			return nil, err
		}
		header := new(format.PageHeader)
		length, err := decodeStructure(data, header)
		if err == nil && (header.CompressedPageSize < 0 || header.UncompressedPageSize < 0) {
			return nil, errors.New("a page has a negative size")
		}
		if err == nil || size >= min(left, maxHeader) {
			s.offset += int64(length)
			return header, err
		}
	}
}

func (s *source) skip(header *format.PageHeader) { s.offset += int64(header.CompressedPageSize) }

// grow counts bytes and values that a page expands to, and applies the limits.
func (s *source) grow(bytes, values int) error {
	if err := unpack.CheckSize(s.unpacked.Add(int64(bytes+values)), s.data.Size()); err != nil {
		return err
	}
	return limit.Memory(float64(bytes+bytesPerValue*values), "a page of the file", "write smaller row groups")
}

// body returns the content of a page of so many values, unpacked. It holds until the next call of a method.
func (s *source) body(header *format.PageHeader, values int) ([]byte, error) {
	size := int(header.UncompressedPageSize)
	if err := s.grow(size, values); err != nil {
		return nil, err
	}
	packed, err := s.read(int(header.CompressedPageSize))
	if err != nil {
		return nil, err
	}
	s.skip(header)
	if header.CRC != 0 && header.CRC != checksum(packed) {
		return nil, errors.New("a page does not match its checksum")
	}
	// In a page of version 2 the levels come first and are not packed.
	second := header.DataPageHeaderV2.V
	levels := int(second.RepetitionLevelsByteLength) + int(second.DefinitionLevelsByteLength)
	switch {
	case s.codec == format.Uncompressed || second.IsCompressed.Valid && !second.IsCompressed.V:
		return packed, nil
	case levels < 0 || levels > min(size, len(packed)):
		return nil, errShort
	}
	s.plain = padded(s.plain, size)
	copy(s.plain, packed[:levels])
	return s.plain, decompress(s.codec, s.plain[levels:size:size], packed[levels:])
}

func checksum(packed []byte) int32 { return int32(crc32.ChecksumIEEE(packed)) }

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
})

// decompress fills plain, and never writes more, whatever the packed data declares.
func decompress(codec format.CompressionCodec, plain, packed []byte) (err error) {
	size := 0
	switch {
	case len(plain) == 0:
	case codec == format.Snappy:
		if size, err = snappy.DecodedLen(packed); size == len(plain) {
			_, err = snappy.Decode(plain, packed)
		}
	case codec == format.Zstd:
		var decoder *zstd.Decoder
		if decoder, err = zstdDecoder(); err == nil {
			var all []byte
			all, err = decoder.DecodeAll(packed, plain[:0])
			size = copy(plain, all) // they are the same memory
		}
	case codec == format.Gzip:
		var reader *gzip.Reader
		if reader, err = gzip.NewReader(bytes.NewReader(packed)); err == nil {
			size, err = io.ReadFull(reader, plain)
		}
	case codec == format.Brotli:
		size, err = io.ReadFull(brotli.NewReader(bytes.NewReader(packed)), plain)
	case codec == format.Lz4 && unpackHadoop(plain, packed):
		return nil
	case codec == format.Lz4 || codec == format.Lz4Raw:
		size, err = lz4.UncompressBlock(packed, plain)
	default:
		return fmt.Errorf("%w: the file is packed with %s; write it with Snappy or Zstandard",
			errors.ErrUnsupported, codec)
	}
	if err == nil && size != len(plain) {
		return errShort
	}
	return err
}

// unpackHadoop unpacks LZ4 blocks that each follow their two sizes, as Spark
// writes them, and reports whether the data has that form. Other writers give
// a bare block the same codec.
func unpackHadoop(plain, packed []byte) bool {
	const sizes = 8
	for len(packed) >= sizes {
		plainSize, packedSize := int(binary.BigEndian.Uint32(packed)), int(binary.BigEndian.Uint32(packed[4:]))
		packed = packed[sizes:]
		if plainSize > len(plain) || packedSize > len(packed) {
			return false
		}
		if size, err := lz4.UncompressBlock(packed[:packedSize], plain[:plainSize]); err != nil || size != plainSize {
			return false
		}
		plain, packed = plain[plainSize:], packed[packedSize:]
	}
	return len(plain) == 0
}
