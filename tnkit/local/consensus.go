package local

import (
	"fmt"
	"math"
	"slices"
)

// consensus is what most vertices found.
type consensus struct {
	eigenvalues     []float64
	next, agreement float64
}

func poll(vertices []Vertex) consensus {
	var votes []int
	for _, v := range vertices {
		for len(votes) <= len(v.Eigenvalues) {
			votes = append(votes, 0)
		}
		votes[len(v.Eigenvalues)]++
	}
	count := slices.Index(votes, slices.Max(votes))
	middle := func(value func(Vertex) float64) float64 {
		var values []float64
		for _, v := range vertices {
			if len(v.Eigenvalues) == count && !math.IsNaN(value(v)) {
				values = append(values, value(v))
			}
		}
		if values == nil {
			return math.NaN()
		}
		return median(values)
	}
	result := consensus{eigenvalues: make([]float64, count), next: middle(func(v Vertex) float64 { return v.Next })}
	for l := range count {
		result.eigenvalues[l] = middle(func(v Vertex) float64 { return v.Eigenvalues[l] })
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

// matches reports whether value is eigenvalue l, to a twentieth of the distance
// to its neighbours.
func (c consensus) matches(l int, value float64) bool {
	room := c.eigenvalues[l] - c.eigenvalues[l-1]
	if l+1 < len(c.eigenvalues) {
		room = min(room, c.eigenvalues[l+1]-c.eigenvalues[l])
	}
	return math.Abs(value-c.eigenvalues[l]) <= room/20
}

// crowded reports that no cluster was found although the graph has slow modes.
func (c consensus) crowded() bool { return len(c.eigenvalues) == 1 && !(c.next >= slow) }

func (c *Clustering) doubts(verdict consensus) []string {
	var doubts []string
	remedy := "Take more samples, or set the number of clusters."
	if c.Protocol.Dynamics != Wave {
		remedy = "The wave equation keeps its modes from fading."
	}
	last := verdict.eigenvalues[c.Clusters()-1]
	switch {
	case verdict.agreement < 0.95:
		doubts = append(doubts, fmt.Sprintf("Only %.0f%% of the vertices found the same eigenvalues, so their labels do not all mean the same. %s",
			math.Floor(100*verdict.agreement), remedy))
	case c.Protocol.Clusters == 0 && verdict.crowded():
		doubts = append(doubts, "The graph has slow modes, but the vertices found no gap among them. "+remedy)
	case verdict.next < 1.25*last:
		doubts = append(doubts, fmt.Sprintf("The gap from %.3g to %.3g is narrow, so the graph has no clear division into %d clusters.",
			last, verdict.next, c.Clusters()))
	}
	if outside := len(c.part) - len(c.core); outside > 0 {
		doubts = append(doubts, fmt.Sprintf("No path joins %d of the %d vertices to the largest part of the graph. They form groups of their own.",
			outside, len(c.part)))
	}
	return doubts
}
