package parquet

import (
	"encoding/base64"
	"encoding/binary"
)

// The places of fields in the tables of Arrow's Message.fbs and Schema.fbs, and
// the number of Duration in its union of types.
const (
	messageHeader = 2
	schemaFields  = 1
	fieldName     = 0
	fieldTypeKind = 2
	fieldType     = 3
	durationUnit  = 0
	durationKind  = 18
	// messagePrefix is the continuation mark and the length before a message.
	messagePrefix = 8
)

// durationScales returns, for each column of durations, the decimal places of a
// second that its unit has. Parquet has no such type: pandas, Polars and R store
// bare integers, and the unit only in the Arrow schema among the metadata.
func durationScales(encoded string) map[string]int {
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(message) < messagePrefix {
		return nil
	}
	b := flatBuffer(message[messagePrefix:])
	schema := b.follow(b.field(b.number(0, 4), messageHeader))
	fields := b.follow(b.field(schema, schemaFields))
	scales, nameBytes := map[string]int{}, 0
	for i := range min(b.number(fields, 4), len(b)/4) {
		field := b.follow(fields + 4 + 4*i)
		if b.number(b.field(field, fieldTypeKind), 1) != durationKind {
			continue
		}
		unit := 1 // seconds are 0, and the default is milliseconds
		if at := b.field(b.follow(b.field(field, fieldType)), durationUnit); at >= 0 {
			unit = b.number(at, 2)
		}
		name := b.follow(b.field(field, fieldName))
		length := b.number(name, 4)
		if nameBytes += length; name >= 0 && name+4+length <= len(b) && nameBytes <= len(b) && unit <= 3 {
			scales[string(b[name+4:][:length])] = 3 * unit
		}
	}
	return scales
}

// flatBuffer is a message in FlatBuffers. The place −1 stands for what is absent.
type flatBuffer []byte

// number returns the unsigned integer of up to 4 bytes at a place, or 0 if that is outside.
func (b flatBuffer) number(at, size int) int {
	var bytes [4]byte
	if at >= 0 && at+size <= len(b) {
		copy(bytes[:], b[at:at+size])
	}
	return int(binary.LittleEndian.Uint32(bytes[:]))
}

// follow returns the place to which an offset points.
func (b flatBuffer) follow(at int) int {
	if at < 0 {
		return -1
	}
	return at + b.number(at, 4)
}

// field returns the place of a table's field, which the table's vtable gives.
func (b flatBuffer) field(table, index int) int {
	vtable, slot := table-int(int32(b.number(table, 4))), 4+2*index
	if table < 0 || slot >= b.number(vtable, 2) || b.number(vtable+slot, 2) == 0 {
		return -1
	}
	return table + b.number(vtable+slot, 2)
}
