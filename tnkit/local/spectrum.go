package local

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

// determinedShare is the largest error of a determined eigenvalue, as a share of
// the spectral radius.
const determinedShare = 0.01

// Spectrum holds the eigenvalues of a fit, and how far the data fix them.
type Spectrum struct {
	// Eigenvalues descend by modulus, conjugates included.
	Eigenvalues []complex128
	// Errors estimates how far each may lie from an eigenvalue of the system:
	// three times the most that it moves when the fit is repeated with more
	// noise, another window or another order, and more where it could be two
	// that have merged. It is NaN if nothing checks the fit, and +Inf for a root
	// that is invented.
	Errors []float64
	// Determined marks those whose error is under 1% of the spectral radius.
	// The others may help to predict, but say nothing about the system.
	Determined []bool
	// SingularValues are those of the Hankel matrix, divided by the first. As
	// many stand above the rest as there are modes.
	SingularValues []float64
	// Residual is the share of the series' norm that the modes leave unexplained.
	Residual float64
	// Doubts are reasons for care.
	Doubts []string
}

// spectrum returns the eigenvalues of r, which h gave, with their errors.
func (h *hankel) spectrum(ctx context.Context, r *realisation) (Spectrum, error) {
	values, order := r.values, len(r.values)
	s := Spectrum{Eigenvalues: values, SingularValues: slices.Clone(h.singular)}
	dense.Divide(s.SingularValues, h.singular[0])
	s.Residual = floats.Norm(h.singular[order:], 2) / floats.Norm(h.singular, 2)
	noise, early := h.noise(order), 0.0
	if h.fades(order) { // the next mode may be nearly as strong as the last
		noise = max(noise, h.noise(order-1)/2)
	}
	if s.Residual > 1e-9 {
		// Modes can match every short window and still miss the whole series.
		_, rest, err := h.amplitudes(values)
		if err != nil {
			return s, err
		}
		size := floats.Norm(rest, 2)
		s.Residual, noise = size/floats.Norm(h.data, 2), max(noise, size/math.Sqrt(float64(len(rest))))
		// Of the many windows of a long record few hold the first samples, so a
		// mode that fades can be far above the noise there and not stand out.
		if h.rows > 2*h.length {
			early = 4 * floats.Norm(rest[:min(16*len(h.scales), len(rest))], 2)
		}
	}

	var err error
	s.Errors, err = h.errors(ctx, values, noise, early)
	return s, err
}

// replace swaps the eigenvalues for the roots of a companion matrix. Each
// eigenvalue vouches for one root, the best known first.
func (s *Spectrum) replace(roots []complex128) {
	errs := slices.Repeat([]float64{math.Inf(1)}, len(roots))
	order := make([]int, len(s.Errors))
	floats.ArgsortStable(s.Errors, order)
	for rank, j := range order[:min(len(order), len(roots))] {
		at, least := 0, math.Inf(1)
		for i, root := range roots {
			if distance := cmplx.Abs(root - s.Eigenvalues[j]); distance < least && !dense.Finite(errs[i]) {
				at, least = i, distance
			}
		}
		errs[at] = least + s.Errors[rank]
	}
	s.Eigenvalues, s.Errors = roots, errs
}

// conclude fills Determined and adds the doubts that follow from it.
func (s *Spectrum) conclude(confirmed bool) {
	radius := 0.0
	for i, value := range s.Eigenvalues {
		if !confirmed {
			s.Errors[i] = math.NaN()
		} else if s.Errors[i] < cmplx.Abs(value)/10 {
			radius = max(radius, cmplx.Abs(value))
		}
	}
	if radius == 0 { // the series ends after a few steps, or shows nothing
		radius = 1
	}
	s.Determined = make([]bool, len(s.Eigenvalues))
	loose := 0
	for i, e := range s.Errors {
		if s.Determined[i] = e <= determinedShare*radius; !s.Determined[i] {
			loose++
		}
	}
	switch {
	case !confirmed:
		s.Doubts = append(s.Doubts, "The model uses up every sample, so it would fit noise as well. Its eigenvalues are right if the series is exact and the system has no more; a further sample would show that.")
	case loose > 0:
		s.Doubts = append(s.Doubts, fmt.Sprintf("The data do not determine %d of the %d eigenvalues.", loose, len(s.Eigenvalues)))
	}
	if s.Residual > 0.1 {
		s.Doubts = append(s.Doubts, fmt.Sprintf("The modes leave %.0f%% of the series unexplained: it is noisy, or not the output of a small linear system.", 100*s.Residual))
	}
}

// amplitudes fits u(k) = Σ a λᵏ to each series, and returns the
// amplitudes of the first. It also returns what is left of the record's data.
func (r record) amplitudes(values []complex128) (a []complex128, rest []float64, err error) {
	p, n := len(r.scales), r.samples()
	if err := limit.Memory(24*float64(n)*float64(len(values)), "the fit", "fit a part of the series"); err != nil {
		return nil, nil, err
	}
	// A pair of conjugates has the real part of λᵏ as one column and the
	// imaginary part as the other. A growing mode is 1 at the last sample.
	powers := mat.NewDense(n, len(values), nil)
	first := make([]complex128, len(values))
	for j, value := range values {
		z := complex(real(value)/r.rate, math.Abs(imag(value))/r.rate)
		k, step, power := 0, 1, 1+0i
		if cmplx.Abs(z) > 1 {
			k, step, z = n-1, -1, 1/z
		}
		for ; 0 <= k && k < n && math.Abs(real(power))+math.Abs(imag(power)) > 1e-150; k, power = k+step, power*z {
			if powers.Set(k, j, real(power)); imag(value) < 0 {
				powers.Set(k, j, imag(power))
			}
			if k == 0 {
				first[j] = power
			}
		}
	}
	lengths := unitColumns(powers)
	samples := mat.NewDense(n, p, slices.Clone(r.data))
	x, _, err := linalg.LeastSquares(powers, samples, 1e-15)
	if err != nil {
		return nil, nil, err
	}
	weight := func(j int) float64 { return x.At(j, 0) / lengths[j] * r.scales[0] }
	a = make([]complex128, len(values))
	for j, value := range values {
		if imag(value) == 0 {
			a[j] = complex(weight(j), 0) * first[j]
		} else if imag(value) > 0 {
			partner := slices.Index(values, cmplx.Conj(value))
			a[j] = complex(weight(j)/2, -weight(partner)/2) * first[j]
			a[partner] = cmplx.Conj(a[j])
		}
	}
	linalg.MulAdd(samples, -1, powers, x)
	return a, samples.RawMatrix().Data, nil
}

// Symmetry is the outcome of the bipartite test of Example 3.9.
type Symmetry int

const (
	// Undecided means that the data do not determine enough eigenvalues.
	Undecided Symmetry = iota
	// Symmetric means that −λ is an eigenvalue for every determined λ, the
	// largest included. The graph is then bipartite if its weights are not
	// negative and it is strongly connected. Otherwise it need not be.
	Symmetric
	// Asymmetric means that some determined λ has no −λ. The graph is then not
	// bipartite, or has self-loops, provided that the start excites every mode.
	Asymmetric
)

// String gives the conclusion with its conditions.
func (s Symmetry) String() string {
	switch s {
	case Symmetric:
		return "yes, if the graph is strongly connected and has no negative weight"
	case Asymmetric:
		return "no, if the start excites every mode"
	}
	return "undecided"
}

// Bipartite tests whether the eigenvalues come in pairs λ and −λ.
func (s *Spectrum) Bipartite() Symmetry {
	result := Undecided
	for i, value := range s.Eigenvalues {
		if !s.Determined[i] {
			continue
		}
		possible := false
		for j, other := range s.Eigenvalues {
			if dense.Finite(s.Errors[j]) && cmplx.Abs(value+other) <= 3*(s.Errors[i]+s.Errors[j]) {
				if possible = true; i == 0 && s.Determined[j] {
					result = Symmetric
				}
			}
		}
		if !possible {
			return Asymmetric
		}
	}
	return result
}
