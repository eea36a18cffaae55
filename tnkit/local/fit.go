package local

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

// Options configures [Fit].
type Options struct {
	// Order is the number of delays, which is that of the eigenvalues. By default
	// it is found from the series. An order above that of the system invents
	// eigenvalues, which are then not determined.
	Order int
}

// Model is the recurrence u(k+s) = w₀u(k) + … + w_{s−1}u(k+s−1) that one
// vertex's series obeys (Proposition 3.4). Where the system is localizable and
// the start excites every mode, its eigenvalues are all those of A.
type Model struct {
	Spectrum
	// Series is the series that was fitted.
	Series []float64
	// Weights are w₀ to w_{s−1}.
	Weights []float64
	// Components are the a in u(k) = Σ a λᵏ: the vertex's entry in each
	// eigenvector, times a factor that the start fixes for all vertices (Section
	// 3.4). They are NaN for eigenvalues that cannot be told from a repeated one,
	// and for those that only shape the noise.
	Components []complex128

	follower follower
	// modes and noise are in the units of a record with this rate.
	rate  float64
	modes []mode
	noise autoregression
	// complete says that the eigenvalues may be taken for all that the vertex sees.
	complete bool
}

// Fit finds the model of one vertex's series, and is told nothing else. A system
// of order s needs 2s samples, and one more if the order is to be estimated.
//
// If the Hankel matrix of the series has low rank but for rounding, the
// eigenvalues are those of the shift on its leading singular vectors, which is the
// paper's least squares fit. Rounding limits that: of a generic system it finds all
// eigenvalues up to about 20 vertices, and beyond that only the largest.
//
// Any other series is fitted as a sum of modes and an autoregression, by maximum
// likelihood, and one information criterion decides which modes and how much
// memory it has. Time and memory are about linear in the length of the series.
func Fit(ctx context.Context, series []float64, opts Options) (*Model, error) {
	series = slices.Clone(series)
	e, err := newEstimate(ctx, [][]float64{series}, opts.Order, "order")
	if err != nil {
		return nil, err
	}
	m := &Model{Series: series, follower: e.follower(), rate: e.rate, modes: e.fit.modes, noise: e.fit.noise}
	if m.Spectrum, err = e.spectrum(); err != nil {
		return nil, err
	}
	order, shortest := opts.Order, e.shortest()
	if order == 0 && shortest {
		order = min(e.rank(), e.most())
	}
	unchecked := 2*order >= len(series) && e.rank() >= order || opts.Order == 0 && shortest
	switch {
	case order == 0 && len(m.Eigenvalues) == 0:
		return nil, errNoOrder
	case order == 0 || order == len(m.Eigenvalues) && !unchecked:
		m.Weights = weightsOf(m.Eigenvalues)
	case m.Driven && e.fit.order == 0 && !shortest && !unchecked:
		err = m.imposeMemory(e, order)
	default:
		err = m.imposeOrder(e, order, unchecked)
	}
	if err != nil {
		return nil, err
	}
	fades := !m.Driven && !unchecked && e.fades(e.fit.order)
	if fades {
		doubt.Add(m, "modes_fade", "The modes fade into the noise or rounding, so the system may have more than "+
			"the %d that show.", e.fit.order)
	}
	m.conclude()
	m.complete = m.close() && !slices.Contains(m.Determined, false) || unchecked && opts.Order > 0
	m.Components, err = m.ComponentsOf(series)
	return m, err
}

var errNoOrder = errors.New("no mode stands out: the series is noise, or too short for the system behind it; " +
	"take more samples, or set the order")

// imposeOrder makes the model a sum of so many modes, by the matrix pencil.
func (m *Model) imposeOrder(e *estimate, order int, unchecked bool) error {
	system, err := e.realise(min(order, e.rank()))
	if err != nil {
		return err
	}
	roots := system.values
	m.Weights = weightsOf(roots)
	if order > len(roots) { // of all the longer recurrences that fit, take the one of least norm
		weights, err := system.weights(order)
		if err != nil {
			return err
		}
		m.Weights = weights.RawRowView(0)
		if roots, err = dense.Eigenvalues(m.Companion()); err != nil {
			return err
		}
	}
	m.follower, m.modes, m.noise = system, e.modesOf(roots), nil
	if unchecked {
		m.interpolate(roots)
		return nil
	}
	m.replace(roots)
	f, err := e.regress(m.modes, nil)
	if err != nil {
		return err
	}
	m.Driven, m.Residual, m.noiseShare = false, f.residual(), max(m.noiseShare, f.noiseShare())
	return nil
}

// imposeMemory makes the model an autoregression of the given order.
func (m *Model) imposeMemory(e *estimate, order int) error {
	m.noise = burg(e.fit.residuals(), order, nil)
	f, err := e.regress(nil, m.noise)
	if err != nil {
		return err
	}
	roots, err := m.noise.roots()
	cmplxs.ScaleReal(e.rate, roots)
	m.replace(roots)
	m.follower, m.Weights, m.Residual = f, weightsOf(roots), f.residual()
	return err
}

// weightsOf returns the weights of the recurrence with the given roots.
func weightsOf(roots []complex128) []float64 {
	// Each next root is the farthest from those used, so that the partial
	// products stay small (Leja's order).
	roots = slices.Clone(roots)
	distance := make([]float64, len(roots))
	product := append(make([]complex128, 0, len(roots)+1), 1)
	for len(roots) > 0 {
		at := slices.Index(distance, slices.Max(distance))
		root := roots[at]
		roots, distance = slices.Delete(roots, at, at+1), slices.Delete(distance, at, at+1)
		for i, other := range roots {
			distance[i] += math.Log(cmplx.Abs(other - root))
		}
		product = append(product, 0)
		for i := len(product) - 1; i > 0; i-- {
			product[i] -= root * product[i-1]
		}
	}
	weights := make([]float64, len(product)-1)
	for i := range weights {
		weights[i] = -real(product[len(weights)-i])
	}
	return weights
}

// Order returns the number of delays s.
func (m *Model) Order() int { return len(m.Weights) }

// Companion returns the matrix C that steps a window of s samples.
func (m *Model) Companion() *mat.Dense { return companion(mat.NewDense(1, m.Order(), m.Weights)) }

// Polynomial returns the coefficients of det(λI − C), from the highest power
// down. They are 1 and the negated weights (Lemma 3.10).
func (m *Model) Polynomial() []float64 {
	coefficients := []float64{1}
	for _, w := range slices.Backward(m.Weights) {
		coefficients = append(coefficients, -w)
	}
	return coefficients
}

// Trace returns w_{s−1}, the sum of the eigenvalues. It is the trace of A if the
// order is the number of vertices (Example 3.11). It is NaN unless the modes explain
// the series and are all determined, or the order was given and uses every sample.
func (m *Model) Trace() float64 {
	if !m.complete {
		return math.NaN()
	}
	return m.Weights[m.Order()-1]
}

// Determinant returns (−1)^(s+1) w₀, the product of the eigenvalues. It is the
// determinant of A, or NaN, under the same conditions as [Model.Trace].
func (m *Model) Determinant() float64 {
	if !m.complete {
		return math.NaN()
	}
	return m.Weights[0] * float64(2*(m.Order()%2)-1)
}

// ComponentsOf returns the Components of another series with the model's
// eigenvalues. Those of all vertices in one run make up the eigenvectors of A.
func (m *Model) ComponentsOf(series []float64) ([]complex128, error) {
	if len(series) < m.Order() {
		return nil, fmt.Errorf("%d components need as many samples, not %d", m.Order(), len(series))
	}
	if err := dense.CheckFinite("the series", series); err != nil {
		return nil, err
	}
	f, err := newRecord([][]float64{series}, m.rate).regress(m.modes, m.noise)
	if err != nil {
		return nil, err
	}
	components := slices.Repeat([]complex128{cmplx.NaN()}, len(m.Eigenvalues))
	first := make([]complex128, 1)
	for column, mode := range f.columns {
		mode.powers(first, -mode.origin(len(series)))
		a := f.amplitude(column, mode, 0) * first[0] * complex(f.scales[0]/float64(mode.width()), 0)
		value := complex128(mode) * complex(m.rate, 0)
		if mode.width() == 1 {
			a = complex(real(a), 0)
		}
		components[m.nearest(cmplx.Conj(value))] = cmplx.Conj(a)
		components[m.nearest(value)] = a
	}
	for i, value := range m.Eigenvalues {
		for j, other := range m.Eigenvalues {
			if i != j && m.Determined[i] && m.Determined[j] && m.overlap(i, j, value-other) {
				components[i] = cmplx.NaN()
			}
		}
	}
	return components, nil
}

// nearest returns the index of the eigenvalue that is closest to z.
func (m *Model) nearest(z complex128) int {
	distance := dense.Nearest(z, m.Eigenvalues)
	return slices.IndexFunc(m.Eigenvalues, func(value complex128) bool { return cmplx.Abs(value-z) == distance })
}

// Predict returns the samples that follow the fitted series.
func (m *Model) Predict(steps int) ([]float64, error) { return m.Continue(m.Series, steps) }

// Continue returns the samples that follow start, which has Order samples at
// least and may come from another run of the system.
func (m *Model) Continue(start []float64, steps int) ([]float64, error) {
	if len(start) < m.Order() {
		return nil, fmt.Errorf("a model of order %d continues from as many samples, not %d", m.Order(), len(start))
	}
	next, err := predict(m.follower, [][]float64{start}, steps)
	if err != nil {
		return nil, err
	}
	return next.RawRowView(0), nil
}
