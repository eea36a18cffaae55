package tnkit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/netio"
)

// Card summarises the network, with the report on its file and its activity
// over time.
func (n *Network) Card() display.Figure {
	axis, counts := n.Axis(), n.EdgeCounts()
	edges, empty := 0, 0
	for _, count := range counts {
		if edges += count; count == 0 {
			empty++
		}
	}
	span := axis.Label(0) + " to " + axis.Label(n.Len())
	if axis.Dated() {
		span += " " + axis.Origin.Location().String()
	} else if axis.Unit != "" {
		span += " " + axis.Unit.Plural()
	}
	facts := []display.Fact{
		{Name: "Nodes", Value: n.Nodes()},
		{Name: "Snapshots", Value: fmt.Sprintf("%s of %s, %s empty",
			display.Format(n.Len()), axis.Unit.Format(axis.Width()), display.Format(empty))},
		{Name: "Span", Value: span + ", end excluded"},
		{Name: "Links", Value: fmt.Sprintf("%s over all snapshots, %s distinct, at most %s in a snapshot",
			display.Format(edges), display.Format(len(n.Links())), display.Format(slices.Max(counts)))},
	}
	if names := n.Attributes(); len(names) > 0 {
		facts = append(facts, display.Fact{Name: "Node attributes", Value: strings.Join(names, ", ")})
	}
	var doubts []string
	if n.Report != nil {
		facts, doubts = append(facts, reportFacts(n.Report)...), n.Report.Doubts
	}
	title := "Directed temporal network"
	if !n.Directed() {
		title = "Undirected temporal network"
	}
	return display.Card(title, facts, doubts, n.Activity())
}

func reportFacts(r *netio.Report) (facts []display.Fact) {
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, display.Fact{Name: name, Value: value})
		}
	}
	if r.Columns != nil {
		add("Rows read", display.Format(r.Rows))
		add("Rows merged", display.Format(r.Merged)+" (repeats of a link within a snapshot)")
		add("Self-loop rows", display.Format(r.SelfLoops))
		var skipped []string
		for i, count := range []int{r.Outside, r.Zero, r.Blank, r.Comments, len(r.Titles)} {
			if count > 0 {
				kind := [...]string{"outside Start and End", "of weight 0", "blank", "of comment", "of heading"}[i]
				skipped = append(skipped, display.Format(count)+" "+kind)
			}
		}
		if len(skipped) == 0 {
			skipped = []string{"none"}
		}
		add("Lines skipped", strings.Join(skipped, ", "))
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
