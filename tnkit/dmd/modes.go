package dmd

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

// unitTolerance is the distance within which a computed eigenvalue counts as lying on the unit circle.
const unitTolerance = 1e-9

// Mode describes a real eigenvalue or a conjugate pair. Times are in the unit
// of the network's axis, and Δt is the width of a snapshot.
type Mode struct {
	// Eigenvalue is λ; of a pair, the one with a positive imaginary part.
	Eigenvalue complex128
	// Period is 2π·Δt / arg λ. It is 2·Δt for a negative λ and NaN for a positive one.
	Period float64
	// Rhythm reports that the mode has the period of one of the network's rhythms, or
	// of a harmonic that stands above the noise. Noise has complex eigenvalues too,
	// so a Period without Rhythm means little.
	Rhythm bool
	// Of is the number of that rhythm, and Harmonic that of the harmonic, both from
	// 1. They are 0 without Rhythm.
	Of, Harmonic int
	// Growth is ln|λ| / Δt.
	Growth float64
	// HalfLife is the time in which the mode halves, or NaN if it never does or
	// the data do not bear that out.
	HalfLife  float64
	Stability Stability
	// Amplitude is a in the mode's term a·Re(φ·λᵗ·exp(iθ)) of the reconstruction.
	// It is NaN for the steady trend of an affine fit, whose term is a multiple of t.
	Amplitude float64
	// Energy is the squared norm of that term over that of the centred snapshots.
	// Modes are not orthogonal; where their terms partly cancel, the shares are
	// scaled to add up to what the reconstruction explains.
	Energy float64
	// Residual says how badly the mode's coordinate z obeys z(t+1) = λ·z(t), as
	// the norm of the misfit over that of z: 0 is exact, and near 1 is noise.
	Residual float64

	column int // of the real part, in the result's shapes
	// factor times the mode's shape and its column of powers is its term.
	factor complex128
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
	if modulus < 1-unitTolerance {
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
	r.shapes = r.rule.inverse.Mul(r.realForm(&right)).Placed(1, r.Len())
	r.followModes(r.realForm(&left))
	r.confirmOscillations()
	r.fitAmplitudes()
	r.checkDefect()
	r.matchRhythms()
	for _, mode := range r.Modes {
		r.Eigenvalues = append(r.Eigenvalues, mode.Eigenvalue)
		if mode.width() == 2 {
			r.Eigenvalues = append(r.Eigenvalues, cmplx.Conj(mode.Eigenvalue))
		}
	}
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

func abs2(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
