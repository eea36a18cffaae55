package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
)

func init() { commands = append(commands, burstsCommand) }

func burstsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "bursts FILE...",
		Short:   "Measure the times between events, and their burstiness",
		Example: "  tnkit bursts messages.csv --by-link --table links.csv",
	}
	var opts tnkit.BurstsOptions
	cmd.Flags().BoolVar(&opts.ByLink, "by-link", false, "take each link's events instead of each node's")
	analysis(cmd, func(net *tnkit.Network) (*tnkit.BurstsResult, error) { return tnkit.Bursts(net, opts) })
	return cmd
}
