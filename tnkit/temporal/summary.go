package temporal

import (
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/text/summary"
)

// With this, display.Show gives a card to every network and to all that embeds one.
func init() { summary.Register(summarise) }

func summarise(source Source) summary.Card {
	n := source.Temporal()
	if n == nil {
		return summary.Card{Title: "the network is nil"}
	}
	card := summary.Card{Title: "Directed temporal network", Chart: n.activity}
	if n.undirected {
		card.Title = "Undirected temporal network"
	}
	facts := &card.Facts
	add := func(name, format string, values ...any) {
		if values[0] != "" {
			*facts = append(*facts, summary.Fact{Name: name, Format: format, Values: values})
		}
	}
	counts, links, empty := n.EdgeCounts(), 0, 0
	for _, count := range counts {
		if links += count; count == 0 {
			empty++
		}
	}
	add("Nodes", "%s", n.Nodes())
	add("Snapshots", "%s of %s, %s empty", n.Len(), n.axis.Unit.Format(n.axis.Width()), empty)
	add("Span", "%s, end excluded", n.span())
	add("Links", "%s over all snapshots, %s distinct, at most %s in a snapshot",
		links, len(n.links), slices.Max(counts))
	add("Node attributes", "%s", strings.Join(n.Attributes(), ", "))
	facts, card.Doubts = &card.Origin, n.provenance.Doubts
	add("Input", "%s", n.provenance.Input)
	add("Weights", "%s", n.provenance.Weights)
	add("Settings", "%s", strings.Join(n.provenance.Settings, "; "))
	return card
}

// span gives the start of the first snapshot and the end of the last.
func (n *Network) span() string {
	span := n.axis.Label(0) + " to " + n.axis.Label(n.Len())
	if n.axis.Dated() {
		return span + " " + n.axis.Origin.Location().String()
	} else if n.axis.Unit != Steps {
		return span + " " + n.axis.Unit.Plural()
	}
	return span
}

// activity counts the links in each snapshot, and the nodes that have one.
func (n *Network) activity() summary.Chart {
	links, nodes := make([]float64, n.Len()), make([]float64, n.Len())
	chart := summary.Chart{
		Title: "Activity", TimeLabel: "Date", CountLabel: "Number per snapshot",
		Names: []string{"Links", "Active nodes"}, Counts: [][]float64{links, nodes},
	}
	seenUntil := make([]int32, n.Nodes()) // 1 + the last snapshot in which a node had a link
	var buf snap.Buffer
	for t := range links {
		index, _ := snap.Of(n).Row(t, &buf)
		active := 0
		for e := 0; e < len(index) && active < len(seenUntil); e++ {
			for _, node := range [2]int32{n.links[index[e]].From, n.links[index[e]].To} {
				if int(seenUntil[node]) <= t {
					seenUntil[node] = int32(t + 1)
					active++
				}
			}
		}
		links[t], nodes[t] = float64(len(index)), float64(active)
	}
	if n.axis.Dated() {
		for t := range links {
			chart.Dates = append(chart.Dates, n.axis.Date(t))
		}
		return chart
	}
	chart.TimeLabel = "Time (" + n.axis.Unit.Plural() + ")"
	for t := range links {
		chart.Times = append(chart.Times, n.axis.Value(t))
	}
	return chart
}
