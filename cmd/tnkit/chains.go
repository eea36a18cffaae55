package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/geo"
)

func init() { commands = append(commands, chainsCommand) }

const strictUsage = "require each step to be later than the one before; by default rows of equal time chain"

func chainsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "chains FILE...",
		Short: "Count every node's contact chains, or trace one node",
		Long: "Count the nodes that each node reaches by paths that respect time, and those that reach it.\n" +
			"Paths follow the rows' own times. With --node, list that node's chains with times and routes.",
		Example: "  tnkit chains shipments.csv --table chains.csv\n" +
			"  tnkit chains shipments.csv --node NL123 --start 2024-03-01 --end 2024-06-01 --html trace.html",
	}
	var opts tnkit.ChainsOptions
	flags := cmd.Flags()
	node := flags.String("node", "", "trace the node with this `ID`, forward and backward")
	flags.BoolVar(&opts.Strict, "strict", false, strictUsage)
	flags.StringVar(&opts.Wait, "wait", "", "longest `TIME` between two rows of a path, such as 14d")
	contract := addContraction(cmd)
	regional(cmd, func(net *tnkit.Network, boundaries *geo.Map) (tnkit.Result, error) {
		net, err := contract(net)
		if err != nil {
			return nil, err
		}
		if !flags.Changed("node") {
			return tnkit.Chains(net, opts)
		}
		traced, err := tnkit.Trace(net, *node, opts)
		if err != nil {
			return nil, err
		}
		return traced.On(boundaries), nil
	})
	return cmd
}
