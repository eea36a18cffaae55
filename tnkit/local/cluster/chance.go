package cluster

import (
	"cmp"
	"context"
	"math/rand/v2"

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

// A variant says how a copy differs from the graph: see [graph.copy].
type variant struct{ rewired, even bool }

// A search holds the groups that several runs of the Louvain method found, and their modularities.
type search struct {
	groups [][]int
	scores []float64
}

func (g *graph) search(ctx context.Context, groups []int, v variant, seed uint64) (search, error) {
	runs, firstStream := min(max(2*runLinks/len(g.weights.Value), 1), maxRuns), 0
	if v.rewired {
		firstStream = runs
	}
	s := search{make([][]int, runs), make([]float64, runs)}
	return s, parallel.For(ctx, runs, func(_, i int) error {
		random := rng.New(seed, uint64(firstStream+i))
		weights, err := g.copy(groups, v, random)
		if err != nil {
			return err
		}
		if s.groups[i], err = louvain.Find(ctx, weights, random); err == nil {
			s.scores[i] = louvain.Modularity(weights, s.groups[i])
		}
		return err
	})
}

// beats reports whether a search reaches beyond chance, which is at least the floor.
func (s search) beats(copies search, floor float64) bool {
	chance, deviation := stat.PopMeanStdDev(copies.scores, nil)
	chance = max(chance, floor)
	return stat.Mean(s.scores, nil) > chance+max(chanceDeviations*deviation, minExcess*(1-chance))
}

// finerGroups returns the Louvain method's groups if they show structure that the
// given groups lack, and otherwise nil. Modularity alone cannot tell: it rewards
// splitting a large random block, and merging two small ones.
//
// Groups that rest only on a few heavy links, or on the scarce links of a path or a tree,
// are returned too. A random graph has those as well, and byChance says so.
func (g *graph) finerGroups(ctx context.Context, groups []int, seed uint64) (finer []int, byChance bool, err error) {
	try := func(v variant) (s search) {
		if err == nil {
			s, err = g.search(ctx, groups, v, seed)
		}
		return s
	}
	own, plain := try(variant{}), try(variant{rewired: true, even: true})
	if err != nil {
		return nil, false, err
	}
	given := louvain.Modularity(g.weights, groups)
	if byChance = !own.beats(plain, given); byChance && stat.Mean(own.scores, nil) <= given+barelyJoined*(1-given) {
		return nil, false, nil
	}
	// With uneven weights, structure must show in the given groups, in the links alone, or
	// in the places of the weights.
	uneven := floats.Min(g.weights.Value) < floats.Max(g.weights.Value)
	if uneven && !byChance && given < minExcess {
		byChance = !try(variant{even: true}).beats(plain, 0) && !own.beats(try(variant{rewired: true}), given)
	}
	return own.groups[floats.MaxIdx(own.scores)], byChance, err
}

// copy returns a variant of the graph. In a rewired one, which has no structure but the
// groups, the links between two groups, or within one, have their ends paired anew, and
// each vertex keeps its number of links to each group. In an even one those links share
// their weight equally.
func (g *graph) copy(groups []int, how variant, random *rand.Rand) (*sparse.Matrix, error) {
	if how == (variant{}) {
		return g.weights, nil
	}
	type block struct {
		ends    []int // in pairs, of which the first is in the earlier group
		weights []float64
		within  bool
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
		b.weights = append(b.weights, weight)
	})
	for _, b := range blocks {
		if !how.rewired {
			break
		}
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
			mean := stat.Mean(b.weights, nil)
			for k, weight := range b.weights {
				if how.even {
					weight = mean
				}
				add(b.ends[2*k], b.ends[2*k+1], weight)
				add(b.ends[2*k+1], b.ends[2*k], weight)
			}
		}
	})
}
