package jsonvalue

import (
	"encoding/json"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestOf(t *testing.T) {
	got, err := json.Marshal(Of(map[string]any{
		"complex": []complex128{1 - 2i},
		"days":    []map[string]any{{"mass": math.NaN(), "name": "a"}},
		"empty":   []int(nil),
		"matrix":  mat.NewDense(2, 2, []float64{1, 0, math.Inf(1), 0.5}),
		"nothing": nil,
	}))
	const want = `{"complex":[[1,-2]],"days":[{"mass":null,"name":"a"}],"empty":[],"matrix":[[1,0],[null,` +
		`0.5]],"nothing":null}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}
