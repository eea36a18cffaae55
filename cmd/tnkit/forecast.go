package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
)

func init() { commands = append(commands, forecastCommand) }

func forecastCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forecast FILE",
		Short: "Forecast each link's chance and weight",
		Long: "Forecast the snapshots after the last from the network's rhythms and each link's recent\n" +
			"rate. --table writes the forecast, and --hold-out scores the method against five baselines.",
		Example: "  tnkit forecast contacts.csv --bin 1h --undirected --steps 24 --table tomorrow.csv\n" +
			"  tnkit forecast mail.csv --bin 1d --hold-out 14",
	}
	var (
		opts  tnkit.ForecastOptions
		shape reshaping
	)
	analysis(cmd, func(net *tnkit.Network) (*tnkit.ForecastResult, error) {
		net, err := shape.apply(net)
		if err != nil {
			return nil, err
		}
		return tnkit.Forecast(net, opts)
	})
	flags := cmd.Flags()
	flags.IntVar(&opts.Steps, "steps", 0, "forecast `H` snapshots (default: those of --hold-out, or one cycle, or 1)")
	flags.IntVar(&opts.HoldOut, "hold-out", 0,
		"also forecast the last `H` snapshots from the earlier ones, and score that")
	flags.StringVar(&shape.group, "group", "", groupUsage)
	return cmd
}
