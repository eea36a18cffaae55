package display

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/echart"
	"github.com/tnkit/tnkit/display/internal/words"
)

// echartsChart is what the charts of go-echarts have in common. Naming their
// types would slow the linking of every cell.
type echartsChart interface {
	Validate()
	JSON() map[string]any
}

// userChart is a go-echarts chart with a picture of its data, for wherever
// scripts do not run.
type userChart struct {
	still  Figure
	option json.RawMessage // nil if it needs more than ECharts itself
}

func (c userChart) size(float64) (w, h float64) {
	w, h = c.still.extent()
	return max(w, 640), max(h, 380)
}

func (c userChart) draw(p *canvas.Pen, b canvas.Box) { c.still.draw(p, b) }
func (c userChart) describe() string                 { return c.still.description() }

func (c userChart) html(out *page, f Figure) {
	var calls []call
	if c.option != nil && out.canOverlay() {
		var overlay echart.Overlay
		for _, v := range out.variants(f) {
			w, _ := v.extent()
			b := canvas.Rect(0, v.place().Y, w, v.place().H)
			overlay.Views = append(overlay.Views, echart.View{Media: v.media, Box: b, Width: w, Option: c.option})
		}
		calls = out.overlay(f, overlay)
	}
	out.hosted("tnkit-chart", func() { out.picture(f) }, calls...)
}

// The parts of an ECharts option that the picture shows.
type (
	userOption struct {
		Title        struct{ Text, Subtext string }
		XAxis, YAxis []userAxis
		Series       []userSeries
	}
	userAxis struct {
		Name, Type string
		Data       []any
	}
	userSeries struct {
		ID, Name, Type, Stack string
		Step                  any
		Data                  []any
	}
)

// builtIn lists the kinds of series that need no more than ECharts itself.
var builtIn = []string{
	"bar", "boxplot", "candlestick", "custom", "effectScatter", "funnel", "gauge", "graph", "heatmap", "line",
	"parallel", "pie", "radar", "sankey", "scatter", "sunburst", "themeRiver", "tree", "treemap",
}

func fromECharts(chart echartsChart) Figure {
	chart.Validate()
	option := chart.JSON()
	origin, handedOut := option[echart.OriginKey].(Figure)
	delete(option, echart.OriginKey)
	option = withoutNaN(reflect.ValueOf(option)).Interface().(map[string]any)
	option["backgroundColor"] = cmp.Or(option["backgroundColor"], any(canvas.Hex(canvas.Paper)))
	encoded, err := json.Marshal(option)
	var parts userOption
	if err == nil {
		err = json.Unmarshal(encoded, &parts)
	}
	if err != nil {
		return failuref("cannot read the go-echarts chart: %w", err)
	}
	c := userChart{option: encoded}
	if handedOut {
		c.still = parts.over(origin).Title(strings.ReplaceAll(parts.Title.Text, echart.Joiner, ""))
	} else {
		c.still = parts.picture().Title(parts.Title.Text).Caption(parts.Title.Subtext)
	}
	needsMore := func(s userSeries) bool { return !slices.Contains(builtIn, s.Type) }
	if option["geo"] != nil || slices.ContainsFunc(parts.Series, needsMore) {
		c.option = nil
	}
	return Figure{body: c, err: c.still.err}
}

// withoutNaN returns a copy of v that JSON can hold: NaN and infinities become
// null, which ECharts draws as gaps, or zero in a field that has to be a number.
func withoutNaN(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		if !canvas.Finite(v.Float()) {
			out.SetZero()
		}
	case reflect.Interface:
		switch held := v.Elem(); {
		case !held.IsValid() || isNil(held.Interface()):
		case held.CanFloat() && !canvas.Finite(held.Float()):
			out.SetZero()
		case (held.Kind() == reflect.Slice || held.Kind() == reflect.Array) && v.NumMethod() == 0 && held.Len() > 0:
			items := make([]any, held.Len())
			for i := range items {
				items[i] = held.Index(i).Interface()
			}
			out.Set(withoutNaN(reflect.ValueOf(items)))
		default:
			out.Set(withoutNaN(held))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			out.Set(withoutNaN(v.Elem()).Addr())
		}
	case reflect.Slice:
		if v.Len() > 0 {
			out.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		}
		for i := range v.Len() {
			out.Index(i).Set(withoutNaN(v.Index(i)))
		}
	case reflect.Map:
		out.Set(reflect.MakeMap(v.Type()))
		for key, value := range v.Seq2() {
			out.SetMapIndex(key, withoutNaN(value))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := out.Field(i); field.CanSet() && !field.IsZero() {
				field.Set(withoutNaN(v.Field(i)))
			}
		}
	}
	return out
}

// datum returns the name and the values of an item of a series.
func datum(item any) (name string, values []any) {
	if fields, ok := item.(map[string]any); ok {
		name, _ = fields["name"].(string)
		item = fields["value"]
	}
	if values, ok := item.([]any); ok {
		return name, values
	}
	return name, []any{item}
}

func (a userAxis) axis() Axis {
	out := Axis{Label: a.Name, Log: a.Type == "log"}
	switch a.Type {
	case "time":
		out.Zone = time.UTC
	case "", "category":
		for _, item := range a.Data {
			_, values := datum(item)
			name := fmt.Sprint(values...)
			if number, ok := item.(float64); ok { // such as 20240301, which has no exponent
				name = strconv.FormatFloat(number, 'f', -1, 64)
			}
			out.Categories = append(out.Categories, name)
		}
	}
	return out
}

// position returns where a value of the option lies on an axis.
func position(a Axis, value any) float64 {
	switch v := value.(type) {
	case float64:
		if a.Zone != nil { // milliseconds on the zone's clock
			_, offset := time.UnixMilli(int64(v)).In(a.Zone).Zone()
			return v/1000 - float64(offset)
		}
		return v
	case string:
		if i := slices.Index(a.Categories, v); i >= 0 {
			return float64(i)
		}
		for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
			if t, err := time.Parse(layout, v); err == nil {
				return Times([]time.Time{t})[0]
			}
		}
		if number, err := strconv.ParseFloat(v, 64); err == nil {
			return number
		}
	}
	return math.NaN()
}

// read returns the positions, the third values and the names of a series' items.
func (s userSeries) read(frame Axes) (x, y, z []float64, names []string) {
	for i, item := range s.Data {
		name, values := datum(item)
		if len(values) < 2 {
			values = append([]any{float64(i)}, values...)
		}
		values = append(values, nil, nil)
		x, y = append(x, position(frame.X, values[0])), append(y, position(frame.Y, values[1]))
		z, names = append(z, position(Axis{}, values[2])), append(names, name)
	}
	return x, y, z, names
}

// layer returns a series of lines, bars or points as a layer, and nil for another kind.
func (s userSeries) layer(frame Axes) Layer {
	x, y, _, _ := s.read(frame)
	switch s.Type {
	case "line":
		return Line{Name: s.Name, X: x, Y: y, Markers: true, Step: s.Step != nil && s.Step != false}
	case "scatter", "effectScatter":
		return Points{Name: s.Name, X: x, Y: y}
	case "bar":
		return Bars{Name: s.Name, X: x, Y: y, Stacked: s.Stack != ""}
	}
	return nil
}

// over returns the figure that a chart was made of, with the series that were added since.
func (o userOption) over(origin Figure) Figure {
	var added []Layer
	for _, s := range o.Series {
		if !strings.HasPrefix(s.ID, echart.IDPrefix) {
			added = append(added, s.layer(origin.body.(*chart).axes))
		}
	}
	return origin.Add(added...)
}

// picture draws lines, bars, scatters and heatmaps as such, pies and funnels as
// bars, and lists the data of any other kind.
func (o userOption) picture() Figure {
	frame := Axes{X: append(o.XAxis, userAxis{})[0].axis(), Y: append(o.YAxis, userAxis{})[0].axis()}
	if len(frame.X.Categories) == 0 && len(frame.Y.Categories) > 0 && len(o.Series) > 0 && o.Series[0].Type == "bar" {
		frame.X, frame.Y = frame.Y, frame.X // horizontal bars are drawn upright
	}
	const mostCells = 1 << 24
	rows, columns := len(frame.Y.Categories), len(frame.X.Categories)
	var layers []Layer
	for _, s := range o.Series {
		switch layer := s.layer(frame); {
		case layer != nil:
			layers = append(layers, layer)
		case s.Type == "pie" || s.Type == "funnel":
			_, y, _, names := s.read(frame)
			return Plot(Axes{X: Axis{Categories: names}, Y: Axis{Label: s.Name}}, Bars{Y: y})
		case s.Type == "heatmap" && rows*columns > 0 && rows*columns <= mostCells:
			return s.heatmap(frame, rows, columns)
		default:
			return o.listing()
		}
	}
	return Plot(frame, layers...)
}

func (s userSeries) heatmap(frame Axes, rows, columns int) Figure {
	m := mat.NewDense(rows, columns, slices.Repeat([]float64{math.NaN()}, rows*columns))
	x, y, z, _ := s.read(frame)
	for i, v := range z {
		if y[i] >= 0 && y[i] < float64(rows) && x[i] >= 0 && x[i] < float64(columns) {
			m.Set(int(y[i]), int(x[i]), v)
		}
	}
	return Heatmap(m, HeatmapOptions{X: frame.X, Y: frame.Y, YValues: counting(0, rows), Color: Axis{Label: s.Name}})
}

func (o userOption) listing() Figure {
	var rows [][]any
	for _, s := range o.Series {
		for _, item := range s.Data {
			name, values := datum(item)
			rows = append(rows, []any{words.JoinFilled(" ", s.Name, "("+s.Type+")"), name, values})
		}
	}
	return Table([]string{"Series", "Name", "Value"}, rows)
}
