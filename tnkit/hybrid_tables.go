package tnkit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

// Table lists the weight of each block in each snapshot.
func (h *HybridNetwork) Table() display.Figure {
	return snapshotTable(h.Axis(), h.Len(), h.columns())
}

// Table lists the counts of TEA and TNA in each snapshot, and then TEA by block.
func (r *TurnoverResult) Table() display.Figure {
	return snapshotTable(r.Axis, len(r.Edges.Total), append(r.columns(), r.blockColumns()...))
}

// Table lists the mass on farms and on regions, the leak, the number of nodes of
// the walk and the farms' share of the weight in each snapshot.
func (r *WalkResult) Table() display.Figure {
	return snapshotTable(r.Axis, len(r.Size), append(r.columns(), r.shareColumn()))
}

// Table lists the eigenvalues of each snapshot, smallest first, and its zeros.
func (r *MagneticResult) Table() display.Figure {
	return snapshotTable(r.Axis, len(r.Values), append(r.columns(), r.zerosColumn()))
}

// Table joins the tables of the network and of its three families of statistics.
func (r *HybridResult) Table() display.Figure {
	return snapshotTable(r.Walk.Axis, len(r.Walk.Size), slices.Concat(
		r.Network.columns(), r.Turnover.columns(), r.Walk.columns(), r.Magnetic.columns(),
		[]snapshotColumn{r.Magnetic.zerosColumn(), r.Walk.shareColumn()}, r.Turnover.blockColumns()))
}

// Figures returns the table, for a report.
func (r *TurnoverResult) Figures() []display.Figure {
	return reportTable(r.Axis, len(r.Edges.Total), r.columns())
}

// Figures returns the table, for a report.
func (r *WalkResult) Figures() []display.Figure {
	return reportTable(r.Axis, len(r.Size), r.columns())
}

// Figures returns the table, for a report.
func (r *MagneticResult) Figures() []display.Figure {
	return reportTable(r.Axis, len(r.Values), r.columns())
}

// Figures returns the main columns of the table, for a report.
func (r *HybridResult) Figures() []display.Figure {
	columns := append(r.Network.columns(), countColumns("Links", "tea", r.Turnover.Edges.At)...)
	if r.Network != nil {
		columns = append(columns, r.Walk.columns()[0], r.Walk.shareColumn())
	}
	return reportTable(r.Walk.Axis, len(r.Walk.Size), append(columns, r.Magnetic.zerosColumn()))
}

// reportTable returns a table for a report, or nothing for a very long record, of
// which a page could show only a few rows anyway.
func reportTable(axis temporal.Axis, snapshots int, columns []snapshotColumn) []display.Figure {
	if snapshots > wholeRecord {
		return nil
	}
	return []display.Figure{snapshotTable(axis, snapshots, columns).Title("Snapshot by snapshot")}
}

// snapshotColumn is a column of a table with a row per snapshot. The heading is for
// readers, and the key for CSV and JSON.
type snapshotColumn struct {
	heading, key string
	at           func(t int) any
}

func keyedColumn[T any](heading, key string, values []T) snapshotColumn {
	return snapshotColumn{heading, key, func(t int) any { return values[t] }}
}

// columnOf returns a column whose heading is also its key.
func columnOf[T any](heading string, values []T) snapshotColumn {
	return keyedColumn(heading, heading, values)
}

// snapshotTable returns a table with a row for every snapshot.
func snapshotTable(axis temporal.Axis, snapshots int, columns []snapshotColumn) display.Figure {
	const cellBytes = 48 // the value, and the interfaces that hold it here and in the figure
	bytes := cellBytes * float64(snapshots) * float64(2+len(columns))
	if err := limit.Memory(bytes, "the table", "use wider bins"); err != nil {
		return display.Failure(err)
	}
	headings, keys := []string{"Time"}, []string{"time"}
	for _, c := range columns {
		headings, keys = append(headings, c.heading), append(keys, c.key)
	}
	rows := make([][]any, snapshots)
	for t := range rows {
		rows[t] = append(make([]any, 0, len(keys)), snapshotTime(axis, t))
		for _, c := range columns {
			rows[t] = append(rows[t], c.at(t))
		}
	}
	return display.Table(headings, rows).Keys(keys...)
}

// blockKey returns the name of block b in CSV and JSON, such as "farm_to_region".
func blockKey(b int) string { return strings.ReplaceAll(hybrid.Block(b).String(), " ", "_") }

// columns returns the volumes, and none for a nil network.
func (h *HybridNetwork) columns() (columns []snapshotColumn) {
	if h == nil {
		return nil
	}
	for b, volume := range h.Volumes {
		columns = append(columns, keyedColumn("Weight, "+hybrid.Block(b).String(), blockKey(b), volume))
	}
	return columns
}

func countColumns(heading, key string, at func(t int) turnover.Counts) []snapshotColumn {
	return []snapshotColumn{
		{heading + " that persist", key + "_persist", func(t int) any { return at(t).Persist }},
		{heading + " that are new", key + "_new", func(t int) any { return at(t).New }},
		{heading + " that return", key + "_reactivated", func(t int) any { return at(t).Reactivated }},
		{heading + " that have gone", key + "_churn", func(t int) any { return at(t).Churn }},
	}
}

func (r *TurnoverResult) columns() []snapshotColumn {
	return append(countColumns("Links", "tea", r.Edges.At), countColumns("Nodes", "tna", r.Nodes.At)...)
}

func (r *TurnoverResult) blockColumns() (columns []snapshotColumn) {
	for b, part := range r.Blocks {
		columns = append(columns, countColumns("Links from "+hybrid.Block(b).String(), "tea_"+blockKey(b), part.At)...)
	}
	return columns
}

func (r *WalkResult) columns() []snapshotColumn {
	return []snapshotColumn{
		keyedColumn("Mass on farms", "pi_farm", r.Farm), keyedColumn("Mass on regions", "pi_region", r.Region),
		keyedColumn("Leak per step", "leak", r.Leak), keyedColumn("Nodes in the walk", "walk_nodes", r.Size),
	}
}

func (r *WalkResult) shareColumn() snapshotColumn {
	return keyedColumn("Farms' share of the weight", "farm_share", r.FarmShare)
}

func (r *MagneticResult) columns() (columns []snapshotColumn) {
	spectra := spectraOf(r.Values)
	for k := range spectra.ranks {
		heading, key := fmt.Sprint("Eigenvalue ", k+1), fmt.Sprint("lambda_", k+1)
		columns = append(columns, snapshotColumn{heading, key, func(t int) any { return spectra.At(k, t) }})
	}
	return columns
}

func (r *MagneticResult) zerosColumn() snapshotColumn {
	return keyedColumn("Zero eigenvalues", "zeros", r.Zeros)
}
