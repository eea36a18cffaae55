package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/geo"
)

func init() { commands = append(commands, reportCommand) }

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Take a first look: from a file to its findings",
		Long: "Run the main analyses with their defaults and print what each found: activity, rhythms, states,\n" +
			"modes, clusters, contact chains, the nodes that matter and, if there are any, the regions.\n" +
			"--html writes the whole report as one page.",
		Example: "  tnkit report shipments.parquet --html first-look.html",
	}
	regional(cmd, func(net *tnkit.Network, boundaries *geo.Map) (firstLook, error) {
		explored, err := tnkit.Explore(net)
		if err != nil {
			return firstLook{}, err
		}
		return firstLook{explored.On(boundaries)}, nil
	})
	return cmd
}

// firstLook prints only the findings, and keeps the whole report for its page.
type firstLook struct{ *tnkit.Exploration }

func (f firstLook) Card() display.Figure { return f.Summary() }
func (f firstLook) page() display.Figure { return f.Exploration.Card() }
