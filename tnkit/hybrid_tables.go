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
func (r *TurnoverResult) Figures() []display.Figure { return r.clock().report(r.Axis, r.columns()) }

// Figures returns the table, for a report.
func (r *WalkResult) Figures() []display.Figure { return r.clock().report(r.Axis, r.columns()) }

// Figures returns the table, for a report.
func (r *MagneticResult) Figures() []display.Figure { return r.clock().report(r.Axis, r.columns()) }

// Figures returns the main columns of the table, for a report.
func (r *HybridResult) Figures() []display.Figure {
	columns := append(r.Network.columns(), countColumns("Links", "tea", r.Turnover.Edges.At)...)
	if r.Network != nil {
		columns = append(columns, r.Walk.columns()[0], r.Walk.shareColumn())
	}
	return r.clock().report(r.Walk.Axis, append(columns, r.Magnetic.zerosColumn()))
}

// report returns the table of the snapshots that the charts show, if it fits in memory.
func (c snapshotClock) report(axis temporal.Axis, columns []snapshotColumn) []display.Figure {
	table := tableOfSnapshots(axis, len(c.shown), func(row int) int { return c.shown[row] }, columns)
	if table.Err() != nil {
		return nil
	}
	return []display.Figure{table.Title("Snapshot by snapshot")}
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
	return tableOfSnapshots(axis, snapshots, func(row int) int { return row }, columns)
}

// tableOfSnapshots returns a table with so many rows, each of one snapshot.
func tableOfSnapshots(axis temporal.Axis, count int, snapshot func(int) int, columns []snapshotColumn) display.Figure {
	const cellBytes = 48 // the value, and the interfaces that hold it here and in the figure
	bytes := cellBytes * float64(count) * float64(2+len(columns))
	if err := limit.Memory(bytes, "the table", "use wider bins"); err != nil {
		return display.Failure(err)
	}
	headings, keys := []string{"Time"}, []string{"time"}
	for _, c := range columns {
		headings, keys = append(headings, c.heading), append(keys, c.key)
	}
	rows := make([][]any, count)
	for i := range rows {
		t := snapshot(i)
		rows[i] = append(make([]any, 0, len(keys)), snapshotTime(axis, t))
		for _, c := range columns {
			rows[i] = append(rows[i], c.at(t))
		}
	}
	return display.Table(keys, rows)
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
