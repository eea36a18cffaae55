package cluster_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/kmeans"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/local/cluster"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// planted returns a block model whose blocks have from smallest to five times as
// many nodes, and each node's block.
func planted(count, smallest int, opts generators.BlockModelOptions) (*temporal.Network, []string) {
	random := rng.New(opts.Seed, uint64(count))
	opts.Sizes = []int{smallest, 5 * smallest}
	for len(opts.Sizes) < count {
		opts.Sizes = append(opts.Sizes, smallest+random.IntN(4*smallest))
	}
	graph := must(generators.BlockModel(opts))
	return graph, must(graph.Attribute("block"))
}

// quick leaves the signs little to do, as the groups do not rest on them.
var quick = cluster.Options{Samples: 20}

var plantedModels = map[string]generators.BlockModelOptions{
	"dense":    {Inside: 0.5, Across: 0.02, AcrossWeight: 1},
	"sparse":   {Inside: 0.3, Across: 0.005, AcrossWeight: 1},
	"weighted": {Inside: 0.6, Across: 0.05, AcrossWeight: 0.2},
}

// recovered reports whether Fit finds as many groups as there are blocks, with an
// adjusted Rand index of 0.95 or more.
func recovered(ctx context.Context, count int, opts generators.BlockModelOptions) bool {
	graph, blocks := planted(count, 20, opts)
	c := must(cluster.Fit(ctx, graph, quick))
	return c.Clusters() == count && kmeans.AdjustedRand(c.Groups, blocks) >= 0.95
}

func TestUnequalBlocksAreRecovered(t *testing.T) {
	for name, opts := range plantedModels {
		for count := 2; count <= 12; count++ {
			if !recovered(t.Context(), count, opts) {
				t.Errorf("%d %s blocks were not recovered", count, name)
			}
		}
	}
}

// BenchmarkRecovery measures how often 2 to 12 planted blocks are recovered, and
// how often a random graph is one group. Each iteration draws new graphs.
func BenchmarkRecovery(b *testing.B) {
	for name, opts := range plantedModels {
		b.Run(name, func(b *testing.B) {
			right := 0
			for b.Loop() {
				opts.Seed++
				if recovered(b.Context(), 2+int(opts.Seed%11), opts) {
					right++
				}
			}
			b.ReportMetric(100*float64(right)/float64(b.N), "%right")
		})
	}
	b.Run("random", func(b *testing.B) {
		right := 0
		for seed := uint64(0); b.Loop(); seed++ {
			n, degree := 50<<(seed%4), []float64{6, 12, 24}[seed%3]
			opts := generators.BlockModelOptions{Nodes: n, Blocks: 1, Inside: degree / float64(n), Seed: seed}
			c := must(cluster.Fit(b.Context(), must(generators.BlockModel(opts)), quick))
			groups := map[int]bool{}
			for v, group := range c.Groups {
				if c.InLargestPart(v) {
					groups[group] = true
				}
			}
			if len(groups) == 1 {
				right++
			}
		}
		b.ReportMetric(100*float64(right)/float64(b.N), "%right")
	})
}

// gonumModularity is the modularity of the groups by another implementation.
func gonumModularity(net *temporal.Network, groups []int) float64 {
	g := must(net.Symmetrised()).Aggregate().Graph()
	members := make([][]graph.Node, slices.Max(groups)+1)
	for v, group := range groups {
		members[group] = append(members[group], g.Node(int64(v)))
	}
	return community.Q(g, members, 1)
}

func TestGroupsOfRealNetworksMatchLouvain(t *testing.T) {
	contacts, mail := netio.Options{Columns: "time,source,target", Bin: "1d"}, netio.Options{Layout: "snap", Bin: "1w"}
	for _, c := range []struct {
		file    string
		opts    netio.Options
		louvain float64 // measured with another implementation
	}{
		{"sociopatterns/HighSchool2013_proximity_net.csv.gz", contacts, 0.81},
		{"sociopatterns/workplace_InVS15_tij.dat.gz", contacts, 0.64},
		{"snap/email-Eu-core-temporal.txt.gz", mail, 0.69},
		{"konect/out.radoslaw_email.gz", netio.Options{Bin: "1w"}, 0.39},
		{"snap/CollegeMsg.txt.gz", mail, 0.36},
	} {
		net, _, err := netio.Load(t.Context(), testutil.Data(t, c.file), c.opts)
		if err != nil {
			t.Fatal(err)
		}
		found := must(cluster.Fit(t.Context(), net, quick))
		g := must(net.Symmetrised()).Aggregate().Graph()
		peer := community.Q(g, community.Modularize(g, 1, rand.NewPCG(1, 1)).Communities(), 1)
		t.Logf("%s: %d groups, modularity %.3f, by gonum %.3f", c.file, found.Clusters(), found.Modularity, peer)
		testutil.Close(t, c.file, []float64{found.Modularity}, []float64{gonumModularity(net, found.Groups)}, 1e-9)
		if found.Modularity < 0.97*max(c.louvain, peer) {
			t.Errorf("%s: modularity %.3f, against Louvain's %g", c.file, found.Modularity, max(c.louvain, peer))
		}
		if eight := must(cluster.Fit(t.Context(), net,
			cluster.Options{Clusters: 8, Samples: 20})); eight.Modularity < 0.7*c.louvain {
			t.Errorf("%s: eight groups have modularity %.3f", c.file, eight.Modularity)
		}
	}
}

func TestMoreBlocksThanTheGapCanCount(t *testing.T) {
	opts := generators.BlockModelOptions{Nodes: 1200, Blocks: 40, Inside: 0.5, Across: 0.002, AcrossWeight: 1}
	graph := must(generators.BlockModel(opts))
	c := must(cluster.Fit(t.Context(), graph, quick))
	if c.Method != cluster.Louvain || c.Clusters() != 40 ||
		c.Attributes[0] != (cluster.Likeness{Attribute: "block", AdjustedRand: 1}) {
		t.Errorf("%d groups by %s, attributes %v", c.Clusters(), c.Method, c.Attributes)
	}
	testutil.Close(t, "modularity", []float64{c.Modularity}, []float64{gonumModularity(graph, c.Groups)}, 1e-12)
}

func TestPathsAndGridsAreDivided(t *testing.T) {
	for _, shape := range [][2]int{{1, 100}, {1, 2000}, {2, 100}, {10, 10}, {12, 12}, {15, 15}, {30, 30}} {
		rows, columns := shape[0], shape[1]
		var b temporal.Builder
		for v := range rows * columns {
			if v%columns > 0 {
				b.Add(0, v-1, v, 1)
			}
			if v >= columns {
				b.Add(0, v-columns, v, 1)
			}
		}
		grid := must(b.Build(temporal.Spec{Labels: temporal.Numbered(rows * columns), Snapshots: 1}))
		c, g := must(cluster.Fit(t.Context(), grid, quick)), must(grid.Symmetrised()).Aggregate().Graph()
		peer := community.Q(g, community.Modularize(g, 1, rand.NewPCG(1, 1)).Communities(), 1)
		// A path's rewired copies are paths and rings.
		if c.Modularity < 0.85*peer || c.Doubted("chance_groups") != (rows == 1) {
			t.Errorf("%d by %d: %d groups of modularity %.3f, against %.3f; doubts %q",
				rows, columns, c.Clusters(), c.Modularity, peer, c.DoubtCodes)
		}
	}
}

func TestEachLargePartIsDivided(t *testing.T) {
	var b temporal.Builder
	for part := range 2 {
		for link, w := range blocks(60, uint64(part)).Aggregate().Edges() {
			b.Add(0, 60*part+int(link.From), 60*part+int(link.To), w)
		}
	}
	c := must(cluster.Fit(t.Context(), must(b.Build(temporal.Spec{Labels: temporal.Numbered(120), Snapshots: 1})),
		quick))
	if !slices.Equal(c.Sizes(), slices.Repeat([]int{20}, 6)) {
		t.Errorf("sizes %v", c.Sizes())
	}
}

func TestGroupsDoNotDependOnTheUnitOfWeight(t *testing.T) {
	graph := blocks(60, 1)
	want := must(cluster.Fit(t.Context(), graph, quick))
	for _, unit := range []float64{1e-200, 1e200} {
		var scaled mat.Dense
		scaled.Scale(unit, graph.Aggregate())
		got := must(cluster.Fit(t.Context(), graphOf(&scaled), quick))
		if !slices.Equal(got.Groups, want.Groups) || !(math.Abs(got.Modularity-want.Modularity) < 1e-12) {
			t.Errorf("unit %g: groups %v, modularity %g", unit, got.Groups, got.Modularity)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, n := range []int{30, 1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			graph := sparseBlocks(n, 1)
			for b.Loop() {
				b.ReportMetric(must(cluster.Fit(b.Context(), graph, cluster.Options{})).Attributes[0].AdjustedRand,
					"rand")
			}
		})
	}
}

func TestGroupsThatOnlyFollowHeavyLinksAreDoubted(t *testing.T) {
	for _, blocks := range []int{1, 30} {
		r := rng.New(1, 0)
		var b temporal.Builder
		for range 3000 {
			u, v := r.IntN(300), r.IntN(300)
			if r.IntN(2) == 0 {
				v += u%blocks - v%blocks
			}
			b.Add(0, u, v, math.Exp(r.NormFloat64()))
		}
		net := must(b.Build(temporal.Spec{Labels: temporal.Numbered(300), Snapshots: 1}))
		c := must(cluster.Fit(t.Context(), net, quick))
		if c.Clusters() == 1 || c.Doubted("chance_groups") != (blocks == 1) {
			t.Errorf("%d blocks give %d groups, with the doubts %q", blocks, c.Clusters(), c.DoubtCodes)
		}
	}
}
