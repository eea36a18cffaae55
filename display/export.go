package display

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/tnkit/tnkit/internal/csvtext"
)

func (t table) writeCSV(w io.Writer) error {
	out, record := csv.NewWriter(w), make([]string, len(t.header))
	for j, name := range t.header {
		record[j] = csvtext.Guard(name)
	}
	err := out.Write(record)
	for i := 0; i < t.rows() && err == nil; i++ {
		for j, value := range t.row(i) {
			record[j] = csvField(value)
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
		return strconv.FormatFloat(v, 'g', -1, 64)
	case time.Time:
		return v.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}

// writeJSON writes an array with an object for each row, keys in column order.
func (t table) writeJSON(w io.Writer) error {
	keys, seen := make([][]byte, len(t.header)), map[string]bool{}
	for j, name := range t.header {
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
			field, err := json.Marshal(jsonValue(value))
			if err != nil {
				return fmt.Errorf("row %d, column %q: %w", i+1, t.header[j], err)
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

// jsonValue replaces what JSON lacks: null for NaN and infinities, and
// [re, im] for a complex number.
func jsonValue(value any) any {
	switch v := value.(type) {
	case Percent:
		return jsonValue(float64(v))
	case float64:
		if !finite(v) {
			return nil
		}
	case complex128:
		return []any{jsonValue(real(v)), jsonValue(imag(v))}
	}
	return value
}
