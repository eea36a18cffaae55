package parquet

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tnkit/tnkit/internal/text/table"
)

// pandasRange is an index of evenly spaced integers, which pandas describes and does not store.
type pandasRange struct {
	Name              string
	Start, Stop, Step int64
}

// placeIndex puts the index of a pandas frame in front, where pandas shows it.
// An index without a name is called "time" if it holds dates, and is left out if
// it holds integers, which number the rows.
func (f *file) placeIndex() {
	var frame struct {
		Index []json.RawMessage `json:"index_columns"`
	}
	if json.Unmarshal([]byte(f.metadata("pandas")), &frame) != nil || len(frame.Index) > maxNesting {
		return
	}
	var index []column
	for _, level := range frame.Index {
		var r pandasRange
		if json.Unmarshal(level, &r) == nil && r.Name != "" && r.Step != 0 && r.length() == int64(f.rows) {
			index = append(index, column{name: r.Name, counter: &r})
		}
		var name string
		_ = json.Unmarshal(level, &name) // a range has no stored column, and so no such name
		j := slices.IndexFunc(f.columns, func(c column) bool { return name != "" && c.name == name })
		if j < 0 {
			continue
		}
		c, unnamed := f.columns[j], strings.HasPrefix(name, "__index_level_")
		f.columns = slices.Delete(f.columns, j, j+1)
		if unnamed && (c.meaning == asTimestamp || c.physical == format.Int96) {
			c.name = "time"
		}
		if rowNumbers := unnamed && c.meaning == asStored && c.physical == format.Int64; !rowNumbers {
			index = append(index, c)
		}
	}
	f.columns = append(index, f.columns...)
}

// pandasZone returns the zone of the first column of moments that is not in UTC, or nothing.
func (f *file) pandasZone() string {
	var frame struct {
		Columns []struct{ Metadata struct{ Timezone string } }
	}
	_ = json.Unmarshal([]byte(f.metadata("pandas")), &frame) // other programs name no zone here
	for _, c := range frame.Columns {
		if zone := c.Metadata.Timezone; zone != "" && zone != "UTC" && zone != "+00:00" {
			return zone
		}
	}
	return ""
}

// length differs from the number of rows if another program has changed the table.
func (r pandasRange) length() int64 {
	return int64(math.Ceil(float64(r.Stop-r.Start) / float64(r.Step)))
}

// column returns the values of so many rows from the given one, counted from 0.
func (r pandasRange) column(row, rows int) table.Column {
	values := make([]int64, rows)
	for i := range values {
		values[i] = r.Start + int64(row+i)*r.Step
	}
	return table.Column{Kind: table.Integer, Ints: values}
}
