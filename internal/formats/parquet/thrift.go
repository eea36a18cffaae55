package parquet

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/tnkit/tnkit/internal/system/limit"
)

const (
	// maxNesting bounds the depth of structures. Parquet's own reach 7.
	maxNesting = 32
	// bytesPerElement is above the size in memory of any element of a list.
	bytesPerElement = 1024
)

var errStructure = errors.New("its metadata is not that of Parquet")

// decodeStructure reads a Thrift structure from the start of data, and returns
// its length. Texts in the value share data's memory.
func decodeStructure(data []byte, value any) (int, error) {
	compact := new(thrift.CompactProtocol).NewReaderFromBytes(data)
	reader := &guard{BytesReader: compact, size: len(data), open: []int32{1}}
	err := thrift.NewDecoder(reader).Decode(value)
	return reader.BytesRead(), err
}

// guard is a Thrift reader that bounds what the decoder allocates for a list,
// and how deep it descends.
type guard struct {
	thrift.BytesReader
	size int
	// open has, for each level of nesting, how many structures are still to end there.
	open []int32
}

func (g *guard) enter(structures int32) error {
	g.open = append(g.open, structures)
	if len(g.open) > maxNesting {
		return errStructure
	}
	return nil
}

func (g *guard) ReadField() (thrift.Field, error) {
	field, err := g.BytesReader.ReadField()
	switch last := len(g.open) - 1; {
	case err != nil:
	case field.Type == thrift.STRUCT:
		err = g.enter(1)
	case field.Type == thrift.MAP || field.Type == thrift.SET || last < 0:
		err = errStructure
	case field.Type == thrift.STOP:
		g.open[last]--
		if g.open[last] == 0 {
			g.open = g.open[:last]
		}
	}
	return field, err
}

func (g *guard) ReadList() (thrift.List, error) {
	list, err := g.BytesReader.ReadList()
	switch {
	case err != nil || list.Size == 0:
		return list, err
	case int(list.Size) > g.size-g.BytesRead():
		return list, io.ErrUnexpectedEOF
	case list.Type == thrift.LIST || list.Type == thrift.MAP || list.Type == thrift.SET:
		return list, errStructure
	case list.Type == thrift.STRUCT:
		if err := g.enter(list.Size); err != nil {
			return list, err
		}
	}
	return list, limit.Memory(bytesPerElement*float64(list.Size), "the file's metadata", "write fewer row groups")
}
