package states

import (
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/quantile"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

const (
	// A snapshot is unusual if it lies more than unusualScore standard deviations from
	// all that it could be expected to resemble, and halfUnusualScore in both halves.
	unusualScore, halfUnusualScore = 6.0, 4.0
	// Bursty records have heavy tails, so its score must also be tailFactor times the
	// one that the share tailQuantile of all snapshots stay below.
	tailFactor, tailQuantile = 3, 0.9
	// neighbours is the number of rows on each side that a row is compared with.
	neighbours = 3
)

// Oddity says in what way a snapshot is unusual.
type Oddity string

// The ways to be unusual.
const (
	Busy       Oddity = "busy"
	Quiet      Oddity = "quiet"
	OtherLinks Oddity = "other links"
)

// Unusual is a snapshot that is unlike its neighbours, the same moment of the cycles
// before and after it and, if it has other links, the rest of its state.
type Unusual struct {
	// Snapshot is its number, counted from 0.
	Snapshot int
	Kind     Oddity
	// Score is its distance from the nearest of those, in standard deviations.
	Score float64
}

// outliers measures how far the rows of a series lie from what is expected.
type outliers struct {
	raw series
	// residuals are the distances from the median of the neighbours, after the rhythms
	// are taken off, and scales their usual sizes at weight 1.
	residuals [][]float64
	scales    []float64
	periods   []float64
}

// newOutliers judges the usual distance by the rows that count.
func newOutliers(raw series, c *scan, periods []float64, counts func(row int) bool) *outliers {
	width := len(c.columns)
	o := &outliers{raw, make([][]float64, width), make([]float64, width), periods}
	parallel.Each(width, func(_, k int) {
		column, residuals := c.columns[k], make([]float64, len(c.times))
		var near, standardised []float64
		for i, x := range column {
			near = near[:0]
			for j := max(0, i-neighbours); j <= min(i+neighbours, len(column)-1); j++ {
				if c.weights[j] > 0 {
					near = append(near, column[j])
				}
			}
			residuals[i] = x - quantile.Median(near)
			if counts(i) && residuals[i] != 0 { // a row that is its own median says nothing of the noise
				standardised = append(standardised, residuals[i]*math.Sqrt(c.weights[i]))
			}
		}
		scale := c.scales[0][k]
		if len(standardised) > len(column)/(2*neighbours) { // fewer are the odd rows of a noise-free series
			scale = max(scale, robustScale(standardised))
		}
		o.residuals[k], o.scales[k] = residuals, scale
	})
	return o
}

// score returns the least distance of row i from its neighbours, from the rows about
// a period away and from a centre, which may be nil. A distance is that of the column
// in which it is largest.
func (o *outliers) score(i int, centre []float64) float64 {
	distance := func(gap func(k int) float64) (largest float64) {
		for k, scale := range o.scales {
			if z := math.Abs(gap(k)) * math.Sqrt(o.raw.weights[i]) / scale; z > largest {
				largest = z
			}
		}
		return largest
	}
	score := distance(func(k int) float64 { return o.residuals[k][i] })
	if centre != nil {
		score = min(score, distance(func(k int) float64 { return o.raw.columns[k][i] - centre[k] }))
	}
	if len(o.periods) == 0 || score < halfUnusualScore {
		return score
	}
	period := int(math.Round(o.periods[len(o.periods)-1]))
	for _, t := range []int{o.raw.times[i] - period, o.raw.times[i] + period} {
		if j := o.raw.rowAt(t); j < len(o.raw.times) && o.raw.times[j] == t && o.raw.weights[j] > 0 {
			score = min(score, distance(func(k int) float64 { return o.raw.columns[k][i] - o.raw.columns[k][j] }))
		}
	}
	return score
}

// standingOut returns the scores of those of so many rows that score over least, and are
// unusual among the typical rows.
func standingOut(rows int, typical []int, least float64, score func(i int) float64) map[int]float64 {
	scores, sample := make([]float64, rows), make([]float64, len(typical))
	for i := range scores {
		scores[i] = score(i)
	}
	for n, i := range typical {
		sample[n] = scores[i]
	}
	threshold, found := max(least, tailFactor*quantile.Of(sample, tailQuantile)), map[int]float64{}
	for i, score := range scores {
		if score > threshold {
			found[i] = score
		}
	}
	return found
}

// unusual returns the unusual snapshots in order of time. It takes the activity with its
// rhythms, the scan of it without them, and the state of each row.
func (d *detector) unusual(activity series, steady *scan, labels []int) []Unusual {
	var found []Unusual
	volumes := newOutliers(activity, steady, d.periods, func(t int) bool { return activity.columns[0][t] > 0 })
	volumeScore := func(t int) float64 { return volumes.score(t, nil) }
	for t, score := range standingOut(len(activity.times), d.whole.times, unusualScore, volumeScore) {
		kind := Quiet
		if volumes.residuals[0][t] > 0 {
			kind = Busy
		}
		found = append(found, Unusual{t, kind, score})
	}
	if linksRecur(d.halves.net) {
		found = append(found, d.withOtherLinks(labels)...)
	}
	slices.SortStableFunc(found, func(a, b Unusual) int { return a.Snapshot - b.Snapshot })
	return slices.CompactFunc(found, func(a, b Unusual) bool { return a.Snapshot == b.Snapshot })
}

// linksRecur reports whether most links of the snapshots occur in another snapshot too.
// Otherwise, as in much livestock trade, every snapshot has other links than the rest.
func linksRecur(net *temporal.Network) bool {
	seen := make([]int32, len(net.Links()))
	var buffer snap.Buffer
	all, once := 0, 0
	for t := range net.Len() {
		index, _ := snap.Of(net).Row(t, &buffer)
		for _, j := range index {
			seen[j]++
		}
	}
	for _, count := range seen {
		if all += int(count); count == 1 {
			once++
		}
	}
	return 2*once < all
}

// withOtherLinks returns the snapshots that stand out by their links, in both halves too.
func (d *detector) withOtherLinks(labels []int) (found []Unusual) {
	rows := d.whole.span(0, len(labels))
	states, known := partition(rows, labels), map[*view]map[int]float64{}
	outlying := func(v *view, least float64) map[int]float64 {
		if known[v] == nil {
			o := newOutliers(v.series, d.scanOf(v), d.periods, func(i int) bool { return v.weights[i] > 0 })
			centres := make([][]float64, len(states))
			for state, rows := range states {
				centres[state] = v.mean(rows)
			}
			score := func(i int) float64 { return o.score(i, centres[labels[i]]) }
			known[v] = standingOut(len(rows), rows, least, score)
		}
		return known[v]
	}
	for i, z := range outlying(d.whole, unusualScore) {
		if d.halves.confirm(func(half *view) bool { return outlying(half, halfUnusualScore)[i] > 0 }) {
			found = append(found, Unusual{d.whole.times[i], OtherLinks, z})
		}
	}
	return found
}
