package tnkit

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/tnkit/tnkit/internal/text/jsonvalue"
)

func TestRecordsAreWrittenAsMapsAre(t *testing.T) {
	keys, rows := []string{"z", "a", "m"}, [][]any{{"<a\n\"b\">", math.NaN(), []string(nil)}, {nil, 1e-7, 3}}
	maps := []map[string]any{}
	for count := range len(rows) + 1 {
		got, want := Must(json.Marshal(recordsOf(keys, rows[:count]...))), Must(json.Marshal(jsonvalue.Of(maps)))
		if string(got) != string(want) {
			t.Errorf("got %s, want %s", got, want)
		}
		if count < len(rows) {
			maps = append(maps, map[string]any{"z": rows[count][0], "a": rows[count][1], "m": rows[count][2]})
		}
	}
}
