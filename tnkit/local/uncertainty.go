package local

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

const (
	// standardErrors is the number of them in an eigenvalue's error. BenchmarkFalseEigenvalues
	// measures how often a determined eigenvalue is then wrong.
	standardErrors = 4
	// batches is the number of stretches whose fits give the standard error of a driven eigenvalue.
	batches = 8
)

// rivalNoise returns the autoregression that the record has with its modes left
// in, if noise drives it or may do so: the regression has memory, or beats that
// autoregression by less than the cost of a pair of modes. Otherwise it returns nil.
func (f *regression) rivalNoise() (autoregression, error) {
	bare := &regression{record: f.record}
	noise := chooseMemory(bare.residuals(), f.samples()/samplesPerParameter)
	if len(f.noise) > 0 {
		return noise, nil
	}
	rival, err := f.regress(nil, noise)
	if err != nil || rival.score() > f.score()+pairParameters*parameterCost(f.samples()) {
		return nil, err
	}
	return noise, nil
}

// relativeErrors returns the error of each mode as a share of its modulus: the
// distance to the best fit, and the standard errors around that.
//
// A mode that is only a passing feature of driven noise takes that feature out of
// the fitted noise, and so looks precise. It is therefore judged under the rival
// noise too.
func (f *regression) relativeErrors(rival autoregression) ([]float64, error) {
	fits := []*regression{f}
	if len(rival) > 0 {
		g, err := f.regress(f.modes, rival)
		if err != nil {
			return nil, err
		}
		fits = append(fits, g)
	}
	errs := make([]float64, len(f.modes))
	for _, g := range fits {
		steps, deviations, err := g.linearise(0)
		if err != nil {
			return nil, err
		}
		for j := range errs {
			errs[j] = max(errs[j], cmplx.Abs(steps[j])+standardErrors*deviations[j])
		}
	}
	return errs, nil
}

// eigenvalues returns those that the modes stand for, in the series' own units, and their errors.
func (f *regression) eigenvalues(rival autoregression) (values []complex128, errs []float64, err error) {
	if f.order == 0 {
		return nil, nil, nil
	}
	relative, err := f.relativeErrors(rival)
	if err != nil {
		return nil, nil, err
	}
	var unsupported []int
	swings := f.swings()
	for j, m := range f.modes {
		if swings[j] {
			unsupported = append(unsupported, len(values), len(values)+1)
		}
		value := complex(f.rate*real(m), f.rate*imag(m))
		e := max(cmplx.Abs(value), dense.Epsilon*dense.Epsilon) * (relative[j] + dense.Epsilon)
		values, errs = append(values, value), append(errs, e)
		if m.width() == 2 {
			values, errs = append(values, cmplx.Conj(value)), append(errs, e)
		}
	}
	radius := cmplxs.Norm(values, math.Inf(1))
	for i, value := range values {
		e := amongNeighbours(errs[i], i, values)
		// Two modes at λ ± δ can pass for one at λ. They differ from it as much as a
		// shift by δ²τ, where τ = 1/(2(ρ − |λ|)) is the number of steps for which the
		// mode's power lasts beside that of the largest, of modulus ρ.
		errs[i] = max(e, math.Sqrt(2*e*(radius-cmplx.Abs(value))))
	}
	for _, i := range unsupported {
		errs[i] = math.Inf(1)
	}
	return values, errs, nil
}

// amongNeighbours corrects the linear error e of eigenvalue i where it reaches past
// others. A change of the polynomial moves a simple root by that change over the
// distances to the other roots, but a root of multiplicity m only by its m-th root.
func amongNeighbours(e float64, i int, values []complex128) float64 {
	var distances []float64
	for j, other := range values {
		if j != i {
			distances = append(distances, max(cmplx.Abs(values[i]-other), dense.Epsilon))
		}
	}
	slices.Sort(distances)
	for passed, distance := range distances {
		if distance >= e {
			break
		}
		m := float64(passed + 2)
		e = math.Pow(e, (m-1)/m) * math.Pow(distance, 1/m)
	}
	return e
}

// rootFinder fits a recurrence of the given order to series that noise drives, and returns its roots.
type rootFinder func(series [][]float64, order int) ([]complex128, error)

func burgRoots(series [][]float64, order int) ([]complex128, error) {
	return burg([][]float64{slices.Clone(series[0])}, order, nil).roots()
}

// drivenErrors returns the errors of the roots that find gave for the series. The
// standard error comes from separate fits to consecutive stretches (the method of
// batch means), so it assumes nothing about the innovations' distribution. To that
// is added how far a root moves at higher orders, which exposes those that only
// approximate a longer memory.
func drivenErrors(roots []complex128, series [][]float64, order int, find rootFinder) ([]float64, error) {
	length := len(series[0]) / batches
	if length < samplesPerEigenvalue*len(roots) {
		return slices.Repeat([]float64{math.Inf(1)}, len(roots)), nil
	}
	squares, moves := make([]float64, len(roots)), make([]float64, len(roots))
	for batch := range batches {
		stretch := make([][]float64, len(series))
		for i, u := range series {
			stretch[i] = u[batch*length : (batch+1)*length]
		}
		others, err := find(stretch, order)
		if err != nil {
			return nil, err
		}
		for j, root := range roots {
			squares[j] += math.Pow(dense.Nearest(root, others), 2)
		}
	}
	for _, higher := range []int{order + 1, 2*order + 2} {
		others, err := find(series, higher)
		if err != nil {
			return nil, err
		}
		for j, root := range roots {
			moves[j] = max(moves[j], dense.Nearest(root, others))
		}
	}
	for j := range moves {
		moves[j] += standardErrors * math.Sqrt(squares[j]/(batches*(batches-1)))
	}
	return moves, nil
}
