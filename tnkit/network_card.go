package tnkit

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/netio"
)

// census counts the links of a network's snapshots.
type census struct {
	counts       []int
	edges, empty int
}

func (n *Network) census() census {
	c := census{counts: n.EdgeCounts()}
	for _, count := range c.counts {
		if c.edges += count; count == 0 {
			c.empty++
		}
	}
	return c
}

// Finding says how large the network is.
func (n *Network) Finding() string {
	axis := n.Axis()
	return fmt.Sprintf("The network has %s and %s, in %s of %s.", counted(n.Nodes(), "node"),
		counted(len(n.Links()), "distinct link"), counted(n.Len(), "snapshot"), axis.Unit.Format(axis.Width()))
}

// Card summarises the network, with the report on its file and its activity
// over time.
func (n *Network) Card() display.Figure { return n.card(n.overview()) }

func (n *Network) card(figures ...display.Figure) display.Figure {
	card := n.summary()
	var facts []display.Fact
	for _, fact := range card.Facts {
		facts = append(facts, display.Fact{Name: fact.Name, Value: fact.Text(display.Format)})
	}
	if n.Report != nil {
		facts = append(facts, reportFacts(n.Report)...)
	}
	return basis{provenance: n.Provenance()}.card(card.Title, facts, figures...).Lead(n.Finding())
}

// overview is the chart of activity, in which very many snapshots are taken
// together. A chart takes about 60 bytes for each, empty or not.
func (n *Network) overview() display.Figure {
	const mostCharted = 100_000
	if n.Len() <= mostCharted {
		return n.Activity()
	}
	factor := (n.Len() + mostCharted - 1) / mostCharted
	coarse, err := n.Coarsen(factor)
	if err != nil {
		return display.Failure(err)
	}
	return coarse.Activity().Caption(fmt.Sprintf("The chart takes every %d snapshots as one.", factor))
}

func reportFacts(r *netio.Report) (facts []display.Fact) {
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, display.Fact{Name: name, Value: value})
		}
	}
	add("Why this width", r.BinReason)
	if r.Columns != nil {
		rows := display.Format(r.Rows)
		if r.Files > 1 {
			rows += " in " + counted(r.Files, "file")
		}
		if r.Removals > 0 {
			rows += ", of which " + display.Format(r.Removals) + " removed a link"
		}
		add("Rows read", rows)
		if r.Lasting {
			add("Links last", "each counts in every snapshot that it overlaps, its end excluded")
		}
		add("Rows merged", display.Format(r.Merged)+" (repeats of a link within a snapshot)")
		add("Self-loop rows", display.Format(r.SelfLoops))
		add("Lines skipped", skippedLines(r))
		add("Headings", strings.Join(r.Titles, " / "))
	}
	if r.First != "" {
		add("Times in the file", r.First+" to "+r.Last)
	}
	add("Columns", strings.Join(r.Columns, ", "))
	add("Columns not used", strings.Join(r.Ignored, ", "))
	if r.Unlinked > 0 {
		add("Listed nodes left out", display.Format(r.Unlinked)+" (in the table of nodes, but in no link)")
	}
	add("Source", r.Credit)
	return facts
}

func skippedLines(r *netio.Report) string {
	var skipped []string
	for _, kind := range []struct {
		count int
		name  string
	}{
		{r.Outside, "outside Start and End"}, {r.Filtered, "not meeting Where"}, {r.Zero, "of weight 0"},
		{r.Incomplete, "without a source or a target"}, {r.Totals, "of totals"},
		{r.Blank, "blank"}, {r.Comments, "of comment"}, {len(r.Titles), "of heading"},
	} {
		if kind.count > 0 {
			skipped = append(skipped, display.Format(kind.count)+" "+kind.name)
		}
	}
	if skipped == nil {
		return "none"
	}
	return strings.Join(skipped, ", ")
}

// Figures has the player, which draws the snapshots one by one.
func (n *Network) Figures() []display.Figure { return []display.Figure{n.Player()} }

// Table is the [Network.NodeTable].
func (n *Network) Table() display.Figure { return n.NodeTable() }

// JSON is the object that tnkit info prints.
func (n *Network) JSON() map[string]any {
	axis, c := n.Axis(), n.census()
	keys := map[string]any{
		"nodes": n.Nodes(), "snapshots": n.Len(), "empty_snapshots": c.empty,
		"edges": c.edges, "distinct_links": len(n.Links()),
		"directed": n.Directed(), "total_weight": n.totalWeight(),
		"start": axis.Label(0), "step": axis.Width(), "unit": axis.Unit.Plural(),
	}
	if r := n.Report; r != nil {
		keys["files"], keys["rows"], keys["lasting"], keys["bin_reason"] = r.Files, r.Rows, r.Lasting, r.BinReason
		keys["merged_rows"], keys["self_loop_rows"], keys["rows_left_out"] = r.Merged, r.SelfLoops, r.LeftOut()
		keys["incomplete_rows"], keys["filtered_rows"], keys["totals_rows"] = r.Incomplete, r.Filtered, r.Totals
	}
	object := basis{provenance: n.Provenance()}.object(keys)
	object["edges_per_snapshot"] = c.counts // as it is, since there may be millions
	return object
}

func (n *Network) totalWeight() (total float64) {
	var buffer snap.Buffer
	for t := range n.Len() {
		_, weights := snap.Of(n).Row(t, &buffer)
		total += floats.Sum(weights)
	}
	return total
}
