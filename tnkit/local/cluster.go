package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/scc"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// ClusterOptions configures [Cluster].
type ClusterOptions struct {
	// Dynamics, Speed and Clusters are those of the [Protocol].
	Dynamics Dynamics
	Speed    float64
	Clusters int
	// Samples is the length of each vertex's record. By default it starts at
	// 120 and doubles, up to 960, until a few trial vertices agree on the
	// eigenvalues. For the Printed dynamics it is 2n, up to 120.
	Samples int
	// Noise is the standard deviation of Gaussian errors that are added to the
	// samples. The vertices know it.
	Noise float64
	// Start is x(0). By default it is RandomState(n, Seed).
	Start []float64
	// Seed fixes the start and the noise.
	Seed uint64
}

// Clustering is the outcome of [Cluster].
type Clustering struct {
	Network  *temporal.Network
	Protocol Protocol
	// Series has the samples of vertex v in row v.
	Series *mat.Dense
	// Vertices holds what each vertex found by itself.
	Vertices []Vertex
	// Groups numbers the vertices' labels from 0, in order of first appearance.
	// Parts of the graph that no link joins never share a group. A cluster
	// whose components lie near zero splits in two; [Clustering.Gather] mends that.
	Groups []int
	// Eigenvalues and Next are the medians over the vertices of the largest
	// connected part that found the most common number of clusters.
	Eigenvalues []float64
	Next        float64
	// Agreement is the share of that part's vertices that found these eigenvalues.
	Agreement float64
	// Doubts are reasons to distrust the result.
	Doubts []string

	adjacency *System
	start     []float64
	part      []int32 // each vertex's connected component
	core      []int   // the vertices of the largest
}

// Clusters returns the number of clusters in the largest connected part.
func (c *Clustering) Clusters() int { return len(c.Eigenvalues) }

// Samples returns the length of each vertex's record.
func (c *Clustering) Samples() int { return c.Series.RawMatrix().Cols }

// InLargestPart reports whether vertex v lies in the largest connected part.
func (c *Clustering) InLargestPart(v int) bool { return c.part[v] == c.part[c.core[0]] }

// Cluster runs decentralised spectral clustering (Section 3.4) on the sum of a
// network's snapshots; see [Laplacian]. It simulates the dynamics, in which a
// vertex reads only its neighbours, and hands each vertex's samples to [Listen].
// Time and memory are linear in the size of the graph.
//
// A vertex hears a repeated eigenvalue as one, and would count too few clusters
// where they are exact copies of each other. A second wave at the trial vertices
// shows that, if there is no noise. The run is then repeated with each weight changed at random by up
// to 5%, and a doubt says so.
func Cluster(ctx context.Context, net *temporal.Network, opts ClusterOptions) (*Clustering, error) {
	c, err := cluster(ctx, net, opts, 0)
	if err != nil {
		return nil, err
	}
	repeated, err := c.hasRepeats(ctx, opts.Seed)
	if err == nil && repeated {
		c, err = cluster(ctx, net, opts, 0.05)
	}
	if err != nil {
		return nil, err
	}
	if repeated {
		c.Doubts = append(c.Doubts, "A symmetry of the graph repeats a small eigenvalue, which no vertex can hear twice. "+
			"To split it, the weights were changed at random by up to 5%.")
	}
	return c, nil
}

func cluster(ctx context.Context, net *temporal.Network, opts ClusterOptions, jitter float64) (*Clustering, error) {
	adjacency, err := normalisedAdjacency(net, jitter)
	if err != nil {
		return nil, err
	}
	n := net.Nodes()
	c := &Clustering{
		Network: net, adjacency: adjacency, start: slices.Clone(opts.Start),
		Protocol: Protocol{Dynamics: opts.Dynamics, Speed: opts.Speed, Clusters: opts.Clusters, Noise: opts.Noise},
	}
	if opts.Start == nil {
		c.start = RandomState(n, opts.Seed)
	}
	if len(c.start) != n {
		return nil, fmt.Errorf("the start has %d values for %d vertices", len(c.start), n)
	}
	if largest(c.start) == 0 {
		return nil, errors.New("the start is zero throughout, so nothing moves")
	}
	if c.findParts(); len(c.core) < max(2, opts.Clusters) {
		return nil, fmt.Errorf("the largest connected part of the graph has %d vertices, too few for %d clusters", len(c.core), max(2, opts.Clusters))
	}
	samples := opts.Samples
	if samples == 0 && opts.Dynamics == Printed {
		samples = min(2*len(c.core), firstSamples)
	} else if samples == 0 {
		if samples, err = c.chooseSamples(ctx, opts.Seed); err != nil {
			return nil, err
		}
	}
	if c.Series == nil || c.Samples() != samples {
		if err := c.record(ctx, samples, opts.Seed); err != nil {
			return nil, err
		}
	}
	if c.Vertices, err = c.listen(ctx, n, func(v int) int { return v }); err != nil {
		return nil, err
	}
	c.Groups = c.number(func(v int) string { return c.Vertices[v].Label })
	core := make([]Vertex, len(c.core))
	for i, v := range c.core {
		core[i] = c.Vertices[v]
	}
	verdict := poll(core)
	c.Eigenvalues, c.Next, c.Agreement = verdict.eigenvalues, verdict.next, verdict.agreement
	c.Doubts = c.doubts(verdict)
	return c, nil
}

func (c *Clustering) findParts() {
	var count int
	c.part, count = scc.Find(c.adjacency.start, c.adjacency.column)
	sizes := make([]int, count)
	for _, p := range c.part {
		sizes[p]++
	}
	biggest := int32(slices.Index(sizes, slices.Max(sizes)))
	for v, p := range c.part {
		if p == biggest {
			c.core = append(c.core, v)
		}
	}
}

// record runs the dynamics and fills c.Series.
func (c *Clustering) record(ctx context.Context, samples int, seed uint64) error {
	n := len(c.start)
	err := cmp.Or(c.Protocol.check(samples), checkFinite("the start", c.start),
		limit.Memory(8*float64(n)*float64(samples), "the vertices' records", "set fewer samples"))
	if err != nil {
		return err
	}
	c2 := c.Protocol.speed() * c.Protocol.speed()
	previous, mixed := slices.Clone(c.start), make([]float64, n)
	c.Series, err = Iterate(func(x []float64) []float64 {
		if ctx.Err() != nil {
			return nil
		}
		c.adjacency.apply(mixed, x)
		next := previous
		for i, m := range mixed {
			switch c.Protocol.Dynamics {
			case Wave:
				next[i] = (2-c2)*x[i] + c2*m - previous[i]
			case Diffusion:
				next[i] = m
			case Printed:
				next[i] = x[i] - m
			}
		}
		previous = x
		return next
	}, c.start, samples)
	if err != nil || c.Protocol.Noise == 0 {
		return cmp.Or(ctx.Err(), err)
	}
	return parallel.For(ctx, n, func(_, v int) error {
		random, series := rng.New(seed, noiseStream+uint64(v)), c.Series.RawRowView(v)
		for k := range series {
			series[k] += c.Protocol.Noise * random.NormFloat64()
		}
		return checkFinite("a noisy series", series)
	})
}

// listen lets count vertices work on their own rows of c.Series.
func (c *Clustering) listen(ctx context.Context, count int, vertex func(int) int) ([]Vertex, error) {
	listeners := make([]*listener, parallel.Workers(count))
	for i := range listeners {
		listeners[i] = newListener(c.Samples(), c.Protocol)
	}
	vertices := make([]Vertex, count)
	ctx, meter := progress.Start(ctx, count)
	return vertices, parallel.For(ctx, count, func(worker, i int) (err error) {
		defer meter.Add(1)
		vertices[i], err = listeners[worker].listen(c.Series.RawRowView(vertex(i)))
		return err
	})
}

// number numbers the distinct pairs of connected part and label.
func (c *Clustering) number(label func(v int) string) []int {
	type key struct {
		part  int32
		label string
	}
	numbers := map[key]int{}
	groups := make([]int, len(c.part))
	for v := range groups {
		k := key{c.part[v], label(v)}
		if _, ok := numbers[k]; !ok {
			numbers[k] = len(numbers)
		}
		groups[v] = numbers[k]
	}
	return groups
}
