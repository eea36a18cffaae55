// Package cluster divides the nodes of a network into groups, in two ways.
//
// [Run] is the decentralised clustering of "Data-driven network analysis using
// local delay embeddings" (Section 3.4). A wave runs over the graph, and each
// vertex labels itself by the signs of the eigenvector components that it finds
// in its own samples. Nothing is gathered, but signs split clusters.
//
// [Fit] sets beside those signs the groups that can be found once the links are
// gathered in one place. These are the groups to use.
package cluster

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/kmeans"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/internal/louvain"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Options configures [Fit] and [Run].
type Options struct {
	// Clusters is the number of clusters in the largest connected part. By
	// default it is found from the graph.
	Clusters int
	// GroupsOnly has [Fit] leave out the signs that the vertices find, which take most
	// of its time. The groups are the same.
	GroupsOnly bool
	// Dynamics and Speed are those of the [local.Protocol].
	Dynamics local.Dynamics
	Speed    float64
	// Samples is the length of each vertex's record. By default it starts at 120
	// and doubles, up to 960, until a few trial vertices agree on the eigenvalues.
	// A large graph gets fewer, so that the work takes seconds. For the Printed
	// dynamics it is 2n, up to 120.
	Samples int
	// Noise is the standard deviation of Gaussian errors that are added to the
	// samples. The vertices know it. It affects the signs, and not the groups.
	Noise float64
	// Start is x(0). By default it is local.RandomState(n, Seed).
	Start []float64 `setting:"-"`
	// Seed fixes the start, the noise and the search for groups.
	Seed uint64
}

// Method says how the groups were found.
type Method string

const (
	// Spectral is k-means on the slow eigenvectors of L, as many as lie before the
	// spectral gap or as were asked for.
	Spectral Method = "spectral"
	// Louvain is the search for the highest modularity.
	Louvain Method = "louvain"
)

// Clustering is the outcome of [Fit].
type Clustering struct {
	// Wave holds what each vertex found by itself. With [Options.GroupsOnly] it has
	// no samples, vertices or eigenvalues.
	*Wave
	// Groups has each node's group, numbered from 0 in order of first appearance.
	// Parts of the graph that no link joins never share a group.
	Groups []int
	Method Method
	// Modularity is that of Groups, in the summed and symmetrised network without
	// its self-loops.
	Modularity float64
	// Attributes compares Groups with each node attribute that has between two
	// values and one for every two nodes, the closest first.
	Attributes []Likeness
}

// Likeness says how well the groups agree with a node attribute.
type Likeness struct {
	Attribute string
	// AdjustedRand is 1 for the same division and about 0 for an unrelated one.
	// Nodes without a value are left out.
	AdjustedRand float64
}

// Clusters returns the number of groups in [Clustering.Groups].
func (c *Clustering) Clusters() int { return slices.Max(c.Groups) + 1 }

// Sizes returns the number of nodes in each group.
func (c *Clustering) Sizes() []int {
	sizes := make([]int, c.Clusters())
	for _, group := range c.Groups {
		sizes[group]++
	}
	return sizes
}

// Gather returns a copy of [Clustering.Groups], the grouping that needs gathering.
func (c *Clustering) Gather() []int { return slices.Clone(c.Groups) }

// Fit groups the nodes of the sum of a network's snapshots, without directions
// and self-loops, and sets the signs of [Run] beside the groups.
//
// The groups are those of spectral clustering, with as many as L has eigenvalues
// before its widest gap, unless the graph has structure that they miss. That is
// so if the Louvain method reaches a higher modularity in the graph than in
// copies that are rewired at random within those groups, or one that lies 70% of
// the way from theirs to 1. Its groups are then taken. Time and memory are about linear in the size of the graph.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Clustering, error) {
	g, err := newGraph(net, opts.Clusters)
	if err != nil {
		return nil, err
	}
	c := &Clustering{Method: Spectral}
	if c.Groups, err = g.spectralGroups(ctx, opts.Clusters, opts.Seed); err != nil {
		return nil, err
	}
	byChance := false
	if opts.Clusters == 0 {
		var finer []int
		if finer, byChance, err = g.finerGroups(ctx, c.Groups, opts.Seed); err != nil {
			return nil, err
		}
		if finer != nil {
			c.Groups, c.Method = finer, Louvain
		}
	}
	// The signs come last: they take longest, and their records stay in memory.
	if opts.GroupsOnly {
		c.Wave = &Wave{Network: net, Series: &mat.Dense{}, Next: math.NaN(), Agreement: math.NaN(), graph: g}
		c.doubtParts()
	} else if c.Wave, err = g.run(ctx, opts); err != nil {
		return nil, err
	}
	if byChance {
		doubt.Add(c, "chance_groups", "A random graph with the same degrees and weights divides as well, "+
			"so the groups may only follow heavy or scarce links.")
	}
	c.Modularity = louvain.Modularity(g.weights, c.Groups)
	c.Attributes, err = likenesses(net, c.Groups)
	return c, err
}

func likenesses(net *temporal.Network, groups []int) ([]Likeness, error) {
	var list []Likeness
	for _, name := range net.Attributes() {
		all, err := net.Attribute(name)
		if err != nil {
			return nil, err
		}
		var values []string
		var found []int
		distinct := map[string]bool{}
		for v, value := range all {
			if value != "" {
				values, found = append(values, value), append(found, groups[v])
				distinct[value] = true
			}
		}
		if len(distinct) >= 2 && 2*len(distinct) <= len(values) {
			list = append(list, Likeness{name, kmeans.AdjustedRand(found, values)})
		}
	}
	slices.SortStableFunc(list, func(a, b Likeness) int { return cmp.Compare(b.AdjustedRand, a.AdjustedRand) })
	return list, nil
}
