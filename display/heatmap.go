package display

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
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
	if err := cmp.Or(xErr, yErr, checkAxes(opts.Color)); err != nil {
		return Failure(err)
	}
	h := &heatmap{x: x, y: y, upward: opts.YValues != nil, angles: opts.Palette == Cyclic}
	values, gaps := h.pool(m)
	filled := float64(len(h.magnitudes(0))) / float64(len(h.cells))
	if min(rows, columns) > mostBlocks && filled < 0.02 { // scattered specks would be too small to see
		h.x.divide(mostBlocks / 3)
		h.y.divide(mostBlocks / 3)
		values, gaps = h.pool(m)
	}
	binary := values.lo == 0 && values.hi == 1 && !values.fractional
	if opts.Palette == Automatic && values.any && values.lo == 0 && (binary || filled < 0.5) {
		opts.Palette = Sparse
	}
	h.colors = newColorScale(opts.Color, opts.Palette, values)
	h.colors.gaps, h.colors.binary = gaps, binary && h.colors.lo == 0 && h.colors.hi == 1 && !opts.Color.Log && !opts.Color.Percent
	if c := opts.Color; c.Min == 0 && c.Max == 0 && !c.Log && c.Zone == nil && opts.Palette != Cyclic && h.colors.lo <= 0 && h.colors.hi >= 0 {
		h.colors.knee = h.knee(max(-values.lo, values.hi))
	}
	// Matrices of nodes by nodes, and small ones, have square cells.
	if ratio := float64(columns) / float64(rows); rows == columns && (opts.XValues == nil) == (opts.YValues == nil) ||
		opts.XValues == nil && opts.YValues == nil && ratio >= 0.5 && ratio <= 2 {
		h.aspect = ratio
	}
	return Figure{body: h}
}

type heatmap struct {
	x, y   side
	cells  []float64 // the blocks, row after row
	colors *colorScale
	upward bool
	angles bool
	blank  bool // cells without a value are white
	aspect float64
}

// side describes the rows or the columns of a heatmap.
type side struct {
	scale
	n, blocks int
	values    []float64
	groups    []group
}

// group is a run of rows or columns, between two shares of the axis.
type group struct {
	name     string
	from, to float64
}

func newSide(what string, n int, a Axis, values []float64, groups []string) (side, error) {
	for i, length := range []int{len(a.Categories), len(values), len(groups)} {
		if length != 0 && length != n {
			return side{}, fmt.Errorf("the heatmap has %d %s but %d %s for them", n, what, length, []string{"names", "coordinates", "groups"}[i])
		}
	}
	s := side{n: n, values: slices.Clone(values)}
	s.divide(mostBlocks)
	a.Min, a.Max, a.Log = 0, 0, false
	span := extent{lo: -0.5, hi: float64(n) - 0.5, any: true}
	if len(values) > 0 && len(a.Categories) == 0 {
		step := (values[n-1] - values[0]) / float64(n-1)
		even := step > 0 && finite(step)
		for i, v := range values {
			even = even && math.Abs(v-values[0]-float64(i)*step) <= 0.2*step // months and days differ a little
		}
		if even {
			span = extent{}
			span.add(values...)
			span.lo, span.hi = span.lo-step/2, span.hi+step/2
		} else {
			a.Categories = make([]string, n)
			for i, v := range values {
				a.Categories[i] = a.format(v)
			}
		}
	} else {
		a.Zone = nil
	}
	s.scale = newScale(a, span, 0)
	s.whole = s.whole || len(values) == 0
	for i, name := range groups {
		if i == 0 || name != groups[i-1] {
			s.groups = append(s.groups, group{name: name, from: float64(i) / float64(n)})
		}
		s.groups[len(s.groups)-1].to = float64(i+1) / float64(n)
	}
	return s, nil
}

const mostBlocks = 500

// divide parts the side into at most so many blocks.
func (s *side) divide(most int) { s.blocks = (s.n-1)/((s.n-1)/most+1) + 1 }

// block returns the block that holds row or column i.
func (s *side) block(i int) int { return i * s.blocks / s.n }

// pool fills the cells, and returns the range of the matrix and whether a block has no value.
func (h *heatmap) pool(m mat.Matrix) (values extent, gaps bool) {
	h.cells = slices.Repeat([]float64{math.NaN()}, h.x.blocks*h.y.blocks)
	visited := make([]int, len(h.cells))
	visit := func(i, j int, v float64) {
		k := h.y.block(i)*h.x.blocks + h.x.block(j)
		if visited[k]++; finite(v) {
			values.add(v)
			if math.IsNaN(h.cells[k]) || !h.angles && math.Abs(v) > math.Abs(h.cells[k]) {
				h.cells[k] = v
			}
		}
	}
	if sparse, ok := m.(mat.NonZeroDoer); ok {
		if sparse.DoNonZero(visit); h.angles {
			h.blank = true
			return values, false
		}
		for k, count := range visited {
			if count < h.y.members(k/h.x.blocks)*h.x.members(k%h.x.blocks) {
				if values.add(0); math.IsNaN(h.cells[k]) {
					h.cells[k] = 0
				}
			}
		}
	} else {
		for i := range h.y.n {
			for j := range h.x.n {
				visit(i, j, m.At(i, j))
			}
		}
	}
	return values, slices.ContainsFunc(h.cells, math.IsNaN)
}

// magnitudes returns the sizes of the cells that exceed floor.
func (h *heatmap) magnitudes(floor float64) (sizes []float64) {
	for _, v := range h.cells {
		if math.Abs(v) > floor {
			sizes = append(sizes, math.Abs(v))
		}
	}
	return sizes
}

// knee returns the knee of a colour scale that reaches peak, or 0 if a linear
// scale shows enough: a hundredth of the cells, or a quarter of those that are
// not zero. In a small matrix every strong cell shows.
func (h *heatmap) knee(peak float64) float64 {
	const small, visible = 60 * 60, 0.15
	strong := len(h.magnitudes(visible * peak))
	if len(h.cells) <= small || 100*strong >= len(h.cells) {
		return 0
	}
	sizes := h.magnitudes(1e-5 * peak) // rounding error stays blank
	if 4*strong >= len(sizes) || peak < 1e-290 {
		return 0
	}
	slices.Sort(sizes)
	// The stronger half is to show, but on no more than a twentieth of the picture.
	return sizes[len(sizes)-min(len(sizes)/2, len(h.cells)/20)] / 2
}

// first returns the first row or column of a block.
func (s *side) first(block int) int   { return (block*s.n + s.blocks - 1) / s.blocks }
func (s *side) members(block int) int { return s.first(block+1) - s.first(block) }

// names returns the labels of the groups, the largest first where they compete for room.
func (s *side) names(length float64, horizontal bool) (ticks []tick) {
	groups := slices.Clone(s.groups)
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.to-b.from, a.to-a.from) })
	for _, g := range groups {
		centre := (g.from + g.to) / 2
		if !slices.ContainsFunc(ticks, func(t tick) bool { return math.Abs(t.share-centre)*length < nameRoom(horizontal) }) {
			ticks = append(ticks, tick{share: centre, label: g.name})
		}
	}
	slices.SortFunc(ticks, func(a, b tick) int { return cmp.Compare(a.share, b.share) })
	return ticks
}

func (h *heatmap) size(given float64) (width, height float64) {
	if h.aspect > 0 {
		given = cmp.Or(given, 480)
		f := h.frame(box{w: given, h: max(given, 400)})
		across := max(40, given-f.margin[leftSide]-f.margin[rightSide])
		return 480, math.Ceil(min(across/h.aspect, 0.85*given) + f.margin[topSide] + f.margin[bottomSide])
	}
	return 480, 300
}

func (h *heatmap) describe() string {
	lo, hi := h.colors.ends()
	return fmt.Sprintf("Heatmap of %s, %s rows by %s columns, on a scale from %s to %s",
		cmp.Or(h.colors.Label, "a matrix"), Format(h.y.n), Format(h.x.n), Format(lo), Format(hi))
}

func (h *heatmap) frame(b box) *frame {
	f := &frame{x: h.x.scale, y: h.y.scale, colors: h.colors, downward: !h.upward, aspect: h.aspect}
	if h.x.groups != nil {
		f.xNames = h.x.names
	}
	if h.y.groups != nil {
		f.yNames = h.y.names
	}
	f.layout(b)
	return f
}

// palette returns the colours of the levels, and then that of cells without a value.
func (h *heatmap) palette() color.Palette {
	colors := h.colors.palette.colors()
	if h.blank {
		colors[levels] = paper
	}
	return colors
}

// level returns the place of a value's colour among those of the palette.
func (h *heatmap) level(v float64) int {
	if math.IsNaN(v) {
		return levels
	}
	return level(h.colors.share(v))
}

func (h *heatmap) draw(p *pen, b box) {
	f := h.frame(b)
	img := image.NewPaletted(image.Rect(0, 0, h.x.blocks, h.y.blocks), h.palette())
	for k, v := range h.cells {
		if h.upward {
			k = (h.y.blocks-1-k/h.x.blocks)*h.x.blocks + k%h.x.blocks
		}
		img.Pix[k] = uint8(h.level(v))
	}
	p.image(f.area, img)
	var borders [][]point
	const mostBorders = 60
	for i := 1; i < len(h.x.groups) && len(h.x.groups) <= mostBorders; i++ {
		borders = append(borders, []point{f.place(h.x.groups[i].from, 0), f.place(h.x.groups[i].from, 1)})
	}
	for i := 1; i < len(h.y.groups) && len(h.y.groups) <= mostBorders; i++ {
		borders = append(borders, []point{f.place(0, h.y.groups[i].from), f.place(1, h.y.groups[i].from)})
	}
	p.stroke(lineStyle{color: Gray, width: 0.7}, borders...)
	f.draw(p, b)
}
