package display

import (
	"compress/gzip"
	"errors"
	"sync"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/echart"
)

// EChartsOption describes a chart to ECharts in the option types of go-echarts.
// It has the fields Title, XAxis, YAxis, Grid, Tooltip, DataZoom and Series.
type EChartsOption = echart.Option

// ECharts returns the interactive form of a chart or a heatmap, with its series
// thinned. Package [github.com/tnkit/tnkit/display/echarts] makes a
// go-echarts chart of it.
func (f Figure) ECharts() (EChartsOption, error) {
	c, err := f.chart()
	if err != nil {
		return EChartsOption{}, err
	}
	frame := c.layout(f.place())
	series, err := c.series(frame, true)
	option := echart.Encoder{Frame: frame, NativeLog: true}.Option(series)
	option.Title.Title, option.Series = f.title, series
	return option, err
}

// series returns the shapes of the chart's marks as ECharts takes them.
func (c *chart) series(f *axes.Frame, nativeLog bool) ([]echart.Series, error) {
	const mostLayers = 60 // more would not fit a tooltip
	const zoom = 4        // the reader can zoom in so far before thinning shows
	if len(c.marks) > mostLayers || c.hasForeign() {
		return nil, errors.New("a chart with more than 60 layers, or with a plotter of gonum's, cannot be interactive")
	}
	large := *f
	large.Area.W, large.Area.H = zoom*f.Area.W, zoom*f.Area.H
	v := view{&large, c, c.budget(interactiveBudget), zoom}
	encoder := echart.Encoder{Frame: &large, NativeLog: nativeLog}
	list := []echart.Series{}
	for _, m := range c.allMarks() {
		for _, shape := range m.shapes(v) {
			var ok bool
			if list, ok = encoder.Add(list, m.common().name, shape); !ok {
				return nil, errors.New("a heatmap of more than 15,000 filled cells cannot be interactive")
			}
		}
	}
	return list, nil
}

// html writes the picture of a chart, with the script that lays ECharts over it
// and the mark of a slider if it has those.
func (c *chart) html(out *page, f Figure) {
	variants := out.variants(f)
	var calls []call
	if f.interactive && out.canOverlay() {
		var overlay echart.Overlay
		var err error
		overlay.Series, err = c.series(c.layout(f.place()), false)
		for _, v := range variants {
			w, h := v.extent()
			view := echart.NewView(c.layout(v.place()), overlay.Series, v.place(), w, h)
			view.Media = v.media
			overlay.Views = append(overlay.Views, view)
		}
		if err == nil {
			calls = out.overlay(f, overlay)
		}
	}
	if calls == nil && out.times == nil {
		out.picture(f)
		return
	}
	out.hosted("tnkit-chart", func() {
		out.picture(f)
		for _, v := range variants {
			out.cursor(c, v)
		}
	}, calls...)
}

// canOverlay reports whether the page may find ECharts. A file has to carry it.
func (out *page) canOverlay() bool { return !out.standalone || packedECharts() != "" }

// overlay returns the call that makes the picture of f interactive, or none if
// its data is too large for the page. Where the script does not run or finds no
// ECharts, the picture stays.
func (out *page) overlay(f Figure, o echart.Overlay) []call {
	if !out.standalone {
		o.Source = echart.NotebookSource()
	}
	c, ok := newCall(echart.OverlayJS, o)
	allowed := out.allowance(f.extent())
	if out.standalone {
		allowed *= 3 // a file is not sent with every save of a notebook
	}
	if !ok || len(c.packed) > allowed {
		return nil
	}
	if out.standalone && !out.hasECharts {
		out.printf(`<script id="tnkit-echarts" type="text/plain">%s</script>`, packedECharts())
		out.hasECharts = true
	}
	return []call{c}
}

// packedECharts returns this machine's copy of ECharts as a page carries it, or "" if it has none.
var packedECharts = sync.OnceValue(func() string {
	if script := echart.Library(); script != nil {
		return pack(script, gzip.DefaultCompression)
	}
	return ""
})
