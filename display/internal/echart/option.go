// Package echart describes charts to Apache ECharts, in the option types of
// go-echarts, and holds the script that lays them over their pictures.
//
// It does not import go-echarts' package charts, which would slow the linking
// of every cell. Package display/echarts makes such a chart of an [Option].
package echart

import (
	"encoding/json"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/go-echarts/go-echarts/v2/types"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
)

// Option is the description of a chart. Dates are milliseconds on the clock of
// their axis's zone, which ECharts shows as they are if UseUTC is set.
type Option struct {
	Title     opts.Title      `json:"title,omitzero"`
	XAxis     opts.XAxis      `json:"xAxis"`
	YAxis     opts.YAxis      `json:"yAxis"`
	Grid      opts.Grid       `json:"grid"`
	Tooltip   opts.Tooltip    `json:"tooltip"`
	DataZoom  []opts.DataZoom `json:"dataZoom"`
	Series    []Series        `json:"series,omitempty"`
	UseUTC    bool            `json:"useUTC"`
	Animation bool            `json:"animation"`
}

// Encoder translates a frame, and shapes that lie in it.
type Encoder struct {
	Frame *axes.Frame
	// NativeLog uses ECharts' logarithmic axis. Otherwise logarithms lie on a
	// linear axis, which zooms evenly.
	NativeLog bool
}

// tooltipJS joins the names of the items under the pointer, each line once.
// An item without a name, which a user has added, gives its values. A text node
// keeps the user's names from being read as HTML.
//
// Functions in options have no double quote and no backslash, which go-echarts would escape.
const tooltipJS = `items => {
	const tip = document.createElement('div'), newline = String.fromCharCode(10);
	const lines = [items].flat().flatMap(item => (item.name || item.seriesName + ': ' + item.value).split(newline));
	tip.style.whiteSpace = 'pre';
	tip.textContent = [...new Set(lines)].filter(Boolean).join(newline);
	return tip;
}`

// Option returns the frame's axes, with the hover and zoom that suit the series,
// but not the series themselves. Data that follows the x axis is hovered and
// zoomed along that axis alone.
func (e Encoder) Option(series []Series) Option {
	f := e.Frame
	pixels := func(v float64) string { return strconv.Itoa(int(math.Round(v))) }
	x, y := e.axis(&f.X, f.XLabels), e.axis(&f.Y, f.YLabels)
	o := Option{
		XAxis: x,
		YAxis: opts.YAxis{
			Type: y.Type, Name: y.Name, NameLocation: y.NameLocation, NameGap: y.NameGap, Min: y.Min, Max: y.Max,
			SplitNumber: y.SplitNumber, MinInterval: y.MinInterval, Inverse: opts.Bool(f.Downward),
			AxisLine: y.AxisLine, AxisLabel: y.AxisLabel, SplitLine: y.SplitLine,
		},
		Grid: opts.Grid{
			Show: opts.Bool(true),
			Left: pixels(f.Area.X), Top: pixels(f.Area.Y), Width: pixels(f.Area.W), Height: pixels(f.Area.H),
		},
		Tooltip:  opts.Tooltip{Trigger: "axis", Formatter: opts.FuncOpts(tooltipJS)},
		DataZoom: []opts.DataZoom{{Type: "inside", XAxisIndex: 0, FilterMode: "none"}},
		UseUTC:   true,
	}
	if len(f.Y.Categories) > 0 {
		y.AxisLabel.Overflow, y.AxisLabel.Width = "truncate", int(f.YLabels.Depth)
	}
	if angle := f.XLabels.Style.Angle; angle != 0 {
		x.AxisLabel.Rotate = math.Round(angle * 180 / math.Pi)
		x.AxisLabel.Overflow, x.AxisLabel.Width = "truncate", int((f.XLabels.Depth-6)/math.Sin(angle))
	}
	if along, scattered := hovered(series); scattered > along {
		o.Tooltip.Trigger = "item"
		if !slices.ContainsFunc(series, func(s Series) bool { return s.fullHeight }) {
			o.DataZoom = append(o.DataZoom, opts.DataZoom{Type: "inside", YAxisIndex: 0, FilterMode: "none"})
		}
	}
	return o
}

// hovered counts the items that follow the x axis, and the others that can be hovered.
func hovered(series []Series) (along, scattered int) {
	for _, s := range series {
		if s.along {
			along += len(s.Data)
		} else if !s.Silent {
			scattered += len(s.Data)
		}
	}
	return along, scattered
}

func (e Encoder) axis(s *axes.Scale, labels axes.TickLabels) opts.XAxis {
	labelled := 0
	for _, t := range labels.Ticks {
		labelled += min(1, len(t.Label))
	}
	a := opts.XAxis{
		Type: "value", Min: e.value(s, 0), Max: e.value(s, 1), SplitNumber: max(2, labelled),
		Name: s.Label, NameLocation: "middle", NameGap: int(labels.Depth + 5),
		AxisLine: &opts.AxisLine{Show: opts.Bool(false), OnZero: opts.Bool(false)},
		AxisTick: &opts.AxisTick{Show: opts.Bool(false)},
		SplitLine: &opts.SplitLine{
			Show: opts.Bool(e.Frame.Gridded), LineStyle: &opts.LineStyle{Color: canvas.Hex(canvas.Faint)},
		},
		AxisLabel: &opts.AxisLabel{
			Color: canvas.Hex(canvas.Ink), FontSize: int(labels.Style.Size), Margin: 5, Formatter: e.formatter(s),
			HideOverlap: opts.Bool(true), ShowMinLabel: opts.Bool(false), ShowMaxLabel: opts.Bool(false),
		},
	}
	switch {
	case len(s.Categories) > 0:
		a.MinInterval = 1
	case s.Zone != nil:
		if a.Type = "time"; s.Whole {
			a.MinInterval = float64((24 * time.Hour).Milliseconds())
		}
	case s.Log && e.NativeLog:
		a.Type = "log"
	case s.Log && s.Hi-s.Lo > 2, !s.Log && s.Whole:
		a.MinInterval = 1
	}
	return a
}

// The labels of ticks, which ECharts chooses anew as the reader zooms. Every
// date has a second line, so that any part of the axis can be read alone.
const (
	nameLabelJS = `names => v => names[v] ?? ''`
	dateLabelJS = `() => v => {
		const date = new Date(v), [, day, month, year] = date.toUTCString().split(' ');
		const clock = date.toISOString().slice(11, 23).replace(/(:00)?[.]000$/, '');
		const lines = clock == '00:00' ? [+day + ' ' + month, year] : [clock, +day + ' ' + month];
		return lines.join(String.fromCharCode(10));
	}`
	numberLabelJS = `({log, percent}) => v => {
		const n = +((log ? 10 ** v : v) * (percent ? 100 : 1)).toPrecision(log ? 2 : 12), size = Math.abs(n);
		return (n && (size < 1e-3 || size >= 1e7) ? n.toExponential() : n) + (percent ? '%' : '');
	}`
)

func (e Encoder) formatter(s *axes.Scale) types.FuncStr {
	type notation struct {
		Log     bool `json:"log"`
		Percent bool `json:"percent"`
	}
	switch {
	case len(s.Categories) > 0:
		return applied(nameLabelJS, s.Categories)
	case s.Zone != nil:
		return applied(dateLabelJS, nil)
	}
	return applied(numberLabelJS, notation{s.Log && !e.NativeLog, s.Percent})
}

// underscores keeps a text from holding "__f__", with which go-echarts marks the ends of a function.
var underscores = strings.NewReplacer("_", "%5F")

// applied returns the call of a function with an argument. That is
// percent-encoded, so that no text in it can be read as code.
func applied(function string, argument any) types.FuncStr {
	encoded, _ := json.Marshal(argument) // text and booleans always have a JSON form
	text := underscores.Replace(url.PathEscape(string(encoded)))
	return opts.FuncOpts("(" + function + ")(JSON.parse(decodeURIComponent('" + text + "')))")
}

// value returns what ECharts takes for a share of an axis, and nil for a gap.
func (e Encoder) value(s *axes.Scale, share float64) any {
	half := s.Hi/2 - s.Lo/2
	v := s.Lo + share*half + share*half
	if s.Zone != nil && canvas.Finite(v) {
		_, offset := time.Unix(int64(math.Round(v)), 0).In(s.Zone).Zone()
		v = math.Round(1000 * (v + float64(offset)))
	} else if s.Log && e.NativeLog {
		v = rounded(math.Pow(10, v), math.Pow(10, v))
	} else {
		v = rounded(v, half)
	}
	if !canvas.Finite(v) {
		return nil
	}
	return v
}

// rounded keeps the digits of v down to a ten-millionth of size, which is more than zooming shows.
func rounded(v, size float64) float64 {
	perUnit := math.Pow10(7 - int(math.Floor(math.Log10(size))))
	if r := math.Round(v*perUnit) / perUnit; canvas.Finite(r) {
		return r
	}
	return v
}

// values returns the x and y of each point in turn.
func (e Encoder) values(points ...canvas.Point) []any {
	values := make([]any, 0, 2*len(points))
	for _, p := range points {
		x, y := e.Frame.Shares(p)
		values = append(values, e.value(&e.Frame.X, x), e.value(&e.Frame.Y, y))
	}
	return values
}
