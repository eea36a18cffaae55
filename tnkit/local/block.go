package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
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

	system *realisation
}

// FitBlock fits the series in the rows of a matrix together. A few vertices can
// see between them what none sees alone, and need fewer delays.
func FitBlock(ctx context.Context, series mat.Matrix, opts BlockOptions) (*BlockModel, error) {
	if series == nil {
		return nil, errors.New("there are no series to fit")
	}
	p, n := series.Dims()
	if p < 1 || p > maxOrder || n < 1 {
		return nil, fmt.Errorf("a block fit takes 1 to %d series as rows, not a matrix of %d × %d", maxOrder, p, n)
	}
	m := &BlockModel{Series: mat.DenseCopyOf(series)}
	h, err := prepare(rowsOf(m.Series), opts.Delays, "delays")
	if err == nil {
		h, err = h.lengthen(ctx, 0)
	}
	if err != nil {
		return nil, err
	}
	order, confirmed := h.order()
	if !confirmed && opts.Delays == 0 {
		return nil, errors.New("no mode stands out: the series are noise, or too short for the system behind them; take more samples, or set the delays")
	}
	if m.system, err = h.realise(order); err != nil {
		return nil, err
	}
	if m.Spectrum, err = h.spectrum(ctx, m.system); err != nil {
		return nil, err
	}
	needed, err := m.system.delays(h.noise(order) / h.singular[order-1])
	if err != nil {
		return nil, err
	}
	delays := opts.Delays
	if delays == 0 {
		delays = needed
	}
	if confirmed && delays >= needed {
		m.Weights, err = m.system.weights(delays)
	} else {
		err = m.fitSamples(delays)
	}
	if err != nil {
		return nil, err
	}
	if confirmed && delays < needed {
		m.Doubts = append(m.Doubts, fmt.Sprintf("The series hold %d modes, which need %d delays.", order, needed))
	}
	roots, err := dense.Eigenvalues(m.Companion())
	if err != nil {
		return nil, err
	}
	m.replace(roots)
	m.conclude(confirmed)
	return m, nil
}

// fitSamples fits the weights to the samples themselves, by least squares.
func (m *BlockModel) fitSamples(delays int) (err error) {
	p, n := m.Series.Dims()
	plain := record{mat.DenseCopyOf(m.Series.T()).RawMatrix().Data, slices.Repeat([]float64{1}, p), 1}
	before, after := mat.NewDense(n-delays, delays*p, nil), mat.NewDense(n-delays, p, plain.data[delays*p:])
	for k := range n - delays {
		before.SetRow(k, plain.data[k*p:(k+delays)*p])
	}
	weights, _, err := linalg.LeastSquares(before, after, 1e-14)
	if err != nil {
		return err
	}
	m.Weights = mat.DenseCopyOf(weights.T())
	size := mat.Norm(after, 2)
	linalg.MulAdd(after, -1, before, weights)
	m.Residual = mat.Norm(after, 2) / cmp.Or(size, 1)
	identity := mat.DenseCopyOf(mat.NewDiagDense(delays*p, slices.Repeat([]float64{1}, delays*p)))
	m.system = &realisation{record: plain, basis: identity, shift: m.Companion()}
	return nil
}

// Delays returns s.
func (m *BlockModel) Delays() int { return m.Weights.RawMatrix().Cols / m.Weights.RawMatrix().Rows }

// Companion returns the block companion matrix C_s.
func (m *BlockModel) Companion() *mat.Dense { return companion(m.Weights) }

// Predict returns the samples that follow the fitted ones, a series in each row.
func (m *BlockModel) Predict(steps int) (*mat.Dense, error) {
	return m.system.follow(rowsOf(m.Series), steps)
}
