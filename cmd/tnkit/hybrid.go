package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/walk"
)

func init() { commands = append(commands, hybridCommand) }

func hybridCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hybrid FILE...",
		Short: "Contract shipments around a region; measure turnover, π-mass and spectra",
		Long: `Keep the holdings of the focal region as farms, make one node of every other
region, and measure each day's turnover of links (TEA) and nodes (TNA), the mass
of a random walk on the farms, and the magnetic Laplacian's spectrum.

A file without regions is measured as it is, and has no mass on farms.`,
		Example: `  tnkit hybrid shipments.csv --bin 1d --focal CR15 --html report.html
  tnkit hybrid shipments.csv --bin 1w --regions holdings.csv --focal Utrecht --save utrecht.csv`,
	}
	run := &hybridRun{flags: addHybridFlags(cmd)}
	regional(cmd, run.analyse)
	outputFlag(cmd, &run.save, "save", "also save the contracted network to `FILE`")
	return cmd
}

// hybridRun holds the flags of "tnkit hybrid".
type hybridRun struct {
	flags *hybridFlags
	save  string
}

func (h *hybridRun) analyse(net *tnkit.Network, boundaries *geo.Map) (*tnkit.HybridResult, error) {
	opts, err := h.flags.options()
	if err != nil {
		return nil, err
	}
	if h.save != "" {
		if err := netio.CheckSave(h.save); err != nil {
			return nil, err
		}
	}
	r, err := tnkit.Hybrid(net, opts)
	switch {
	case err != nil:
		return nil, err
	case h.save != "" && r.Network == nil:
		return nil, errors.New("--save writes the contracted network, and the nodes have no regions to contract")
	case h.save != "":
		err = r.Network.Save(h.save)
	}
	return r.On(boundaries), err
}

// hybridFlags configure the contraction and the three families of statistics.
type hybridFlags struct {
	set                   *pflag.FlagSet
	opts                  tnkit.HybridOptions
	walk, restart         string
	charge                float64
	unweighted, selfLoops bool
}

func addHybridFlags(cmd *cobra.Command) *hybridFlags {
	h := &hybridFlags{set: cmd.Flags()}
	f, spectrum := h.set, &h.opts.Magnetic
	f.StringVar(&h.opts.Focal, "focal", "", "the `CODE` of the region whose holdings stay separate, or its COROP name")
	f.StringVar(&h.opts.Unknown, "unknown-region", "", "put holdings without a region in one of this `NAME`")
	f.StringVar(&h.walk, "walk", string(walk.Teleport),
		"the `KIND` of walk: teleport, component, closed or quasi-stationary")
	f.Float64Var(&h.opts.Walk.Beta, "beta", 0, "the teleporting walk's restart `PROBABILITY` (default 0.15)")
	f.StringVar(&h.restart, "restart", "weight", "the `RULE` for where it restarts: by outgoing weight, or uniform")
	f.Float64Var(&h.charge, "charge", magnetic.DefaultCharge, "the magnetic Laplacian's charge `Q`")
	f.IntVar(&spectrum.K, "eigenvalues", magnetic.DefaultK,
		"keep the `K` smallest eigenvalues above 0; -1 for all, with the zeros")
	f.BoolVar(&spectrum.KeepZeros, "keep-zeros", false, "count the eigenvalues 0 among the K smallest")
	f.BoolVar(&spectrum.SignPhase, "sign-phase", false,
		"take the phase from the sign of a pair's imbalance, not its size")
	f.BoolVar(&spectrum.AllNodes, "all-nodes", false, "give each node without links an eigenvalue 0")
	f.BoolVar(&h.unweighted, "unweighted", false, "ignore weights in the walk and the spectra")
	f.BoolVar(&h.selfLoops, "self-loops", false, "count self-loops, such as shipments inside an outer region")
	return h
}

// options leaves every default at its zero value, so that reports do not list it.
func (h *hybridFlags) options() (tnkit.HybridOptions, error) {
	o := h.opts
	if h.set.Changed("beta") && o.Walk.Beta == 0 {
		return o, errors.New("--beta must be above 0; " +
			"for a walk without restarts use --walk component or --walk closed")
	}
	o.Walk.UniformRestart = strings.EqualFold(h.restart, "uniform")
	if !o.Walk.UniformRestart && !strings.EqualFold(h.restart, "weight") {
		return o, fmt.Errorf("--restart is weight or uniform, not %q", h.restart)
	}
	if kind := walk.Kind(strings.ToLower(h.walk)); kind != walk.Teleport {
		o.Walk.Kind = kind
	}
	if h.charge != magnetic.DefaultCharge {
		o.Magnetic.Charge = &h.charge
	}
	if o.Magnetic.K == magnetic.DefaultK {
		o.Magnetic.K = 0
	}
	o.Walk.Unweighted, o.Magnetic.Unweighted = h.unweighted, h.unweighted
	o.Turnover.SelfLoops, o.Walk.SelfLoops, o.Magnetic.SelfLoops = h.selfLoops, h.selfLoops, h.selfLoops
	return o, nil
}
