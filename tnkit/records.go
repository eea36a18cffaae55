package tnkit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/jsonvalue"
)

// records writes the rows of a table as an array of JSON objects with the given keys. It
// makes one row at a time, since a map for each would take ten times the memory of the text.
type records struct {
	keys  []string
	count int
	row   func(i int) []any
}

// recordsOf is [records] for rows that are made already.
func recordsOf(keys []string, rows ...[]any) records {
	return records{keys, len(rows), func(i int) []any { return rows[i] }}
}

// MarshalJSON implements [encoding/json.Marshaler]. The keys are sorted, as those of a map are.
func (r records) MarshalJSON() ([]byte, error) {
	// A value has about valueBytes characters, and the encoder makes copies of the text.
	const valueBytes, copies = 16, 3
	columns, names, size := rowsOf(len(r.keys), func(k int) int { return k }), make([]string, len(r.keys)), 0
	slices.SortFunc(columns, func(a, b int) int { return cmp.Compare(r.keys[a], r.keys[b]) })
	for k, key := range r.keys {
		names[k] = fmt.Sprintf("%q:", key)
		size += r.count * (len(names[k]) + valueBytes)
	}
	what := fmt.Sprintf("a table of %d rows as JSON", r.count)
	if err := limit.Memory(copies*float64(size), what, "save the table as CSV"); err != nil {
		return nil, err
	}
	text := bytes.NewBuffer(append(make([]byte, 0, size), '['))
	encoder := json.NewEncoder(text)
	for i := range r.count {
		if i > 0 {
			text.WriteByte(',')
		}
		row, separator := r.row(i), byte('{')
		for _, k := range columns {
			text.WriteByte(separator)
			text.WriteString(names[k])
			if err := encoder.Encode(jsonvalue.Of(row[k])); err != nil {
				return nil, err
			}
			separator = ','
		}
		text.WriteByte('}')
	}
	return append(text.Bytes(), ']'), nil
}
