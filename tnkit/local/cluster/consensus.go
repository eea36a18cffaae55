package cluster

import (
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/quantile"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/internal/gap"
)

const (
	// sameEigenvalue is the share of the distance to the neighbouring eigenvalues
	// within which two vertices have found the same one.
	sameEigenvalue = 0.05
	// goodAgreement is the share of agreeing vertices that raises no doubt.
	goodAgreement = 0.95
	// clearGap is the ratio of the eigenvalues around a gap that raises no doubt.
	clearGap = 1.25
)

// consensus is what most vertices found.
type consensus struct {
	eigenvalues     []float64
	next, agreement float64
}

// poll takes the most common number of clusters, and the median of each eigenvalue
// among the vertices that found that number.
func poll(vertices []local.Vertex) consensus {
	var votes []int
	for _, v := range vertices {
		for len(votes) <= len(v.Eigenvalues) {
			votes = append(votes, 0)
		}
		votes[len(v.Eigenvalues)]++
	}
	count := slices.Index(votes, slices.Max(votes))
	middle := func(value func(local.Vertex) float64) float64 {
		var values []float64
		for _, v := range vertices {
			if len(v.Eigenvalues) == count && !math.IsNaN(value(v)) {
				values = append(values, value(v))
			}
		}
		return quantile.Median(values)
	}
	result := consensus{eigenvalues: make([]float64, count)}
	result.next = middle(func(v local.Vertex) float64 { return v.Next })
	for l := range count {
		result.eigenvalues[l] = middle(func(v local.Vertex) float64 { return v.Eigenvalues[l] })
	}
	agreeing := 0
	for _, v := range vertices {
		agrees := len(v.Eigenvalues) == count
		for l := 1; l < count && agrees; l++ {
			agrees = result.matches(l, v.Eigenvalues[l])
		}
		if agrees {
			agreeing++
		}
	}
	result.agreement = float64(agreeing) / float64(len(vertices))
	return result
}

// matches reports whether value is eigenvalue l.
func (c consensus) matches(l int, value float64) bool {
	room := c.eigenvalues[l] - c.eigenvalues[l-1]
	if l+1 < len(c.eigenvalues) {
		room = min(room, c.eigenvalues[l+1]-c.eigenvalues[l])
	}
	return math.Abs(value-c.eigenvalues[l]) <= sameEigenvalue*room
}

// crowded reports that no cluster was found although the graph has slow modes.
func (c consensus) crowded() bool { return len(c.eigenvalues) == 1 && !(c.next >= gap.Slow) }

func (w *Wave) doubtParts() {
	if outside := len(w.part) - len(w.core); outside > 0 {
		doubt.Add(w, "disconnected", "No path joins %d of the %d vertices to the largest part of the graph. "+
			"They form groups of their own.", outside, len(w.part))
	}
}

func (w *Wave) addDoubts(verdict consensus) {
	w.doubtParts()
	remedy := "More samples may help."
	if w.Protocol.Dynamics != local.Wave {
		remedy = "The wave equation keeps its modes from fading."
	}
	count := len(w.Eigenvalues)
	last := w.Eigenvalues[count-1]
	switch {
	case verdict.agreement < goodAgreement:
		doubt.Add(w, "signs_disagree", "Only %.0f%% of the vertices found the same eigenvalues, so their signs do "+
			"not all mean the same. %s The groups do not rest on the signs.", math.Floor(100*verdict.agreement), remedy)
	case w.Protocol.Clusters == 0 && verdict.crowded():
		doubt.Add(w, "signs_without_gap", "The graph has slow modes, but the vertices found no gap among them, so "+
			"they have no signs. %s The groups do not rest on the signs.", remedy)
	case verdict.next < clearGap*last:
		doubt.Add(w, "narrow_gap", "The spectral gap from %.3g to %.3g is narrow, so the signs show no clear "+
			"division into %d clusters.", last, verdict.next, count)
	}
}
