package display

import (
	"fmt"
	"math"
	"math/cmplx"
	"reflect"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/words"
	"github.com/tnkit/tnkit/internal/text/summary"
)

// From returns the figure of an item, which may be
//
//   - a [Figure], or a slice of them, which makes a column;
//   - a result with a method Card() Figure, or a temporal network;
//   - a gonum *plot.Plot or a go-echarts chart;
//   - a gonum matrix, which makes a heatmap, or two if it is complex;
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
	case mat.CMatrix:
		return Row(
			Heatmap(measured{v, cmplx.Abs}, HeatmapOptions{Color: Axis{Label: "Magnitude"}}),
			Heatmap(measured{v, phase}, HeatmapOptions{Color: Axis{Label: "Phase (radians)"}, Palette: Cyclic}))
	case summary.Chart:
		return summaryChart(v)
	case error:
		return Failure(v)
	case string:
		return Text(v)
	}
	if card, ok := summary.Of(item); ok {
		return summaryCard(card)
	}
	return Figure{body: prose{text: words.Shorten(fmt.Sprint(item), mostText), fixed: true}}
}

// measured is a complex matrix with one real number for each entry.
type measured struct {
	m       mat.CMatrix
	measure func(complex128) float64
}

func (m measured) Dims() (rows, columns int) { return m.m.Dims() }
func (m measured) At(i, j int) float64       { return m.measure(m.m.At(i, j)) }
func (m measured) T() mat.Matrix             { return mat.Transpose{Matrix: m} }

// phase is NaN at zero, which has none.
func phase(z complex128) float64 {
	if z == 0 {
		return math.NaN()
	}
	return cmplx.Phase(z)
}

func isNil(item any) bool {
	v := reflect.ValueOf(item)
	return item == nil || v.Kind() == reflect.Pointer && v.IsNil()
}
