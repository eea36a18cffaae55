package main

import (
	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit"
)

func init() { commands = append(commands, infoCommand) }

func infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Read an edge list and report what it holds",
		Long: "Read an edge list, or a .npy stack of matrices, and report its nodes, its snapshots and\n" +
			"what became of every row. FILE may be packed with gzip or zip, or be - for standard input.",
		Example: "  tnkit info contacts.csv --bin 1h --undirected\n  tnkit info tij.dat.gz --columns time,source,target --bin 1d --json",
		GroupID: analysisGroup,
		Args:    cobra.ExactArgs(1),
	}
	in, out := addInput(cmd), addOutputFlags(cmd)
	save := cmd.Flags().String("save", "", "also write the binned network to `FILE`: an edge list (.csv, .csv.gz) or matrices (.npy)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		net, err := in.read(cmd, args[0])
		if err == nil && *save != "" {
			err = net.Save(*save)
		}
		if err != nil {
			return err
		}
		return out.emit(cmd, results{
			card:   net.Card,
			more:   func() []display.Figure { return []display.Figure{net.Player()} },
			object: func() map[string]any { return infoObject(net) },
		})
	}
	return cmd
}

func infoObject(net *tnkit.Network) map[string]any {
	counts, axis, report := net.EdgeCounts(), net.Axis(), net.Report
	empty := 0
	for _, count := range counts {
		if count == 0 {
			empty++
		}
	}
	return map[string]any{
		"nodes": net.Nodes(), "snapshots": net.Len(), "empty_snapshots": empty,
		"edges": report.Edges, "edges_per_snapshot": counts, "distinct_links": len(net.Links()),
		"directed": net.Directed(), "total_weight": totalWeight(net),
		"start": axis.Label(0), "step": axis.Width(), "unit": axis.Unit.Plural(),
		"rows": report.Rows, "merged_rows": report.Merged, "self_loop_rows": report.SelfLoops,
		"rows_left_out": report.Outside + report.Zero, "doubts": append([]string{}, report.Doubts...),
	}
}

func totalWeight(net *tnkit.Network) (total float64) {
	var buffer snap.Buffer
	for t := range net.Len() {
		_, weights := snap.Of(net).Row(t, &buffer)
		total += floats.Sum(weights)
	}
	return total
}
