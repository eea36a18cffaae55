package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

// BlockOptions configures [FitBlock].
type BlockOptions struct {
	// Delays is s, the number of earlier samples that give the next. By default
	// it is the least that holds all the modes in the series. With 1 the fit is DMD.
	Delays int
}

// BlockModel is the recurrence x(k+s) = W₀x(k) + … + W_{s−1}x(k+s−1) of several
// series (Section 2). Its matrix has s eigenvalues for each series; those beyond
// the system's order are not determined.
type BlockModel struct {
	Spectrum
	// Series has the fitted series as rows.
	Series *mat.Dense
	// Weights is [W₀ … W_{s−1}], the last block row of the companion matrix.
	Weights *mat.Dense

	follower follower
	means    []float64 // of the series, if the recurrence is that of their deviations
}

// FitBlock fits the series in the rows of a matrix together. A few vertices can
// see between them what none sees alone, and need fewer delays. Series that noise
// drives, and that have no lasting mode but a level, are fitted as a vector
// autoregression of the deviations from their means.
func FitBlock(ctx context.Context, series mat.Matrix, opts BlockOptions) (*BlockModel, error) {
	if dense.IsNil(series) {
		return nil, errors.New("there are no series to fit: the matrix is nil")
	}
	p, n := series.Dims()
	if p < 1 || p > maxOrder || n < 1 {
		return nil, fmt.Errorf("a block fit takes 1 to %d series as rows, not a matrix of %d × %d", maxOrder, p, n)
	}
	m := &BlockModel{Series: mat.DenseCopyOf(series), means: make([]float64, p)}
	e, err := newEstimate(ctx, rowsOf(m.Series), opts.Delays, "delays")
	if err != nil {
		return nil, err
	}
	if m.Spectrum, err = e.spectrum(); err != nil {
		return nil, err
	}
	moves := func(m mode) bool { return cmplx.Abs(complex128(m)-1) > determinedShare || imag(m) != 0 }
	switch {
	case m.Driven && !slices.ContainsFunc(e.fit.modes, moves) && n >= batches*samplesPerEigenvalue*p:
		err = m.fitDriven(opts.Delays)
	case e.fit.order == 0 && opts.Delays == 0:
		err = errors.New("no mode stands out: the series are noise, or too short for the system behind them; " +
			"take more samples, or set the delays")
	default:
		err = m.fitModes(e, opts.Delays)
	}
	if err != nil {
		return nil, err
	}
	m.conclude()
	return m, nil
}

// fitModes finds the recurrence that the estimate's modes obey. With too few delays
// for that, it fits the samples themselves.
func (m *BlockModel) fitModes(e *estimate, delays int) (err error) {
	p, n := m.Series.Dims()
	system, order, needed := e.system, e.fit.order, math.MaxInt
	if order > 0 {
		blur := math.Sqrt(dense.Epsilon) // the modes of noisy series give a basis that is exact for them
		if system == nil {
			system = e.fit.realise(max(e.length, order/p+2))
		} else {
			blur = math.Sqrt(e.fit.variance(0)) / e.singular[order-1]
		}
		if needed, err = system.delays(blur); err != nil {
			return err
		}
	}
	if delays = cmp.Or(delays, needed); delays >= needed {
		m.follower = e.follower()
		m.Weights, err = system.weights(delays)
	} else {
		err = m.fitSamples(rowsOf(m.Series), delays)
	}
	if err != nil {
		return err
	}
	roots, err := dense.Eigenvalues(m.Companion())
	if err != nil {
		return err
	}
	if delays < needed && e.system == nil && n-delays <= delays*p {
		m.interpolate(roots)
		return nil
	}
	if order > 0 && delays < needed {
		doubt.Add(m, "few_delays", "The series hold %d modes, which need %d delays.", order, needed)
	}
	m.replace(roots)
	return nil
}

// fitDriven fits a vector autoregression. If the delays are 0 it adds one after
// another while that lowers the information criterion.
func (m *BlockModel) fitDriven(delays int) error {
	p, n := m.Series.Dims()
	deviations := rowsOf(mat.DenseCopyOf(m.Series))
	for i, u := range deviations {
		m.means[i] = stat.Mean(u, nil)
		floats.AddConst(-m.means[i], u)
	}
	if delays == 0 {
		least := math.Inf(1)
		for delays < min(maxMemory, n/(batches*samplesPerEigenvalue*p)) {
			_, rest, err := lagRegression(deviations, delays+1)
			if err != nil {
				return err
			}
			// The regression leaves out the first delays+1 samples, so the covariance of the
			// residuals is divided by the number of the others.
			rest.Scale(1/math.Sqrt(float64(n-delays-1)), rest)
			halfLogDeterminant, _ := mat.LogDet(linalg.R(rest))
			score := 2*float64(n)*halfLogDeterminant + parameterCost(n)*float64((delays+1)*p*p)
			if delays > 0 && !(score < least) {
				break
			}
			delays, least = delays+1, score
		}
	}
	err := m.fitSamples(deviations, delays)
	if err != nil {
		return err
	}
	if m.Eigenvalues, err = dense.Eigenvalues(m.Companion()); err != nil {
		return err
	}
	m.Errors, err = drivenErrors(m.Eigenvalues, deviations, delays, lagRoots)
	return err
}

// fitSamples fits the weights to the samples themselves, by least squares.
func (m *BlockModel) fitSamples(series [][]float64, delays int) error {
	weights, rest, err := lagRegression(series, delays)
	if err != nil {
		return err
	}
	p, size := len(series), delays*len(series)
	m.Weights, m.Residual = weights, mat.Norm(rest, 2)/mat.Norm(m.Series, 2)
	m.follower = &realisation{
		record: record{scales: slices.Repeat([]float64{1}, p), rate: 1},
		basis:  mat.DenseCopyOf(mat.NewDiagDense(size, slices.Repeat([]float64{1}, size))),
		shift:  m.Companion(),
	}
	return nil
}

// lagRegression regresses the samples on so many earlier ones. It returns the
// weights as in [BlockModel], and the residuals with a column for each series.
func lagRegression(series [][]float64, delays int) (weights, rest *mat.Dense, err error) {
	p, n := len(series), len(series[0])
	const copies = 3
	if err := limit.Memory(copies*8*float64(n)*float64(delays*p), "the fit", "set fewer delays"); err != nil {
		return nil, nil, err
	}
	before, rest := mat.NewDense(n-delays, delays*p, nil), mat.NewDense(n-delays, p, nil)
	for i, u := range series {
		for lag := range delays {
			before.SetCol(lag*p+i, u[lag:n-delays+lag])
		}
		rest.SetCol(i, u[delays:])
	}
	x, _, err := linalg.LeastSquares(before, rest, zeroShare)
	if err != nil {
		return nil, nil, err
	}
	linalg.MulAdd(rest, -1, before, x)
	return mat.DenseCopyOf(x.T()), rest, nil
}

func lagRoots(series [][]float64, delays int) ([]complex128, error) {
	weights, _, err := lagRegression(series, delays)
	if err != nil {
		return nil, err
	}
	return dense.Eigenvalues(companion(weights))
}

// Delays returns s.
func (m *BlockModel) Delays() int { return m.Weights.RawMatrix().Cols / m.Weights.RawMatrix().Rows }

// Companion returns the block companion matrix C_s.
func (m *BlockModel) Companion() *mat.Dense { return companion(m.Weights) }

// Predict returns the samples that follow the fitted ones, a series in each row.
func (m *BlockModel) Predict(steps int) (*mat.Dense, error) {
	series := rowsOf(mat.DenseCopyOf(m.Series))
	for i, u := range series {
		floats.AddConst(-m.means[i], u)
	}
	next, err := predict(m.follower, series, steps)
	if err != nil {
		return nil, err
	}
	for i, u := range rowsOf(next) {
		floats.AddConst(m.means[i], u)
	}
	return next, nil
}
