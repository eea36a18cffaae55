package dmd

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Stability says on which side of the unit circle an eigenvalue lies.
type Stability string

// A mode is steady if |λ| is within the tolerance of 1.
const (
	Decaying Stability = "decaying"
	Steady   Stability = "steady"
	Growing  Stability = "growing"
)

// Mode describes a real eigenvalue or a conjugate pair. Times are in the unit
// of the network's axis, and Δt is the width of a snapshot.
type Mode struct {
	// Eigenvalue is λ; of a pair, the one with a positive imaginary part.
	Eigenvalue complex128
	// Period is 2π·Δt / arg λ. It is 2·Δt for a negative λ and NaN for a positive one.
	Period float64
	// Rhythm reports that the data bear the period out: it stands above the
	// noise at neighbouring frequencies, or the fit is all but exact. Noise has
	// complex eigenvalues too, so a Period without Rhythm means little.
	Rhythm bool
	// Growth is ln|λ| / Δt.
	Growth float64
	// HalfLife is the time in which the mode halves, or NaN if it never does.
	HalfLife  float64
	Stability Stability
	// Amplitude is a in the mode's term a·Re(φ·λᵗ·exp(iθ)) of the reconstruction.
	// It is NaN for the steady trend of an affine fit, whose term is a multiple of t.
	Amplitude float64
	// Energy is the squared norm of that term over that of the centred
	// snapshots. Modes are not orthogonal, so the shares need not add up.
	Energy float64
	// Residual says how badly the mode's coordinate z obeys z(t+1) = λ·z(t), as
	// the norm of the misfit over that of z: 0 is exact, and near 1 is noise.
	Residual float64

	column int // of the real part, in the result's shapes and dynamics
}

// width returns how many eigenvalues the mode stands for.
func (m Mode) width() int {
	if imag(m.Eigenvalue) != 0 {
		return 2
	}
	return 1
}

func period(lambda complex128, axis temporal.Axis) float64 {
	if imag(lambda) == 0 && real(lambda) >= 0 {
		return math.NaN()
	}
	return 2 * math.Pi * axis.Width() / math.Abs(cmplx.Phase(lambda))
}

func describe(lambda complex128, axis temporal.Axis, tolerance float64) Mode {
	modulus := cmplx.Abs(lambda)
	m := Mode{
		Eigenvalue: lambda, Period: period(lambda, axis), Growth: math.Log(modulus) / axis.Width(),
		HalfLife: math.NaN(), Stability: Steady,
	}
	if modulus < 1-1e-9 {
		m.HalfLife = -math.Ln2 / m.Growth
	}
	if modulus < 1-tolerance {
		m.Stability = Decaying
	} else if modulus > 1+tolerance {
		m.Stability = Growing
	}
	return m
}

func (r *Result) findModes(ctx context.Context) error {
	eigen, err := r.rule.eigen(mat.EigenBoth)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	for k, lambda := range eigen.Values(nil) {
		if imag(lambda) >= 0 { // a conjugate follows its partner
			mode := describe(lambda, r.Network.Axis(), r.Options.Tolerance)
			mode.column = k
			r.Modes = append(r.Modes, mode)
		}
	}
	var right, left mat.CDense
	eigen.VectorsTo(&right)
	eigen.LeftVectorsTo(&left)
	r.shapes = gram.Placed(linalg.Mul(r.rule.inverse, r.realForm(&right)), 1, r.Len())
	r.leading = sync.OnceValue(func() *mat.Dense { // a pass over the data costs the same for one shape or a few
		return r.data.Combine(gram.Columns(r.shapes, 0, r.leadingShapes()))
	})
	r.findResiduals(r.realForm(&left))
	r.fitAmplitudes()
	r.checkDefect()
	slices.SortStableFunc(r.Modes, func(a, b Mode) int { return cmp.Compare(b.Energy, a.Energy) })
	if err := r.findRhythms(ctx); err != nil {
		return err
	}
	ordered := make([]Mode, 0, len(r.Modes))
	for _, rhythm := range []bool{true, false} {
		for _, mode := range r.Modes {
			if mode.Rhythm == rhythm {
				ordered = append(ordered, mode)
				r.Eigenvalues = append(r.Eigenvalues, []complex128{mode.Eigenvalue, cmplx.Conj(mode.Eigenvalue)}[:mode.width()]...)
			}
		}
	}
	r.Modes = ordered
	return nil
}

// realForm puts the real and imaginary parts of each complex vector in the
// columns of the vector and of its conjugate.
func (r *Result) realForm(vectors *mat.CDense) *mat.Dense {
	n, _ := vectors.Dims()
	out := mat.NewDense(n, n, nil)
	for i := range n {
		for _, mode := range r.Modes {
			mode.set(out.RawRowView(i), vectors.At(i, mode.column))
		}
	}
	return out
}

// at reads the mode's entry from a row in real form, and set writes it.
func (m Mode) at(row []float64) complex128 {
	if m.width() == 1 {
		return complex(row[m.column], 0)
	}
	return complex(row[m.column], row[m.column+1])
}

func (m Mode) set(row []float64, z complex128) {
	copy(row[m.column:m.column+m.width()], []float64{real(z), imag(z)})
}

// findResiduals follows the coordinate of each mode, which its left eigenvector gives.
func (r *Result) findResiduals(left *mat.Dense) {
	z := linalg.Mul(r.rule.states, left)
	drift := linalg.Mul(mat.NewDense(1, len(r.rule.drift), r.rule.drift), left).RawRowView(0)
	rows, _ := z.Dims()
	for i, mode := range r.Modes {
		misfit, norm := 0.0, 0.0
		for t := range rows - 1 {
			now := mode.at(z.RawRowView(t))
			misfit += abs2(mode.at(z.RawRowView(t+1)) - cmplx.Conj(mode.Eigenvalue)*now - mode.at(drift))
			norm += abs2(now)
		}
		r.Modes[i].Residual = math.Sqrt(misfit / norm)
	}
}

func abs2(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
