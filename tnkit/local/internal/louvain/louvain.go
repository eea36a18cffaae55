// Package louvain divides a weighted graph into groups of high modularity, by the
// method of Blondel and others, "Fast unfolding of communities in large networks".
// It works on compressed rows, where gonum's version works on maps, and so takes
// about a second for a million links.
package louvain

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/sparse"
)

// minGain is the gain in modularity under which a sweep over the vertices is the
// last of its level. Later sweeps would change the third decimal at most.
const minGain = 1e-4

// Modularity returns Newman's Q for symmetric weights: the share of the weight
// that lies within the groups, less the share expected from the degrees alone.
// The groups are numbers under that of the vertices.
func Modularity(w *sparse.Matrix, groups []int) float64 {
	volumes := make([]float64, w.Len())
	inside := 0.0
	w.DoNonZero(func(u, v int, weight float64) {
		volumes[groups[u]] += weight
		if groups[u] == groups[v] {
			inside += weight
		}
	})
	total := floats.Sum(volumes)
	dense.Divide(volumes, total)
	return inside/total - floats.Dot(volumes, volumes)
}

// Find returns each vertex's group. It moves single vertices between groups,
// contracts the groups to vertices and does the same with those. On the way back
// it moves the vertices of each finer graph again (Rotta and Noack, "Multilevel
// local search algorithms for modularity clustering").
func Find(ctx context.Context, w *sparse.Matrix, random *rand.Rand) ([]int, error) {
	groups := make([]int, w.Len())
	for v := range groups {
		groups[v] = v
	}
	if err := move(ctx, w, groups, random); err != nil {
		return nil, err
	}
	count := renumber(groups)
	if count == w.Len() {
		return groups, nil
	}
	coarse, err := Find(ctx, contract(w, groups, count), random)
	if err != nil {
		return nil, err
	}
	for v, group := range groups {
		groups[v] = coarse[group]
	}
	err = move(ctx, w, groups, random)
	renumber(groups)
	return groups, err
}

// renumber numbers the groups from 0 in order of first appearance, and returns
// how many there are.
func renumber(groups []int) (count int) {
	numbers := slices.Repeat([]int{-1}, slices.Max(groups)+1)
	for v, group := range groups {
		if numbers[group] < 0 {
			numbers[group] = count
			count++
		}
		groups[v] = numbers[group]
	}
	return count
}

// tally adds up positive weights by group, and lists the groups that have any.
type tally struct {
	weight []float64
	groups []int
}

func (t *tally) add(group int, weight float64) {
	if t.weight[group] == 0 {
		t.groups = append(t.groups, group)
	}
	t.weight[group] += weight
}

func (t *tally) reset() {
	for _, group := range t.groups {
		t.weight[group] = 0
	}
	t.groups = t.groups[:0]
}

// move puts each vertex in turn into the neighbouring group that raises the
// modularity most. After the first sweep it visits only those with a neighbour
// that has moved.
func move(ctx context.Context, w *sparse.Matrix, groups []int, random *rand.Rand) error {
	degrees := w.RowSums()
	total := floats.Sum(degrees)
	shares := make([]float64, w.Len()) // each group's share of the degrees
	for v, degree := range degrees {
		shares[groups[v]] += degree / total
	}
	links := tally{weight: make([]float64, w.Len())}
	order, settled := random.Perm(w.Len()), make([]bool, w.Len())
	for gained := 1.0; gained >= minGain && ctx.Err() == nil; {
		gained = 0
		for _, v := range order {
			if settled[v] {
				continue
			}
			neighbours, weights := w.Row(v)
			for k, u := range neighbours {
				if int(u) != v {
					links.add(groups[u], weights[k])
				}
			}
			own := groups[v]
			shares[own] -= degrees[v] / total
			stay := links.weight[own] - degrees[v]*shares[own]
			best := stay
			for _, group := range links.groups {
				if excess := links.weight[group] - degrees[v]*shares[group]; excess > best {
					groups[v], best = group, excess
				}
			}
			links.reset()
			shares[groups[v]] += degrees[v] / total
			if groups[v] != own {
				gained += 2 * (best - stay) / total
				for _, u := range neighbours {
					settled[u] = false
				}
			}
			settled[v] = true
		}
	}
	return ctx.Err()
}

// contract returns the graph of the groups. The weight within a group is its self-loop.
func contract(w *sparse.Matrix, groups []int, count int) *sparse.Matrix {
	members := make([][]int, count)
	for v, group := range groups {
		members[group] = append(members[group], v)
	}
	coarse := &sparse.Matrix{Start: make([]int, count+1)}
	links := tally{weight: make([]float64, count)}
	for group, vertices := range members {
		for _, v := range vertices {
			neighbours, weights := w.Row(v)
			for k, u := range neighbours {
				links.add(groups[u], weights[k])
			}
		}
		slices.Sort(links.groups)
		for _, other := range links.groups {
			coarse.Column = append(coarse.Column, int32(other))
			coarse.Value = append(coarse.Value, links.weight[other])
		}
		coarse.Start[group+1] = len(coarse.Column)
		links.reset()
	}
	return coarse
}
