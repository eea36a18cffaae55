package rhythm

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

const (
	// mostSteps bounds the length of the signals, and so the cost of millions of
	// empty snapshots. It is 30 years of hours, or half a year of minutes.
	mostSteps = 1 << 18
	// The links are summed with random signs into mostSeries series (a count
	// sketch), whose periodograms add up to those of all links on average. Long
	// records get fewer, so that the sketch has about sketchSize numbers.
	mostSeries, sketchSize = 32, 1 << 19
	// gapShare is the least part of the record that an empty stretch must cover to
	// count as a gap in the recording.
	gapShare = 0.1
	// roundingError is the share of a signal's energy below which it does not vary.
	roundingError = 1e-24
)

// kind tells the two signals of a network apart.
type kind int

const (
	activity kind = iota
	links
)

// span is the steps from start up to, but not including, end.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

// record is what the test reads of a network.
type record struct {
	// length is the number of steps, and merged the number of snapshots in each.
	length, merged int
	// signals has those that vary.
	signals []*signal
	// gaps are the long empty stretches, in order.
	gaps []span
	// spacing is the least number of steps from one that has links to the next, or 0 if unknown.
	spacing int
	// repeat is one cycle of a record that repeats exactly, and otherwise nil.
	repeat *mat.Dense
	// signed reports that some weight is negative.
	signed bool
}

// tempered returns a weight, or a sum of them, as it enters the test.
func (rec *record) tempered(w float64) float64 {
	if rec.signed {
		return w
	}
	return math.Sqrt(w)
}

// signal is one or more series, a row each, without their linear trends.
type signal struct {
	kind   kind
	values *mat.Dense
}

func newRecord(snapshots int) *record {
	merged := max(1, (snapshots+mostSteps-1)/mostSteps)
	return &record{length: snapshots / merged, merged: merged}
}

func seriesRecord(series []float64) *record {
	rec := newRecord(len(series))
	if rec.length < leastSnapshots {
		return rec
	}
	values := mat.NewDense(1, rec.length, nil)
	sumBlocks(values.RawRowView(0), series, rec.merged)
	normalise(values)
	rec.repeat = findRepeat(values)
	rec.add(activity, values, energy(values))
	return rec
}

func networkRecord(net *temporal.Network) *record {
	rec := newRecord(net.Len())
	if rec.length < leastSnapshots || len(net.Links()) == 0 {
		return rec
	}
	snapshots := snap.Of(net)
	rec.signed = hasNegativeWeight(snapshots)
	total, sketch, counts := rec.read(snapshots)
	rec.gaps, rec.spacing = longEmptyRuns(counts), leastSpacing(counts)
	normalise(total)
	normalise(sketch)
	rec.repeat = findRepeat(sketch)

	raw := energy(sketch)
	if !rec.signed {
		removeCommonPart(sketch, total.RawRowView(0))
	}
	for t, sum := range total.RawRowView(0) {
		total.Set(0, t, rec.tempered(sum))
	}
	if rec.signed {
		rec.countIfVaried(total.RawRowView(0), snapshots)
	}
	rec.add(activity, total, energy(total))
	rec.add(links, sketch, raw)
	return rec
}

// countIfVaried sets the activity to the root of the number of links, unless that is
// constant. Weights of both signs cancel in their sum, which then hides how many there are.
func (rec *record) countIfVaried(total []float64, snapshots snap.Matrix) {
	counts := make([]float64, rec.length)
	for t := range rec.length * rec.merged {
		counts[t/rec.merged] += float64(snapshots.Count(t))
	}
	if floats.Min(counts) == floats.Max(counts) {
		return
	}
	for t, count := range counts {
		total[t] = math.Sqrt(count)
	}
}

// read returns the total weight, the sketch of the links, and for each step a count that is 0 if it is empty.
func (rec *record) read(snapshots snap.Matrix) (total, sketch *mat.Dense, counts []int) {
	_, linkCount := snapshots.Dims()
	series := min(linkCount, mostSeries, 1<<(bits.Len(uint(sketchSize/rec.length))-1))
	// Link j adds to sums[slot[j]]. The second half of the sums counts negatively.
	slot, random := make([]uint8, linkCount), rng.New(0, 0)
	for j := range slot {
		if slot[j] = uint8(j); linkCount > series {
			slot[j] = uint8(random.IntN(2 * series))
		}
	}
	total, sketch = mat.NewDense(1, rec.length, nil), mat.NewDense(series, rec.length, nil)
	counts = make([]int, rec.length)
	var buffer snap.Buffer
	for step := range rec.length {
		var sums [2 * mostSeries]float64
		for t := step * rec.merged; t < (step+1)*rec.merged; t++ {
			if dense, ok := snapshots.(*snap.Dense); ok { // quicker than listing its links
				counts[step] += rec.addDense(&sums, slot, dense.Values(t))
				continue
			}
			index, weights := snapshots.Row(t, &buffer)
			counts[step] += len(index)
			for e, w := range weights {
				sums[slot[index[e]]] += rec.tempered(w)
			}
		}
		if counts[step] > 0 {
			total.Set(0, step, floats.Sum(sums[:2*series]))
			for i := range series {
				sketch.Set(i, step, sums[i]-sums[series+i])
			}
		}
	}
	return total, sketch, counts
}

// addDense adds a weight for every link to the sums. It returns 0 if all are zero, and otherwise 1.
func (rec *record) addDense(sums *[2 * mostSeries]float64, slot []uint8, weights []float64) int {
	if !slices.ContainsFunc(weights, func(w float64) bool { return w != 0 }) {
		return 0
	}
	const mask = 2*mostSeries - 1 // it changes no slot, and saves the check of the bounds
	slot = slot[:len(weights)]
	if rec.signed {
		for j, w := range weights {
			sums[slot[j]&mask] += w
		}
	} else {
		for j, w := range weights {
			sums[slot[j]&mask] += math.Sqrt(w)
		}
	}
	return 1
}

// add takes the trends off the values, and keeps them as a signal unless only
// the rounding errors of data with the given energy are left.
func (rec *record) add(k kind, values *mat.Dense, raw float64) {
	for row := range rows(values) {
		detrend(row)
	}
	if energy(values) > roundingError*raw {
		rec.signals = append(rec.signals, &signal{k, values})
	}
}

func hasNegativeWeight(snapshots snap.Matrix) bool {
	negative := func(w float64) bool { return w < 0 }
	switch s := snapshots.(type) {
	case *snap.Sparse:
		return slices.ContainsFunc(s.Weight, negative)
	case *snap.Dense:
		return slices.ContainsFunc(s.Data, negative)
	}
	return false
}

func longEmptyRuns(counts []int) (runs []span) {
	start := 0
	for t := range len(counts) + 1 {
		if t < len(counts) && counts[t] == 0 {
			continue
		}
		if float64(t-start) >= gapShare*float64(len(counts)) {
			runs = append(runs, span{start, t})
		}
		start = t + 1
	}
	return runs
}

func leastSpacing(counts []int) (least int) {
	last := -1
	for t, count := range counts {
		if count == 0 {
			continue
		}
		if last >= 0 && (least == 0 || t-last < least) {
			least = t - last
		}
		last = t
	}
	return least
}

// removeCommonPart takes off each series what its mean share of the total accounts for.
func removeCommonPart(series *mat.Dense, total []float64) {
	if sum := floats.Sum(total); sum > 0 {
		for row := range rows(series) {
			linalg.Axpy(row, -floats.Sum(row)/sum, total)
		}
	}
}
