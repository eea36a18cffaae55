package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/netio"
)

func init() { commands = append(commands, infoCommand) }

func infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info FILE...",
		Short: "Read an edge list and report what it holds",
		Long: "Read an edge list, or a .npy stack of matrices, and report its nodes, its snapshots and\n" +
			"what became of every row. Several files, a pattern or an archive are read as one log.\n" +
			"FILE may be - for standard input. The main table has a row for each node.",
		Example: "  tnkit info contacts.csv --bin 1h --undirected\n" +
			"  tnkit info tij.dat.gz --columns time,source,target --bin 1d --json\n" +
			"  tnkit info 'days/*.csv' --where 'species=pig'",
	}
	var save, nodes, links string
	analysis(cmd, func(net *tnkit.Network) (_ *tnkit.Network, err error) {
		if save != "" {
			err = net.Save(save)
		}
		if nodes != "" && err == nil {
			err = net.NodeTable().Save(nodes)
		}
		if links != "" && err == nil {
			err = net.LinkTable().Save(links)
		}
		return net, err
	})
	outputFlag(cmd, &save, "save", "also write the binned network to `FILE`: .csv, .parquet, .gexf, .graphml or .npy")
	outputFlag(cmd, &nodes, "node-table", "also write a plain table of the nodes to `FILE`, as --table does")
	outputFlag(cmd, &links, "link-table", "also write a plain table of the snapshots' links to `FILE`")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		return cmp.Or(checkOutputs(cmd), netio.CheckSave(save)) // before a long load
	}
	return cmd
}
