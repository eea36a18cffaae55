package dmd

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// Stability says whether a mode keeps its size.
type Stability string

// A mode is steady if |λ| is within the tolerance of 1. Any other decays or grows
// if its size in the data follows |λ|ᵗ, and is unconfirmed if it does not. That is
// usual in noisy data: noise pulls |λ| below 1, and keeps renewing the pattern.
const (
	Decaying    Stability = "decaying"
	Steady      Stability = "steady"
	Growing     Stability = "growing"
	Unconfirmed Stability = "unconfirmed"
)

// exactResidual is the [Mode.Residual] below which a mode obeys its eigenvalue up to rounding.
const exactResidual = 1e-5

// followModes sets each mode's residual and stability from its coordinate in the
// data, which its left eigenvector gives.
func (r *Result) followModes(left *mat.Dense) {
	drift := linalg.Mul(mat.NewDense(1, len(r.rule.drift), r.rule.drift), left).RawRowView(0)
	coordinates := r.rule.states.Mul(left)
	rows, _ := coordinates.Dims()
	sizes := make([]float64, rows)
	for i := range r.Modes {
		mode := &r.Modes[i]
		lambda, push := cmplx.Conj(mode.Eigenvalue), mode.at(drift)
		var rest complex128 // the point that the coordinate decays to or grows from
		if push != 0 {
			rest = push / (1 - lambda)
		}
		misfit, norm := 0.0, 0.0
		var before complex128
		for run, row := range coordinates.All() {
			now := mode.at(row)
			size := math.Sqrt(abs2(now - rest))
			for t := run.First; t < run.End; t++ {
				sizes[t] = size
			}
			if run.First > 0 { // the step into the run
				misfit, norm = misfit+abs2(now-lambda*before-push), norm+abs2(before)
			}
			within := float64(run.Len() - 1)
			misfit, norm = misfit+within*abs2(now-lambda*now-push), norm+within*abs2(now)
			before = now
		}
		mode.Residual = math.Sqrt(misfit / norm)
		if mode.Stability != Steady && !r.bearsOut(*mode, sizes) {
			mode.Stability, mode.HalfLife = Unconfirmed, math.NaN()
		}
	}
}

// bearsOut reports whether the sizes of a mode's coordinate follow |λ|ᵗ: the mode
// is exact, or that curve leaves under half of the squared error that a constant
// leaves. Where the rank nears the number of steps the fit would match any data,
// and so shows nothing.
func (r *Result) bearsOut(mode Mode, sizes []float64) bool {
	if mode.Residual < exactResidual {
		return r.free() > 0
	}
	if r.free() < r.Rank() {
		return false
	}
	// The curve is followed from its higher end, so that it cannot overflow.
	factor, overlap, norm := cmplx.Abs(mode.Eigenvalue), 0.0, 0.0
	t, step := 0, 1
	if factor > 1 {
		factor, t, step = 1/factor, len(sizes)-1, -1
	}
	for curve := 1.0; t >= 0 && t < len(sizes) && curve > negligible; t, curve = t+step, curve*factor {
		overlap, norm = overlap+curve*sizes[t], norm+curve*curve
	}
	total, sum := floats.Dot(sizes, sizes), floats.Sum(sizes)
	return total-overlap*overlap/norm < (total-sum*sum/float64(len(sizes)))/2
}

// confirmOscillations checks the oscillations that still decay or grow against
// the snapshots themselves, since with many delays a coordinate is smooth enough
// to follow almost any fitted rate. From the first half of the record to the
// second, the network's amplitude at the mode's frequency must change by at least
// the square root of what the eigenvalue says, or else by a factor of 4: a weekend
// in one half can make a factor of 2 by itself.
func (r *Result) confirmOscillations() {
	half := r.Len() / 2
	for i := range r.Modes {
		mode := &r.Modes[i]
		changes := mode.Stability == Decaying || mode.Stability == Growing
		if !changes || math.IsNaN(mode.Period) || mode.Residual < exactResidual {
			continue
		}
		modulus, angle := cmplx.Polar(mode.Eigenvalue)
		waves := mat.NewDense(r.Len(), 4, nil)
		for t := range 2 * half {
			sin, cos := math.Sincos(angle * float64(t))
			copy(waves.RawRowView(t)[2*(t/half):], []float64{cos, sin})
		}
		gram.Centre(gram.Rows(gram.Columns(waves, 0, 2), 0, half), half)
		gram.Centre(gram.Rows(gram.Columns(waves, 2, 4), half, 2*half), half)
		_, power := r.data.Products(gram.EveryRow(waves))
		seen := math.Log((power.At(2, 2)+power.At(3, 3))/(power.At(0, 0)+power.At(1, 1))) / 2
		said := float64(half) * math.Log(modulus)
		if !(seen*math.Copysign(1, said) >= min(math.Abs(said)/2, math.Log(4))) {
			mode.Stability, mode.HalfLife = Unconfirmed, math.NaN()
		}
	}
}
