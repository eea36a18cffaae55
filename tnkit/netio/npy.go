package netio

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/npy"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// readStack makes a network of an array of shape (snapshots, nodes, nodes).
func readStack(r io.Reader, o Options) (*temporal.Network, *Report, error) {
	if (o != Options{Bin: o.Bin, Undirected: o.Undirected, Binary: o.Binary, Nodes: o.Nodes, NodeColumns: o.NodeColumns,
		Regions: o.Regions, Encoding: o.Encoding, SourceRegion: o.SourceRegion, TargetRegion: o.TargetRegion}) {
		return nil, nil, errors.New("a stack of matrices has no columns and no times; of the options it takes Bin, " +
			"as the time between snapshots, Undirected, Binary, Nodes and Regions")
	}
	step, err := parseWidth(o.Bin, 0)
	if err != nil {
		return nil, nil, err
	}
	array, err := npy.NewReader(r)
	if err != nil {
		return nil, nil, err
	}
	shape := array.Shape
	if len(shape) != 3 || shape[1] != shape[2] || slices.Contains(shape, 0) {
		return nil, nil, fmt.Errorf("the array has the shape %v, and a network needs (snapshots, nodes, nodes); "+
			"if time is its last axis, save numpy.moveaxis(a, -1, 0)", shape)
	}
	if float64(shape[0])*float64(shape[1])*float64(shape[2]) > delimited.MaxBytes || shape[0] > temporal.MaxSnapshots {
		return nil, nil, fmt.Errorf("%w: the array has the shape %v", limit.ErrTooLarge, shape)
	}
	fill := func(_, _ int, row []float64) error { return array.Read(row) }
	if array.Fortran {
		if fill, err = transposed(array); err != nil {
			return nil, nil, err
		}
	}
	net, err := temporal.FromRows(temporal.Spec{Labels: temporal.Numbered(shape[1]), Snapshots: shape[0], Undirected: o.Undirected, Axis: step.axis()}, fill)
	if err != nil {
		return nil, nil, err
	}
	if o.Binary {
		net = net.Binary()
	}
	report := new(Report)
	report.count(net)
	report.Rows, report.Merged = report.Edges, 0
	net, err = describeNodes(net, o, nil, nil, report)
	return net, report, err
}

// transposed reads all of an array whose first index runs fastest, and returns
// a function that gives its rows.
func transposed(array *npy.Reader) (func(t, u int, row []float64) error, error) {
	m, n := array.Shape[0], array.Shape[1]
	if err := limit.Memory(8*float64(m*n*n), "an array in Fortran order", "save numpy.ascontiguousarray(a)"); err != nil {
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
