package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
)

func init() { commands = append(commands, statesCommand) }

func statesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "states FILE",
		Short: "Find recurring states, lasting changes and unusual snapshots",
		Long: "Group the snapshots of a temporal network into recurring states, with their number taken\n" +
			"from the data, and find its lasting changes and unusual snapshots, allowing for its rhythms.",
		Example: "  tnkit states contacts.csv --bin 20m --undirected --html states.html\n" +
			"  tnkit states mail.csv --bin 1d --json | jq .changes",
	}
	var (
		opts  tnkit.StatesOptions
		shape reshaping
	)
	analysis(cmd, func(net *tnkit.Network) (*tnkit.StatesResult, error) {
		net, err := shape.apply(net)
		if err != nil {
			return nil, err
		}
		return tnkit.States(net, opts)
	})
	flags := cmd.Flags()
	flags.IntVar(&opts.States, "states", 0, "make `N` states, whether or not the data bear them out")
	flags.Float64SliceVar(&opts.Periods, "period", nil,
		"allow for rhythms of this `LENGTH`, in the unit of --bin, instead of those that are found")
	flags.BoolVar(&opts.NoRhythm, "no-rhythm", false, "allow for no rhythm, so that a regular switch is a change")
	flags.StringVar(&shape.group, "group", "", groupUsage)
	return cmd
}
