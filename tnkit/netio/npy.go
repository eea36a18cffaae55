package netio

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/npy"
	"github.com/tnkit/tnkit/internal/text/settings"
	"github.com/tnkit/tnkit/internal/text/unpack"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// readStack makes a network of an array of shape (snapshots, nodes, nodes).
func readStack(r io.Reader, o Options) (*temporal.Network, error) {
	axis, err := stackAxis(o)
	if err != nil {
		return nil, err
	}
	array, err := npy.NewReader(r)
	if err != nil {
		return nil, err
	}
	shape := array.Shape
	if len(shape) != 3 || shape[1] != shape[2] || slices.Contains(shape, 0) {
		return nil, fmt.Errorf("the array has the shape %v, and a network needs (snapshots, nodes, nodes); "+
			"if time is its last axis, save numpy.moveaxis(a, -1, 0)", shape)
	}
	entries := float64(shape[0]) * float64(shape[1]) * float64(shape[2])
	if entries > unpack.MaxBytes || shape[0] > temporal.MaxSnapshots {
		return nil, fmt.Errorf("%w: the array has the shape %v", limit.ErrTooLarge, shape)
	}
	fill := func(_, _ int, row []float64) error { return array.Read(row) }
	if array.Fortran {
		if fill, err = transposed(array); err != nil {
			return nil, err
		}
	}
	spec := temporal.Spec{
		Labels: temporal.Numbered(shape[1]), Snapshots: shape[0], Undirected: o.Undirected, Axis: axis,
	}
	net, err := temporal.FromRows(spec, fill)
	if err == nil && o.Binary {
		net = net.Binary()
	}
	return net, err
}

// stackAxis returns the time axis that the options give a stack of matrices.
func stackAxis(o Options) (axis temporal.Axis, err error) {
	suited := Options{Bin: o.Bin, Origin: o.Origin, Zone: o.Zone, Undirected: o.Undirected, Binary: o.Binary,
		Nodes: o.Nodes, NodeColumns: o.NodeColumns, NodeSheet: o.NodeSheet, Regions: o.Regions, Encoding: o.Encoding,
		SourceRegion: o.SourceRegion, TargetRegion: o.TargetRegion}
	if !slices.Equal(settings.Of(o), settings.Of(suited)) {
		return axis, errors.New("a stack of matrices has no columns and no times; of the options it takes Bin, " +
			"as the time between snapshots, Origin, Zone, Undirected, Binary, Nodes and Regions")
	}
	step, _ := binning.ParseWidth(o.Bin, 0) // load has checked it
	if axis = step.Axis(); o.Origin == "" {
		return axis, nil
	}
	f, err := newTimeFormat(o)
	if err != nil {
		return axis, err
	}
	origin, err := parseDate("Origin", o.Origin, f)
	axis.Origin = origin.In(f.zone)
	return axis, err
}

// transposed reads all of an array whose first index runs fastest, and returns
// a function that gives its rows.
func transposed(array *npy.Reader) (func(t, u int, row []float64) error, error) {
	m, n := array.Shape[0], array.Shape[1]
	err := limit.Memory(8*float64(m*n*n), "an array in Fortran order", "save numpy.ascontiguousarray(a)")
	if err != nil {
		return nil, err
	}
	var columns [][]float64
	for range n {
		column := make([]float64, n*m)
		if err := array.Read(column); err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return func(t, u int, row []float64) error {
		for v, column := range columns {
			row[v] = column[u*m+t]
		}
		return nil
	}, nil
}
