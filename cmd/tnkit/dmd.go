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
			"mode's period, half-life and amplitude. Without --rank, --energy or --full it keeps what\n" +
			"stands above the noise. Rhythms in real contacts need delays: about a period's worth.",
		Example: "  tnkit dmd contacts.csv --bin 1h --undirected --delays 24 --hold-out 48 --html dmd.html\n" +
			"  tnkit dmd links.csv --bin 1d --rank 6 --centering none --json",
		GroupID: analysisGroup,
		Args:    cobra.ExactArgs(1),
	}
	in, out := addInput(cmd), addOutputFlags(cmd)
	var opts tnkit.DMDOptions
	flags := cmd.Flags()
	flags.IntVar(&opts.Delays, "delays", 0, "stack `D` earlier snapshots on each one")
	flags.StringVar((*string)(&opts.Centering), "centering", "affine", "`RULE` for taking off the mean: affine, mean or none")
	flags.IntVar(&opts.Rank, "rank", 0, "find `N` eigenvalues")
	flags.Float64Var(&opts.Energy, "energy", 0, "use the least rank that holds this `SHARE` of the energy, such as 0.9")
	flags.BoolVar(&opts.FullRank, "full", false, "use the full numerical rank")
	flags.BoolVar(&opts.TotalLeastSquares, "tls", false, "fit by total least squares, which noise biases less")
	flags.IntVar(&opts.HoldOut, "hold-out", 0, "keep the last `N` snapshots out of the fit and score a forecast of them")
	flags.Float64Var(&opts.Tolerance, "tolerance", 0, "`DISTANCE` from the unit circle within which a mode is steady (default at most 0.002)")
	sweep := flags.Bool("sweep", false, "also fit several delays and ranks, to see which eigenvalues stay put")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		net, err := in.load(cmd, args[0])
		if err != nil {
			return err
		}
		var report dmdReport
		if report.DMDResult, err = tnkit.DMD(net, opts); err == nil && *sweep {
			report.sweep, err = tnkit.DMDSweep(net, tnkit.DMDSweepOptions{Centering: opts.Centering, TotalLeastSquares: opts.TotalLeastSquares})
		}
		if err != nil {
			return err
		}
		return out.emit(cmd, results{card: report.card, more: report.more, object: report.object})
	}
	return cmd
}

type dmdReport struct {
	*tnkit.DMDResult
	sweep *tnkit.DMDSweepResult // nil unless asked for
}

func (r dmdReport) card() display.Figure {
	if r.sweep == nil {
		return r.Card()
	}
	return display.Column(r.Card(), r.sweep.Card())
}

func (r dmdReport) more() (figures []display.Figure) {
	if r.HoldOut != nil {
		figures = append(figures, r.ForecastPlot())
	}
	for k := 1; k <= min(3, len(r.Modes)); k++ {
		figures = append(figures, r.Mode(k), r.StrongestLinks(k, 10))
	}
	return figures
}

func (r dmdReport) object() map[string]any {
	var modes []map[string]any
	for _, m := range r.Modes {
		modes = append(modes, map[string]any{
			"eigenvalue": m.Eigenvalue, "period": m.Period, "rhythm": m.Rhythm, "half_life": m.HalfLife, "growth": m.Growth,
			"stability": m.Stability, "amplitude": m.Amplitude, "energy": m.Energy, "residual": m.Residual,
		})
	}
	object := map[string]any{
		"eigenvalues": r.Eigenvalues, "modes": modes, "periods": r.Rhythms(),
		"unit": r.Network.Axis().Unit.Plural(), "rank": r.Rank(), "rank_rule": r.RankRule, "energy": r.Energy,
		"delays": r.Options.Delays, "centering": r.Options.Centering, "reconstruction_error": r.RelativeError,
		"nodes": r.Network.Nodes(), "snapshots": r.Network.Len(), "doubts": r.Doubts,
	}
	if s := r.HoldOut; s != nil {
		object["hold_out"] = map[string]any{
			"snapshots": r.Options.HoldOut, "model": s.Model.RMS, "last": s.Last.RMS, "mean": s.Mean.RMS, "skill": s.Skill(),
		}
	}
	if r.sweep != nil {
		var clusters []map[string]any
		for _, c := range r.sweep.Clusters {
			clusters = append(clusters, map[string]any{"eigenvalue": c.Eigenvalue, "period": c.Period, "share": c.Share, "spread": c.Spread})
		}
		object["sweep"] = clusters
	}
	return object
}
