package tnkit

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
)

// GroupShares lists each group's share of each mode, for a node attribute such as
// "class", and how much of the mode lies on links inside groups. The numbers are
// in r.Result.GroupShares: see [pod.GroupShares].
func (r *PODResult) GroupShares(attribute string) display.Figure {
	g, err := r.Result.GroupShares(attribute)
	if err != nil {
		return display.Failure(err)
	}
	rows := make([][]any, r.Rank())
	for k := range rows {
		shares, inside := g.Shares.RawRowView(k), floats.Sum(g.Inside.RawRowView(k))
		rows[k] = []any{k + 1, display.Percent(inside), g.Groups[floats.MaxIdx(shares)]}
		for _, share := range shares {
			rows[k] = append(rows[k], display.Percent(share))
		}
	}
	header := append([]string{"Mode", "Inside groups", "Leading group"}, g.Groups...)
	caption := fmt.Sprintf("Each end of a link counts half. Of all pairs of nodes, %s lie inside a group.",
		percent(g.PairsInside))
	return display.Table(header, rows).Title("Shares of the modes, by " + attribute).Caption(caption)
}
