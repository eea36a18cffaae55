package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit"
)

func init() { commands = append(commands, podCommand) }

func podCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pod FILE",
		Short: "Find the patterns of links that carry most variation",
		Long: "Compute the proper orthogonal decomposition of a temporal network: its leading modes,\n" +
			"their shares of the energy, and the coordinates of each snapshot.",
		Example: "  tnkit pod contacts.csv --bin 1h --undirected --html pod.html\n  tnkit pod contacts.csv --bin 1d --energy 0.9 --json",
		GroupID: analysisGroup,
		Args:    cobra.ExactArgs(1),
	}
	in, out := addInput(cmd), addOutputFlags(cmd)
	var opts tnkit.PODOptions
	flags := cmd.Flags()
	flags.IntVar(&opts.Rank, "rank", 0, "find `N` modes (default 10)")
	flags.Float64Var(&opts.Energy, "energy", 0, "find the fewest modes that hold this `SHARE` of the energy, such as 0.9")
	flags.BoolVar(&opts.FullSpectrum, "full", false, "find every mode")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		net, err := in.load(cmd, args[0])
		if err != nil {
			return err
		}
		r, err := tnkit.POD(net, opts)
		if err != nil {
			return err
		}
		return out.emit(cmd, results{
			card: func() display.Figure { return display.Column(r.Card(), r.Table()) },
			more: func() []display.Figure {
				figures := []display.Figure{display.Row(r.Timeline(), r.MeanNetwork())}
				for k := 1; k <= min(3, r.Rank()); k++ {
					figures = append(figures, r.Mode(k), r.StrongestLinks(k, 10))
				}
				return figures
			},
			object: func() map[string]any {
				return map[string]any{
					"eigenvalues": r.Eigenvalues, "energy": r.Energy, "coordinates": r.Coordinates,
					"total": r.Total, "rank": r.Rank(), "nodes": net.Nodes(), "snapshots": net.Len(),
					"doubts": r.Doubts,
				}
			},
		})
	}
	return cmd
}
