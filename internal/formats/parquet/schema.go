package parquet

import (
	"errors"
	"fmt"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/delimited"
)

// meaning says how a column's stored values are to be understood.
type meaning uint8

const (
	asStored meaning = iota
	asText
	asUnsigned
	asDecimal  // an integer, to be divided by 10 to the power of scale
	asDuration // a decimal number of seconds
	asTimestamp
	asClock // a time of day
	asUUID
	asInterval
)

// column is a leaf of the schema.
type column struct {
	name     string // the fields of a structure are named as in "sender.id"
	leaf     int    // its place in a row group
	physical format.Type
	width    int   // the bytes of a value, or 0 if that varies
	level    int32 // the definition level of a row that is not null
	meaning  meaning
	scale    int
	tick     time.Duration
	utc      bool
	// counter is set for a column that is not stored: see [file.placeIndex].
	counter *pandasRange
	// unreadable, unless empty, completes the sentence "the column holds …".
	unreadable string

	top *keptDictionary // nil until one is read
}

const (
	// maxDecimalBytes holds the 76 digits of Arrow's widest decimal.
	maxDecimalBytes = 32
	maxScale        = 76
	int96Bytes      = 12
)

// parent is a structure of the schema whose fields are being read.
type parent struct {
	prefix   string
	left     int32 // fields
	level    int32
	repeated bool
}

// readSchema finds the columns, and returns the number of leaves. A list or a
// map counts as one column, which cannot be read.
func (f *file) readSchema() (leaves int, err error) {
	schema := f.footer.Schema
	if len(schema) == 0 {
		return 0, errors.New("it has no schema")
	}
	durations := durationScales(f.metadata("ARROW:schema"))
	parents, nameBytes := []parent{{left: schema[0].NumChildren.V}}, 0
	for _, element := range schema[1:] {
		for len(parents) > 0 && parents[len(parents)-1].left <= 0 {
			parents = parents[:len(parents)-1]
		}
		if len(parents) == 0 || len(parents) > maxNesting {
			return 0, errors.New("its schema is no tree, or too deep a one")
		}
		above := &parents[len(parents)-1]
		above.left--
		c := column{name: above.prefix + element.Name, leaf: leaves, level: above.level}
		if nameBytes += len(c.name); nameBytes > maxNameBytes {
			return 0, fmt.Errorf("%w: the columns' names take over %d MB", limit.ErrTooLarge, maxNameBytes>>20)
		}
		if element.RepetitionType.V != format.Required {
			c.level++
		}
		repeated := above.repeated || isCollection(element)
		if repeated && !above.repeated {
			c.unreadable = "lists; give each of their items a row of its own"
			f.columns = append(f.columns, c)
		}
		if element.NumChildren.V > 0 {
			parents = append(parents, parent{c.name + ".", element.NumChildren.V, c.level, repeated})
			continue
		}
		leaves++
		if repeated {
			continue
		}
		c.describe(element)
		if scale, ok := durations[c.name]; ok && c.physical == format.Int64 {
			c.meaning, c.scale = asDuration, scale
		}
		f.columns = append(f.columns, c)
	}
	return leaves, nil
}

// maxNameBytes bounds the names of all columns, in which those of structures repeat.
const maxNameBytes = 16 * delimited.MaxLine

func isCollection(element format.SchemaElement) bool {
	converted := element.ConvertedType.V
	return element.RepetitionType.V == format.Repeated || converted == deprecated.List || converted == deprecated.Map
}

// describe takes the column's type from a leaf of the schema.
func (c *column) describe(element format.SchemaElement) {
	c.physical = element.Type.V
	c.width = map[format.Type]int{
		format.Int32: 4, format.Float: 4, format.Int64: 8, format.Double: 8, format.Int96: int96Bytes,
		format.FixedLenByteArray: int(element.TypeLength.V),
	}[c.physical]
	integer := c.physical == format.Int32 || c.physical == format.Int64
	fixed := c.physical == format.FixedLenByteArray
	fits := true
	switch logical := logicalType(element).(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		c.meaning, fits = asText, fixed || c.physical == format.ByteArray
	case *format.IntType:
		fits = integer
		if !logical.IsSigned {
			c.meaning = asUnsigned
		}
	case *format.DecimalType:
		c.meaning, c.scale = asDecimal, int(logical.Scale)
		fits = (integer || fixed || c.physical == format.ByteArray) && c.scale >= 0 && c.scale <= maxScale
	case *format.DateType:
		c.meaning, c.tick, fits = asTimestamp, 24*time.Hour, c.physical == format.Int32
	case *format.TimestampType:
		c.meaning, c.tick, c.utc = asTimestamp, tickOf(logical.Unit), logical.IsAdjustedToUTC
		fits = integer && c.tick > 0
	case *format.TimeType:
		c.meaning, c.tick = asClock, tickOf(logical.Unit)
		fits = integer && c.tick > 0
	case *format.UUIDType:
		c.meaning, fits = asUUID, fixed && c.width == 16
	case *format.NullType:
	case nil:
		if element.ConvertedType.V == deprecated.Interval {
			c.meaning, fits = asInterval, fixed && c.width == 12
		}
	default:
		fits = false
	}
	if !fits || c.physical < format.Boolean || c.physical > format.FixedLenByteArray || fixed && c.width < 1 {
		c.unreadable = fmt.Sprintf("values of the type %s %s, which is not read; cast it to text or a usual number",
			c.physical, &element.LogicalType)
	}
}

func tickOf(unit format.TimeUnit) time.Duration {
	if unit.Value == nil {
		return 0
	}
	return unit.Value.Duration()
}

// logicalType returns a leaf's logical type. Older writers give only a converted
// type, which stands for one.
func logicalType(element format.SchemaElement) format.LogicalTypeValue {
	if element.LogicalType.Value != nil || !element.ConvertedType.Valid {
		return element.LogicalType.Value
	}
	millis := format.TimeUnit{Value: new(format.MilliSeconds)}
	micros := format.TimeUnit{Value: new(format.MicroSeconds)}
	switch element.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return new(format.StringType)
	case deprecated.Decimal:
		return &format.DecimalType{Scale: element.Scale.V}
	case deprecated.Date:
		return new(format.DateType)
	case deprecated.TimeMillis:
		return &format.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &format.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: millis}
	case deprecated.TimestampMicros:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: micros}
	case deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{IsSigned: false}
	}
	return nil
}
