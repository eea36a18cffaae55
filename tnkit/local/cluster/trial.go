package cluster

import (
	"context"
	"math"

	"github.com/tnkit/tnkit/internal/numerics/quantile"
	"github.com/tnkit/tnkit/tnkit/local"
)

const (
	// usualSamples and mostSamples are the shortest and longest record that is tried.
	usualSamples, mostSamples = 120, 960
	// listeningWork bounds vertices × samples³ for a record that is chosen by
	// default. It allows usualSamples at 10,000 vertices, which takes about a second.
	listeningWork = 2e10
	// fewestSamples still separate three clear clusters, whatever the size of the graph.
	fewestSamples = 60
	// worthDoubling is the gain in agreement for which a longer record is taken.
	worthDoubling = 0.02
	// probes is the number of vertices that try a length of record.
	probes = 24
)

// The thresholds of [Wave.hasRepeats].
const (
	// sharpEigenvalue is the error of an eigenvalue up to which its component is reliable.
	sharpEigenvalue = 1e-8
	// sameRatio is the relative difference up to which two ratios of components are equal.
	sameRatio = 0.05
)

// trials returns the number of trial vertices.
func (w *Wave) trials() int { return min(probes, len(w.core)) }

// trial returns trial vertex i. They are spread over the largest part.
func (w *Wave) trial(i int) int { return w.core[i*len(w.core)/w.trials()] }

// chooseSamples returns the shortest record on which the trial vertices agree,
// or else the one on which most of them do. If no affordable record can show the
// clusters that were asked for, it leaves the vertices to count them.
func (w *Wave) chooseSamples(ctx context.Context, seed uint64) (int, error) {
	if w.Protocol.Dynamics == local.Printed {
		return min(2*len(w.core), usualSamples), nil
	}
	affordable := max(int(math.Cbrt(listeningWork/float64(len(w.part)))), fewestSamples)
	chosen, best := min(usualSamples, affordable), -1.0
	if needed := 2 * w.Protocol.Clusters; needed <= min(affordable, mostSamples) { // each mode takes two samples
		chosen = max(chosen, needed)
	} else {
		w.Protocol.Clusters = 0
	}
	for samples := chosen; samples <= min(affordable, mostSamples) && best < 1; samples *= 2 {
		if err := w.record(ctx, samples, seed); err != nil {
			return 0, err
		}
		vertices, err := w.listen(ctx, w.trials(), w.trial)
		if err != nil {
			return 0, err
		}
		verdict := poll(vertices)
		score := verdict.agreement
		if verdict.crowded() { // agreeing on no clusters counts for less than finding some
			score /= 2
		}
		if score > best+worthDoubling {
			chosen, best = samples, score
		}
	}
	return chosen, nil
}

// hasRepeats reports whether one of the eigenvalues has several eigenvectors.
// Another start only rescales a single eigenvector, but mixes several anew.
func (w *Wave) hasRepeats(ctx context.Context, seed uint64) (bool, error) {
	if len(w.Eigenvalues) == 1 || w.Protocol.Dynamics == local.Printed || w.Protocol.Noise > 0 {
		return false, nil
	}
	other := *w
	other.start, other.Protocol.Clusters = local.RandomState(len(w.start), ^seed), len(w.Eigenvalues)
	if err := other.record(ctx, w.Samples(), ^seed); err != nil {
		return false, err
	}
	vertices, err := other.listen(ctx, w.trials(), w.trial)
	if err != nil {
		return false, err
	}
	for l := 1; l < len(w.Eigenvalues); l++ {
		sharp := func(v local.Vertex) bool {
			return l < len(v.Eigenvalues) && math.Abs(v.Eigenvalues[l]-w.Eigenvalues[l]) < sharpEigenvalue
		}
		var ratios []float64
		for i, second := range vertices {
			if first := w.Vertices[w.trial(i)]; sharp(first) && sharp(second) {
				ratios = append(ratios, second.Components[l]/first.Components[l])
			}
		}
		if 2*len(ratios) < len(vertices) { // most vertices cannot tell
			continue
		}
		usual, odd := quantile.Median(ratios), 0
		for _, ratio := range ratios {
			if math.Abs(ratio-usual) > sameRatio*math.Abs(usual) {
				odd++
			}
		}
		if 4*odd > len(ratios) { // more than a few outliers
			return true, nil
		}
	}
	return false, nil
}
