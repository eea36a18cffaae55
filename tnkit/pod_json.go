package tnkit

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/system/limit"
)

// jsonRows writes a matrix as an array of rows, with null for NaN. Unlike a slice of
// values, it takes no memory until it is written, and equal rows, such as those of
// empty snapshots, take no time.
type jsonRows struct{ matrix *mat.Dense }

// MarshalJSON implements [encoding/json.Marshaler].
func (j jsonRows) MarshalJSON() ([]byte, error) {
	// A number has up to numberBytes characters, and the encoder makes copies of the text.
	const numberBytes, copies = 24, 3
	rows, columns := j.matrix.Dims()
	size := rows * (columns*numberBytes + len("[],"))
	err := limit.Memory(copies*float64(size), "the coordinates as JSON", "use wider bins or fewer modes")
	if err != nil {
		return nil, err
	}
	text := append(make([]byte, 0, size), '[')
	var row []byte
	for i := range rows {
		if i == 0 || !slices.Equal(j.matrix.RawRowView(i), j.matrix.RawRowView(i-1)) {
			row = append(row[:0], '[')
			for _, x := range j.matrix.RawRowView(i) {
				if math.IsNaN(x) {
					row = append(row, "null,"...)
				} else {
					row = append(strconv.AppendFloat(row, x, 'g', -1, 64), ',')
				}
			}
			row[len(row)-1] = ']'
		}
		text = append(append(text, row...), ',')
	}
	text[len(text)-1] = ']'
	return text, nil
}
