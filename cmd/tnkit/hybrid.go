package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/turnover"
	"github.com/tnkit/tnkit/tnkit/walk"
)

func init() { commands = append(commands, hybridCommand) }

func hybridCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "hybrid FILE",
		GroupID: analysisGroup,
		Short:   "Contract shipments around a region; measure turnover, π-mass and spectra",
		Long: `Keep the holdings of the focal region as farms, make one node of every other
region, and measure each day's turnover of links (TEA) and nodes (TNA), the mass
of a random walk on the farms, and the magnetic Laplacian's spectrum.

A file without regions is measured as it is, and has no mass on farms.`,
		Example: `  tnkit hybrid shipments.csv --bin 1d --focal CR15 --html report.html
  tnkit hybrid shipments.csv --bin 1w --regions holdings.csv --focal Utrecht --json`,
		Args: cobra.ExactArgs(1),
	}
	in, flags, out := addInput(cmd), addHybridFlags(cmd), addOutputFlags(cmd)
	in.addRegions(cmd)
	var (
		mapFile, table string
		mapOptions     geo.Options
	)
	cmd.Flags().StringVar(&mapFile, "map", "", "draw the report's map with the boundaries in this GeoJSON `FILE`")
	cmd.Flags().StringVar(&mapOptions.Code, "map-code", "", "the `PROPERTY` of the map's features that holds the region codes")
	cmd.Flags().StringVar(&table, "table", "", "also save the daily statistics to `FILE`, as .csv or .json")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var boundaries *geo.Map
		if mapFile != "" {
			if boundaries, err = geo.Load(mapFile, mapOptions); err != nil {
				return err
			}
		} else if mapOptions.Code != "" {
			return errors.New("--map-code needs --map")
		}
		net, err := in.load(cmd, args[0])
		if err != nil {
			return err
		}
		r, err := tnkit.Hybrid(net, flags.options())
		if err != nil {
			return err
		}
		if boundaries != nil {
			r = r.On(boundaries)
		}
		if table != "" {
			if err := r.Table().Save(table); err != nil {
				return err
			}
		}
		return out.emit(cmd, results{
			card:   r.Card,
			more:   func() []display.Figure { return []display.Figure{r.Table()} },
			object: func() map[string]any { return hybridObject(r) },
		})
	}
	return cmd
}

// hybridFlags configure the contraction and the three families of statistics.
type hybridFlags struct {
	opts                  tnkit.HybridOptions
	walk                  string
	unweighted, selfLoops bool
}

func addHybridFlags(cmd *cobra.Command) *hybridFlags {
	var h hybridFlags
	f := cmd.Flags()
	f.StringVar(&h.opts.Focal, "focal", "", "the `CODE` of the region whose holdings stay separate, or its COROP name")
	f.StringVar(&h.opts.Unknown, "unknown-region", "", "put holdings without a region in one of this `NAME`")
	f.StringVar(&h.walk, "walk", string(walk.Teleport), "the `KIND` of walk: teleport, component, closed or quasi-stationary")
	f.Float64Var(&h.opts.Walk.Beta, "beta", 0, "the teleporting walk's restart `PROBABILITY` (default 0.15)")
	h.opts.Magnetic.Charge = f.Float64("charge", magnetic.DefaultCharge, "the magnetic Laplacian's charge `Q`")
	f.IntVar(&h.opts.Magnetic.K, "eigenvalues", magnetic.DefaultK, "keep the `K` smallest eigenvalues; -1 for all")
	f.BoolVar(&h.opts.Magnetic.SignPhase, "sign-phase", false, "take the phase from the sign of a pair's imbalance, not its size")
	f.BoolVar(&h.opts.Magnetic.AllNodes, "all-nodes", false, "give each node without links an eigenvalue 0")
	f.BoolVar(&h.unweighted, "unweighted", false, "ignore weights in the walk and the spectra")
	f.BoolVar(&h.selfLoops, "self-loops", false, "count self-loops, such as shipments inside an outer region")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if f.Changed("beta") && h.opts.Walk.Beta == 0 {
			return errors.New("--beta must be above 0; for a walk without restarts use --walk component or --walk closed")
		}
		return nil
	}
	return &h
}

func (h *hybridFlags) options() tnkit.HybridOptions {
	o := h.opts
	o.Walk.Kind = walk.Kind(strings.ToLower(h.walk))
	o.Walk.Unweighted, o.Magnetic.Unweighted = h.unweighted, h.unweighted
	o.Turnover.SelfLoops, o.Walk.SelfLoops, o.Magnetic.SelfLoops = h.selfLoops, h.selfLoops, h.selfLoops
	return o
}

func hybridObject(r *tnkit.HybridResult) map[string]any {
	counts := func(s turnover.Series, t int) map[string]int {
		return map[string]int{"total": s.Total[t], "persist": s.Persist[t], "new": s.New[t], "reactivated": s.Reactivated[t], "churn": s.Churn[t]}
	}
	ratios := func(s turnover.Series) map[string]float64 {
		return map[string]float64{"novelty": s.Novelty, "persistence": s.Persistence}
	}
	days := make([]map[string]any, len(r.Walk.Farm))
	for t := range days {
		days[t] = map[string]any{
			"time": r.Walk.Axis.Label(t), "tea": counts(r.Turnover.Edges, t), "tna": counts(r.Turnover.Nodes, t),
			"pi_farm": r.Walk.Farm[t], "pi_region": r.Walk.Region[t], "leak": r.Walk.Leak[t], "spectrum": r.Magnetic.Values[t],
		}
		if r.Network != nil {
			v := r.Network.Volumes
			days[t]["volumes"] = map[string]float64{"farm_to_farm": v[0][t], "farm_to_region": v[1][t], "region_to_farm": v[2][t], "region_to_region": v[3][t]}
		}
	}
	object := map[string]any{
		"days": days, "tea": ratios(r.Turnover.Edges), "tna": ratios(r.Turnover.Nodes), "focal": nil,
		"doubts": append(r.Walk.Doubts, r.Magnetic.Doubts...),
	}
	if r.Network != nil {
		object["focal"] = r.Network.Focal
	}
	return object
}
