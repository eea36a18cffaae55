package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/parquet-go/format"
)

// The encodings of integers, as Parquet's Encodings.md defines them. Each decoder
// fills a slice whose length its caller has checked, and so allocates nothing.
// The data must be [padded].

func unsupported(encoding format.Encoding) error {
	return fmt.Errorf("%w: the encoding %s (%d) is not read for this type; write the file with the default encodings",
		errors.ErrUnsupported, encoding, int32(encoding))
}

// unpackBits fills values with integers of so many bits each.
func unpackBits[T int32 | int64](values []T, data []byte, width int) error {
	if len(values)*width > 8*len(data) {
		return errShort
	}
	if width == 0 {
		clear(values)
	} else {
		bitpack.Unpack(values, data, uint(width))
	}
	return nil
}

// decodeRuns decodes the hybrid of runs of one value and bit-packed groups of eight.
func decodeRuns(values []int32, data []byte, width int) error {
	if width > 32 {
		return errors.New("a page has codes of over 32 bits")
	}
	for len(values) > 0 {
		header, size := binary.Uvarint(data)
		if size <= 0 {
			return errShort
		}
		data = data[size:]
		count := int(min(header>>1, uint64(len(values))))
		if header&1 == 1 {
			size = min(count*width, len(data))
			count = min(8*count, len(values))
			if err := unpackBits(values[:count], data, width); err != nil {
				return err
			}
		} else {
			var value [4]byte
			if size = (width + 7) / 8; size > len(data) {
				return errShort
			}
			copy(value[:], data[:size])
			repeated := int32(binary.LittleEndian.Uint32(value[:]))
			for i := range values[:count] {
				values[i] = repeated
			}
		}
		values, data = values[count:], data[size:]
	}
	return nil
}

// opensWithRun reports whether the data of [decodeRuns] begins with a run of at
// least count times a value below 256, as the levels of a page without nulls do.
func opensWithRun(data []byte, count int, value int32) bool {
	header, size := binary.Uvarint(data)
	return size > 0 && size < len(data) && header&1 == 0 && header>>1 >= uint64(count) && int32(data[size]) == value
}

// varints reads integers of variable length, and notes if the data ends first.
type varints struct {
	data  []byte
	short bool
}

func (v *varints) unsigned() uint64 {
	value, size := binary.Uvarint(v.data)
	v.data, v.short = v.data[max(size, 0):], v.short || size <= 0
	return value
}

func (v *varints) signed() int64 {
	zigzag := v.unsigned()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// maxDeltaBlock is far above the blocks of 128 to 2,048 values that writers use.
const maxDeltaBlock = 1 << 24

// decodeDeltas decodes DELTA_BINARY_PACKED, and returns the data after it.
func decodeDeltas(values []int64, data []byte) (rest []byte, err error) {
	in := varints{data: data}
	blockSize, miniblocks, count, last := in.unsigned(), in.unsigned(), in.unsigned(), in.signed()
	if in.short || count != uint64(len(values)) || blockSize > maxDeltaBlock ||
		miniblocks == 0 || miniblocks > blockSize || blockSize%(8*miniblocks) != 0 {
		return nil, errors.New("a page of differences has a faulty header")
	}
	perMiniblock := int(blockSize / miniblocks)
	values[0], values = last, values[1:]
	for len(values) > 0 {
		least := in.signed()
		if in.short || int(miniblocks) > len(in.data) {
			return nil, errShort
		}
		widths := in.data[:miniblocks]
		in.data = in.data[miniblocks:]
		for i := 0; i < len(widths) && len(values) > 0; i++ {
			run, width := values[:min(perMiniblock, len(values))], int(widths[i])
			if width > 64 {
				return nil, errors.New("a page has differences of over 64 bits")
			}
			if err := unpackBits(run, in.data, width); err != nil {
				return nil, err
			}
			for k, excess := range run {
				last += least + excess
				run[k] = last
			}
			values, in.data = values[len(run):], in.data[min(perMiniblock*width/8, len(in.data)):]
		}
	}
	return in.data, nil
}
