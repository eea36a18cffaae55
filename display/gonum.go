package display

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"sync/atomic"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// pixelsPerPoint relates the two units of length.
const pixelsPerPoint = 96.0 / 72

// fromGonum makes a figure of a function that draws on a gonum canvas.
func fromGonum(paint func(draw.Canvas)) (f Figure) {
	defer func() { // gonum/plot panics on data that it cannot draw
		if cause := recover(); cause != nil {
			f = failuref("gonum/plot cannot draw this plot: %v", cause)
		}
	}()
	var last atomic.Pointer[gonumDrawing] // a plot of many points is slow to draw again
	f.body = picture{w: 480, h: 320, about: "A gonum plot", paint: func(p *pen, b box) {
		drawn := last.Load()
		if drawn == nil || drawn.box != b {
			drawn = drawGonum(paint, b)
			last.Store(drawn)
		}
		p.ops = append(p.ops, drawn.ops...)
	}}
	f.record()
	return f
}

// gonumDrawing is what a plot drew in a box.
type gonumDrawing struct {
	box
	ops []op
}

func drawGonum(paint func(draw.Canvas), b box) *gonumDrawing {
	inner := b.inset(pad, pad, pad, pad)
	c := &gonumCanvas{canvasState: canvasState{
		origin: point{inner.x, inner.bottom()}, right: point{pixelsPerPoint, 0}, up: point{0, -pixelsPerPoint}}}
	vg.Initialize(c)
	paint(draw.NewCanvas(c, vg.Length(inner.w/pixelsPerPoint), vg.Length(inner.h/pixelsPerPoint)))
	return &gonumDrawing{b, c.ops}
}

// gonumCanvas is a [vg.Canvas] that draws with a pen.
type gonumCanvas struct {
	pen
	canvasState
	saved []canvasState
	crowd crowd
}

type canvasState struct {
	origin, right, up point // where the canvas's origin and unit vectors lie
	style             lineStyle
}

func (c *gonumCanvas) at(x, y vg.Length) point {
	return point{c.origin.x + float64(x)*c.right.x + float64(y)*c.up.x, c.origin.y + float64(x)*c.right.y + float64(y)*c.up.y}
}

// zoom returns the pixels to a unit of the canvas.
func (c *gonumCanvas) zoom() float64 {
	return math.Sqrt(math.Abs(c.right.x*c.up.y - c.right.y*c.up.x))
}

func (c *gonumCanvas) SetLineWidth(w vg.Length) { c.style.width = float64(w) }
func (c *gonumCanvas) SetColor(v color.Color)   { c.style.color = cmp.Or(v, color.Color(color.Black)) }
func (c *gonumCanvas) Translate(to vg.Point)    { c.origin = c.at(to.X, to.Y) }
func (c *gonumCanvas) Push()                    { c.saved = append(c.saved, c.canvasState) }

func (c *gonumCanvas) Pop() {
	last := len(c.saved) - 1
	c.canvasState, c.saved = c.saved[last], c.saved[:last]
}

func (c *gonumCanvas) SetLineDash(pattern []vg.Length, _ vg.Length) {
	c.style.dash = nil
	for _, d := range pattern {
		c.style.dash = append(c.style.dash, float64(d)*c.zoom())
	}
}

func (c *gonumCanvas) Scale(x, y float64) {
	c.right, c.up = point{x * c.right.x, x * c.right.y}, point{y * c.up.x, y * c.up.y}
}

func (c *gonumCanvas) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	r, u := c.right, c.up
	c.right, c.up = point{cos*r.x + sin*u.x, cos*r.y + sin*u.y}, point{cos*u.x - sin*r.x, cos*u.y - sin*r.y}
}

func (c *gonumCanvas) Stroke(path vg.Path) {
	if style := c.style; style.width > 0 && !c.hidden(path, style.width) {
		style.width *= c.zoom()
		c.stroke(style, c.flatten(path)...)
	}
}

func (c *gonumCanvas) Fill(path vg.Path) {
	if c.hidden(path, 0) {
		return
	}
	if len(path) == 3 && path[1].Type == vg.ArcComp && path[1].Angle == 2*math.Pi && path[2].Type == vg.CloseComp {
		if centre, size := c.at(path[1].Pos.X, path[1].Pos.Y), 2*float64(path[1].Radius)*c.zoom(); finite(centre.x+centre.y+size) && size > 0 {
			c.marks(Dot, size, c.style.color, centre)
		}
		return
	}
	c.fill(c.style.color, c.flatten(path)...)
}

func (c *gonumCanvas) FillString(face typeface, at vg.Point, text string) {
	face.Font.Size *= vg.Length(c.zoom())
	if p := c.at(at.X, at.Y); face.Font.Size > 0 && finite(p.x+p.y) {
		c.ops = append(c.ops, textOp{face, c.style.color, p, math.Atan2(-c.right.y, c.right.x), 0, printable(text)})
	}
}

func (c *gonumCanvas) DrawImage(r vg.Rectangle, img image.Image) {
	a, b := c.at(r.Min.X, r.Max.Y), c.at(r.Max.X, r.Min.Y)
	if finite(a.x+a.y+b.x+b.y) && !img.Bounds().Empty() {
		c.image(box{min(a.x, b.x), min(a.y, b.y), math.Abs(b.x - a.x), math.Abs(b.y - a.y)}, img)
	}
}

// flatten turns arcs and curves into short lines.
func (c *gonumCanvas) flatten(path vg.Path) (paths [][]point) {
	var run []point
	add := func(p point) {
		if finite(p.x + p.y) {
			run = append(run, p)
		}
	}
	end := func() {
		if len(run) > 1 {
			paths = append(paths, run)
		}
		run = nil
	}
	for _, part := range path {
		to := c.at(part.Pos.X, part.Pos.Y)
		switch {
		case part.Type == vg.MoveComp:
			end()
			add(to)
		case part.Type == vg.ArcComp:
			steps := math.Ceil((10*math.Sqrt(float64(part.Radius)*c.zoom()) + 4) * min(1, math.Abs(part.Angle)/(2*math.Pi)))
			for i := 0.0; i <= steps; i++ {
				sin, cos := math.Sincos(part.Start + part.Angle*i/steps)
				add(c.at(part.Pos.X+part.Radius*vg.Length(cos), part.Pos.Y+part.Radius*vg.Length(sin)))
			}
		case part.Type == vg.CurveComp && len(run) > 0:
			controls := []point{run[len(run)-1]}
			for _, control := range part.Control {
				controls = append(controls, c.at(control.X, control.Y))
			}
			for i := range 16 {
				add(bezier(append(controls, to), float64(i+1)/16))
			}
		case part.Type == vg.CloseComp:
			if len(run) > 0 {
				add(run[0])
			}
		default:
			add(to)
		}
	}
	end()
	return paths
}

// bezier returns the point at t of the curve with those control points.
func bezier(controls []point, t float64) point {
	if len(controls) == 1 {
		return controls[0]
	}
	a, b := bezier(controls[:len(controls)-1], t), bezier(controls[1:], t)
	return point{a.x + t*(b.x-a.x), a.y + t*(b.y-a.y)}
}
