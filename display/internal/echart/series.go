package echart

import (
	"cmp"
	"image/color"
	"strconv"

	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/go-echarts/go-echarts/v2/types"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/geometry"
)

// Series has the fields of go-echarts' SingleSeries that shapes need. The name
// of each item is the text that hovering shows.
type Series struct {
	ID          string            `json:"id"`
	Name        string            `json:"name,omitempty"`
	Type        string            `json:"type"`
	Color       string            `json:"color,omitempty"`
	Step        any               `json:"step,omitempty"`
	Symbol      string            `json:"symbol,omitempty"`
	SymbolSize  any               `json:"symbolSize,omitempty"`
	ShowSymbol  types.Bool        `json:"showSymbol,omitempty"`
	RenderItem  types.FuncStr     `json:"renderItem,omitempty"`
	LineStyle   *opts.LineStyle   `json:"lineStyle,omitempty"`
	ItemStyle   *opts.ItemStyle   `json:"itemStyle,omitempty"`
	Label       *opts.Label       `json:"label,omitempty"`
	LabelLayout *opts.LabelLayout `json:"labelLayout,omitempty"`
	Tooltip     *opts.Tooltip     `json:"tooltip,omitempty"`
	Data        []opts.CustomData `json:"data"`
	Extras

	along      bool // its items follow the x axis
	fullHeight bool // its items span the y axis, which then has nothing to zoom
}

// Extras are the settings of a series for which go-echarts has no field.
type Extras struct {
	Z           int  `json:"z"`
	Clip        bool `json:"clip"`
	Silent      bool `json:"silent,omitempty"`
	Progressive int  `json:"progressive"` // 0 draws all items at once

}

// IDPrefix begins the id of every series that is made here.
const IDPrefix = "tnkit-"

// Joiner is the invisible character that keeps texts in a go-echarts chart from being read as code.
const Joiner = "\u2060"

// OriginKey is the key under which the option of a go-echarts chart holds the figure that it was made of.
const OriginKey = "tnkitOrigin"

// mostCells is how many cells that are not empty an interactive matrix may
// have. ECharts takes about a second to draw so many.
const mostCells = 15_000

// Add appends the series of a shape, under the name of its mark. It reports
// false if the shape is too large.
func (e Encoder) Add(list []Series, name string, shape geometry.Shape) ([]Series, bool) {
	add := func(s Series, hover geometry.Hover) {
		if len(s.Data) == 0 {
			return
		}
		s.ID, s.Name, s.along = IDPrefix+strconv.Itoa(len(list)), name, hover.Along
		s.Extras = Extras{Z: 2 + len(list), Clip: true, Silent: hover.Text == nil}
		if s.Silent {
			s.Tooltip = &opts.Tooltip{Show: opts.Bool(false)}
		}
		for i := 0; hover.Text != nil && i < len(s.Data); i++ {
			s.Data[i].Name = hover.Text(i)
		}
		list = append(list, s)
	}
	switch shape := shape.(type) {
	case geometry.Path:
		add(e.path(shape), shape.Hover)
	case geometry.Markers:
		add(e.markers(shape), shape.Hover)
	case geometry.Boxes:
		add(e.boxes(shape), shape.Hover)
	case geometry.Polygons:
		add(e.polygons(shape), geometry.Hover{})
		add(e.markers(geometry.Markers{At: shape.Anchors, Color: shape.Color}), shape.Hover)
	case geometry.Labels:
		add(e.labels(shape), geometry.Hover{})
	case geometry.Cells:
		ground, cells, numbers := e.cells(shape)
		if len(numbers) > mostCells {
			return nil, false
		}
		add(ground, geometry.Hover{})
		add(cells, geometry.Hover{Text: func(i int) string { return shape.Hover.Text(numbers[i]) }})
	}
	return list, true
}

func (e Encoder) items(points []canvas.Point) []opts.CustomData {
	items := make([]opts.CustomData, len(points))
	for i, p := range points {
		items[i].Value = e.values(p)
	}
	return items
}

// css returns a colour with its opacity.
func css(c color.Color) string {
	if alpha := canvas.NRGBA(c).A; alpha != 0xff {
		return canvas.Hex(c) + strconv.FormatInt(0x100+int64(alpha), 16)[1:]
	}
	return canvas.Hex(c)
}

func (e Encoder) path(p geometry.Path) Series {
	s := Series{Type: "line", Color: css(p.Style.Color), Data: e.items(p.Points)}
	s.Symbol, s.SymbolSize, s.ShowSymbol = "circle", 5, opts.Bool(false)
	s.LineStyle = &opts.LineStyle{Width: float32(p.Style.Width)}
	if p.Style.Dash != nil {
		s.LineStyle.Type = "dashed"
	}
	if p.Step {
		s.Step = "end"
	}
	return s
}

func symbol(m geometry.Markers) string {
	switch {
	case m.Floor:
		return "path://M0 0L8 0L4 7Z"
	case m.Shape == canvas.Cross:
		return "path://M1 0L5 4L9 0L10 1L6 5L10 9L9 10L5 6L1 10L0 9L4 5L0 1Z"
	case m.Shape == canvas.Ring: // the inner circle runs the other way, and is a hole
		return "path://M0 9A9 9 0 1 1 18 9A9 9 0 1 1 0 9M2 9A7 7 0 1 0 16 9A7 7 0 1 0 2 9"
	case m.Shape == canvas.Square:
		return "rect"
	case m.Shape == canvas.Triangle:
		return "triangle"
	case m.Shape == canvas.Diamond:
		return "diamond"
	}
	return "circle"
}

func (e Encoder) markers(m geometry.Markers) Series {
	s := Series{Type: "scatter", Color: css(m.Color), Symbol: symbol(m), SymbolSize: m.Size, Data: e.items(m.At)}
	s.ItemStyle = &opts.ItemStyle{Opacity: opts.Float(1)}
	if m.Floor {
		s.SymbolSize = 8
	}
	for i, c := range m.Colors {
		s.Data[i].ItemStyle = &opts.ItemStyle{Color: css(c)}
	}
	return s
}

func (e Encoder) labels(labels geometry.Labels) Series {
	s := Series{Type: "scatter", Color: "transparent", LabelLayout: &opts.LabelLayout{HideOverlap: opts.Bool(true)}}
	s.ItemStyle = &opts.ItemStyle{Opacity: opts.Float(1)}
	s.Label = &opts.Label{
		Show: opts.Bool(true), Formatter: "{b}", Position: "top",
		Color: canvas.Hex(canvas.Ink), FontSize: float32(canvas.LabelStyle.Size),
	}
	for _, l := range labels {
		if l.Text != "" && e.Frame.Shows(l.At) {
			s.Data = append(s.Data, opts.CustomData{Name: l.Text, Value: e.values(l.At)})
		}
	}
	return s
}

// boxJS draws an item whose values are its anchor and two opposite corners.
const boxJS = `(_, api) => {
	const [x, y] = api.coord([api.value(2), api.value(3)]), [right, bottom] = api.coord([api.value(4), api.value(5)]);
	const shape = {x, y, width: Math.max(right - x, 1), height: bottom - y};
	return {type: 'rect', shape, style: {fill: api.visual('color')}};
}`

func (e Encoder) box(anchor canvas.Point, b canvas.Box) opts.CustomData {
	return opts.CustomData{Value: e.values(anchor, canvas.Pt(b.X, b.Y), canvas.Pt(b.Right(), b.Bottom()))}
}

func (e Encoder) boxes(boxes geometry.Boxes) Series {
	s := Series{Type: "custom", Color: css(boxes.Color), RenderItem: opts.FuncOpts(boxJS)}
	for i, b := range boxes.Boxes {
		anchor := b.Centre()
		if boxes.Anchors != nil {
			anchor = boxes.Anchors[i]
		}
		s.Data = append(s.Data, e.box(anchor, b))
	}
	s.fullHeight = boxes.Anchors == nil && boxes.Hover.Text != nil
	return s
}

// cells returns one box in the colour of the empty cells, and a box for each other cell with its number.
func (e Encoder) cells(c geometry.Cells) (ground, cells Series, numbers []int) {
	styles := make([]*opts.ItemStyle, len(c.Image.Palette))
	var empty color.Color
	cells = Series{Type: "custom", RenderItem: opts.FuncOpts(boxJS)}
	for i, level := range c.Image.Pix {
		if c.Empty(i) {
			empty = c.Image.Palette[level]
			continue
		}
		if numbers = append(numbers, i); len(numbers) > mostCells {
			break
		}
		if styles[level] == nil {
			styles[level] = &opts.ItemStyle{Color: css(c.Image.Palette[level])}
		}
		item := e.box(c.Cell(i).Centre(), c.Cell(i))
		item.ItemStyle = styles[level]
		cells.Data = append(cells.Data, item)
	}
	return e.boxes(geometry.Boxes{Boxes: []canvas.Box{c.Box}, Color: cmp.Or(empty, canvas.Paper)}), cells, numbers
}

// polygonJS draws item i as ring i of its argument, which lists x and y in turn.
const polygonJS = `rings => (item, api) => {
	const ring = rings[item.dataIndex], points = [];
	for (let i = 0; i < ring.length; i += 2) points.push(api.coord(ring.slice(i, i + 2)));
	return {type: 'polygon', shape: {points}, style: {fill: api.visual('color')}};
}`

func (e Encoder) polygons(p geometry.Polygons) Series {
	s, rings := Series{Type: "custom", Color: css(p.Color)}, [][]any{}
	for _, ring := range p.Rings {
		rings = append(rings, e.values(ring...))
		s.Data = append(s.Data, opts.CustomData{Value: e.values(ring[0])})
	}
	s.RenderItem = applied(polygonJS, rings)
	return s
}
