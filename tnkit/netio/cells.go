package netio

import (
	"bytes"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/text/delimited"
)

// cells reads a block of regular rows column by column, with the same result as
// row by row. It reports false for any other block and for one with a fault,
// which must then be read row by row.
func (p *parser) cells(dialect delimited.Dialect, b delimited.Block, c *chunk) bool {
	if p.bipartite || b.FirstLine <= p.header.number || slices.Max(p.at[:]) >= p.usual || !p.grid.Split(dialect, b, p.usual) {
		return false
	}
	grid, out := &p.grid, chunk{from: c.from[:b.Lines], to: c.to[:b.Lines], seconds: c.seconds[:b.Lines]}
	stamp := func(i int) []byte {
		if p.at[clock] < 0 {
			return grid.Cell(i, p.at[when])
		}
		return p.joinClock(grid.Cell(i, p.at[when]), grid.Cell(i, p.at[clock]))
	}
	var soonest, latest moment
	for i := range out.seconds {
		t, err := p.timer.read(stamp(i), b.FirstLine+i)
		if err != nil {
			return false
		}
		if i == 0 || t.before(soonest.instant) {
			soonest.instant, soonest.line = t, i
		}
		if i == 0 || latest.before(t) {
			latest.instant, latest.line = t, i
		}
		if out.seconds[i] = t.seconds; t.nanos != 0 {
			if out.nanos == nil {
				out.nanos = make([]int32, b.Lines)
			}
			out.nanos[i] = t.nanos
		}
	}
	if column := p.at[weight]; column >= 0 {
		out.weight = p.weights.Take(b.Lines)
		ones := true
		for i := range out.weight {
			w, err := p.mark.Float(grid.Cell(i, column))
			if err != nil || !(math.Abs(w) <= math.MaxFloat64) || w == 0 && p.binary {
				return false
			}
			out.weight[i], ones = w, ones && w == 1
		}
		if ones || p.binary {
			out.weight = nil
		}
	}
	known := p.nodes.len()
	for r, numbers := range [...][]int32{source: out.from, target: out.to} {
		if column := p.at[r]; !p.nodes.numberAll(numbers, func(i int) []byte { return grid.Cell(i, column) }) {
			return false
		}
	}
	for node := known; node < p.nodes.len(); node++ {
		if len(bytes.TrimSpace(p.nodes.at(int32(node)))) == 0 {
			return false
		}
	}
	for i := 0; i < b.Lines && max(p.at[sourceRegion], p.at[targetRegion]) >= 0; i++ {
		for r, node := range [...]int32{source: out.from[i], target: out.to[i]} {
			if column := p.at[int(sourceRegion)+r]; column >= 0 && len(grid.Cell(i, column)) > 0 {
				p.regions.note(node, grid.Cell(i, column), b.FirstLine+i)
			}
		}
	}
	locate := func(m moment) moment { return moment{m.instant, b.FirstLine + m.line, bytes.Clone(stamp(m.line))} }
	p.add(tally{rows: b.Lines, soonest: locate(soonest), latest: locate(latest)})
	*c = out
	return true
}
