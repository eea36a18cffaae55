package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/null"
	"github.com/tnkit/tnkit/tnkit/statistic"
)

func init() { commands = append(commands, gofCommand) }

// gofRun holds the flags of "tnkit gof".
type gofRun struct {
	places *places
	cmd    *cobra.Command
	in     *input
	out    *forms
	hybrid *hybridFlags
	opts   tnkit.GOFOptions

	model, shard, folder string
	statistics           []string
	parameters           map[string]*float64 // of all models, by the name of the flag
	merge                bool
}

func gofCommand() *cobra.Command {
	var models strings.Builder
	for _, kind := range null.Kinds() {
		fmt.Fprintf(&models, "  %-19s %s\n", kind.Name, kind.Summary)
	}
	cmd := &cobra.Command{
		Use:     "gof FILE...",
		GroupID: analysisGroup,
		Short:   "Test whether a model could have produced a network",
		Long: `Draw replicates from a model and test the file's statistics against theirs, with
one p-value for all days and all curves. The models are

` + models.String() + `
Probabilities that are not given are fitted to the file. With --focal, the model
draws the holdings, and the file and each replicate are then contracted. A
rejected model is a result, not an error: the exit status is 0.`,
		Example: `  tnkit gof shipments.csv --bin 1d --focal CR15 --html fit.html
  tnkit gof shipments.csv --bin 1d --model degree --replicates 9999 --shard 3/20 --out shards
  tnkit gof --merge shards --json`,
		Args: cobra.MinimumNArgs(1),
	}
	g := &gofRun{cmd: cmd, in: addInput(cmd), out: addForms(cmd), hybrid: addHybridFlags(cmd)}
	g.in.addRegions(cmd)
	g.places = addPlaces(cmd)
	g.addFlags()
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		switch {
		case g.merge:
			return g.mergeShards(paths)
		case cmd.Flags().Changed("shard"):
			return g.saveShard(paths)
		}
		return g.test(paths)
	}
	return cmd
}

func (g *gofRun) addFlags() {
	f := g.cmd.Flags()
	f.StringVar(&g.model, "model", "persistence", "the `MODEL`, from the list above")
	g.parameters = map[string]*float64{}
	for _, kind := range null.Kinds() {
		for _, p := range kind.Parameters {
			if g.parameters[p.Name] == nil {
				g.parameters[p.Name] = f.Float64(p.Name, 0, "the `PROBABILITY` that "+p.Meaning+" (default fitted)")
			}
		}
	}
	f.StringSliceVar(&g.statistics, "statistics", statistic.Names(), "the `FAMILIES` of statistics to test")
	f.IntVar(&g.opts.Replicates, "replicates", gof.DefaultReplicates, "draw `B` networks, over all shards together")
	f.Uint64Var(&g.opts.Seed, "seed", 0, "the `NUMBER` that selects the replicates")
	f.Float64Var(&g.opts.Level, "level", gof.DefaultLevel, "the `PROBABILITY` of rejecting a true model")
	f.StringVar(&g.shard, "shard", "", "compute only part `I/N` of the replicates, counted from 1")
	f.StringVar(&g.folder, "out", "", "save the shard in this `FOLDER`")
	f.BoolVar(&g.merge, "merge", false, "report the test whose shards are in the given folders or files")
	g.cmd.MarkFlagsRequiredTogether("shard", "out")
	for _, form := range formFlags {
		g.cmd.MarkFlagsMutuallyExclusive("shard", form)
	}
}

// formFlags are the flags that report a whole test, and so no single shard.
var formFlags = []string{"json", "html", "table"}

func (g *gofRun) mergeShards(paths []string) (err error) {
	g.cmd.Flags().Visit(func(f *pflag.Flag) {
		if f.Name != "merge" && !slices.Contains(formFlags, f.Name) {
			err = fmt.Errorf("--%s cannot be used with --merge: the shards hold the settings of their test", f.Name)
		}
	})
	if err != nil {
		return err
	}
	r, err := tnkit.MergeGOF(paths...)
	if err != nil {
		return err
	}
	if err := checkOutputs(g.cmd); err != nil {
		return err
	}
	return g.out.emit(g.cmd, r)
}

func (g *gofRun) test(paths []string) error {
	observed, model, err := g.prepare(paths)
	if err != nil {
		return err
	}
	r, err := tnkit.GOF(observed, model, g.opts)
	if err != nil {
		return err
	}
	return g.out.emit(g.cmd, r)
}

func (g *gofRun) saveShard(paths []string) error {
	first, second, _ := strings.Cut(g.shard, "/")
	shard, shardErr := strconv.Atoi(first)
	shards, shardsErr := strconv.Atoi(second)
	if shardErr != nil || shardsErr != nil {
		return fmt.Errorf("--shard takes a shard's number and the number of shards, as in 3/20, not %q", g.shard)
	}
	observed, model, err := g.prepare(paths)
	if err != nil {
		return err
	}
	for _, doubt := range observed.Temporal().Provenance().Doubts { // a shard has no card to show them
		fmt.Fprintln(g.cmd.ErrOrStderr(), "Caution:", doubt)
	}
	path, err := tnkit.GOFShard(observed, model, g.opts, shard, shards, g.folder)
	if err == nil {
		_, err = fmt.Fprintln(g.cmd.OutOrStdout(), path)
	}
	return err
}

// prepare completes the options, and returns the network to test and its model.
func (g *gofRun) prepare(paths []string) (observed tnkit.Source, model gof.Model, err error) {
	h, err := g.hybrid.options()
	if err == nil {
		err = g.check(paths)
	}
	if err != nil {
		return nil, nil, err
	}
	families := statistic.Options{Turnover: h.Turnover, Walk: h.Walk, Magnetic: h.Magnetic}
	if g.opts.Statistics, err = statistic.Named(families, g.statistics...); err != nil {
		return nil, nil, err
	}
	if observed, err = g.in.network(g.cmd, paths); err != nil {
		return nil, nil, err
	}
	if observed, err = g.places.apply(tnkit.View(observed)); err != nil {
		return nil, nil, err
	}
	if err := checkOutputs(g.cmd); err != nil {
		return nil, nil, err
	}
	if h.Focal != "" {
		contraction := tnkit.ContractOptions{Focal: h.Focal, Unknown: h.Unknown}
		if observed, err = tnkit.Contract(observed, contraction); err != nil {
			return nil, nil, err
		}
	}
	given := map[string]float64{}
	for name, value := range g.parameters {
		if g.cmd.Flags().Changed(name) {
			given[name] = *value
		}
	}
	model, g.opts.Name, err = null.Named(g.model, observed, given)
	return observed, model, err
}

// check finds the mistakes that need no data.
func (g *gofRun) check(paths []string) error {
	if g.opts.Replicates == 0 || g.opts.Level == 0 || len(g.statistics) == 0 {
		return errors.New("--replicates and --level must be above 0, and --statistics not empty")
	}
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix(path, ".shard") }) {
		return errors.New("gof tests a network; to merge shards, add --merge")
	}
	for _, name := range []string{"regions", "source-region", "target-region", "unknown-region"} {
		if flag := g.cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() != "-" && g.hybrid.opts.Focal == "" {
			return fmt.Errorf("--%s needs --focal: without a focal region the network is tested as it is", name)
		}
	}
	_, err := null.Lookup(g.model)
	return err
}
