package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit"
)

func init() { commands = append(commands, dmdCommand) }

func dmdCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dmd FILE",
		Short: "Find the patterns of links that grow, decay or oscillate",
		Long: "Compute the dynamic mode decomposition of a temporal network: its eigenvalues, and each\n" +
			"mode's period, half-life and amplitude. Without --rank, --energy or --full the rank is\n" +
			"chosen from the data. The periods are those of \"tnkit rhythms\"; for a mode to carry one,\n" +
			"real contacts need about a period's worth of delays.",
		Example: "  tnkit dmd contacts.csv --bin 1h --undirected --delays 24 --hold-out 48 --html dmd.html\n" +
			"  tnkit dmd links.csv --bin 1d --rank 6 --centering none --json",
	}
	var (
		opts  tnkit.DMDOptions
		shape reshaping
		sweep bool
	)
	analysis(cmd, func(net *tnkit.Network) (tnkit.Result, error) {
		net, err := shape.apply(net)
		if err != nil {
			return nil, err
		}
		fit, err := tnkit.DMD(net, opts)
		if err != nil || !sweep {
			return fit, err
		}
		same := tnkit.DMDSweepOptions{Centering: opts.Centering, TotalLeastSquares: opts.TotalLeastSquares}
		fits, err := tnkit.DMDSweep(net, same)
		return withSweep{fit, fits}, err
	})
	flags := cmd.Flags()
	flags.IntVar(&opts.Delays, "delays", 0, "stack `D` earlier snapshots on each one")
	flags.StringVar((*string)(&opts.Centering), "centering", "",
		"`RULE` for taking off the mean: affine (the default), mean or none")
	flags.IntVar(&opts.Rank, "rank", 0, "find `N` eigenvalues")
	flags.Float64Var(&opts.Energy, "energy", 0, "use the least rank that holds this `SHARE` of the energy, such as 0.9")
	flags.BoolVar(&opts.FullRank, "full", false, "use the full numerical rank")
	flags.BoolVar(&opts.TotalLeastSquares, "tls", false, "fit by total least squares, which noise biases less")
	flags.IntVar(&opts.HoldOut, "hold-out", 0,
		"keep the last `N` snapshots out of the fit and score a forecast of them")
	flags.Float64Var(&opts.Tolerance, "tolerance", 0,
		"`DISTANCE` from the unit circle within which a mode is steady (default at most 0.002)")
	flags.BoolVar(&sweep, "sweep", false, "also fit several delays and ranks, to see which eigenvalues stay put")
	flags.StringVar(&shape.group, "group", "", groupUsage)
	return cmd
}

// withSweep is a decomposition followed by a sweep.
type withSweep struct {
	*tnkit.DMDResult
	sweep *tnkit.DMDSweepResult
}

func (r withSweep) Card() display.Figure { return display.Column(r.DMDResult.Card(), r.sweep.Card()) }

func (r withSweep) JSON() map[string]any {
	object := r.DMDResult.JSON()
	object["sweep"] = r.sweep.JSON()["sweep"]
	return object
}
