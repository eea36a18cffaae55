package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/geo"
)

func init() { commands = append(commands, watchCommand) }

func watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch FILE...",
		Short: "Say which nodes to watch, and choose sentinels",
		Long: "Give each node's partners, volume, contact chains, π-mass and trade with other regions.\n" +
			"Choose the sentinels that detect most outbreaks, and score them on other outbreaks.",
		Example: "  tnkit watch shipments.csv --focal CR15 --sentinels 5 --table farms.csv",
	}
	var opts tnkit.WatchOptions
	flags := cmd.Flags()
	flags.StringVar(&opts.Focal, "focal", "", "keep the table and the sentinels to this `REGION`")
	flags.IntVar(&opts.Sentinels, "sentinels", 0, "choose `K` sentinels (default 10)")
	flags.Float64Var(&opts.Transmission, "transmission", 0,
		"`CHANCE` that a row from an infectious node infects (default 1)")
	flags.StringVar(&opts.Recovery, "recovery", "", recoveryUsage)
	flags.StringVar(&opts.Latency, "latency", "", latencyUsage)
	flags.BoolVar(&opts.Strict, "strict", false, strictUsage)
	flags.IntVar(&opts.Runs, "runs", 0, "simulate `N` outbreaks (default: up to 20000)")
	flags.Uint64Var(&opts.Seed, "seed", 0, "`NUMBER` that selects the random numbers")
	regional(cmd, func(net *tnkit.Network, _ *geo.Map) (*tnkit.WatchResult, error) {
		if flags.Changed("transmission") && opts.Transmission == 0 { // which the options would take for the default
			return nil, errors.New("with a chance of transmission of 0 there is no outbreak to detect")
		}
		return tnkit.Watch(net, opts)
	})
	return cmd
}
