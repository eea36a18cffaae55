package geo

import (
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"github.com/paulmach/orb/planar"
	"github.com/paulmach/orb/project"
)

// plane says how the coordinates of a file became those of a [Map].
type plane struct {
	// degrees is false for projected coordinates, which are kept.
	degrees bool
	// latitude is where the projection is true to scale.
	latitude float64
	// eastward says that longitudes run from 0 to 360, to keep a country that
	// straddles the 180th meridian in one piece.
	eastward bool
}

// project is the equirectangular projection, in kilometres.
func (p plane) project(at orb.Point) orb.Point {
	const kmPerDegree = orb.EarthRadius / 1000 * math.Pi / 180
	if !p.degrees {
		return at
	}
	if p.eastward {
		at = eastward(at)
	}
	return orb.Point{at[0] * kmPerDegree * math.Cos(p.latitude*math.Pi/180), at[1] * kmPerDegree}
}

func eastward(p orb.Point) orb.Point { return orb.Point{math.Mod(p[0]+360, 360), p[1]} }

// planeOf returns the plane that suits the points. They count as degrees if they all can be.
func planeOf(points []orb.Point) plane {
	if len(points) == 0 {
		return plane{}
	}
	box, wrapped := points[0].Bound(), eastward(points[0]).Bound()
	for _, p := range points {
		box, wrapped = box.Extend(p), wrapped.Extend(eastward(p))
	}
	// mostLatitude keeps a polar map from shrinking to a line.
	const mostLatitude = 85
	return plane{
		degrees:  box.Left() >= -181 && box.Right() <= 361 && box.Bottom() >= -91 && box.Top() <= 91,
		latitude: min(mostLatitude, math.Abs(box.Center()[1])),
		eastward: wrapped.Right()-wrapped.Left() < 180 && box.Right()-box.Left() > 180,
	}
}

// Blank returns a map without regions whose plane suits the points.
func Blank(points []orb.Point) *Map { return newMap(nil, planeOf(points)) }

// Project returns where a point lies on the map. Its coordinates are of the kind that
// the map's file has: longitude and latitude, or the same projected ones.
func (m *Map) Project(x, y float64) orb.Point { return m.plane.project(orb.Point{x, y}) }

// shoreShare of a region's width plus height is how far outside it a point may lie.
// Published boundaries are simplified, and cut off some land by the shore.
const shoreShare = 0.02

// Locate returns the number of the region that holds a point of the map's plane.
// Failing that, it takes the nearest region that the point is just outside.
func (m *Map) Locate(p orb.Point) (index int, found bool) {
	for i, region := range m.Regions {
		if m.bounds[i].Contains(p) && region.contains(p) {
			return i, true
		}
	}
	nearest := math.Inf(1)
	for i, region := range m.Regions {
		if !m.bounds[i].Pad(shoreShare * extent(m.bounds[i])).Contains(p) {
			continue
		}
		distance := planar.DistanceFrom(orb.Polygon(region.Rings), p)
		if distance < nearest && distance <= shoreShare*extent(region.Mainland()) {
			index, found, nearest = i, true, distance
		}
	}
	return index, found
}

func extent(box orb.Bound) float64 { return box.Right() - box.Left() + box.Top() - box.Bottom() }

// contains applies the even-odd rule, under which holes and islands need no telling apart.
func (r Region) contains(p orb.Point) (inside bool) {
	for _, ring := range r.Rings {
		inside = inside != planar.RingContains(ring, p)
	}
	return inside
}

// marginShare of a cropped map's width plus height is left around the regions in use.
const marginShare = 0.04

// Crop returns the part of the map around the given regions, true to scale there.
// Regions keep their numbers, and those beyond the edge lose their rings. What lies
// far from a region's mainland, such as an overseas island, is cut off.
func (m *Map) Crop(regions []int) *Map {
	if len(regions) == 0 {
		return m
	}
	box := m.Regions[regions[0]].Mainland()
	for _, i := range regions {
		box = box.Union(m.Regions[i].Mainland())
	}
	box = box.Pad(marginShare * extent(box))
	local, stretch := m.plane, 1.0
	if local.degrees {
		unit := orb.Point{1, 1}
		local.latitude = planeOf([]orb.Point{{0, box.Center()[1] / local.project(unit)[1]}}).latitude
		stretch = local.project(unit)[0] / m.plane.project(unit)[0]
	}
	rescale := func(p orb.Point) orb.Point { return orb.Point{p[0] * stretch, p[1]} }
	cropped := make([]Region, len(m.Regions))
	for i, region := range m.Regions {
		cropped[i] = Region{Code: region.Code, Name: region.Name, Centre: rescale(region.Centre)}
		if !box.Intersects(m.bounds[i]) {
			continue
		}
		for _, ring := range region.Rings {
			if part := clip.Ring(box, ring.Clone()); len(part) > 3 {
				cropped[i].Rings = append(cropped[i].Rings, project.Ring(part, rescale))
			}
		}
	}
	part := newMap(cropped, local)
	part.Schematic, part.Credit = m.Schematic, m.Credit
	return part
}
