package canvas

import (
	"cmp"
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/words"
)

// PixelsPerInch is the size of a pixel, as CSS defines it.
const PixelsPerInch = 96

// pixelsPerPoint relates our unit of length to gonum's.
const pixelsPerPoint = PixelsPerInch / 72.0

// Length returns so many pixels in gonum's unit.
func Length(pixels float64) vg.Length { return vg.Length(pixels / pixelsPerPoint) }

// Record calls paint with a gonum/plot canvas that covers b and draws with the pen.
func (p *Pen) Record(b Box, paint func(draw.Canvas)) {
	c := &gonumCanvas{Pen: p, canvasState: canvasState{
		origin: Point{b.X, b.Bottom()}, right: Point{pixelsPerPoint, 0}, up: Point{0, -pixelsPerPoint}}}
	vg.Initialize(c)
	paint(draw.NewCanvas(c, vg.Length(b.W/pixelsPerPoint), vg.Length(b.H/pixelsPerPoint)))
}

// Paint is the inverse of [Pen.Record]: it calls paint with a pen that draws on
// a gonum/plot canvas, and with the box that the canvas covers.
func Paint(c draw.Canvas, paint func(p *Pen, b Box)) {
	size := c.Size()
	w, h := float64(size.X)*pixelsPerPoint, float64(size.Y)*pixelsPerPoint
	if own := recorderOf(c); own != nil {
		corner := own.at(c.Min.X, c.Max.Y)
		paint(own.Pen, Box{corner.X, corner.Y, w, h})
		return
	}
	p := &Pen{W: w, H: h}
	paint(p, Box{0, 0, w, h})
	c.Push()
	defer c.Pop()
	for _, o := range p.Sharpened().Ops {
		replay(c, o, 1/pixelsPerPoint)
	}
}

// recorderOf returns the canvas of [Pen.Record] that c draws on. It returns nil
// if there is none, or if that has been turned or scaled.
func recorderOf(c vg.Canvas) *gonumCanvas {
	switch c := c.(type) {
	case draw.Canvas:
		return recorderOf(c.Canvas)
	case *gonumCanvas:
		if c.right == (Point{pixelsPerPoint, 0}) && c.up == (Point{0, -pixelsPerPoint}) {
			return c
		}
	}
	return nil
}

// gonumCanvas is a [vg.Canvas] that draws with a pen.
type gonumCanvas struct {
	*Pen
	canvasState
	saved []canvasState
	crowd crowd
}

type canvasState struct {
	origin, right, up Point // where the canvas's origin and unit vectors lie
	style             LineStyle
}

func (c *gonumCanvas) at(x, y vg.Length) Point {
	return c.origin.Along(c.right, float64(x)).Along(c.up, float64(y))
}

// zoom returns the pixels to a unit of the canvas.
func (c *gonumCanvas) zoom() float64 {
	return math.Sqrt(math.Abs(c.right.X*c.up.Y - c.right.Y*c.up.X))
}

func (c *gonumCanvas) SetLineWidth(w vg.Length) { c.style.Width = float64(w) }
func (c *gonumCanvas) SetColor(v color.Color)   { c.style.Color = cmp.Or(v, color.Color(color.Black)) }
func (c *gonumCanvas) Translate(to vg.Point)    { c.origin = c.at(to.X, to.Y) }
func (c *gonumCanvas) Push()                    { c.saved = append(c.saved, c.canvasState) }

func (c *gonumCanvas) Pop() {
	last := len(c.saved) - 1
	c.canvasState, c.saved = c.saved[last], c.saved[:last]
}

func (c *gonumCanvas) SetLineDash(pattern []vg.Length, _ vg.Length) {
	c.style.Dash = nil
	for _, d := range pattern {
		c.style.Dash = append(c.style.Dash, float64(d)*c.zoom())
	}
}

func (c *gonumCanvas) Scale(x, y float64) {
	c.right, c.up = Point{x * c.right.X, x * c.right.Y}, Point{y * c.up.X, y * c.up.Y}
}

func (c *gonumCanvas) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	r, u := c.right, c.up
	c.right, c.up = Point{cos*r.X + sin*u.X, cos*r.Y + sin*u.Y}, Point{cos*u.X - sin*r.X, cos*u.Y - sin*r.Y}
}

func (c *gonumCanvas) Stroke(path vg.Path) {
	if style := c.style; style.Width > 0 && !c.hidden(path, style.Width) {
		style.Width *= c.zoom()
		c.Pen.Stroke(style, c.flatten(path)...)
	}
}

func (c *gonumCanvas) Fill(path vg.Path) {
	if c.hidden(path, 0) {
		return
	}
	// A whole circle is recorded as a dot, which takes a twentieth of the bytes.
	if len(path) == 3 && path[1].Type == vg.ArcComp && path[1].Angle == 2*math.Pi && path[2].Type == vg.CloseComp {
		centre, size := c.at(path[1].Pos.X, path[1].Pos.Y), 2*float64(path[1].Radius)*c.zoom()
		if centre.Finite() && Finite(size) && size > 0 {
			c.Marks(Dot, size, c.style.Color, centre)
		}
		return
	}
	c.Pen.Fill(c.style.Color, c.flatten(path)...)
}

func (c *gonumCanvas) FillString(face Typeface, at vg.Point, text string) {
	face.Font.Size *= vg.Length(c.zoom())
	if p := c.at(at.X, at.Y); face.Font.Size > 0 && Finite(p.X+p.Y) {
		angle := math.Atan2(-c.right.Y, c.right.X)
		c.Ops = append(c.Ops, TextOp{face, c.style.Color, p, angle, 0, words.Printable(text)})
	}
}

func (c *gonumCanvas) DrawImage(r vg.Rectangle, img image.Image) {
	a, b := c.at(r.Min.X, r.Max.Y), c.at(r.Max.X, r.Min.Y)
	if Finite(a.X+a.Y+b.X+b.Y) && !img.Bounds().Empty() {
		c.Image(Box{min(a.X, b.X), min(a.Y, b.Y), math.Abs(b.X - a.X), math.Abs(b.Y - a.Y)}, img)
	}
}

// flatten turns arcs and curves into short lines.
func (c *gonumCanvas) flatten(path vg.Path) (paths [][]Point) {
	var run []Point
	add := func(p Point) {
		if Finite(p.X + p.Y) {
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
			turns := min(1, math.Abs(part.Angle)/(2*math.Pi))
			steps := math.Ceil(turns * circleCorners(float64(part.Radius)*c.zoom()))
			for i := 0.0; i <= steps; i++ {
				sin, cos := math.Sincos(part.Start + part.Angle*i/steps)
				add(c.at(part.Pos.X+part.Radius*vg.Length(cos), part.Pos.Y+part.Radius*vg.Length(sin)))
			}
		case part.Type == vg.CurveComp && len(run) > 0:
			controls := []Point{run[len(run)-1]}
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
func bezier(controls []Point, t float64) Point {
	if len(controls) == 1 {
		return controls[0]
	}
	a, b := bezier(controls[:len(controls)-1], t), bezier(controls[1:], t)
	return Point{a.X + t*(b.X-a.X), a.Y + t*(b.Y-a.Y)}
}
