package geo

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

// The attributes in which a network keeps coordinates that were named by a user.
const (
	XAttribute = "map x"
	YAttribute = "map y"
)

// coordinateNames are the usual names of a pair of coordinates, in order of preference.
var coordinateNames = [][2]string{
	{XAttribute, YAttribute}, {"longitude", "latitude"}, {"lon", "lat"}, {"long", "lat"}, {"lng", "lat"},
	{"easting", "northing"}, {"rd_x", "rd_y"}, {"x", "y"},
}

// CoordinateAttributes returns the node attributes that have the usual names of
// coordinates, such as "lon" and "lat" or "easting" and "northing", in any letter case.
func CoordinateAttributes(net *temporal.Network) (x, y string, found bool) {
	spelt := map[string]string{}
	for _, name := range net.Attributes() {
		spelt[strings.ToLower(name)] = name
	}
	for _, pair := range coordinateNames {
		if x, y = spelt[pair[0]], spelt[pair[1]]; x != "" && y != "" {
			return x, y, true
		}
	}
	return "", "", false
}

// Coordinates reads each node's point from two attributes. A node that lacks one, as
// an empty text or NA, gets a point for which [Known] is false.
func Coordinates(net *temporal.Network, x, y string) ([]orb.Point, error) {
	points := make([]orb.Point, net.Nodes())
	for axis, name := range []string{x, y} {
		values, err := net.Attribute(name)
		if err != nil {
			return nil, err
		}
		for i, text := range values {
			if text = strings.TrimSpace(text); text == "" || strings.EqualFold(text, "NA") {
				text = "NaN"
			}
			points[i][axis], err = strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
			if err != nil || math.IsInf(points[i][axis], 0) {
				return nil, fmt.Errorf("the %s of node %q is %q, which is not a number", name, net.Label(i), text)
			}
		}
	}
	return points, nil
}

// Known reports whether a point has both its coordinates.
func Known(p orb.Point) bool { return !math.IsNaN(p[0] + p[1]) }

// Check returns an error if most of the known points lie off the map, as they do when
// their coordinates are of another kind than the map's, or in the other order.
func (m *Map) Check(points []orb.Point) error {
	whole := m.bounds[0]
	for _, box := range m.bounds {
		whole = whole.Union(box)
	}
	var off []orb.Point
	known := 0
	for _, p := range points {
		if !Known(p) {
			continue
		}
		if known++; !whole.Contains(m.plane.project(p)) {
			off = append(off, p)
		}
	}
	if 2*len(off) <= known {
		return nil
	}
	kind := "longitude and latitude, in that order"
	if !m.plane.degrees {
		kind = fmt.Sprintf("projected coordinates, from (%.0f, %.0f) to (%.0f, %.0f)",
			whole.Left(), whole.Bottom(), whole.Right(), whole.Top())
	}
	return fmt.Errorf("%d of %d nodes lie off the map, such as one at (%g, %g); the map is in %s",
		len(off), known, off[0][0], off[0][1], kind)
}
