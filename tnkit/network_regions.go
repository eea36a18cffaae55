package tnkit

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/hybrid"
)

// RegionsFromIDs returns the network in which each node's region is a part of its name:
// what a regular expression matches or, if that has brackets, what the first pair does.
// `^\d+` takes 95 from "95/216/1100", and `^NL(..)` takes 12 from "NL12345".
func (n *Network) RegionsFromIDs(pattern string) (*Network, error) {
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("the pattern of the regions: %w", err)
	}
	regions := make([]string, n.Nodes())
	for i := range regions {
		if match := expression.FindStringSubmatch(n.Label(i)); match != nil {
			regions[i] = match[min(1, len(match)-1)]
		}
	}
	return n.withRegions(regions, "regions from the ids by "+pattern, "the pattern "+pattern+" finds no region in")
}

// WithCoordinates returns the network whose nodes lie at the values of two attributes:
// east and north, or longitude and latitude. Usual names, such as "lon" and "lat" or
// "easting" and "northing", are found without it.
func (n *Network) WithCoordinates(x, y string) (*Network, error) {
	_, err := geo.Coordinates(n.Network, x, y)
	for _, pair := range [][2]string{{geo.XAttribute, x}, {geo.YAttribute, y}} {
		if err == nil {
			values, _ := n.Attribute(pair[1]) // it has just been read
			n, err = n.WithAttribute(pair[0], values)
		}
	}
	if err != nil {
		return nil, err
	}
	return n, nil
}

// RegionsFromMap returns the network in which each node's region is the one that holds its
// coordinates, which must be of the map's kind. See [Network.WithCoordinates].
func (n *Network) RegionsFromMap(boundaries *geo.Map) (*Network, error) {
	x, y, found := geo.CoordinateAttributes(n.Network)
	switch {
	case boundaries == nil:
		return nil, errors.New("the map is nil")
	case !found:
		return nil, fmt.Errorf("the nodes have no coordinates with usual names; their attributes are %q",
			n.Attributes())
	}
	points, err := geo.Coordinates(n.Network, x, y)
	if err == nil {
		err = boundaries.Check(points)
	}
	if err != nil {
		return nil, err
	}
	regions := make([]string, n.Nodes())
	for i, p := range points {
		if k, found := boundaries.Locate(boundaries.Project(p[0], p[1])); found {
			regions[i] = boundaries.Regions[k].Code
		}
	}
	return n.withRegions(regions, "regions from the coordinates", "no region of the map holds")
}

// withRegions records where the regions came from, and doubts the nodes that have none.
func (n *Network) withRegions(regions []string, step, failure string) (*Network, error) {
	var missing []string
	for i, region := range regions {
		if region == "" {
			missing = append(missing, n.Label(i))
		}
	}
	if len(missing) == len(regions) {
		return nil, fmt.Errorf("%s any node, such as %s", failure, someOf(missing))
	}
	provenance := n.Provenance().Then(step)
	if len(missing) > 0 {
		doubt.Add(&provenance, "nodes_without_region", "Some nodes have no region, since %s %s.",
			failure, someOf(missing))
	}
	return n.part(n.Network.WithProvenance(provenance).WithAttribute(hybrid.RegionAttribute, regions))
}
