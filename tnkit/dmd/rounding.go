package dmd

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// aboveRounding lowers a rank until it holds none of the errors with which the
// weights were rounded. The rules for noise miss those that are too faint to
// measure beside the signal, and those that repeat because the signal does.
func aboveRounding(data *gram.Data, b *gram.Basis, rank int, opts Options) int {
	// Shares of the varying energy. A direction above the first is signal. One below
	// the second may be a rounding error, and one below the third is taken for one
	// unless the rule predicts it, whatever the precision of the weights.
	const strong, weak, faintest = 0.02, 1e-6, 1e-10
	m, _ := data.Dims()
	stacked, varying := float64(len(b.Norms)*(opts.Delays+1)), b.Total
	if opts.Centering == None {
		const slack = 1e-14 // so that rounding in this difference does not pass for variation
		varying -= (1 + slack) * stacked * data.MeanNorm()
	}
	if rank < 2 || b.Values[rank-1] > strong*varying {
		return rank
	}
	rounding := roundingEnergy(data) * stacked / float64(m)
	if cut := beforeRepeatingErrors(data, b, rank, rounding, varying); cut < rank {
		return cut
	}
	faint := max(faintest*varying, min(weak*varying, rounding))
	for rank > 1 && b.Values[rank-1] < faint && !follows(b, rank, opts) {
		rank--
	}
	return rank
}

// beforeRepeatingErrors returns the rank after which only rounding errors are left
// in data that repeat exactly, where those errors would pass for harmonics. The
// rest must have the energy that rounding predicts and lie far below the signal,
// so binary weights and small counts are taken as exact.
func beforeRepeatingErrors(data *gram.Data, b *gram.Basis, rank int, rounding, varying float64) int {
	// Multiples of the predicted energy of the errors. The errors of a few links
	// can by chance be far smaller than predicted, so the least rest grows with
	// the number of links.
	const (
		leastSignal, leastKept = 100, 10
		mostRest, leastRest    = 2, 0.1
		manyLinks              = 20
	)
	if !b.Complete || varying <= leastSignal*rounding || !data.Repeats() {
		return rank
	}
	_, links := data.Dims()
	least := leastRest * min(1, float64(links)/manyLinks)
	for k := 1; k < rank && b.Values[k-1] > leastKept*rounding; k++ {
		if rest := floats.Sum(b.Values[k:]); rest < mostRest*rounding && rest > least*rounding {
			return k
		}
	}
	return rank
}

// follows reports whether the rule of a rank predicts its last direction closely.
func follows(b *gram.Basis, rank int, opts Options) bool {
	const closely = 1e-4 // of the error that noise would leave
	steps := len(b.Norms)
	after := b.Scores.Columns(rank-1, rank).Rows(1, steps+1).Clone()
	if opts.Centering == Affine {
		after.Centre(steps)
	}
	left := after.Inner(after).At(0, 0)
	for i, overlap := range b.Scores.Columns(0, rank).Rows(0, steps).Inner(after).RawMatrix().Data {
		left -= overlap * overlap / b.Values[i]
	}
	return rank >= b.Free || left < closely*b.Values[rank-1]*float64(b.Free-rank)/float64(b.Free)
}

// roundingEnergy estimates the squared norm of the errors, had the weights been
// rounded to the coarsest precision that a sample of them allows.
func roundingEnergy(data *gram.Data) float64 {
	const sampleSize, perSnapshot = 4096, 256
	m, _ := data.Dims()
	var buf snap.Buffer
	var sample []float64
	entries := 0.0
	for t := range m {
		index, weight := data.Row(t, &buf)
		for _, j := range index {
			entries += data.Multiplicity(int(j))
		}
		for e := 0; e < len(weight) && len(sample) < sampleSize; e += 1 + len(weight)/perSnapshot {
			sample = append(sample, weight[e])
		}
	}
	step, share := commonStep(sample), significance(sample)
	sum := 0.0
	for _, w := range sample {
		unit := max(step, share*math.Pow(10, math.Floor(math.Log10(math.Abs(w)))))
		sum += unit * unit / 12 // the variance of an error that is uniform over one unit
	}
	return entries * sum / float64(len(sample))
}

// significance returns 10¹⁻ᵈ, where no value has over d significant digits.
func significance(values []float64) float64 {
	digits := 1
	for _, w := range values {
		mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(w), 'e', 14, 64), "e")
		digits = max(digits, len(strings.TrimRight(mantissa, "0"))-1)
	}
	return math.Pow10(1 - digits)
}

// commonStep returns the greatest common divisor of the differences between the
// values, by Euclid's algorithm, or 0 if none can be told. It does not depend
// on their unit.
func commonStep(values []float64) float64 {
	// Differences within the slack are errors of the arithmetic: of the remainders,
	// relative to the range, or of the values themselves. A divisor must stand clear of it.
	const ofRange, ofSize, clearance = 1e-10, 1e-14, 30
	sorted := slices.Sorted(slices.Values(values))
	slack := ofRange*(sorted[len(sorted)-1]-sorted[0]) + ofSize*floats.Norm(values, math.Inf(1))
	var gaps []float64
	for i, w := range sorted[1:] {
		if w-sorted[i] > slack {
			gaps = append(gaps, w-sorted[i])
		}
	}
	slices.Sort(gaps)
	step := 0.0
	for _, gap := range gaps {
		divisor := gap
		for rest := step; rest > slack; {
			divisor, rest = rest, math.Abs(math.Remainder(divisor, rest))
		}
		if divisor < clearance*slack {
			return 0
		}
		step = gap / math.Round(gap/divisor) // the longer gap gives it more exactly
	}
	return step
}
