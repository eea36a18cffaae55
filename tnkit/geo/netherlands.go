package geo

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"sync"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"
)

// outline holds the country's rings in degrees; extract.go says how to renew it.
//
//go:embed outline.json
var outline []byte

// ijsselmeer is a sketch of the great lake, which the outline counts as land.
// It runs through shore towns: Den Oever, Makkum, Stavoren, Lemmer, Urk,
// Lelystad, Almere, Amsterdam, Hoorn, Enkhuizen and Medemblik.
func ijsselmeer() orb.Ring {
	return orb.Ring{
		{5.06, 52.92}, {5.35, 53.06}, {5.40, 53.03}, {5.41, 52.94}, {5.36, 52.88}, {5.43, 52.85},
		{5.58, 52.84}, {5.68, 52.84}, {5.60, 52.77}, {5.59, 52.66}, {5.62, 52.61}, {5.44, 52.53},
		{5.42, 52.49}, {5.14, 52.39}, {5.12, 52.33}, {4.99, 52.37}, {5.09, 52.44}, {5.07, 52.51},
		{5.02, 52.62}, {5.07, 52.64}, {5.18, 52.63}, {5.29, 52.70}, {5.27, 52.75}, {5.11, 52.77}, {5.11, 52.85},
	}
}

// Netherlands returns a schematic map of the [COROP] regions: each is the land
// nearer to its centre than to any other. The coast and the national border are
// those of Natural Earth. For the real boundaries, [Load] a file.
func Netherlands() *Map { return netherlands() }

var netherlands = sync.OnceValue(func() *Map {
	var land []orb.Ring
	if err := json.Unmarshal(outline, &land); err != nil {
		panic("geo: outline.json is damaged: " + err.Error())
	}
	flat := plane{degrees: true, latitude: 52.2}
	toPlane := flat.project
	for i, ring := range land {
		land[i] = project.Ring(orient(ring, orb.CCW), toPlane)
	}
	land = append(land, project.Ring(orient(ijsselmeer(), orb.CW), toPlane))

	var regions []Region
	for _, place := range COROP() {
		regions = append(regions, Region{place.Code, place.Name, toPlane(orb.Point{place.Lon, place.Lat}), land})
	}
	for i := range regions {
		for j, other := range regions {
			if i != j {
				regions[i].Rings = nearer(regions[i].Rings, regions[i].Centre, other.Centre)
			}
		}
	}
	m := newMap(regions, flat)
	m.Schematic, m.Credit = true, "outline from Natural Earth, centres from CBS and Kadaster"
	return m
})

// nearer returns the part of a shape that is nearer to a than to b. The
// bisector cuts the rings into arcs; along it, exits and entries alternate, so
// joining them in order closes the arcs without bridges across water.
func nearer(rings []orb.Ring, a, b orb.Point) (kept []orb.Ring) {
	dx, dy := b[0]-a[0], b[1]-a[1]
	beyond := func(p orb.Point) float64 { return dx*(p[0]-(a[0]+b[0])/2) + dy*(p[1]-(a[1]+b[1])/2) }
	along := func(p orb.Point) float64 { return dx*p[1] - dy*p[0] }

	var arcs []orb.Ring
	for _, ring := range rings {
		start := slices.IndexFunc(ring, func(p orb.Point) bool { return beyond(p) >= 0 })
		if start < 0 {
			kept = append(kept, ring)
			continue
		}
		n := len(ring) - 1
		for k := range n {
			p, q := ring[(start+k)%n], ring[(start+k+1)%n]
			dp, dq := beyond(p), beyond(q)
			if dp >= 0 && dq < 0 {
				arcs = append(arcs, nil)
			}
			last := len(arcs) - 1
			if (dp < 0) != (dq < 0) {
				s := dp / (dp - dq)
				arcs[last] = append(arcs[last], orb.Point{p[0] + s*(q[0]-p[0]), p[1] + s*(q[1]-p[1])})
			}
			if dq < 0 {
				arcs[last] = append(arcs[last], q)
			}
		}
	}

	slices.SortFunc(arcs, func(p, q orb.Ring) int { return cmp.Compare(along(p[0]), along(q[0])) })
	exits := make([]float64, len(arcs))
	for i, arc := range arcs {
		exits[i] = along(arc[len(arc)-1])
	}
	order := slices.Sorted(slices.Values(exits))
	for first := range arcs {
		var ring orb.Ring
		for i := first; arcs[i] != nil; i = slices.Index(order, exits[i]) {
			ring, arcs[i] = append(ring, arcs[i]...), nil
		}
		if ring != nil {
			kept = append(kept, append(ring, ring[0]))
		}
	}
	return kept
}
