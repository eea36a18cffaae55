package main

import (
	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/geo"
)

func init() { commands = append(commands, regionsCommand) }

func regionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "regions FILE...",
		Short: "Compare all regions, each as the focal one",
		Long: "Give each region's imports, exports, import pressure and π-mass,\n" +
			"and the paths that contraction invents.",
		Example: "  tnkit regions shipments.csv --regions holdings.csv --map regions.geojson --html regions.html",
	}
	var opts tnkit.RegionsOptions
	cmd.Flags().BoolVar(&opts.Strict, "strict", false, strictUsage)
	regional(cmd, func(net *tnkit.Network, boundaries *geo.Map) (*tnkit.RegionsResult, error) {
		compared, err := tnkit.Regions(net, opts)
		if err != nil {
			return nil, err
		}
		return compared.On(boundaries), nil
	})
	return cmd
}
