package tnkit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

// Table lists the weight of each block in each snapshot.
func (h *HybridNetwork) Table() display.Figure { return snapshotTable(h.Axis(), h.Len(), h.columns()) }

// Table lists the counts of TEA and TNA in each snapshot.
func (r *TurnoverResult) Table() display.Figure {
	return snapshotTable(r.Axis, len(r.Edges.Total), r.columns())
}

// Table lists the mass on farms and on regions, the leak and the number of nodes
// of the walk in each snapshot.
func (r *WalkResult) Table() display.Figure { return snapshotTable(r.Axis, len(r.Size), r.columns()) }

// Table lists the eigenvalues of each snapshot, smallest first.
func (r *MagneticResult) Table() display.Figure {
	return snapshotTable(r.Axis, len(r.Values), r.columns())
}

// Table joins the tables of the network and of its three families of statistics.
func (r *HybridResult) Table() display.Figure {
	var volumes []snapshotColumn
	if r.Network != nil {
		volumes = r.Network.columns()
	}
	return snapshotTable(r.Walk.Axis, len(r.Walk.Size), slices.Concat(volumes, r.Turnover.columns(), r.Walk.columns(), r.Magnetic.columns()))
}

// snapshotColumn is a column of a table with a row per snapshot.
type snapshotColumn struct {
	name string
	at   func(t int) any
}

func columnOf[T any](name string, values []T) snapshotColumn {
	return snapshotColumn{name, func(t int) any { return values[t] }}
}

func snapshotTable(axis temporal.Axis, snapshots int, columns []snapshotColumn) display.Figure {
	header, rows := []string{"time"}, make([][]any, snapshots)
	for _, c := range columns {
		header = append(header, c.name)
	}
	for t := range rows {
		rows[t] = append(make([]any, 0, len(header)), snapshotTime(axis, t))
		for _, c := range columns {
			rows[t] = append(rows[t], c.at(t))
		}
	}
	return display.Table(header, rows)
}

func (h *HybridNetwork) columns() (columns []snapshotColumn) {
	for b, volume := range h.Volumes {
		columns = append(columns, columnOf(strings.ReplaceAll(hybrid.Block(b).String(), " ", "_"), volume))
	}
	return columns
}

func (r *TurnoverResult) columns() []snapshotColumn {
	counts := func(prefix string, s turnover.Series) []snapshotColumn {
		return []snapshotColumn{columnOf(prefix+"persist", s.Persist), columnOf(prefix+"new", s.New),
			columnOf(prefix+"reactivated", s.Reactivated), columnOf(prefix+"churn", s.Churn)}
	}
	return append(counts("tea_", r.Edges), counts("tna_", r.Nodes)...)
}

func (r *WalkResult) columns() []snapshotColumn {
	return []snapshotColumn{columnOf("pi_farm", r.Farm), columnOf("pi_region", r.Region), columnOf("leak", r.Leak), columnOf("walk_nodes", r.Size)}
}

func (r *MagneticResult) columns() (columns []snapshotColumn) {
	spectra := r.Matrix()
	_, count := spectra.Dims()
	for k := range count {
		columns = append(columns, snapshotColumn{"lambda_" + strconv.Itoa(k+1), func(t int) any { return spectra.At(t, k) }})
	}
	return columns
}
