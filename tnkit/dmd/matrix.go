package dmd

import (
	"fmt"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// ModeMatrix returns the real and imaginary parts of mode k, counted from 1, as
// weighted graphs.
func (r *Result) ModeMatrix(k int) (re, im *temporal.Snapshot, err error) {
	return r.split(k, func(w complex128) (float64, float64) { return real(w), imag(w) })
}

// ModePolar returns the magnitude of each link in mode k and its phase, from −π
// to π. A link's weight goes as cos(2πt/Period + phase), up to a common shift.
func (r *Result) ModePolar(k int) (magnitude, phase *temporal.Snapshot, err error) {
	return r.split(k, func(w complex128) (float64, float64) {
		magnitude, phase := cmplx.Polar(w)
		if magnitude == 0 {
			return 0, 0
		}
		if phase == 0 {
			phase = math.SmallestNonzeroFloat64 // a weight of 0 would be no link
		}
		return magnitude, phase
	})
}

// split returns two real parts of mode k.
func (r *Result) split(k int, parts func(complex128) (a, b float64)) (first, second *temporal.Snapshot, err error) {
	if len(r.Modes) == 0 {
		return nil, nil, fmt.Errorf("there is no mode %d: nothing stood above the noise; "+
			"set a rank to get modes all the same", k)
	}
	if k < 1 || k > len(r.Modes) {
		return nil, nil, fmt.Errorf("there is no mode %d; the modes are numbered 1 to %d", k, len(r.Modes))
	}
	weights := r.weights(r.Modes[k-1])
	a, b := make([]float64, len(weights)), make([]float64, len(weights))
	for j, w := range weights {
		a[j], b[j] = parts(w)
	}
	return r.Network.Weighted(a), r.Network.Weighted(b), nil
}

// leadingShapes returns how many shapes are turned into link weights together. A
// pass over the data costs about the same for one shape as for a few.
func (r *Result) leadingShapes() int {
	const most = 24
	return min(r.Rank(), r.data.Batch(), most)
}

// weights returns a mode's normalised weight on each link.
func (r *Result) weights(mode Mode) []complex128 {
	var sums *mat.Dense
	if lo, hi := mode.column, mode.column+mode.width(); hi <= r.leadingShapes() {
		r.leadingOnce.Do(func() { r.leading = r.data.Combine(r.shapes.Columns(0, r.leadingShapes())) })
		sums = gram.Columns(r.leading, lo, hi)
	} else {
		sums = r.data.Combine(r.shapes.Columns(lo, hi))
	}
	mode.column = 0
	weights := make([]complex128, len(r.Network.Links()))
	var largest complex128
	norm := 0.0
	for j := range weights {
		w := mode.at(sums.RawRowView(j))
		if abs2(w) > abs2(largest)*(1+2*gram.Tie) {
			largest = w
		}
		weights[j] = w
		norm += r.data.Multiplicity(j) * abs2(w)
	}
	if norm > 0 { // the exact mode of a zero eigenvalue may vanish
		cmplxs.Scale(cmplx.Conj(largest)/complex(cmplx.Abs(largest)*math.Sqrt(norm), 0), weights)
	}
	return weights
}
