package netio

import (
	"slices"
	"unicode/utf8"

	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
)

// readNodes numbers the sources and targets of a batch, and notes their regions.
func (p *parser) readNodes(b *table.Batch, c *binning.Chunk) error {
	c.From, c.To = p.nodeSlab.Take(b.Rows), p.nodeSlab.Take(b.Rows)
	var fault error
	for r, numbers := range [...][]int32{source: c.From, target: c.To} {
		p.number(b, role(r), numbers)
		if node, found := p.nodes.Invalid(); found && p.saved == nil {
			if row := slices.Index(numbers, node); row >= 0 {
				fault = earlier(fault, p.cellFault(b, row, role(r), p.nodes.Name(node), nil))
			}
		}
		fault = earlier(fault, p.readRegions(b, sourceRegion+role(r), numbers))
	}
	return fault
}

// sides begin the names of a bipartite file's nodes.
var sides = [...]string{source: "left ", target: "right "}

func (p *parser) number(b *table.Batch, r role, numbers []int32) {
	switch c := p.column(b, r); {
	case p.bipartite:
		for row := range numbers {
			p.stamp = append(append(p.stamp[:0], sides[r]...), p.cell(b, r, row)...)
			numbers[row] = p.nodes.Number(p.stamp)
		}
	case c.Kind == table.Integer:
		p.nodes.Integers(numbers, c.Ints[:b.Rows])
	case c.Kind != table.Text || slices.Contains(c.Null, true):
		for row := range numbers {
			numbers[row] = p.nodes.Number(c.Cell(row, p.buffer))
		}
	case c.Codes != nil:
		p.numberCoded(c, &p.dictionaries[r], numbers)
	default:
		p.nodes.Texts(numbers, c.Bytes, c.Spans[:b.Rows])
	}
}

// dictionary remembers which nodes the texts of a coded column are.
type dictionary struct {
	identity int
	// nodes has a node's number plus 1 for each text that a row has had. The other
	// texts are no nodes.
	nodes []int32

	fresh, numbers []int32
	spans          []table.Span
}

func (p *parser) numberCoded(c *table.Column, d *dictionary, numbers []int32) {
	if c.Dictionary == 0 || c.Dictionary != d.identity {
		d.identity, d.nodes = c.Dictionary, slices.Grow(d.nodes[:0], len(c.Spans))[:len(c.Spans)]
		clear(d.nodes)
	}
	codes := c.Codes[:len(numbers)]
	d.fresh, d.spans = d.fresh[:0], d.spans[:0]
	for _, code := range codes {
		if d.nodes[code] == 0 {
			d.nodes[code] = -1
			d.fresh, d.spans = append(d.fresh, code), append(d.spans, c.Spans[code])
		}
	}
	d.numbers = slices.Grow(d.numbers[:0], len(d.fresh))[:len(d.fresh)]
	p.nodes.Texts(d.numbers, c.Bytes, d.spans)
	for i, code := range d.fresh {
		d.nodes[code] = d.numbers[i] + 1
	}
	for row, code := range codes {
		numbers[row] = d.nodes[code] - 1
	}
}

func (p *parser) readRegions(b *table.Batch, r role, nodes []int32) error {
	for row := 0; row < len(nodes) && p.slot[r] >= 0; row++ {
		if region := p.cell(b, r, row); !utf8.Valid(region) {
			return p.cellFault(b, row, r, string(region), nil)
		} else if len(region) > 0 {
			p.regions.note(nodes[row], region, p.place(b, row))
		}
	}
	return nil
}
