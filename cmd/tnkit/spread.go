package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/geo"
)

func init() { commands = append(commands, spreadCommand) }

const (
	recoveryUsage = "mean `TIME` for which a node is infectious, such as 7d; by default nobody recovers"
	latencyUsage  = "mean `TIME` from infection until a node is infectious"
)

func spreadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "spread FILE...",
		Short: "Simulate outbreaks, with and without control",
		Long: "Simulate SI, SIR or SEIR outbreaks on the rows' own times, and give their sizes and each node's\n" +
			"chance of infection. Closures and a standstill are compared on the same random numbers.",
		Example: "  tnkit spread shipments.csv --from NL123 --transmission 0.3 --runs 1000\n" +
			"  tnkit spread shipments.csv --from NL123 --transmission 0.3 --recovery 21d --standstill 2024-03-15",
	}
	var opts tnkit.SpreadOptions
	flags := cmd.Flags()
	flags.StringArrayVar(&opts.From, "from", nil,
		"`ID` of a node that is infected first; may be repeated (default: random)")
	flags.Float64Var(&opts.Transmission, "transmission", 0, "`CHANCE` that a row from an infectious node infects")
	flags.BoolVar(&opts.ByWeight, "by-weight", false, "give that chance to each unit of weight, such as an animal")
	flags.StringVar(&opts.Recovery, "recovery", "", recoveryUsage)
	flags.StringVar(&opts.Latency, "latency", "", latencyUsage)
	flags.BoolVar(&opts.Strict, "strict", false, strictUsage)
	flags.IntVar(&opts.Runs, "runs", 0, "simulate `N` outbreaks (default 1000)")
	flags.Uint64Var(&opts.Seed, "seed", 0, "`NUMBER` that selects the random numbers")
	flags.StringArrayVar(&opts.Close, "close", nil, "`ID` of a node that neither sends nor receives; may be repeated")
	flags.StringVar(&opts.CloseFrom, "close-from", "", "`TIME` from which those nodes are closed (default: always)")
	flags.StringVar(&opts.Standstill, "standstill", "", "`TIME` from which no row transmits")
	_ = cmd.MarkFlagRequired("transmission") // the flag exists
	contract := addContraction(cmd)
	regional(cmd, func(net *tnkit.Network, boundaries *geo.Map) (*tnkit.SpreadResult, error) {
		net, err := contract(net)
		if err != nil {
			return nil, err
		}
		if opts.Start, err = seedTime(net, cmd.Flag("start").Value.String()); err != nil {
			return nil, err
		}
		outbreaks, err := tnkit.Spread(net, opts)
		if err != nil {
			return nil, err
		}
		return outbreaks.On(boundaries), nil
	})
	return cmd
}

// seedTime returns --start, at which the seeds are infected, in a form that the log reads. The
// load also takes the file's own forms, such as Unix times, and begins the first snapshot there.
func seedTime(net *tnkit.Network, start string) (string, error) {
	log, err := net.Events()
	if err != nil || start == "" {
		return "", err
	}
	clock := log.Clock()
	first := clock.Snapshot(net.Axis(), 0)
	if at, err := clock.Parse(start); err != nil || at != first {
		start = clock.Format(first)
	}
	return start, nil
}
