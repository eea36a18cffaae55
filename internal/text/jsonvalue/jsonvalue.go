// Package jsonvalue gives results the JSON forms that encoding/json lacks.
package jsonvalue

import (
	"math"
	"reflect"

	"gonum.org/v1/gonum/mat"
)

// Of returns value with null for NaN and infinities, [re, im] for a complex
// number and an array of rows for a matrix, also inside slices and inside maps
// with text keys. A nil slice becomes an empty array. Structs are left as they are.
func Of(value any) any {
	if m, ok := value.(mat.Matrix); ok {
		count, _ := m.Dims()
		rows := make([]any, count)
		for i := range rows {
			rows[i] = Of(mat.Row(nil, i, m))
		}
		return rows
	}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Float64:
		if x := v.Float(); math.IsNaN(x) || math.IsInf(x, 0) {
			return nil
		}
	case reflect.Complex128:
		return []any{Of(real(v.Complex())), Of(imag(v.Complex()))}
	case reflect.Slice, reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = Of(v.Index(i).Interface())
		}
		return items
	case reflect.Map:
		object := make(map[string]any, v.Len())
		for key, item := range v.Seq2() {
			object[key.String()] = Of(item.Interface())
		}
		return object
	}
	return value
}
