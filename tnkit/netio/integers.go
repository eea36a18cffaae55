package netio

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tnkit/tnkit/internal/text/delimited"
)

// integers reads a block of plain whole numbers column by column, with the same
// result as row by row. It reports false, having done nothing, for any other.
func (p *parser) integers(dialect delimited.Dialect, b delimited.Block, c *chunk) bool {
	width := p.usual
	if p.large || p.times.dates || p.times.excel || p.times.unit > billion || p.bipartite || b.FirstLine <= p.header.number ||
		slices.Max(p.at[clock:]) >= 0 || slices.Max(p.at[:]) >= width || p.binary && p.at[weight] >= 0 {
		return false
	}
	var ok bool
	if p.values, ok = dialect.Integers(b, width, p.values); !ok {
		return false
	}
	from, to, seconds := c.from[:b.Lines], c.to[:b.Lines], c.seconds[:b.Lines]
	sources, targets, times := p.values[p.at[source]:], p.values[p.at[target]:], p.values[p.at[when]:]
	soonest, latest, all := times[0], times[0], int64(0)
	for i := range from {
		u, v, t := sources[i*width], targets[i*width], times[i*width]
		from[i], to[i], seconds[i] = ^int32(u), ^int32(v), t
		soonest, latest, all = min(soonest, t), max(latest, t), all|u|v
	}
	if all >= smallLimit {
		p.large = true
		return false
	}
	p.nodes.numberSmall(from)
	p.nodes.numberSmall(to)
	scaled := func(value int64) instant {
		t, _ := instant{seconds: value}.times(cmp.Or(p.times.unit, billion)) // such units cannot overflow
		return t
	}
	locate := func(value int64) moment {
		return moment{scaled(value), b.FirstLine + slices.Index(seconds, value), strconv.AppendInt(nil, value, 10)}
	}
	p.add(tally{rows: b.Lines, soonest: locate(soonest), latest: locate(latest)})
	c.from, c.to, c.seconds = from, to, seconds
	if p.times.unit%billion != 0 {
		c.nanos = make([]int32, b.Lines)
		for i, value := range seconds {
			t := scaled(value)
			seconds[i], c.nanos[i] = t.seconds, t.nanos
		}
	}
	for i := 0; i < b.Lines && p.at[weight] >= 0; i++ {
		w := p.values[i*width+p.at[weight]]
		if w != 1 && c.weight == nil {
			c.weight = slices.Repeat([]float64{1}, b.Lines)
		}
		if c.weight != nil {
			c.weight[i] = float64(w)
		}
	}
	return true
}
