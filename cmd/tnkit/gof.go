package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/hybrid"
)

func init() { commands = append(commands, gofCommand) }

// gofFlags are the flags of "tnkit gof".
type gofFlags struct {
	in     *input
	hybrid *hybridFlags
	opts   tnkit.GOFOptions

	model, shard, folder string
	statistics           []string
	probabilities        [3]*float64
	merge                bool
}

var probabilityFlags = [3]string{"persistence", "farm-birth", "other-birth"}

func gofCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "gof FILE",
		GroupID: analysisGroup,
		Short:   "Test whether a model could have produced a network",
		Long: `Draw replicates from a model and test the file's turnover, π-mass and spectra
against theirs, with one p-value for all days and all curves. The models are

  persistence  links survive and are born at random; the probabilities that are
               not given are fitted to the file
  shuffle      the file's snapshots in a random order
  degree       each snapshot rewired at random, keeping every node's degrees

With --focal, the file is contracted first and the model is one of the hybrid
network. A rejected model is a result, not an error: the exit status is 0.`,
		Example: `  tnkit gof shipments.csv --bin 1d --focal CR15 --html fit.html
  tnkit gof shipments.csv --bin 1d --model degree --replicates 9999 --shard 3/20 --out shards
  tnkit gof --merge shards --json`,
		Args: cobra.MinimumNArgs(1),
	}
	g, out, f := gofFlags{in: addInput(cmd), hybrid: addHybridFlags(cmd)}, addOutputFlags(cmd), cmd.Flags()
	g.in.addRegions(cmd)
	f.StringVar(&g.model, "model", "persistence", "the `MODEL`: persistence, shuffle or degree")
	for i, usage := range []string{"a link survives a snapshot", "an absent link between farms appears", "any other absent link appears"} {
		g.probabilities[i] = f.Float64(probabilityFlags[i], 0, "the `PROBABILITY` that "+usage+" (default fitted)")
	}
	f.StringSliceVar(&g.statistics, "statistics", []string{"turnover", "mass", "spectrum"}, "the `FAMILIES` of statistics to test")
	f.IntVar(&g.opts.Replicates, "replicates", 999, "draw `B` networks, over all shards together")
	f.Uint64Var(&g.opts.Seed, "seed", 0, "the `NUMBER` that selects the replicates")
	f.Float64Var(&g.opts.Level, "level", 0.05, "the `PROBABILITY` of rejecting a true model")
	f.StringVar(&g.shard, "shard", "", "compute only part `I/N` of the replicates, counted from 1")
	f.StringVar(&g.folder, "out", "", "save the shard in this `FOLDER`")
	f.BoolVar(&g.merge, "merge", false, "report the test whose shards are in the given folders or files")
	cmd.MarkFlagsRequiredTogether("shard", "out")
	cmd.MarkFlagsMutuallyExclusive("shard", "json")
	cmd.MarkFlagsMutuallyExclusive("shard", "html")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var r *tnkit.GOFResult
		switch {
		case g.merge:
			r, err = mergeShards(f, args)
		case len(args) > 1:
			return fmt.Errorf("gof tests one file, not %d; to merge shards, add --merge", len(args))
		case f.Changed("shard"):
			return g.saveShard(cmd, args[0])
		default:
			r, err = g.test(cmd, args[0])
		}
		if err != nil {
			return err
		}
		return out.emit(cmd, results{card: r.Card, object: func() map[string]any { return gofObject(r) }})
	}
	return cmd
}

func mergeShards(flags *pflag.FlagSet, paths []string) (r *tnkit.GOFResult, err error) {
	flags.Visit(func(f *pflag.Flag) {
		if f.Name != "merge" && f.Name != "json" && f.Name != "html" {
			err = fmt.Errorf("--%s cannot be used with --merge: the shards hold the settings of their test", f.Name)
		}
	})
	if err != nil {
		return nil, err
	}
	return tnkit.MergeGOF(paths...)
}

func (g *gofFlags) test(cmd *cobra.Command, file string) (*tnkit.GOFResult, error) {
	observed, model, err := g.prepare(cmd, file)
	if err != nil {
		return nil, err
	}
	return tnkit.GOF(observed, model, g.opts)
}

func (g *gofFlags) saveShard(cmd *cobra.Command, file string) error {
	first, second, _ := strings.Cut(g.shard, "/")
	shard, shardErr := strconv.Atoi(first)
	shards, shardsErr := strconv.Atoi(second)
	if shardErr != nil || shardsErr != nil {
		return fmt.Errorf("--shard takes a shard's number and the number of shards, as in 3/20, not %q", g.shard)
	}
	observed, model, err := g.prepare(cmd, file)
	if err != nil {
		return err
	}
	path, err := tnkit.GOFShard(observed, model, g.opts, shard, shards, g.folder)
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), path)
	}
	return err
}

// prepare completes the options, and returns the network to test and its model.
func (g *gofFlags) prepare(cmd *cobra.Command, file string) (observed tnkit.Source, model gof.Model, err error) {
	if g.opts.Replicates == 0 || g.opts.Level == 0 || len(g.statistics) == 0 {
		return nil, nil, errors.New("--replicates and --level must be above 0, and --statistics not empty")
	}
	h := g.hybrid.options()
	for _, name := range []string{"regions", "source-region", "target-region", "unknown-region"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() != "-" && h.Focal == "" {
			return nil, nil, fmt.Errorf("--%s needs --focal: without a focal region the network is tested as it is", name)
		}
	}
	families := map[string]gof.Statistic{"turnover": gof.Turnover(h.Turnover), "mass": gof.FarmMass(h.Walk), "spectrum": gof.Spectrum(h.Magnetic)}
	for _, name := range g.statistics {
		statistic, ok := families[strings.ToLower(strings.TrimSpace(name))]
		if !ok {
			return nil, nil, fmt.Errorf("the statistics are turnover, mass and spectrum, not %q", name)
		}
		g.opts.Statistics = append(g.opts.Statistics, statistic)
	}
	if observed, err = g.in.load(cmd, file); err == nil && h.Focal != "" {
		observed, err = tnkit.Contract(observed, tnkit.ContractOptions{Focal: h.Focal, Unknown: h.Unknown})
	}
	if err != nil {
		return nil, nil, err
	}
	model, err = g.chooseModel(cmd.Flags(), observed)
	return observed, model, err
}

func (g *gofFlags) chooseModel(flags *pflag.FlagSet, observed tnkit.Source) (model gof.Model, err error) {
	switch strings.ToLower(g.model) {
	case "persistence":
		return g.persistenceModel(flags, observed)
	case "shuffle":
		model, g.opts.Name = gof.Shuffle(observed), "time shuffle"
	case "degree":
		model, g.opts.Name = gof.Rewire(observed), "degree-preserving rewiring"
	default:
		return nil, fmt.Errorf("the models are persistence, shuffle and degree, not %q", g.model)
	}
	for _, name := range probabilityFlags {
		if flags.Changed(name) {
			return nil, fmt.Errorf("--%s belongs to the persistence model, not to %s", name, g.model)
		}
	}
	return model, nil
}

func (g *gofFlags) persistenceModel(flags *pflag.FlagSet, observed tnkit.Source) (gof.Model, error) {
	if flags.Changed("other-birth") && !hybrid.Is(observed.Temporal()) {
		return nil, errors.New("--other-birth needs --focal: without regions every node is a farm")
	}
	model, err := generators.FitPersistence(observed)
	for i, p := range []**float64{&model.Persistence, &model.FarmBirth, &model.OtherBirth} {
		if flags.Changed(probabilityFlags[i]) {
			*p = g.probabilities[i]
		}
	}
	g.opts.Name = model.String()
	return model.Draw, err
}

func gofObject(r *tnkit.GOFResult) map[string]any {
	curves := make([]map[string]any, len(r.Checks))
	for i, c := range r.Checks {
		curves[i] = map[string]any{
			"name": c.Name, "p": c.P, "mean_absolute_deviation": c.Deviation, "coverage": c.Coverage, "outside": c.Outside,
			"observed": c.Observed, "mean": c.Mean, "low": c.Low, "high": c.High, "pointwise_low": c.PointLow, "pointwise_high": c.PointHigh,
			"average": map[string]float64{"observed": c.Average.Observed, "mean": c.Average.Mean, "low": c.Average.Low, "high": c.Average.High},
		}
	}
	times := make([]string, r.Snapshots)
	for t := range times {
		times[t] = r.Axis.Label(t)
	}
	return map[string]any{
		"model": r.Model, "replicates": r.Replicates, "seed": r.Seed, "level": r.Level, "p": r.P, "rejected": r.Rejected,
		"spectral_distance": r.SpectralDistance, "times": times, "curves": curves, "doubts": r.Doubts,
	}
}
