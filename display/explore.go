package display

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/go-echarts/go-echarts/v2/opts"
)

type object = map[string]any

func (c *chart) explore(b box, w, h float64) any {
	f := c.frame(b)
	if len(c.series) > 60 {
		return nil
	}
	// Thin for a wider frame, so that zooming in has something to reveal.
	wide := *f
	wide.area.w, wide.area.h = 2*f.area.w, 2*f.area.h
	budget := c.budget(6000)
	var list []object
	for _, s := range c.series {
		list = append(list, c.exploreSeries(&wide, s, budget))
	}
	scattered := slices.ContainsFunc(c.series, func(s series) bool { return s.kind == pointsKind || !ascending(s.x) })
	return f.explore(b, w, h, list, scattered)
}

// explore lists the cells that are not zero, to be laid on the colour of zero.
func (h *heatmap) explore(b box, width, height float64) any {
	const mostCells = 15_000 // no more could fit an output
	data, ground := [][]any{}, 0.0
	if h.blank {
		ground = math.NaN()
	}
	for k, v := range h.cells {
		if cmp.Compare(v, ground) != 0 {
			data = append(data, []any{k % h.x.blocks, k / h.x.blocks, h.level(v), h.colors.format(v)})
		}
		if len(data) > mostCells || len(h.cells) != h.x.n*h.y.n {
			return nil
		}
	}
	var colors []string
	for _, c := range h.palette() {
		colors = append(colors, hex(c))
	}
	f := h.frame(b)
	f.x, f.y = h.x.named(), h.y.named()
	return f.explore(b, width, height, []object{{"type": "custom", "clip": true, "progressive": 0, "data": data,
		"name": cmp.Or(h.colors.Label, "Value"), "colors": colors, "ground": colors[h.level(ground)]}}, true)
}

// named returns an axis with a name for each row or column.
func (s *side) named() scale {
	names := make([]string, s.n)
	for i := range names {
		if names[i] = s.format(float64(i)); len(s.values) > 0 && len(s.Categories) == 0 {
			names[i] = s.format(s.values[i])
		}
	}
	for _, g := range s.groups { // what follows a tab shows only on hover
		for i := math.Round(g.from * float64(s.n)); i < math.Round(g.to*float64(s.n)); i++ {
			names[int(i)] += "\t(" + g.name + ")"
		}
	}
	return newScale(Axis{Label: s.Label, Categories: names}, extent{}, 0)
}

// explore describes series to ECharts, in the very frame of their picture.
// Where go-echarts's option types would omit a zero, plain objects stand in.
// Scattered data is zoomed along both axes, and hovered point by point.
func (f *frame) explore(b box, w, h float64, list []object, scattered bool) any {
	zoom := []opts.DataZoom{{Type: "inside", XAxisIndex: 0, FilterMode: "none"}}
	tooltip := opts.Tooltip{Trigger: "axis", TriggerOn: "mousemove"}
	if scattered {
		tooltip.Trigger = "item"
		zoom = append(zoom, opts.DataZoom{Type: "inside", YAxisIndex: 0, FilterMode: "none"})
	}
	covered := box{0, f.area.y - 6, w, b.bottom() - f.area.y + 6}
	if f.colors != nil {
		covered.w = f.area.right() + barGap - 1
	}
	x, y := f.x.explore(f.xTicks, f.below+5), f.y.explore(f.yTicks, f.left+5)
	y["inverse"] = f.downward
	if len(f.y.Categories) > 0 {
		y["axisLabel"] = object{"overflow": "truncate", "width": f.left}
	}
	if f.slanted {
		x["axisLabel"] = object{"overflow": "truncate", "width": (f.below - 8) * math.Sqrt2, "rotate": 45}
	}
	return object{"width": w, "height": h, "top": 0, "option": object{
		"animation": false,
		"useUTC":    true,
		"textStyle": opts.TextStyle{FontFamily: "Liberation Sans,Arial,Helvetica,sans-serif"},
		"graphic": object{"type": "rect", "z": -10, "silent": true, "style": object{"fill": hex(paper)},
			"shape": object{"x": covered.x, "y": covered.y, "width": covered.w, "height": covered.h}},
		"grid": object{"show": true, "borderColor": hex(axisLine.color), "z": 1,
			"left": math.Round(f.area.x), "top": math.Round(f.area.y), "width": math.Round(f.area.w), "height": math.Round(f.area.h)},
		"xAxis":       x,
		"yAxis":       y,
		"series":      list,
		"tooltip":     tooltip,
		"dataZoom":    zoom,
		"axisPointer": object{"zlevel": 1},
		"toolbox": object{"zlevel": 1, "top": 0, "right": 2, "itemSize": 11, "itemGap": 6, "feature": object{
			"dataZoom": object{"filterMode": "none", "title": object{"zoom": "Drag to zoom, or use Ctrl and the wheel", "back": "Zoom back"}}}},
	}}
}

func (s *scale) explore(ticks []tick, nameGap float64) object {
	lo, hi := s.ends()
	axis := object{"type": "value", "min": s.encode(lo), "max": s.encode(hi), "splitNumber": max(2, labelled(ticks)),
		"name": s.Label, "nameLocation": "middle", "nameGap": nameGap, "nameTextStyle": opts.TextStyle{Color: hex(ink)},
		"percent": s.Percent, "axisLine": object{"show": false, "onZero": false}, "axisTick": object{"show": false},
		"splitLine": opts.SplitLine{Show: opts.Bool(true), LineStyle: &opts.LineStyle{Color: hex(faint)}}}
	switch {
	case len(s.Categories) > 0:
		axis["names"], axis["minInterval"] = s.Categories, 1
	case s.Log:
		if axis["log"] = true; s.floored {
			axis["floor"] = s.encode(0)
		}
		if s.hi-s.lo > 2 {
			axis["minInterval"] = 1
		}
	case s.Zone != nil:
		axis["type"] = "time"
	case s.whole:
		axis["minInterval"] = 1
	}
	return axis
}

// encode returns a value as ECharts takes it: null for a gap, the time on the
// zone's clock in milliseconds, or a number or its logarithm with the digits
// that zooming needs.
func (s *scale) encode(v float64) any {
	switch {
	case !finite(v):
		return nil
	case s.Zone != nil:
		_, offset := time.Unix(int64(v), 0).In(s.Zone).Zone()
		return math.Round(1000 * (v + float64(offset)))
	case s.Log && v <= 0:
		v = s.lo
	case s.Log:
		v = math.Log10(v)
	}
	digits := 8 + int(min(9, max(0, math.Log10(max(-s.lo, s.hi)/(s.hi-s.lo)))))
	if v != math.Trunc(v) {
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	}
	return v
}

func (c *chart) exploreSeries(f *frame, s series, budget int) object {
	pair := func(x, y float64) []any { return []any{f.x.encode(x), f.y.encode(y)} }
	data := [][]any{}
	out := object{"name": s.name, "color": hex(s.color), "clip": true, "type": "custom"}
	switch s.kind {
	case pointsKind:
		for _, i := range thinPoints(f, s.x, s.y, max(budget/3, 8)) {
			fill, note := "", ""
			if len(s.labels) > 0 {
				note = s.labels[i]
			}
			if len(s.values) > 0 {
				fill = hex(f.colors.color(s.values[i]))
				note = joinFilled("\n", note, cmp.Or(f.colors.Label, "Value")+": "+f.colors.format(s.values[i]))
			}
			item := pair(s.x[i], s.y[i])
			if fill+note != "" {
				item = append(item, nil, fill, note)
			}
			data = append(data, item)
		}
		style := object{"opacity": float64(nrgba(s.color).A) / 0xff}
		if s.shape == Ring {
			style["color"], style["borderColor"], style["borderWidth"] = "transparent", hex(s.color), 1.3
		}
		out["type"], out["symbolSize"], out["itemStyle"], out["z"] = "scatter", s.size, style, 4
		out["symbol"] = cmp.Or(map[Shape]string{Square: "rect", Triangle: "triangle", Diamond: "diamond",
			Cross: "path://M1 0L5 4L9 0L10 1L6 5L10 9L9 10L5 6L1 10L0 9L4 5L0 1Z"}[s.shape], "circle")
	case barsKind:
		kept, _ := c.thinBars(f, s, budget/2)
		for _, i := range kept {
			if finite(s.x[i]) && finite(s.y[i]) {
				data = append(data, append(pair(s.x[i], s.y[i]), f.y.encode(s.base[i])))
			}
		}
		width := 0.8 / float64(c.lanes)
		out["lane"], out["pitch"] = []float64{float64(s.lane)*width - 0.4, width}, c.pitch
		if f.x.Zone != nil {
			out["pitch"] = 1000 * c.pitch
		}
	case bandKind:
		x, low, high := thinBand(f, s, budget/3)
		outlines := [][][]any{}
		for _, run := range bandRuns(x, low, high) {
			var upper, lower [][]any
			for i := run[0]; i < run[1]; i++ {
				data = append(data, append(pair(x[i], high[i]), f.y.encode(low[i])))
				upper, lower = append(upper, pair(x[i], high[i])), append(lower, pair(x[i], low[i]))
			}
			slices.Reverse(lower)
			outlines = append(outlines, append(upper, lower...))
		}
		out["outlines"] = outlines
	default:
		left, right := f.x.ends()
		bottom, top := f.y.ends()
		switch s.kind {
		case hLineKind:
			s.x, s.y, s.guide = []float64{left, right}, []float64{s.y[0], s.y[0]}, true
		case vLineKind:
			s.x, s.y, s.guide = []float64{s.x[0], s.x[0]}, []float64{bottom, top}, true
		}
		for _, i := range thinLine(f, s.x, s.y, budget) {
			data = append(data, pair(s.x[i], s.y[i]))
		}
		line := opts.LineStyle{Width: float32(s.size)}
		if s.dashed {
			line.Type = "dashed"
		}
		// A point between two gaps shows only by its marker.
		marked := s.markers && len(data) <= int(f.area.w/8) || !s.guide && hasLonePoint(data)
		out["type"], out["lineStyle"], out["symbol"], out["symbolSize"], out["showSymbol"] = "line", line, "circle", 5, marked
		if s.step {
			out["step"] = "end"
		}
		if s.guide {
			out["silent"], out["tooltip"], out["symbol"] = true, opts.Tooltip{Show: opts.Bool(false)}, "none"
		}
	}
	out["data"] = data
	return out
}

func hasLonePoint(data [][]any) bool {
	present := func(i int) bool { return i >= 0 && i < len(data) && data[i][0] != nil && data[i][1] != nil }
	for i := range data {
		if present(i) && !present(i-1) && !present(i+1) {
			return true
		}
	}
	return false
}
