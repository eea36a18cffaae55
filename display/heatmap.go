package display

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/geometry"
)

// HeatmapOptions holds the settings of [Heatmap]. The zero value draws a matrix
// as it is written, with row 0 at the top.
type HeatmapOptions struct {
	// X and Y label the columns and the rows; their Categories name each one.
	// They always span the matrix, so they take no limits and no logarithm.
	X, Y Axis
	// XValues and YValues are the coordinates of the columns and the rows, in
	// ascending order. With YValues, row 0 is at the bottom. Unevenly spaced
	// values are shown as names.
	XValues, YValues []float64
	// Color is the axis of the colour bar.
	Color   Axis
	Palette Palette
	// RowGroups and ColumnGroups name the group of each row and column. A line
	// is drawn where the group changes, and groups are labelled instead of rows.
	RowGroups, ColumnGroups []string
}

// Heatmap draws a matrix as coloured cells. Cells that are NaN or infinite are gray.
//
// Where a few strong cells would leave a large matrix almost blank, as in most
// contact networks, the colour bar turns logarithmic on both sides of zero.
// Limits on the Color axis keep it linear.
//
// A matrix with more than 500 rows or columns is pooled in blocks, each of which
// shows its value of greatest magnitude, so that a lone link stays visible. If
// m is a [mat.NonZeroDoer], only its non-zero entries are visited; with the
// [Cyclic] palette the others stay blank, since an absent link has no angle.
func Heatmap(m mat.Matrix, opts HeatmapOptions) Figure {
	if isNil(m) {
		return failuref("a heatmap needs a matrix, not nil")
	}
	rows, columns := m.Dims()
	if rows <= 0 || columns <= 0 {
		return failuref("a heatmap needs at least one cell, but the matrix is %d × %d", rows, columns)
	}
	x, xErr := newSide("columns", columns, opts.X, opts.XValues, opts.ColumnGroups)
	y, yErr := newSide("rows", rows, opts.Y, opts.YValues, opts.RowGroups)
	if err := cmp.Or(xErr, yErr, axes.Check(opts.Color)); err != nil {
		return Failure(err)
	}
	h := &cells{x: x, y: y, angles: opts.Palette == Cyclic}
	values := h.pool(m)
	filled := float64(len(h.magnitudes(0))) / float64(len(h.values))
	const speckled = 0.02 // a share of filled blocks below which they would be lone pixels, too small to see
	if min(rows, columns) > mostBlocks && filled < speckled {
		h.x.divide(mostBlocks / 3)
		h.y.divide(mostBlocks / 3)
		values = h.pool(m)
	}
	h.chooseColors(values, filled, opts)

	frame := axes.Frame{X: h.x.Scale, Y: h.y.Scale, Colors: h.colors, Downward: opts.YValues == nil}
	// Matrices of nodes by nodes have square cells, and so have those without coordinates that are about square.
	ratio, plain := float64(columns)/float64(rows), opts.XValues == nil && opts.YValues == nil
	if rows == columns && (opts.XValues == nil) == (opts.YValues == nil) || plain && ratio >= 0.5 && ratio <= 2 {
		frame.Aspect = ratio
	}
	return Figure{body: &chart{axes: Axes{X: h.x.Axis, Y: h.y.Axis}, cells: h, frame: frame}}
}

// cells is the mark of a matrix.
type cells struct {
	implicit
	x, y   side
	values []float64 // of the blocks, row after row
	colors *axes.ColorScale
	angles bool // the values are phases, so none is greater than another
	blank  bool // blocks without a value are white, as absent links
}

// pool fills the blocks, and returns the range of the matrix.
func (h *cells) pool(m mat.Matrix) (values canvas.Extent) {
	h.values = slices.Repeat([]float64{math.NaN()}, h.x.blocks*h.y.blocks)
	visited := make([]int, len(h.values))
	visit := func(i, j int, v float64) {
		k := h.y.block(i)*h.x.blocks + h.x.block(j)
		visited[k]++
		if !canvas.Finite(v) {
			return
		}
		values.Add(v)
		if math.IsNaN(h.values[k]) || !h.angles && math.Abs(v) > math.Abs(h.values[k]) {
			h.values[k] = v
		}
	}
	sparse, ok := m.(mat.NonZeroDoer)
	if !ok {
		for i := range h.y.n {
			for j := range h.x.n {
				visit(i, j, m.At(i, j))
			}
		}
		return values
	}
	sparse.DoNonZero(visit)
	h.blank = h.angles
	for k, count := range visited {
		if hasZeros := count < h.y.members(k/h.x.blocks)*h.x.members(k%h.x.blocks); hasZeros && !h.blank {
			values.Add(0)
			if math.IsNaN(h.values[k]) {
				h.values[k] = 0
			}
		}
	}
	return values
}

// chooseColors settles the colour scale of a matrix in which a share of the blocks is filled.
func (h *cells) chooseColors(values canvas.Extent, filled float64, opts HeatmapOptions) {
	binary := values.Lo == 0 && values.Hi == 1 && !values.Fractional
	if opts.Palette == Automatic && values.Any && values.Lo == 0 && (binary || filled < 0.5) {
		opts.Palette = Sparse
	}
	data := axes.Data{Axis: opts.Color}
	data.Add(values.Lo, values.Hi) // among dates, these tell whether the ticks need hours
	data.Extent = values
	c := data.ColorScale(opts.Palette)
	c.Gaps = !h.blank && slices.ContainsFunc(h.values, math.IsNaN)
	c.Binary = binary && c.Lo == 0 && c.Hi == 1 && !c.Log && !c.Percent
	automatic := c.Min == 0 && c.Max == 0 && !c.Log && c.Zone == nil && !h.angles
	if automatic && c.Lo <= 0 && c.Hi >= 0 {
		c.Knee = h.knee(max(-values.Lo, values.Hi))
	}
	h.colors = c
}

// magnitudes returns the sizes of the blocks that exceed floor.
func (h *cells) magnitudes(floor float64) (sizes []float64) {
	for _, v := range h.values {
		if math.Abs(v) > floor {
			sizes = append(sizes, math.Abs(v))
		}
	}
	return sizes
}

// knee returns the knee of a colour scale that reaches peak, or 0 if a linear
// scale shows enough: a hundredth of the cells, or a quarter of those that are
// not zero.
func (h *cells) knee(peak float64) float64 {
	const (
		small         = 60 * 60 // cells, each large enough to show by itself
		visible       = 0.15    // the share of the peak from which a colour stands out from that of zero
		roundingError = 1e-5    // the share of the peak below which a cell stays blank
		leastPeak     = 1e-290  // below it, the logarithms of the scale would underflow
	)
	strong := len(h.magnitudes(visible * peak))
	if len(h.values) <= small || 100*strong >= len(h.values) {
		return 0
	}
	sizes := h.magnitudes(roundingError * peak)
	if 4*strong >= len(sizes) || peak < leastPeak {
		return 0
	}
	slices.Sort(sizes)
	// The knee lies below the larger half of the cells that are not zero. Where those would
	// cover over a twentieth of the picture, it lies below the largest twentieth.
	return sizes[len(sizes)-min(len(sizes)/2, len(h.values)/20)] / 2
}

// size is that of the heatmap c at a given width, or at its own if that is zero.
func (h *cells) size(c *chart, given float64) (width, height float64) {
	if c.frame.Aspect == 0 {
		return chartWidth, chartHeight
	}
	given = cmp.Or(given, chartWidth)
	m := c.layout(canvas.Rect(0, 0, given, max(given, 400))).Margin
	across := max(40, given-m[axes.Left]-m[axes.Right])
	return chartWidth, math.Ceil(min(across/c.frame.Aspect, 0.85*given) + m[axes.Top] + m[axes.Bottom])
}

func (h *cells) describe() string {
	lo, hi := h.colors.Ends()
	return fmt.Sprintf("Heatmap of %s, %s rows by %s columns, on a scale from %s to %s",
		cmp.Or(h.colors.Label, "a matrix"), Format(h.y.n), Format(h.x.n), Format(lo), Format(hi))
}

func (h *cells) extend(r *ranges) {
	r.x.Add(h.x.Lo, h.x.Hi)
	r.y.Add(h.y.Lo, h.y.Hi)
}

func (h *cells) shapes(v view) []geometry.Shape {
	block := func(pixel int) int { // the image's rows run from the top
		if v.Downward {
			return pixel
		}
		return (h.y.blocks-1-pixel/h.x.blocks)*h.x.blocks + pixel%h.x.blocks
	}
	palette, empty := h.colors.Levels(), 0.0
	if h.blank {
		palette[len(palette)-1] = canvas.Paper
	}
	if h.blank || h.colors.Gaps && 2*len(h.magnitudes(-1)) < len(h.values) { // most blocks have no value
		empty = math.NaN()
	}
	img := image.NewPaletted(image.Rect(0, 0, h.x.blocks, h.y.blocks), palette)
	for pixel := range img.Pix {
		img.Pix[pixel] = h.colors.Level(h.values[block(pixel)])
	}
	matrix := geometry.Cells{
		Box:   geometry.Between(v.At(h.x.Lo, h.y.Lo), v.At(h.x.Hi, h.y.Hi)),
		Image: img,
		Empty: func(pixel int) bool { return cmp.Compare(h.values[block(pixel)], empty) == 0 },
		Hover: geometry.Hover{Text: func(pixel int) string { return h.hover(block(pixel)) }},
	}
	borders := geometry.Path{Style: canvas.LineStyle{Color: Gray, Width: 0.7}}
	for _, x := range h.x.borders() {
		borders.Points = append(borders.Points, v.At(x, h.y.Lo), v.At(x, h.y.Hi), gap)
	}
	for _, y := range h.y.borders() {
		borders.Points = append(borders.Points, v.At(h.x.Lo, y), v.At(h.x.Hi, y), gap)
	}
	return []geometry.Shape{matrix, borders}
}

// hover describes block k.
func (h *cells) hover(k int) string {
	row, column := cmp.Or(h.y.Label, "Row"), cmp.Or(h.x.Label, "Column")
	if row == column {
		row, column = "Row", "Column"
	}
	value := cmp.Or(h.colors.Label, "Value")
	if len(h.values) < h.x.n*h.y.n && !h.angles {
		value += ", at its strongest"
	}
	return lines(row+": "+h.y.describe(k/h.x.blocks), column+": "+h.x.describe(k%h.x.blocks),
		value+": "+h.colors.Format(h.values[k]))
}
