package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/hybrid"
)

// places holds the flags that say where the nodes lie.
type places struct {
	pattern, coordinates, file string
	properties                 geo.Options
	// boundaries is the map in file, once [places.apply] has read it.
	boundaries *geo.Map
}

func addPlaces(cmd *cobra.Command) *places {
	var p places
	flags := cmd.Flags()
	flags.StringVar(&p.pattern, "region-from-id", "",
		"regular `EXPRESSION` for the part of a node's id that is its region, such as '^\\d+'")
	flags.StringVar(&p.coordinates, "coordinates", "",
		"`X,Y` columns of --nodes; usual names, such as lon,lat and easting,northing, are found unaided")
	flags.StringVar(&p.file, "map", "",
		"GeoJSON `FILE` with the regions' boundaries; nodes that have coordinates and no regions get theirs from it")
	flags.StringVar(&p.properties.Code, "map-code", "", "`PROPERTY` of the map that holds the regions' codes")
	return &p
}

// apply gives the network its coordinates and regions.
func (p *places) apply(net *tnkit.Network) (_ *tnkit.Network, err error) {
	if p.file != "" {
		if p.boundaries, err = geo.Load(p.file, p.properties); err != nil {
			return nil, err
		}
	} else if p.properties.Code != "" {
		return nil, errors.New("--map-code needs --map")
	}
	if p.coordinates != "" {
		x, y, found := strings.Cut(p.coordinates, ",")
		if !found {
			return nil, errors.New("--coordinates takes two names, such as easting,northing")
		}
		if net, err = net.WithCoordinates(strings.TrimSpace(x), strings.TrimSpace(y)); err != nil {
			return nil, err
		}
	}
	_, _, located := geo.CoordinateAttributes(net.Network)
	switch {
	case p.pattern != "":
		return net.RegionsFromIDs(p.pattern)
	case p.boundaries != nil && located && !hybrid.HasRegions(net.Network):
		return net.RegionsFromMap(p.boundaries)
	}
	return net, nil
}

// regional is [analysis] for one that can use the nodes' regions and a map, which may be nil.
func regional[R tnkit.Result](cmd *cobra.Command, analyse func(*tnkit.Network, *geo.Map) (R, error)) {
	p := addPlaces(cmd)
	analysis(cmd, func(net *tnkit.Network) (result R, err error) {
		if net, err = p.apply(net); err == nil {
			err = checkOutputs(cmd)
		}
		if err != nil {
			return result, err
		}
		return analyse(net, p.boundaries)
	}).addRegions(cmd)
}

// addContraction adds the flag that asks for paths in a contracted network, and returns
// the function that applies it.
func addContraction(cmd *cobra.Command) func(*tnkit.Network) (*tnkit.Network, error) {
	focal := cmd.Flags().String("contract", "", "use the snapshots of the network contracted around this `REGION`")
	return func(net *tnkit.Network) (*tnkit.Network, error) {
		if *focal == "" {
			return net, nil
		}
		contracted, err := tnkit.Contract(net, tnkit.ContractOptions{Focal: *focal})
		if err != nil {
			return nil, err
		}
		return contracted.Contracted(), nil
	}
}
