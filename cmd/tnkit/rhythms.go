package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
)

func init() { commands = append(commands, rhythmsCommand) }

func rhythmsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rhythms FILE",
		Short: "Find the periods with which the network repeats",
		Long: "Test a temporal network for rhythms, in its overall activity and in how its links take\n" +
			"turns. Each period comes with a 95% interval and a p-value; harmonics are not listed.",
		Example: "  tnkit rhythms contacts.csv --bin 20m --undirected --html rhythms.html\n" +
			"  tnkit rhythms mail.csv --bin 1h --json | jq .rhythms",
	}
	var (
		opts  tnkit.RhythmOptions
		shape reshaping
	)
	analysis(cmd, func(net *tnkit.Network) (*tnkit.RhythmResult, error) {
		net, err := shape.apply(net)
		if err != nil {
			return nil, err
		}
		return tnkit.Rhythms(net, opts)
	})
	cmd.Flags().Float64Var(&opts.Level, "level", 0, "claim a rhythm if its p-value is at most `P` (default 0.02)")
	cmd.Flags().StringVar(&shape.group, "group", "", groupUsage)
	return cmd
}
