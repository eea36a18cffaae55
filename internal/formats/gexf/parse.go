package gexf

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tnkit/tnkit/internal/formats/xmlwalk"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// graph is what a GEXF file says, as far as it matters to a temporal network.
type graph struct {
	edgeType     string  // of the edges that name none
	spells       []spell // of the graph as a whole
	nodes, edges class

	declaring *class  // whose attributes are being declared
	open      []*item // the nodes or the edge whose tags are open; nodes can nest
	bytes     float64 // an estimate of the memory taken
}

// class is the nodes or the edges, with the attributes that are declared for them.
type class struct {
	items      []*item
	attributes []attribute
	byID       map[string]int
	// weight is the attribute of that name; it is not among the attributes.
	weight struct{ id, usual string }
	// usual is where the default of the attribute that is being declared goes.
	usual *string
}

type attribute struct {
	title, usual string
	varies       bool // some item has several values in time
}

// item is a node or an edge.
type item struct {
	class                 *class
	id, label             string
	source, target, kind  string
	weight                string
	spells, weightsInTime []spell
	values                map[int]string
	ownSpells             int // how many of the spells its own tag gave
}

// maxAttributes bounds the attributes of the nodes, and those of the edges.
const maxAttributes = 1 << 10

// What the parts of a graph take in memory, apart from their text.
const (
	bytesPerItem  = 512
	bytesPerSpell = 128
)

func (g *graph) enter(e xmlwalk.Element) (err error) {
	switch e.Name {
	case "graph":
		g.edgeType = e.Get("defaultedgetype")
		g.spells, err = appendSpells(nil, e, "")
		return err
	case "attributes":
		g.declaring = map[string]*class{"node": &g.nodes, "edge": &g.edges}[e.Get("class")]
	case "attribute":
		if g.declaring != nil {
			return g.declaring.declare(e, g.declaring == &g.edges)
		}
	case "node", "edge":
		return g.begin(e)
	case "spell", "slice", "attvalue":
		if len(g.open) > 0 {
			return g.extend(g.open[len(g.open)-1], e)
		}
	}
	return nil
}

func (g *graph) leave(e xmlwalk.Element, text []byte) error {
	switch {
	case e.Name == "node" || e.Name == "edge":
		g.open = g.open[:len(g.open)-1]
	case e.Name == "default" && g.declaring != nil && g.declaring.usual != nil:
		*g.declaring.usual = strings.TrimSpace(string(text))
	}
	return nil
}

func (c *class) declare(e xmlwalk.Element, weighted bool) error {
	id := e.Get("id")
	title := cmp.Or(e.Get("title"), id)
	switch {
	case weighted && (strings.EqualFold(id, "weight") || strings.EqualFold(title, "weight")):
		c.weight.id, c.usual = id, &c.weight.usual
		return nil
	case len(c.attributes) == maxAttributes:
		return fmt.Errorf("%w: a graph may have %d attributes", limit.ErrTooLarge, maxAttributes)
	case c.byID == nil:
		c.byID = map[string]int{}
	}
	c.byID[id] = len(c.attributes)
	c.attributes = append(c.attributes, attribute{title: title})
	c.usual = &c.attributes[len(c.attributes)-1].usual
	return nil
}

func (g *graph) begin(e xmlwalk.Element) error {
	it := &item{class: &g.nodes, id: e.Get("id"), label: e.Get("label")}
	if e.Name == "edge" {
		it.class, it.source, it.target = &g.edges, e.Get("source"), e.Get("target")
		it.kind, it.weight = cmp.Or(e.Get("type"), g.edgeType, "undirected"), e.Get("weight")
	}
	it.class.items, g.open = append(it.class.items, it), append(g.open, it)
	g.bytes += bytesPerItem
	return g.extend(it, e)
}

// extend gives an item the spells, or the attribute's value, of an element.
func (g *graph) extend(it *item, e xmlwalk.Element) (err error) {
	before := len(it.spells) + len(it.weightsInTime)
	id, value := cmp.Or(e.Get("for"), e.Get("id")), e.Get("value")
	switch {
	case e.Name != "attvalue":
		if e.Name == "spell" && it.ownSpells > 0 { // spells take the place of the item's own start and end
			it.spells, it.ownSpells = nil, 0
		}
		it.spells, err = appendSpells(it.spells, e, "")
		if e.Name == "node" || e.Name == "edge" {
			it.ownSpells = len(it.spells)
		}
	case it.class == &g.edges && id == cmp.Or(g.edges.weight.id, "weight"):
		known := len(it.weightsInTime)
		if it.weightsInTime, err = appendSpells(it.weightsInTime, e, value); len(it.weightsInTime) == known {
			it.weight = value
		}
	default:
		it.setValue(id, value)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", it, err)
	}
	g.bytes += bytesPerSpell * float64(max(1, len(it.spells)+len(it.weightsInTime)-before))
	return limit.Total(g.bytes, "the graph", "save its links as CSV or Parquet")
}

func (it *item) setValue(id, value string) {
	k, declared := it.class.byID[id]
	if !declared {
		return
	}
	if it.values == nil {
		it.values = map[int]string{}
	}
	if earlier, set := it.values[k]; set && earlier != value {
		it.class.attributes[k].varies = true
	}
	it.values[k] = value
}

// value returns the item's value of attribute k, or the attribute's default.
func (it *item) value(k int) string { return cmp.Or(it.values[k], it.class.attributes[k].usual) }

func (it *item) String() string {
	if it.kind == "" {
		return fmt.Sprintf("the node %.40q", it.id)
	}
	return fmt.Sprintf("the edge from %.40q to %.40q", it.source, it.target)
}
