package states

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// sameActivity is a ratio of activities below which no link's share moves by much.
const sameActivity = 1.1

// pooledLink has a link's number of occurrences in some rows, and the sums of its
// weights, evened out between links alone, and of their magnitudes.
type pooledLink struct {
	link                  int32
	count, sum, magnitude float64
}

func (v *view) pool(rows []int) []pooledLink {
	// place[j] counts from 1, and is 0 for a link that is not in the rows.
	place, links := make([]int32, v.scaled.Links), int32(0)
	for _, i := range rows {
		index, _ := v.scaled.Row(i, nil)
		for _, j := range index {
			if place[j] == 0 {
				links++
				place[j] = links
			}
		}
	}
	pool := make([]pooledLink, links)
	for _, i := range rows {
		index, weight := v.scaled.Row(i, nil)
		for e, j := range index {
			p, w := &pool[place[j]-1], weight[e]/v.rowScales[i]
			*p = pooledLink{j, p.count + 1, p.sum + w, p.magnitude + math.Abs(w)}
		}
	}
	return pool
}

func (v *view) meanLinks(rows []int) (links float64) {
	for _, i := range rows {
		links += float64(v.scaled.Count(i))
	}
	return links / float64(len(rows))
}

// onlyBusier reports whether two sets of rows could differ merely because one has
// more links. A link that is nearly always present cannot become more frequent, so
// its share falls when the network gets busier. In the Rasch model, the odds of all
// links change by one factor. The answer is yes if that model accounts for half of
// the difference between the two sets.
func (v *view) onlyBusier(busy, quiet []int) bool {
	busyLinks, quietLinks := v.meanLinks(busy), v.meanLinks(quiet)
	if busyLinks < quietLinks {
		busy, quiet, busyLinks, quietLinks = quiet, busy, quietLinks, busyLinks
	}
	if busyLinks < sameActivity*quietLinks {
		return false
	}
	pool, rows := v.pool(slices.Concat(busy, quiet)), float64(len(busy))
	busyShare := busyLinks * rows / (busyLinks*rows + quietLinks*float64(len(quiet)))
	// busyChance is a link's chance in a busy row, kept below 1 as by Laplace's rule.
	busyChance := func(p pooledLink) float64 { return min(p.count*busyShare, rows) / (rows + 1) }
	// kept is its chance in a quiet row over that in a busy one.
	kept := func(p pooledLink, factor float64) float64 { return 1 / (busyChance(p) + factor*(1-busyChance(p))) }

	// The factor is the one that leaves as many links as the quiet rows have.
	const rounds = 12 // each brings it closer by a constant share
	factor := 1.0
	for range rounds {
		var before, after float64
		for _, p := range pool {
			before, after = before+busyChance(p), after+busyChance(p)*kept(p, factor)
		}
		factor *= after / before * busyLinks / quietLinks
	}

	difference := floats.SubTo(make([]float64, len(v.columns)), v.mean(busy), v.mean(quiet))
	var along, volume [2]float64 // predicted for the busy rows and for the quiet ones
	positions := v.linkPositions(difference)
	for _, p := range pool {
		for side, share := range [2]float64{1, kept(p, factor)} {
			along[side] += share * p.sum * positions[p.link]
			volume[side] += share * p.magnitude
		}
	}
	return along[0]/volume[0]-along[1]/volume[1] > floats.Dot(difference, difference)/2
}
