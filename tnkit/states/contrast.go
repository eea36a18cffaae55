package states

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func (r *Result) check(k int) error {
	if k < 1 || k > len(r.States) {
		return fmt.Errorf("there is no state %d; the states are numbered 1 to %d", k, len(r.States))
	}
	return nil
}

// Mean returns the mean of the snapshots in state k.
func (r *Result) Mean(k int) (*temporal.Snapshot, error) {
	if err := r.check(k); err != nil {
		return nil, err
	}
	means := make([]float64, len(r.Network.Links()))
	var buf snap.Buffer
	for t, state := range r.Labels {
		if state == k {
			index, weight := snap.Of(r.Network).Row(t, &buf)
			for e, j := range index {
				means[j] += weight[e] / float64(r.States[k-1].Snapshots)
			}
		}
	}
	return r.Network.Weighted(means), nil
}

// Usage says how much a link is used in some snapshots.
type Usage struct {
	// Present is the share of them that have it, and Weight its mean weight in all of them.
	Present, Weight float64
}

// Contrast compares a link in one state with the other snapshots that have links.
type Contrast struct {
	temporal.Link
	Inside, Elsewhere Usage
}

// Contrasts returns up to count links that set state k apart, most telling first.
// They are those whose square-root weight in the state most exceeds that in the other
// states, in units of its standard deviation.
func (r *Result) Contrasts(k, count int) ([]Contrast, error) {
	if err := r.check(k); err != nil {
		return nil, err
	} else if count < 1 {
		return nil, fmt.Errorf("the number of links must be 1 or more, not %d", count)
	} else if len(r.States) == 1 {
		return nil, errors.New("there is only one state, so nothing sets it apart")
	}
	type sums struct{ present, weight, root, square float64 }
	var snapshots [2]float64 // inside and elsewhere, as in totals
	totals := make([][2]sums, len(r.Network.Links()))
	var buf snap.Buffer
	for t, state := range r.Labels {
		side := 0
		if state == NoState {
			continue
		} else if state != k {
			side = 1
		}
		snapshots[side]++
		index, weight := snap.Of(r.Network).Row(t, &buf)
		for e, j := range index {
			s, w := &totals[j][side], weight[e]
			*s = sums{s.present + 1, s.weight + w, s.root + signedRoot(w), s.square + math.Abs(w)}
		}
	}
	var links []int
	scores, all := make([]float64, len(totals)), snapshots[0]+snapshots[1]
	for j, total := range totals {
		mean, square := (total[0].root+total[1].root)/all, (total[0].square+total[1].square)/all
		excess, variance := total[0].root/snapshots[0]-total[1].root/snapshots[1], square-mean*mean
		if excess > 0 && variance > resolution*resolution*square {
			links, scores[j] = append(links, j), excess/math.Sqrt(variance)
		}
	}
	slices.SortFunc(links, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	var contrasts []Contrast
	for _, j := range links[:min(count, len(links))] {
		usage := func(side int) Usage {
			return Usage{totals[j][side].present / snapshots[side], totals[j][side].weight / snapshots[side]}
		}
		contrasts = append(contrasts, Contrast{r.Network.Links()[j], usage(0), usage(1)})
	}
	return contrasts, nil
}

// Mix says how the links of one state are divided among groups of nodes.
type Mix struct {
	// Inside is the share of the links that lie within a group.
	Inside float64
	// Leading is the group whose share of the links' ends most exceeds its share in the
	// other states. Share and Elsewhere are those two shares.
	Leading          string
	Share, Elsewhere float64
}

// Mixes describes each state by the groups of a node attribute. With an empty
// attribute, each node is a group. With a single state, Leading is the largest group
// and Elsewhere is NaN.
func (r *Result) Mixes(attribute string) ([]Mix, error) {
	names, groupOf := r.Network.Labels(), counting(0, r.Network.Nodes())
	if attribute != "" {
		var err error
		if names, groupOf, err = r.Network.Groups(attribute); err != nil {
			return nil, err
		}
	}
	// ends counts the links' ends by group, for all snapshots in row 0 and state k in row k.
	ends, totals := make([][]float64, len(r.States)+1), make([]float64, len(r.States)+1)
	for k := range ends {
		ends[k] = make([]float64, len(names))
	}
	mixes := make([]Mix, len(r.States))
	var buf snap.Buffer
	for t, state := range r.Labels {
		if state == NoState {
			continue
		}
		index, _ := snap.Of(r.Network).Row(t, &buf)
		for _, j := range index {
			link := r.Network.Links()[j]
			from, to := groupOf[link.From], groupOf[link.To]
			for _, k := range [2]int{0, state} {
				ends[k][from]++
				ends[k][to]++
				totals[k] += 2
			}
			if from == to {
				mixes[state-1].Inside += 2
			}
		}
	}
	for k := 1; k < len(ends); k++ {
		mix, most := &mixes[k-1], math.Inf(-1)
		mix.Inside /= totals[k]
		for g, name := range names {
			share, elsewhere := ends[k][g]/totals[k], (ends[0][g]-ends[k][g])/(totals[0]-totals[k])
			excess := share
			if len(r.States) > 1 {
				excess -= elsewhere
			}
			if excess > most {
				most, mix.Leading, mix.Share, mix.Elsewhere = excess, name, share, elsewhere
			}
		}
	}
	return mixes, nil
}
