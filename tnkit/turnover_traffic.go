package tnkit

import (
	"fmt"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

// TET draws the temporal edge traffic: when each link is present, with the links in
// order of their first appearance and then of their last. The upper edge counts the
// links seen so far, and what lies below it are the links that come back.
func (r *TurnoverResult) TET() display.Figure {
	const cells = 240 // along each side, so that a cell has about a pixel
	traffic := turnover.TrafficOf(r.net, cells)
	if traffic == nil {
		return display.Figure{}
	}
	rows, columns := traffic.Presence.Dims()
	times, x := timeline(r.Axis, r.net.Len())
	figure := display.Heatmap(traffic.Presence, display.HeatmapOptions{
		X: x, XValues: rowsOf(columns, func(k int) float64 { return times[k*traffic.Snapshots] }),
		Y:       display.Axis{Label: "Links by first appearance"},
		YValues: rowsOf(rows, func(k int) float64 { return float64(1 + k*traffic.Links) }),
		Color:   display.Axis{Label: "Present", Percent: true}, Palette: display.Sparse,
	}).Title("Link traffic (TET)")
	if traffic.Links*traffic.Snapshots > 1 {
		figure = figure.Caption(fmt.Sprintf("A cell holds %s in %s.",
			counted(traffic.Links, "link"), counted(traffic.Snapshots, "snapshot")))
	}
	return figure
}
