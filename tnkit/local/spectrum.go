package local

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

const (
	// determinedShare is the largest error of a determined eigenvalue, as a share of
	// the spectral radius.
	determinedShare = 0.01
	// roughShare is the largest relative error of an eigenvalue that counts for the spectral radius.
	roughShare = 0.1
	// poorFit is the noiseShare above which a fit says nothing of the system as a whole.
	poorFit = 0.1
)

// Spectrum holds the eigenvalues of a fit, and how far the data fix them.
type Spectrum struct {
	// Eigenvalues descend by modulus, conjugates included.
	Eigenvalues []complex128
	// Errors estimates how far each may lie from an eigenvalue of the system: four
	// standard errors, and more where it could be two that have merged or moves
	// with the order. It is NaN if no sample is left to check the fit, and +Inf for
	// a root that nothing supports.
	Errors []float64
	// Determined marks those whose error is under 1% of the spectral radius.
	// The others may help to predict, but say nothing about the system.
	Determined []bool
	// Driven says that the series have noise with memory, as when noise drives
	// the system. The recurrence then holds up to a random innovation at each step.
	Driven bool
	// SingularValues are those of the Hankel matrix, divided by the first.
	SingularValues []float64
	// Residual is the share of the series' norm that the model leaves unexplained.
	// For driven series it is the share of the innovations.
	Residual float64
	doubt.Cautions

	// noiseShare is the size of the noise beside the series' variation about their
	// means. Unlike Residual it does not shrink if a constant is added.
	noiseShare float64
}

// sort puts the eigenvalues, with their errors, in descending order.
func (s *Spectrum) sort() {
	values, errs := slices.Clone(s.Eigenvalues), slices.Clone(s.Errors)
	slices.SortFunc(s.Eigenvalues, dense.ByModulus)
	for i, value := range s.Eigenvalues {
		at := slices.Index(values, value)
		s.Errors[i], values[at] = errs[at], cmplx.NaN()
	}
}

// judge fills Determined.
func (s *Spectrum) judge() {
	radius := 0.0
	for i, value := range s.Eigenvalues {
		if s.Errors[i] < roughShare*cmplx.Abs(value) {
			radius = max(radius, cmplx.Abs(value))
		}
	}
	if radius == 0 { // the series ends after a few steps, or shows nothing
		radius = 1
	}
	s.Determined = make([]bool, len(s.Eigenvalues))
	for i, e := range s.Errors {
		s.Determined[i] = e <= determinedShare*radius
	}
}

// replace swaps the eigenvalues for the roots of another model. Each eigenvalue
// vouches for the nearest root, the best known first.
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

// interpolate swaps the eigenvalues for the roots of a model that uses up every sample.
func (s *Spectrum) interpolate(roots []complex128) {
	s.Eigenvalues, s.Errors = roots, slices.Repeat([]float64{math.NaN()}, len(roots))
	s.Driven, s.Residual, s.noiseShare = false, 0, 0
	doubt.Add(s, "unchecked", "The model uses up every sample, so it would fit noise as well. Its eigenvalues are "+
		"right if the series is exact and the system has no more; a further sample would show that.")
}

// conclude fills Determined and adds the doubts about the fit.
func (s *Spectrum) conclude() {
	s.judge()
	loose := 0
	for _, determined := range s.Determined {
		if !determined {
			loose++
		}
	}
	if loose > 0 && !s.Doubted("unchecked") {
		doubt.Add(s, "undetermined", "The data leave %d of the eigenvalues undetermined; read nothing into those.",
			loose)
	}
	switch {
	case s.Driven:
		doubt.Add(s, "driven", "Noise drives the series, so its eigenvalues are known only roughly unless their "+
			"modes last, and faint ones may be missed. Nothing is said of the system as a whole.")
	case s.noiseShare > poorFit:
		doubt.Add(s, "poor_fit", "The modes leave %.0f%% of the variation unexplained: the series is noisy, or not "+
			"the output of a small linear system. Nothing is said of the system as a whole.", 100*s.noiseShare)
	}
}

// close reports that the modes alone explain the series.
func (s *Spectrum) close() bool { return !s.Driven && s.noiseShare <= poorFit }

// Periods returns the period of each eigenvalue in steps, 2π over its angle. It is
// NaN unless the error rules out a positive eigenvalue, which does not oscillate.
func (s *Spectrum) Periods() []float64 {
	periods := make([]float64, len(s.Eigenvalues))
	for i, value := range s.Eigenvalues {
		periods[i] = math.NaN()
		if positive := complex(max(real(value), 0), 0); s.Errors[i] < cmplx.Abs(value-positive) {
			periods[i] = 2 * math.Pi / math.Abs(cmplx.Phase(value))
		}
	}
	return periods
}

// overlap reports whether the errors of eigenvalues i and j could explain a
// difference. They count three times, as a "no" has to be safe.
func (s *Spectrum) overlap(i, j int, difference complex128) bool {
	return cmplx.Abs(difference) <= 3*(s.Errors[i]+s.Errors[j])
}

// Symmetry is the outcome of the bipartite test of Example 3.9.
type Symmetry int

const (
	// Undecided means that the data do not determine enough eigenvalues, or
	// that the fit is too poor to rule out others.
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
	if !s.close() {
		return result
	}
	for i, value := range s.Eigenvalues {
		if !s.Determined[i] {
			continue
		}
		possible := false
		for j, other := range s.Eigenvalues {
			if dense.Finite(s.Errors[j]) && s.overlap(i, j, value+other) {
				possible = true
				if i == 0 && s.Determined[j] {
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
