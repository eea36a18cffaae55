package display

import (
	"fmt"
	"math"
	"slices"
)

// Area is a region of a map: see [GraphOptions].
type Area struct {
	// Rings are its outlines, as X and Y. A hole runs against the ring around it.
	// They are not copied and must not change.
	Rings [][][2]float64
	// Focus highlights the area and repeats it, enlarged and under its Name,
	// beside the map. Edges between the Nodes listed are drawn only there.
	// At most one area has the focus.
	Focus bool
	Name  string
	Nodes []int
}

var (
	landColor, borderColor    = rgb(0xf1f0ea), rgb(0xb9b6a8)
	focusColor, focusRimColor = rgb(0xfdf1c7), rgb(0xb8a25a)
)

func checkAreas(areas []Area) error {
	focused := 0
	for i, a := range areas {
		if a.Focus {
			focused++
		}
		for _, ring := range a.Rings {
			if slices.ContainsFunc(ring, func(p [2]float64) bool { return !finite(p[0] + p[1]) }) {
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
func (a Area) outlines(toPage func(point) point, detail float64) (rings [][]point) {
	for _, ring := range a.Rings {
		var path []point
		for _, corner := range ring {
			if at := toPage(point{corner[0], corner[1]}); path == nil || at.minus(path[len(path)-1]).length() > detail {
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
func reach(areas []Area, nodes []node) box {
	var x, y extent
	for _, a := range areas {
		for _, ring := range a.Rings {
			for _, corner := range ring {
				x.add(corner[0])
				y.add(corner[1])
			}
		}
	}
	for _, n := range nodes {
		x.add(n.x)
		y.add(n.y)
	}
	return box{x.lo, y.lo, x.hi - x.lo, y.hi - y.lo}
}

func (g *graph) focus() int { return slices.IndexFunc(g.areas, func(a Area) bool { return a.Focus }) }

// mapShare is the share of the width that a map keeps beside its enlargement.
const mapShare = 0.56

func (g *graph) mapSize() (w, h float64) {
	whole := reach(g.areas, g.nodes)
	if w, h = 480, 40+480*min(1.15, max(0.6, (whole.h+1e-300)/(whole.w+1e-300))); g.focus() >= 0 {
		w = math.Round(w / mapShare)
	}
	return w, math.Round(h)
}

// layoutMap places the map, and the enlargement of its focus to the right.
func (s *scene) layoutMap() {
	page, focus := s.area.inset(12, 4, 12, 4), s.focus()
	if focus >= 0 {
		page.w *= mapShare
	}
	toMap := fitting(reach(s.areas, s.nodes), page, 1)
	for _, n := range s.nodes {
		n.point = toMap(n.point)
		s.spots = append(s.spots, spot{n, min(3, max(1.1, page.w/12/math.Sqrt(float64(len(s.areas)))))})
	}
	s.land = func(p *pen) {
		var rings [][]point
		for _, a := range s.areas {
			rings = append(rings, a.outlines(toMap, 0.8)...)
		}
		p.fill(landColor, rings...)
		p.stroke(lineStyle{color: borderColor, width: 0.7}, rings...)
	}
	if focus < 0 {
		return
	}

	area := s.areas[focus]
	var members []node
	for _, i := range area.Nodes {
		if i >= 0 && i < len(s.number) && s.number[i] >= 0 {
			k := s.number[i]
			s.enlarged[k] = len(s.nodes) + len(members)
			members = append(members, s.nodes[k])
		}
	}
	side := s.area.inset(page.w+32, 28, 10, 10)
	shape := reach(s.areas[focus:focus+1], members)
	toSide := fitting(shape, side, 1)
	radius := min(4, max(1, side.w/14/math.Sqrt(float64(len(members)))))
	for k, twin := range s.enlarged {
		if twin > 0 {
			s.spots[k].radius, s.spots[k].label = max(0.5, radius/2.5), ""
		}
	}
	for _, n := range members {
		n.point = toSide(n.point)
		s.spots = append(s.spots, spot{n, radius})
	}
	country := s.land
	s.land = func(p *pen) {
		country(p)
		rings := append(area.outlines(toMap, 0.8), area.outlines(toSide, 0.8)...)
		p.fill(focusColor, rings...)
		p.stroke(lineStyle{color: focusRimColor, width: 1}, rings...)
		heading := textStyle{anchor: 0.5, down: -1}
		p.text(point{side.centre().x, toSide(point{shape.x, shape.bottom()}).y - 10}, heading.fit(area.Name, side.w), heading)
	}
}
