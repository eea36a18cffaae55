package display

import (
	"fmt"
	"reflect"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg/draw"
)

// From returns the figure of an item, which may be
//
//   - a [Figure], or a slice of them, which makes a column;
//   - a result with a method Card() Figure;
//   - a gonum *plot.Plot or a go-echarts chart;
//   - a gonum matrix, which makes a heatmap;
//   - an error, which makes a [Failure];
//   - anything else, which is shown as text.
func From(item any) Figure {
	if item != nil && isNil(item) {
		return failuref("there is nothing to show: the %T is nil", item)
	}
	switch v := item.(type) {
	case nil:
		return Figure{}
	case Figure:
		return v
	case *Figure:
		return *v
	case []Figure:
		return Column(v...)
	case interface{ Card() Figure }:
		return v.Card()
	case interface{ Draw(draw.Canvas) }:
		return fromGonum(v.Draw)
	case echartsChart:
		return fromECharts(v)
	case mat.Matrix:
		return Heatmap(v, HeatmapOptions{})
	case error:
		return Failure(v)
	case string:
		return Text(v)
	}
	return Figure{body: prose{text: shorten(fmt.Sprint(item), mostText), fixed: true}}
}

func isNil(item any) bool {
	v := reflect.ValueOf(item)
	return item == nil || v.Kind() == reflect.Pointer && v.IsNil()
}
