// Package echarts hands out the charts of package display as go-echarts charts.
//
// It stands apart because go-echarts' charts are slow to link, and every cell links package display.
package echarts

import (
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/display/internal/echart"
)

// Chart returns a chart or a heatmap as a new go-echarts chart. Add series or
// change its options, and then give it to [display.Show] or [display.From], or
// use its own Render.
//
// Both axes hold values, so a point is a pair of x and y. A category is its
// position, and a date is the milliseconds that its zone's clock shows. The
// name of a point is the text that hovering shows. A heatmap has no colour bar.
func Chart(f display.Figure) (*charts.Line, error) {
	option, err := f.ECharts()
	if err != nil {
		return nil, err
	}
	option.XAxis.Name, option.YAxis.Name = inert(option.XAxis.Name), inert(option.YAxis.Name)
	option.Title.Title = inert(option.Title.Title)
	chart := charts.NewLine()
	chart.SetGlobalOptions(
		charts.WithXAxisOpts(option.XAxis), charts.WithYAxisOpts(option.YAxis),
		charts.WithTooltipOpts(option.Tooltip), charts.WithDataZoomOpts(option.DataZoom...),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(true), Top: "28"}),
		charts.WithTitleOpts(option.Title), charts.WithAnimation(false))
	v := visitor{origin: f, own: map[string]echart.Series{}}
	for _, s := range option.Series {
		for i := range s.Data {
			s.Data[i].Name = inert(s.Data[i].Name)
		}
		v.own[s.ID] = s
		chart.MultiSeries = append(chart.MultiSeries, charts.SingleSeries{
			Id: s.ID, Name: inert(s.Name), Type: s.Type, Color: s.Color, Step: s.Step, Data: s.Data,
			Symbol: s.Symbol, SymbolSize: s.SymbolSize, ShowSymbol: s.ShowSymbol, RenderItem: s.RenderItem,
			LineStyle: s.LineStyle, ItemStyle: s.ItemStyle, Label: s.Label, LabelLayout: s.LabelLayout,
		})
	}
	chart.Accept(v)
	return chart, nil
}

// inert puts an invisible word joiner wherever go-echarts' Render would let a
// text end its script or pass for a function.
var inert = strings.NewReplacer("<", "<"+echart.Joiner, "__f__", "__"+echart.Joiner+"f__").Replace

// visitor adds the settings for which go-echarts has no field.
type visitor struct {
	charts.BaseConfigurationVisitor
	origin display.Figure
	own    map[string]echart.Series // the series that it had, by id
}

// Visit also notes the figure, which [display.From] draws where scripts do not run.
func (v visitor) Visit(option map[string]any) {
	option["useUTC"], option[echart.OriginKey] = true, v.origin
}

func (v visitor) VisitSeriesOpt(list charts.MultiSeries) any {
	type extended struct {
		charts.SingleSeries
		echart.Extras
		Tooltip *opts.Tooltip `json:"tooltip,omitempty"` // go-echarts' own has no Show
	}
	series := make([]any, len(list))
	for i, s := range list {
		series[i] = s
		if own, ok := v.own[s.Id]; ok {
			series[i] = extended{s, own.Extras, own.Tooltip}
		}
	}
	return series
}
