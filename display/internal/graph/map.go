package graph

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// Area is a region of a map: see [Options].
type Area struct {
	// Rings are its outlines, as X and Y. A hole runs against the ring around it.
	// They are not copied and must not change.
	Rings [][][2]float64
	// Focus highlights the area and repeats it, enlarged and under its Name,
	// beside or below the map. Edges between the Nodes listed are drawn only there.
	// At most one area has the focus.
	Focus bool
	// Name is also shown on hover.
	Name  string
	Nodes []int
}

var (
	landColor, borderColor    = canvas.RGB(0xf1f0ea), canvas.RGB(0xb9b6a8)
	focusColor, focusRimColor = canvas.RGB(0xfdf1c7), canvas.RGB(0xb8a25a)
)

func checkAreas(areas []Area) error {
	focused := 0
	for i, a := range areas {
		if a.Focus {
			focused++
		}
		for _, ring := range a.Rings {
			if slices.ContainsFunc(ring, func(p [2]float64) bool { return !canvas.Finite(p[0] + p[1]) }) {
				return fmt.Errorf("area %d has a corner that is not finite", i)
			}
		}
	}
	if focused > 1 {
		return fmt.Errorf("%d areas have the focus, but only one can be enlarged", focused)
	}
	return nil
}

// outlines returns the area's rings on the page, without the corners that
// would not show.
func outlines(a Area, toPage func(canvas.Point) canvas.Point) (rings [][]canvas.Point) {
	const detail = 0.8 // pixels
	for _, ring := range a.Rings {
		var path []canvas.Point
		for _, corner := range ring {
			at := toPage(canvas.Pt(corner[0], corner[1]))
			if path == nil || at.Minus(path[len(path)-1]).Length() > detail {
				path = append(path, at)
			}
		}
		if len(path) > 2 {
			rings = append(rings, append(path, path[0]))
		}
	}
	return rings
}

// reach returns the box around some areas and nodes.
func reach(areas []Area, nodes []node) canvas.Box {
	var x, y canvas.Extent
	for _, a := range areas {
		for _, ring := range a.Rings {
			for _, corner := range ring {
				x.Add(corner[0])
				y.Add(corner[1])
			}
		}
	}
	for _, n := range nodes {
		x.Add(n.X)
		y.Add(n.Y)
	}
	return canvas.Rect(x.Lo, y.Lo, x.Hi-x.Lo, y.Hi-y.Lo)
}

func (g *Graph) focus() int { return slices.IndexFunc(g.areas, func(a Area) bool { return a.Focus }) }

// mapShare is the share of the width, or of the height, that a map keeps beside its enlargement.
const mapShare = 0.56

// mapWidth is the natural width of a map alone. With less, its enlargement goes below it.
const mapWidth = 480

func (g *Graph) mapSize(width float64) (w, h float64) {
	const legendRoom, flattest, tallest = 40, 0.6, 1.15
	whole := reach(g.areas, g.nodes)
	ratio := min(tallest, max(flattest, (whole.H+1e-300)/(whole.W+1e-300)))
	w, h = mapWidth, legendRoom+min(cmp.Or(width, mapWidth), mapWidth)*ratio
	if g.focus() >= 0 {
		if w /= mapShare; width > 0 && width < mapWidth {
			h = max(h/mapShare, 1.5*width)
		}
	}
	if g.colors != nil {
		w += colorBarRoom
	}
	return math.Round(w), math.Round(h)
}

// layoutMap places the map, and the enlargement of its focus to the right or,
// in an area that is taller than wide, below.
func (s *Scene) layoutMap() {
	page, focus := s.area.Inset(12, 4, 12, 4), s.focus()
	var side canvas.Box
	if focus >= 0 && s.area.H > s.area.W {
		page.H *= mapShare
		side = s.area.Inset(10, page.H+36, 10, 10)
	} else if focus >= 0 {
		page.W *= mapShare
		side = s.area.Inset(page.W+32, 28, 10, 10)
	}
	toMap := fitting(reach(s.areas, s.nodes), page, 1)
	radius := min(3, max(1.1, page.W/12/math.Sqrt(float64(len(s.areas)))))
	for _, n := range s.nodes {
		n.Point = toMap(n.Point)
		s.spots = append(s.spots, spot{n, radius})
	}
	s.toMap = toMap
	s.land = func(p *canvas.Pen) {
		var rings [][]canvas.Point
		for i, a := range s.areas {
			own := outlines(a, toMap)
			if rings = append(rings, own...); len(s.areaValues) > 0 {
				p.Fill(s.colors.Color(s.areaValues[i]), own...)
			}
		}
		if len(s.areaValues) == 0 {
			p.Fill(landColor, rings...)
		}
		p.Stroke(canvas.LineStyle{Color: borderColor, Width: 0.7}, rings...)
	}
	if focus >= 0 {
		s.enlarge(s.areas[focus], toMap, side)
	}
}

// enlarge repeats an area and its nodes within side.
func (s *Scene) enlarge(area Area, toMap func(canvas.Point) canvas.Point, side canvas.Box) {
	var members []node
	for _, i := range area.Nodes {
		if i >= 0 && i < len(s.number) && s.number[i] >= 0 {
			k := s.number[i]
			s.enlarged[k] = len(s.nodes) + len(members)
			members = append(members, s.nodes[k])
		}
	}
	shape := reach([]Area{area}, members)
	toSide := fitting(shape, side, 1)
	radius := min(4, max(1, side.W/14/math.Sqrt(float64(len(members)))))
	for k, twin := range s.enlarged {
		if twin > 0 { // the original is small and has no label
			s.spots[k].radius, s.spots[k].label = max(0.5, radius/2.5), ""
		}
	}
	for _, n := range members {
		n.Point = toSide(n.Point)
		s.spots = append(s.spots, spot{n, radius})
	}
	country := s.land
	s.land = func(p *canvas.Pen) {
		country(p)
		rings := append(outlines(area, toMap), outlines(area, toSide)...)
		if len(s.areaValues) > 0 {
			p.Fill(s.colors.Color(s.areaValues[s.focus()]), rings...)
		} else {
			p.Fill(focusColor, rings...)
		}
		p.Stroke(canvas.LineStyle{Color: focusRimColor, Width: 1}, rings...)
		heading, top := canvas.TextStyle{Anchor: 0.5, Down: -1}, toSide(canvas.Pt(shape.X, shape.Bottom())).Y
		p.Text(canvas.Pt(side.Centre().X, top-10), heading.Fit(area.Name, side.W), heading)
	}
}
