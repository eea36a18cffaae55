package forecast

import (
	"slices"
	"sort"
)

// precisionCurve is a curve of precision against recall. Recall changes only at
// the ranks of true links, so the other forecasts need only be counted.
type precisionCurve struct {
	// ranks are the distinct ranks of the true links, ascending, and hits says how many have each.
	ranks, hits []float64
	// all[k] is the number of forecasts from ranks[k] up to the next.
	all []float64
}

// newPrecisionCurve takes the rank of each true link, and reorders them.
func newPrecisionCurve(hits []float64) *precisionCurve {
	slices.Sort(hits)
	c := new(precisionCurve)
	for i, rank := range hits {
		if i == 0 || rank != hits[i-1] {
			c.ranks, c.hits = append(c.ranks, rank), append(c.hits, 0)
		}
		c.hits[len(c.hits)-1]++
	}
	c.all = make([]float64, len(c.ranks))
	return c
}

// count adds forecasts, each of which is made so many times.
func (c *precisionCurve) count(ranks []float64, times int) {
	second := c.ranks[min(1, len(c.ranks)-1)]
	for _, rank := range ranks {
		switch {
		case rank < c.ranks[0]:
		case rank < second: // the usual case, of a link with hardly a chance
			c.all[0] += float64(times)
		default:
			above := sort.Search(len(c.ranks), func(k int) bool { return c.ranks[k] > rank })
			c.all[above-1] += float64(times)
		}
	}
}

// area returns the mean, over the true links, of the precision among the forecasts ranked as high.
func (c *precisionCurve) area() float64 {
	var hits, all, sum float64
	for k := range slices.Backward(c.ranks) {
		hits, all = hits+c.hits[k], all+c.all[k]
		sum += c.hits[k] * hits / all
	}
	return sum / hits
}
