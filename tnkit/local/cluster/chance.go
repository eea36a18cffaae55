package cluster

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/local/internal/louvain"
	"github.com/tnkit/tnkit/tnkit/local/internal/sparse"
)

const (
	// A modularity is beyond chance if it exceeds the mean of the rewired copies by
	// chanceDeviations of their standard deviations, and by minExcess of their
	// distance from 1. Two runs of the Louvain method on one graph can differ by as much.
	chanceDeviations, minExcess = 3, 0.03
	// Groups whose modularity lies this share of the way to 1 are barely joined, and are
	// taken whatever chance would give. Newman and Girvan, in "Finding and evaluating
	// community structure in networks", call higher values rare.
	barelyJoined = 0.7
	// Up to maxRuns searches are made, on the graph and again on its copies, but no
	// more than cover runLinks links. The modularity of a large graph varies little.
	maxRuns, runLinks = 10, 200_000
)

// finerGroups returns the Louvain method's groups if they show structure that the
// given groups lack, and otherwise nil. Modularity alone cannot tell: it rewards
// splitting a large random block, and merging two small ones. A path or a tree falls
// apart as easily as its rewired copies do; it is divided too, and byChance says so.
func (g *graph) finerGroups(ctx context.Context, groups []int, seed uint64) (finer []int, byChance bool, err error) {
	runs := min(max(2*runLinks/len(g.weights.Value), 1), maxRuns)
	found, scores := make([][]int, 2*runs), make([]float64, 2*runs)
	err = parallel.For(ctx, 2*runs, func(_, i int) (err error) {
		random, weights := rng.New(seed, uint64(i)), g.weights
		if i >= runs {
			if weights, err = g.rewired(groups, random); err != nil {
				return err
			}
		}
		if found[i], err = louvain.Find(ctx, weights, random); err == nil {
			scores[i] = louvain.Modularity(weights, found[i])
		}
		return err
	})
	if err != nil {
		return nil, false, err
	}
	own, copies := scores[:runs], scores[runs:]
	given, reached := louvain.Modularity(g.weights, groups), stat.Mean(own, nil)
	chance, deviation := stat.PopMeanStdDev(copies, nil)
	chance = max(chance, given)
	byChance = reached <= chance+max(chanceDeviations*deviation, minExcess*(1-chance))
	if byChance && reached <= given+barelyJoined*(1-given) {
		return nil, false, nil
	}
	return found[floats.MaxIdx(own)], byChance, nil
}

// rewired returns a random graph with no structure but the groups. The links
// between two groups, or within one, have their ends paired anew and share their
// weight equally. Each vertex keeps its number of links to each group.
func (g *graph) rewired(groups []int, random *rand.Rand) (*sparse.Matrix, error) {
	type block struct {
		ends   []int // in pairs, of which the first is in the earlier group
		weight float64
		within bool
	}
	var blocks []*block
	between := map[[2]int]*block{}
	g.weights.DoNonZero(func(u, v int, weight float64) {
		if cmp.Or(cmp.Compare(groups[u], groups[v]), cmp.Compare(u, v)) > 0 {
			return
		}
		pair := [2]int{groups[u], groups[v]}
		b := between[pair]
		if b == nil {
			b = &block{within: pair[0] == pair[1]}
			between[pair], blocks = b, append(blocks, b)
		}
		b.ends = append(b.ends, u, v)
		b.weight += weight
	})
	for _, b := range blocks {
		stride := 2 // between two groups only the first ends change places
		if b.within {
			stride = 1
		}
		random.Shuffle(len(b.ends)/stride, func(i, j int) {
			b.ends[i*stride], b.ends[j*stride] = b.ends[j*stride], b.ends[i*stride]
		})
	}
	return sparse.Assemble(len(groups), func(add func(i, j int, v float64)) {
		for _, b := range blocks {
			weight := b.weight / float64(len(b.ends)/2)
			for link := range slices.Chunk(b.ends, 2) {
				add(link[0], link[1], weight)
				add(link[1], link[0], weight)
			}
		}
	})
}
