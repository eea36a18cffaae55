package dmd

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// aboveRounding lowers a rank until it holds none of the errors with which the
// weights were rounded. The rules for noise miss those that are too faint to
// measure beside the signal, and those that repeat because the signal does.
func aboveRounding(data *gram.Data, b *gram.Basis, rank int, opts Options) int {
	m, links := data.Dims()
	stacked, varying := float64(len(b.Norms)*(opts.Delays+1)), b.Total
	if opts.Centering == None {
		varying -= (1 + 1e-14) * stacked * data.MeanNorm()
	}
	if rank < 2 || b.Values[rank-1] > varying/50 {
		return rank
	}
	rounding := roundingEnergy(data) * stacked / float64(m)

	// Errors that repeat pass for harmonics. They are cut where the rest has the
	// energy that rounding predicts, far below the signal, so binary weights and
	// small counts are taken as exact.
	if b.Complete && varying > 100*rounding && data.Repeats() {
		for k := 1; k < rank && b.Values[k-1] > 10*rounding; k++ {
			if rest := floats.Sum(b.Values[k:]); rest < 2*rounding && rest > rounding*min(0.1, float64(links)/200) {
				return k
			}
		}
	}
	faint := max(1e-10*varying, min(1e-6*varying, rounding))
	for rank > 1 && b.Values[rank-1] < faint && !follows(b, rank, opts) {
		rank--
	}
	return rank
}

// follows reports whether the rule of a rank predicts its last direction closely.
func follows(b *gram.Basis, rank int, opts Options) bool {
	steps := len(b.Norms)
	after := mat.DenseCopyOf(b.Scores.Slice(1, steps+1, rank-1, rank))
	if opts.Centering == Affine {
		gram.Centre(after, steps)
	}
	left := math.Pow(mat.Norm(after, 2), 2)
	for i, overlap := range linalg.Mul(after.T(), b.Scores.Slice(0, steps, 0, rank)).RawRowView(0) {
		left -= overlap * overlap / b.Values[i]
	}
	return rank >= b.Free || left < 1e-4*b.Values[rank-1]*float64(b.Free-rank)/float64(b.Free)
}

// roundingEnergy estimates the squared norm of the errors, had the weights been
// rounded to the coarsest precision that a sample of them allows.
func roundingEnergy(data *gram.Data) float64 {
	const most = 4096
	m, _ := data.Dims()
	var buf snap.Buffer
	var sample []float64
	entries := 0.0
	for t := range m {
		index, weight := data.Row(t, &buf)
		for _, j := range index {
			entries += data.Multiplicity(int(j))
		}
		for e := 0; e < len(weight) && len(sample) < most; e += 1 + 16*len(weight)/most {
			sample = append(sample, weight[e])
		}
	}
	step, share := commonStep(sample), significance(sample)
	sum := 0.0
	for _, w := range sample {
		unit := max(step, share*math.Pow(10, math.Floor(math.Log10(math.Abs(w)))))
		sum += unit * unit / 12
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
	sorted := slices.Sorted(slices.Values(values))
	slack := 1e-10*(sorted[len(sorted)-1]-sorted[0]) + 1e-14*floats.Norm(values, math.Inf(1))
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
		if divisor < 30*slack {
			return 0
		}
		step = gap / math.Round(gap/divisor) // the longer gap gives it more exactly
	}
	return step
}
