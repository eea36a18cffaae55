package display

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tnkit/tnkit/internal/text/csvtext"
	"github.com/tnkit/tnkit/internal/text/jsonvalue"
)

func (t table) writeCSV(w io.Writer) error {
	split := make([]bool, len(t.keys)) // few programs read complex numbers
	for k, value := range t.cells {
		if _, ok := value.(complex128); ok {
			split[k%len(split)] = true
		}
	}
	var record []string
	for j, name := range t.keys {
		if name = csvtext.Guard(name); split[j] {
			record = append(record, name+" (re)", name+" (im)")
		} else {
			record = append(record, name)
		}
	}
	out := csv.NewWriter(w)
	err := out.Write(record)
	for i := 0; i < t.rows() && err == nil; i++ {
		record = record[:0]
		for j, value := range t.row(i) {
			switch z, ok := value.(complex128); {
			case ok:
				record = append(record, csvField(real(z)), csvField(imag(z)))
			case split[j]:
				record = append(record, csvField(value), "")
			default:
				record = append(record, csvField(value))
			}
		}
		if len(record) == 1 && record[0] == "" { // readers would skip an empty line
			record[0] = "NaN"
		}
		err = out.Write(record)
	}
	out.Flush()
	return out.Error()
}

func csvField(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return csvtext.Guard(v)
	case Percent:
		return csvField(float64(v))
	case float64:
		if math.IsNaN(v) {
			return ""
		}
		if size := math.Abs(v); size >= 1e-4 && size < 1e15 {
			return strconv.FormatFloat(v, 'f', -1, 64)
		}
		return strings.TrimPrefix(strconv.FormatFloat(v, 'g', -1, 64), "+")
	case time.Time:
		return v.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}

// writeJSON writes an array with an object for each row, keys in column order.
func (t table) writeJSON(w io.Writer) error {
	keys, seen := make([][]byte, len(t.keys)), map[string]bool{}
	for j, name := range t.keys {
		if seen[name] {
			return fmt.Errorf("the table has two columns named %q, and JSON can hold only one", name)
		}
		seen[name] = true
		keys[j], _ = json.Marshal(name) // text always has a JSON form
	}
	line := []byte("[")
	for i := range t.rows() {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(line, "\n{"...)
		for j, value := range t.row(i) {
			field, err := json.Marshal(jsonvalue.Of(value))
			if err != nil {
				return fmt.Errorf("row %d, column %q: %w", i+1, t.keys[j], err)
			}
			line = append(append(append(append(line, keys[j]...), ':'), field...), ',')
		}
		line[len(line)-1] = '}'
		if _, err := w.Write(line); err != nil {
			return err
		}
		line = line[:0]
	}
	_, err := w.Write(append(line, "\n]\n"...))
	return err
}
