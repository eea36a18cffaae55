package display

import (
	"cmp"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/geometry"
)

// OrbitOptions holds the settings of [Orbit].
type OrbitOptions struct {
	X, Y Axis
	// Times has the time of each point; nil counts them from 0. Time is the
	// axis of the colour bar: give it a Zone for dates.
	Times []float64
	Time  Axis
	// Stretch lets each axis fit its own data. Otherwise a unit is as long on
	// both, and distances are true.
	Stretch bool
}

// Orbit draws a path through the plane with its points coloured by time. Where
// it keeps returning to the same few places, as a periodic one does, later
// visits lie within earlier ones like the rings of a target.
func Orbit(x, y []float64, opts OrbitOptions) Figure {
	if opts.Times == nil {
		opts.Times = counting(0, len(y))
	}
	opts.Time.Label = cmp.Or(opts.Time.Label, "Time")
	path := Gray
	if len(y) > 300 { // a long path would hide the points
		path = canvas.RGB(0xb8b8b8)
	}
	return Plot(Axes{X: opts.X, Y: opts.Y, Color: opts.Time, Palette: Sequential, Equal: !opts.Stretch},
		Line{X: x, Y: y, Color: path, Width: 0.8, guide: true},
		Points{X: x, Y: y, Values: opts.Times, visits: true},
	).called("Orbit")
}

// place is a spot that an orbit visits, with the indices of those visits.
type place struct {
	canvas.Point
	visits []int
}

// places gathers the points in view by their spots. It returns nil if there are
// too many to tell apart, or if a point lies at the floor of an axis.
func (m *pointMark) places(v view) (places []place) {
	const samePlace, mostPlaces = 3, 80 // pixels, and places
	for i := range m.X {
		at := v.At(m.X[i], m.Y[i])
		if !v.Shows(at) {
			continue
		}
		k := slices.IndexFunc(places, func(p place) bool {
			return math.Abs(p.X-at.X) < samePlace && math.Abs(p.Y-at.Y) < samePlace
		})
		if k < 0 {
			k, places = len(places), append(places, place{Point: at})
		}
		places[k].visits = append(places[k].visits, i)
		if len(places) > mostPlaces || v.AtFloor(m.X[i], m.Y[i]) {
			return nil
		}
	}
	return places
}

// ringRoom returns the median distance from a place that is visited again to the
// nearest other place. It returns 0 unless most places are visited again.
func ringRoom(places []place) float64 {
	var rooms []float64
	for i, a := range places {
		room := math.Inf(1)
		for j, b := range places {
			if i != j {
				room = min(room, a.Minus(b.Point).Length())
			}
		}
		if len(a.visits) > 1 {
			rooms = append(rooms, room)
		}
	}
	if 2*len(rooms) <= len(places) {
		return 0
	}
	slices.Sort(rooms)
	return rooms[len(rooms)/2]
}

// nested returns a few evenly spaced visits to each place, each smaller than the
// one before. It returns nil unless the places have room for such rings.
func (m *pointMark) nested(v view) (rings []geometry.Shape) {
	const mostRings, leastRoom = 5, 10
	const smallest, largest = 9, 15 // pixels across the outer ring
	places := m.places(v)
	room := ringRoom(places)
	if room < leastRoom {
		return nil
	}
	widest := min(largest, max(smallest, min(v.Area.W, v.Area.H)/14), 0.9*room)
	for ring := range mostRings {
		for _, place := range places {
			n := min(len(place.visits), mostRings)
			if ring >= n {
				continue
			}
			visit := place.visits[ring*(len(place.visits)-1)/max(1, n-1)]
			marker := m.markers(v, []int{visit})
			if n > 1 {
				marker.Size = widest * float64(n-ring) / float64(n)
			}
			rings = append(rings, marker)
		}
	}
	return rings
}
