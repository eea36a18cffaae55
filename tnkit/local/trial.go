package local

import (
	"context"
	"math"
)

const (
	firstSamples, lastSamples = 120, 960
	// probes is the number of vertices that try a length of record.
	probes = 24
)

// trials returns the number of trial vertices.
func (c *Clustering) trials() int { return min(probes, len(c.core)) }

// trial returns trial vertex i. They are spread over the largest part.
func (c *Clustering) trial(i int) int { return c.core[i*len(c.core)/c.trials()] }

// chooseSamples returns the shortest record on which the trial vertices agree,
// or else the one on which most of them do.
func (c *Clustering) chooseSamples(ctx context.Context, seed uint64) (int, error) {
	chosen, best := 0, -1.0
	for samples := firstSamples; samples <= lastSamples && best < 1; samples *= 2 {
		if 2*c.Protocol.Clusters > samples && samples < lastSamples {
			continue
		}
		if err := c.record(ctx, samples, seed); err != nil {
			return 0, err
		}
		vertices, err := c.listen(ctx, c.trials(), c.trial)
		if err != nil {
			return 0, err
		}
		verdict := poll(vertices)
		score := verdict.agreement
		if verdict.crowded() {
			score /= 2
		}
		if score > best+0.02 {
			chosen, best = samples, score
		}
	}
	return chosen, nil
}

// hasRepeats reports whether one of the eigenvalues has several eigenvectors.
// Another start only rescales a single eigenvector, but mixes several anew.
func (c *Clustering) hasRepeats(ctx context.Context, seed uint64) (bool, error) {
	if c.Clusters() == 1 || c.Protocol.Dynamics == Printed || c.Protocol.Noise > 0 {
		return false, nil
	}
	other := *c
	other.start, other.Protocol.Clusters = RandomState(len(c.start), ^seed), c.Clusters()
	if err := other.record(ctx, c.Samples(), ^seed); err != nil {
		return false, err
	}
	vertices, err := other.listen(ctx, c.trials(), c.trial)
	if err != nil {
		return false, err
	}
	for l := 1; l < c.Clusters(); l++ {
		sharp := func(v Vertex) bool {
			return l < len(v.Eigenvalues) && math.Abs(v.Eigenvalues[l]-c.Eigenvalues[l]) < 1e-8
		}
		var ratios []float64
		for i, second := range vertices {
			if first := c.Vertices[c.trial(i)]; sharp(first) && sharp(second) {
				ratios = append(ratios, second.Components[l]/first.Components[l])
			}
		}
		if 2*len(ratios) < len(vertices) {
			continue
		}
		usual, odd := median(ratios), 0
		for _, ratio := range ratios {
			if math.Abs(ratio-usual) > 0.05*math.Abs(usual) {
				odd++
			}
		}
		if 4*odd > len(ratios) {
			return true, nil
		}
	}
	return false, nil
}
