package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/sparse"
	"github.com/tnkit/tnkit/tnkit/local/internal/stream"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// jitter is the largest share by which a weight is changed to split a repeated eigenvalue.
const jitter = 0.05

// ErrNoSigns is returned for what needs the signs, if they were left out.
var ErrNoSigns = errors.New("the vertices' signs were left out; cluster again without GroupsOnly")

// Wave is what the vertices of a graph find, each in its own samples.
type Wave struct {
	Network  *temporal.Network
	Protocol local.Protocol
	// Series has the samples of vertex v in row v.
	Series *mat.Dense
	// Vertices holds what each vertex found by itself.
	Vertices []local.Vertex
	// SignGroups numbers the vertices' labels from 0, in order of first appearance.
	// Parts of the graph that no link joins never share one. A cluster whose
	// components lie near zero has several.
	SignGroups []int
	// Eigenvalues and Next are the medians over the vertices of the largest
	// connected part that found the most common number of clusters.
	Eigenvalues []float64
	Next        float64
	// Agreement is the share of that part's vertices that found these eigenvalues.
	Agreement float64
	doubt.Cautions

	*graph
	adjacency *sparse.Matrix // I − L
	start     []float64
}

// Samples returns the length of each vertex's record.
func (w *Wave) Samples() int { return w.Series.RawMatrix().Cols }

// Run is decentralised spectral clustering on the sum of a network's snapshots;
// see [local.Laplacian]. It simulates the dynamics, in which a vertex reads only
// its neighbours, and hands each vertex's samples to [local.Listen]. Time and
// memory are linear in the size of the graph.
//
// A vertex hears a repeated eigenvalue as one, and would count too few clusters
// where they are exact copies of each other. A second wave at the trial vertices
// shows that, if there is no noise. The run is then repeated with each weight
// changed at random by up to 5%, and a doubt says so.
func Run(ctx context.Context, net *temporal.Network, opts Options) (*Wave, error) {
	g, err := newGraph(net, opts.Clusters)
	if err != nil {
		return nil, err
	}
	return g.run(ctx, opts)
}

func (g *graph) run(ctx context.Context, opts Options) (*Wave, error) {
	w, err := g.runOn(ctx, g.weights, opts)
	if err != nil {
		return nil, err
	}
	if repeated, err := w.hasRepeats(ctx, opts.Seed); err != nil || !repeated {
		return w, err
	}
	jittered, err := sparse.Assemble(len(g.part), func(add func(i, j int, v float64)) {
		random := rng.New(0, stream.Parameter)
		g.weights.DoNonZero(func(u, v int, weight float64) {
			if u < v {
				weight *= 1 + jitter*(2*random.Float64()-1)
				add(u, v, weight)
				add(v, u, weight)
			}
		})
	})
	if err != nil {
		return nil, err
	}
	if w, err = g.runOn(ctx, jittered, opts); err != nil {
		return nil, err
	}
	doubt.Add(w, "repeated_eigenvalue", "A symmetry of the graph repeats a small eigenvalue, which no vertex can "+
		"hear twice. For the signs, the weights were changed at random by up to %g%%.", 100*jitter)
	return w, nil
}

// runOn runs the dynamics once, with the given weights on the graph's links.
func (g *graph) runOn(ctx context.Context, weights *sparse.Matrix, opts Options) (*Wave, error) {
	n := len(g.part)
	w := &Wave{
		Network: g.net,
		Protocol: local.Protocol{
			Dynamics: opts.Dynamics, Speed: opts.Speed, Clusters: opts.Clusters, Noise: opts.Noise,
		},
		graph: g, adjacency: weights.Normalised(0), start: slices.Clone(opts.Start),
	}
	if opts.Start == nil {
		w.start = local.RandomState(n, opts.Seed)
	}
	if len(w.start) != n {
		return nil, fmt.Errorf("the start has %d values for %d vertices", len(w.start), n)
	}
	if dense.Largest(w.start) == 0 {
		return nil, errors.New("the start is zero throughout, so nothing moves")
	}
	var err error
	samples := opts.Samples
	if samples == 0 {
		if samples, err = w.chooseSamples(ctx, opts.Seed); err != nil {
			return nil, err
		}
	}
	if w.Series == nil || w.Samples() != samples {
		if err := w.record(ctx, samples, opts.Seed); err != nil {
			return nil, err
		}
	}
	if w.Vertices, err = w.listen(ctx, n, func(v int) int { return v }); err != nil {
		return nil, err
	}
	w.SignGroups = number(g, func(v int) string { return w.Vertices[v].Label })
	core := make([]local.Vertex, len(g.core))
	for i, v := range g.core {
		core[i] = w.Vertices[v]
	}
	verdict := poll(core)
	w.Eigenvalues, w.Next, w.Agreement = verdict.eigenvalues, verdict.next, verdict.agreement
	w.addDoubts(verdict)
	return w, nil
}

// record runs the dynamics and fills w.Series.
func (w *Wave) record(ctx context.Context, samples int, seed uint64) error {
	n := len(w.start)
	_, err := local.NewListener(samples, w.Protocol)
	err = cmp.Or(err, limit.Memory(8*float64(n)*float64(samples), "the vertices' records", "set fewer samples"))
	if err != nil {
		return err
	}
	c2 := w.Protocol.WaveSpeed() * w.Protocol.WaveSpeed()
	previous, mixed := slices.Clone(w.start), make([]float64, n)
	w.Series, err = local.Iterate(func(x []float64) []float64 {
		if ctx.Err() != nil {
			return nil
		}
		w.adjacency.Apply(mixed, x)
		next := previous
		for i, m := range mixed {
			switch w.Protocol.Dynamics {
			case local.Wave:
				next[i] = (2-c2)*x[i] + c2*m - previous[i]
			case local.Diffusion:
				next[i] = m
			case local.Printed:
				next[i] = x[i] - m
			}
		}
		previous = x
		return next
	}, w.start, samples)
	if err != nil || w.Protocol.Noise == 0 {
		return cmp.Or(ctx.Err(), err)
	}
	return parallel.For(ctx, n, func(_, v int) error {
		random, series := rng.New(seed, stream.Noise+uint64(v)), w.Series.RawRowView(v)
		for k := range series {
			series[k] += w.Protocol.Noise * random.NormFloat64()
		}
		return dense.CheckFinite("a noisy series", series)
	})
}

// listen lets count vertices work on their own rows of w.Series.
func (w *Wave) listen(ctx context.Context, count int, vertex func(int) int) ([]local.Vertex, error) {
	listeners := make([]*local.Listener, parallel.Workers(count))
	for i := range listeners {
		var err error
		if listeners[i], err = local.NewListener(w.Samples(), w.Protocol); err != nil {
			return nil, err
		}
	}
	vertices := make([]local.Vertex, count)
	ctx, meter := progress.Start(ctx, count)
	return vertices, parallel.For(ctx, count, func(worker, i int) (err error) {
		defer meter.Add(1)
		vertices[i], err = listeners[worker].Listen(w.Series.RawRowView(vertex(i)))
		return err
	})
}

// Components returns the eigenvectors for [Wave.Eigenvalues] as the vertices
// estimate them, with a row for each vertex. An entry is NaN where the vertex did
// not find that eigenvalue, or lies outside the largest part. Without signs it is empty.
func (w *Wave) Components() *mat.Dense {
	if w.Vertices == nil {
		return &mat.Dense{}
	}
	components := w.blank(len(w.Eigenvalues))
	for _, v := range w.core {
		vertex, row := w.Vertices[v], components.RawRowView(v)
		if len(vertex.Components) == len(row) {
			copy(row, vertex.Components)
			continue
		}
		row[0] = vertex.Components[0]
		for l := 1; l < len(row); l++ {
			matches := func(value float64) bool { return consensus{eigenvalues: w.Eigenvalues}.matches(l, value) }
			if at := slices.IndexFunc(vertex.Eigenvalues, matches); at >= 0 {
				row[l] = vertex.Components[at]
			}
		}
	}
	return components
}

// blank returns a matrix of NaN with a row for each vertex.
func (w *Wave) blank(columns int) *mat.Dense {
	return mat.NewDense(len(w.part), columns, slices.Repeat([]float64{math.NaN()}, len(w.part)*columns))
}
