package display

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/mat"
)

// echartsChart is what the charts of go-echarts have in common. Naming their
// types would link its HTML templates into every cell.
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

func (c userChart) draw(p *pen, b box) { c.still.draw(p, b) }
func (c userChart) describe() string   { return c.still.description() }

func (c userChart) explore(b box, w, h float64) any {
	if c.option == nil {
		return nil
	}
	return object{"user": true, "width": w, "height": b.h, "top": b.y / h, "option": c.option}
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
		Name, Type, Stack string
		Step              any
		Data              []any
	}
)

func fromECharts(chart echartsChart) Figure {
	chart.Validate()
	option := withoutNaN(reflect.ValueOf(chart.JSON())).Interface().(map[string]any)
	option["backgroundColor"] = cmp.Or(option["backgroundColor"], any(hex(paper)))
	encoded, err := json.Marshal(option)
	var parts userOption
	if err == nil {
		err = json.Unmarshal(encoded, &parts)
	}
	if err != nil {
		return failuref("cannot read the go-echarts chart: %w", err)
	}
	c := userChart{still: parts.picture().Title(parts.Title.Text).Caption(parts.Title.Subtext), option: encoded}
	builtIn := []string{"bar", "boxplot", "candlestick", "custom", "effectScatter", "funnel", "gauge", "graph", "heatmap", "line",
		"parallel", "pie", "radar", "sankey", "scatter", "sunburst", "themeRiver", "tree", "treemap"}
	if option["geo"] != nil || slices.ContainsFunc(parts.Series, func(s userSeries) bool { return !slices.Contains(builtIn, s.Type) }) {
		c.option = nil
	}
	return Figure{body: c, err: c.still.err, interactive: true}
}

// withoutNaN returns a copy of v that JSON can hold: NaN and infinities become
// null, which ECharts draws as gaps, or zero in a field that has to be a number.
func withoutNaN(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		if !finite(v.Float()) {
			out.SetZero()
		}
	case reflect.Interface:
		switch held := v.Elem(); {
		case !held.IsValid() || isNil(held.Interface()):
		case held.CanFloat() && !finite(held.Float()):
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
	if fields, ok := item.(object); ok {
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
func (a Axis) position(value any) float64 {
	switch v := value.(type) {
	case float64:
		if a.Zone != nil {
			return v / 1000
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

// picture draws lines, bars, scatters and heatmaps as such, pies and funnels as
// bars, and lists the data of any other kind.
func (o userOption) picture() Figure {
	axes := Axes{X: append(o.XAxis, userAxis{})[0].axis(), Y: append(o.YAxis, userAxis{})[0].axis()}
	if len(axes.X.Categories) == 0 && len(axes.Y.Categories) > 0 && len(o.Series) > 0 && o.Series[0].Type == "bar" {
		axes.X, axes.Y = axes.Y, axes.X // bars that lie down
	}
	var layers []Layer
	for _, s := range o.Series {
		var x, y, z []float64
		var names []string
		for i, item := range s.Data {
			name, values := datum(item)
			if names = append(names, name); len(values) < 2 {
				values = append([]any{float64(i)}, values...)
			}
			values = append(values, nil, nil)
			x, y, z = append(x, axes.X.position(values[0])), append(y, axes.Y.position(values[1])), append(z, Axis{}.position(values[2]))
		}
		switch s.Type {
		case "line":
			layers = append(layers, Line{Name: s.Name, X: x, Y: y, Markers: true, Step: s.Step != nil && s.Step != false})
		case "scatter", "effectScatter":
			layers = append(layers, Points{Name: s.Name, X: x, Y: y})
		case "bar":
			layers = append(layers, Bars{Name: s.Name, X: x, Y: y, Stacked: s.Stack != ""})
		case "pie", "funnel":
			return Plot(Axes{X: Axis{Categories: names}, Y: Axis{Label: s.Name}}, Bars{Y: y})
		case "heatmap":
			if rows, columns := len(axes.Y.Categories), len(axes.X.Categories); rows*columns > 0 && rows*columns <= 1<<24 {
				m := mat.NewDense(rows, columns, slices.Repeat([]float64{math.NaN()}, rows*columns))
				for i, v := range z {
					if y[i] >= 0 && y[i] < float64(rows) && x[i] >= 0 && x[i] < float64(columns) {
						m.Set(int(y[i]), int(x[i]), v)
					}
				}
				return Heatmap(m, HeatmapOptions{X: axes.X, Y: axes.Y, YValues: counting(0, rows), Color: Axis{Label: s.Name}})
			}
			fallthrough
		default:
			return o.listing()
		}
	}
	return Plot(axes, layers...)
}

func (o userOption) listing() Figure {
	var rows [][]any
	for _, s := range o.Series {
		for _, item := range s.Data {
			name, values := datum(item)
			rows = append(rows, []any{joinFilled(" ", s.Name, "("+s.Type+")"), name, values})
		}
	}
	return Table([]string{"Series", "Name", "Value"}, rows)
}
