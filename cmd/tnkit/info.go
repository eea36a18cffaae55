package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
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
	var save string
	analysis(cmd, func(net *tnkit.Network) (*tnkit.Network, error) {
		if save == "" {
			return net, nil
		}
		return net, net.Save(save)
	})
	outputFlag(cmd, &save, "save", "also write the binned network to `FILE`, in the format of its extension")
	return cmd
}
