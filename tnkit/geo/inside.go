package geo

import (
	"math"
	"slices"
	"sort"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/tnkit/tnkit/internal/numerics/rng"
)

// Mainland returns the box around the region's largest part.
func (r Region) Mainland() orb.Bound {
	var box orb.Bound
	largest := 0.0
	for _, ring := range r.Rings {
		if area := math.Abs(planar.Area(ring)); area > largest {
			box, largest = ring.Bound(), area
		}
	}
	return box
}

// span is a level stretch of a region's interior.
type span struct{ left, right, y float64 }

// spans cuts the region along evenly spaced level lines through its mainland.
func (r Region) spans(lines int) (inside []span) {
	box := r.Mainland()
	var crossings []float64
	for line := range lines {
		y := box.Min[1] + (box.Max[1]-box.Min[1])*(float64(line)+0.5)/float64(lines)
		crossings = crossings[:0]
		for _, ring := range r.Rings {
			for k := 1; k < len(ring); k++ {
				if p, q := ring[k-1], ring[k]; (p[1] < y) != (q[1] < y) {
					crossings = append(crossings, p[0]+(y-p[1])/(q[1]-p[1])*(q[0]-p[0]))
				}
			}
		}
		slices.Sort(crossings)
		for k := 1; k < len(crossings); k += 2 {
			if left, right := max(crossings[k-1], box.Min[0]), min(crossings[k], box.Max[0]); left < right {
				inside = append(inside, span{left, right, y})
			}
		}
	}
	return inside
}

// middle returns a point far from the region's edge: the best of the midpoints
// of its widest spans. A centroid will not do, since it can fall outside.
func (r Region) middle() orb.Point {
	const lines = 15
	spans := r.spans(lines)
	sort.SliceStable(spans, func(i, j int) bool { return spans[i].right-spans[i].left > spans[j].right-spans[j].left })
	best, room := r.Mainland().Center(), 0.0
	for _, s := range spans[:min(len(spans), lines)] {
		p := orb.Point{(s.left + s.right) / 2, s.y}
		if d := planar.DistanceFrom(orb.Polygon(r.Rings), p); d > room {
			best, room = p, d
		}
	}
	return best
}

// Scatter returns n random points inside the region, on or beside its largest
// part. The first few hundred keep their distance from one another. Point i
// depends on the region, the seed and i alone, so more farms leave the earlier
// ones in place.
func (r Region) Scatter(n int, seed uint64) []orb.Point {
	const lines, spaced, candidates = 400, 300, 12
	spans := r.spans(lines)
	if len(spans) == 0 {
		return slices.Repeat([]orb.Point{r.Centre}, max(n, 0))
	}
	ends, total := make([]float64, len(spans)), 0.0
	for i, s := range spans {
		total += s.right - s.left
		ends[i] = total
	}
	random := rng.New(seed, 0)
	draw := func() (p orb.Point, margin float64) {
		s := spans[sort.SearchFloat64s(ends, random.Float64()*total)]
		x := s.left + random.Float64()*(s.right-s.left)
		return orb.Point{x, s.y}, min(x-s.left, s.right-x, s.y-spans[0].y, spans[len(spans)-1].y-s.y)
	}
	points := make([]orb.Point, max(n, 0))
	for i := range points {
		points[i], _ = draw()
		most := 0.0
		for k := 0; k < candidates && i < spaced; k++ {
			p, margin := draw()
			room := 2 * margin
			for _, other := range points[:i] {
				room = min(room, planar.Distance(p, other))
			}
			if room > most {
				points[i], most = p, room
			}
		}
	}
	return points
}
