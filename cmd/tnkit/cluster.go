package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
)

func init() { commands = append(commands, clusterCommand) }

func clusterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cluster FILE",
		Short: "Divide the nodes into groups that are linked mostly among themselves",
		Long: "Add up the snapshots and divide the nodes into groups. Report their modularity, their agreement\n" +
			"with each node attribute, and the signs that each node finds without gathering.",
		Example: "  tnkit cluster contacts.csv --nodes pupils.csv --table groups.csv\n" +
			"  tnkit cluster mail.txt --clusters 4 --json",
	}
	var opts tnkit.ClusterOptions
	flags := cmd.Flags()
	flags.IntVar(&opts.Clusters, "clusters", 0, "make `N` groups of the largest connected part; found by default")
	flags.BoolVar(&opts.GroupsOnly, "groups-only", false, "leave out the signs, which take most of the time")
	flags.IntVar(&opts.Samples, "samples", 0, "`N` samples from which each node finds its signs; chosen by default")
	flags.Uint64Var(&opts.Seed, "seed", 0, "`SEED` of the random choices")
	analysis(cmd, func(net *tnkit.Network) (*tnkit.ClusterResult, error) { return tnkit.Cluster(net, opts) })
	return cmd
}
