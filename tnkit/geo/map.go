package geo

import (
	"github.com/paulmach/orb"
)

// Region is one area of a map.
type Region struct {
	Code, Name string
	// Centre lies well inside the region's largest part.
	Centre orb.Point
	// Rings are closed. Shores and borders run anticlockwise, holes clockwise.
	Rings []orb.Ring
}

// Map is a set of regions in one plane. It must not be changed.
type Map struct {
	Regions []Region
	// Schematic says that the boundaries are not the real ones.
	Schematic bool
	// Credit names the sources, where they are known.
	Credit string

	byCode, byAlias map[string]int
	bounds          []orb.Bound // of the regions
	plane           plane
}

// ambiguous marks an alias that several regions share.
const ambiguous = -1

func newMap(regions []Region, p plane) *Map {
	m := &Map{Regions: regions, byCode: map[string]int{}, byAlias: map[string]int{}, plane: p}
	for i, region := range regions {
		box := region.Centre.Bound()
		for _, ring := range region.Rings {
			box = box.Union(ring.Bound())
		}
		m.bounds, m.byCode[region.Code] = append(m.bounds, box), i
		for _, key := range []string{alias(region.Code), alias(region.Name)} {
			if other, taken := m.byAlias[key]; taken && other != i {
				m.byAlias[key] = ambiguous
			} else if key != "" {
				m.byAlias[key] = i
			}
		}
	}
	return m
}

// alias removes what typing and spreadsheets change in a code or name.
func alias(text string) string {
	text = RegionKey(text)
	for len(text) > 1 && text[0] == '0' {
		text = text[1:]
	}
	return text
}

// Find returns the number of the region with the given code. Failing that, it
// takes the only region that has the text as its code or name, whatever the
// letter case and leading zeros.
func (m *Map) Find(codeOrName string) (index int, found bool) {
	if i, ok := m.byCode[codeOrName]; ok {
		return i, true
	}
	i, ok := m.byAlias[alias(codeOrName)]
	return i, ok && i != ambiguous
}

// orient closes a ring and makes it run in the given direction.
func orient(ring orb.Ring, direction orb.Orientation) orb.Ring {
	if ring[0] != ring[len(ring)-1] {
		ring = append(ring, ring[0])
	}
	if ring.Orientation() != direction {
		ring.Reverse()
	}
	return ring
}
