package display

import (
	"cmp"
	"math"
	"slices"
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
	if len(y) > 300 { // a long one would hide the points
		path = rgb(0xb8b8b8)
	}
	return Plot(Axes{X: opts.X, Y: opts.Y, Color: opts.Time, Palette: Sequential, Equal: !opts.Stretch},
		guide{X: x, Y: y, Color: path, Width: 0.8},
		visits{X: x, Y: y, Values: opts.Times},
	).called("Orbit")
}

// visits are the points of an orbit.
type visits Points

func (l visits) series() (series, error) {
	s, err := Points(l).series()
	s.nested = true
	return s, err
}

// drawNested draws a few evenly spaced visits to each place, each smaller than
// the one before. It declines unless the points come back to a few places
// with room around them.
func (s series) drawNested(p *pen, f *frame) bool {
	const near, mostPlaces, mostRings = 3, 80, 5
	type place struct {
		point
		visits []int
	}
	var places []place
	for i := range s.x {
		at := f.at(s.x[i], s.y[i])
		if !f.area.contains(at) {
			continue
		}
		k := slices.IndexFunc(places, func(p place) bool { return math.Abs(p.x-at.x) < near && math.Abs(p.y-at.y) < near })
		if k < 0 {
			k, places = len(places), append(places, place{point: at})
		}
		if places[k].visits = append(places[k].visits, i); len(places) > mostPlaces || s.atFloor(f, i) {
			return false
		}
	}
	var rooms []float64 // from each place that it returns to, to the nearest other
	for i, a := range places {
		room := math.Inf(1)
		for j, b := range places {
			if i != j {
				room = min(room, math.Hypot(a.x-b.x, a.y-b.y))
			}
		}
		if len(a.visits) > 1 {
			rooms = append(rooms, room)
		}
	}
	if slices.Sort(rooms); 2*len(rooms) <= len(places) || rooms[len(rooms)/2] < 10 {
		return false
	}
	widest := min(15, max(9, min(f.area.w, f.area.h)/14), 0.9*rooms[len(rooms)/2])
	for ring := range mostRings {
		for _, place := range places {
			n := min(len(place.visits), mostRings)
			if ring >= n {
				continue
			}
			i, size := place.visits[ring*(len(place.visits)-1)/max(1, n-1)], widest*float64(n-ring)/float64(n)
			if n == 1 {
				size = s.size
			}
			p.marks(Dot, size, f.colors.color(s.values[i]), f.at(s.x[i], s.y[i]))
		}
	}
	return true
}
