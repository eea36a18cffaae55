package local

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

const (
	// usualWindow is the length of the windows that are tried first.
	usualWindow = 129
	// maxOrder is the most eigenvalues that a model has.
	maxOrder = 500
	// maxUnconfirmed is the highest order at which a series that shows no order
	// is still taken for the shortest possible record of a system.
	maxUnconfirmed = 20
)

// Options configures [Fit].
type Options struct {
	// Order is the number of delays, which is that of the eigenvalues. By
	// default it is the number of modes that stand out from the series' noise
	// and from the rounding of its digits, up to 128. An order above that of the
	// system invents eigenvalues, which are then not determined.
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
	// 3.4). They are NaN for eigenvalues that cannot be told from a repeated one.
	Components []complex128

	system *realisation
}

// Fit finds the model of one vertex's series, and is told nothing else. A system
// of order s needs 2s samples, and one more if the order is to be estimated.
//
// It takes the singular value decomposition of the series' Hankel matrix and
// the shift on its leading vectors. On exact data that is the paper's least
// squares fit, and on noisy data it is less biased. Time and memory are about
// linear in the length of the series.
//
// Rounding limits the method: of a generic system it finds all eigenvalues up to
// about 20 vertices, and beyond that only the largest.
func Fit(ctx context.Context, series []float64, opts Options) (*Model, error) {
	series = slices.Clone(series)
	h, err := prepare([][]float64{series}, opts.Order, "order")
	if err == nil {
		h, err = h.lengthen(ctx, opts.Order)
	}
	if err != nil {
		return nil, err
	}
	order, confirmed := h.order()
	m := &Model{Series: series}
	switch {
	case opts.Order > 0:
		order, confirmed = min(opts.Order, h.rank()), 2*opts.Order < len(series) || h.rank() < opts.Order
	case !confirmed && order > maxUnconfirmed:
		return nil, errNoOrder
	}
	if m.system, err = h.realise(order); err != nil {
		return nil, err
	}
	if m.Spectrum, err = h.spectrum(ctx, m.system); err != nil {
		return nil, err
	}
	if h.fades(order) {
		m.Doubts = append(m.Doubts, fmt.Sprintf("The modes fade into the noise or rounding, so the system may have more than the %d that show. "+
			"The trace and determinant are those of the model.", order))
	}
	m.Weights = weightsOf(m.Eigenvalues)
	if opts.Order > order {
		weights, err := m.system.weights(opts.Order)
		if err != nil {
			return nil, err
		}
		m.Weights = weights.RawRowView(0)
		roots, err := dense.Eigenvalues(m.Companion())
		if err != nil {
			return nil, err
		}
		m.replace(roots)
	}
	m.conclude(confirmed)
	m.Components, err = m.ComponentsOf(series)
	return m, err
}

var errNoOrder = errors.New("no mode stands out: the series is noise, or too short for the system behind it; take more samples, or set the order")

// prepare checks the series and the delays that were asked for under the given
// name, and decomposes their windows.
func prepare(series [][]float64, delays int, name string) (*hankel, error) {
	p, n := len(series), len(series[0])
	if n < 2 {
		return nil, fmt.Errorf("a fit needs 2 samples at least, and twice the system's order to find it all; there are %d", n)
	}
	if most := max(min(n/(p+1), maxOrder/p), 1); delays < 0 || delays > most {
		return nil, fmt.Errorf("with %d samples the %s can be 1 to %d, not %d", n, name, most, delays)
	}
	for _, u := range series {
		if err := dense.CheckFinite("the series", u); err != nil {
			return nil, err
		}
	}
	h, err := analyse(series, max(min(n/(p+1)+1, max(usualWindow/p, 3, 2*delays+1)), 2))
	if err == nil && h.rank() == 0 {
		err = errors.New("the series is zero throughout, so it shows no mode")
	}
	return h, err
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
// order is the number of vertices (Example 3.11).
func (m *Model) Trace() float64 { return m.Weights[m.Order()-1] }

// Determinant returns (−1)^(s+1) w₀, the product of the eigenvalues. It is the
// determinant of A if the order is the number of vertices.
func (m *Model) Determinant() float64 { return m.Weights[0] * float64(2*(m.Order()%2)-1) }

// ComponentsOf returns the Components of another series with the model's
// eigenvalues. Those of all vertices in one run make up the eigenvectors of A.
func (m *Model) ComponentsOf(series []float64) ([]complex128, error) {
	if len(series) < m.Order() {
		return nil, fmt.Errorf("%d components need as many samples, not %d", m.Order(), len(series))
	}
	if err := dense.CheckFinite("the series", series); err != nil {
		return nil, err
	}
	components, _, err := newRecord([][]float64{series}, m.system.rate).amplitudes(m.Eigenvalues)
	if err != nil {
		return nil, err
	}
	for i, value := range m.Eigenvalues {
		for j, other := range m.Eigenvalues {
			if i != j && m.Determined[i] && m.Determined[j] && cmplx.Abs(value-other) <= 3*(m.Errors[i]+m.Errors[j]) {
				components[i] = cmplx.NaN()
			}
		}
	}
	return components, nil
}

// Predict returns the samples that follow the fitted series.
func (m *Model) Predict(steps int) ([]float64, error) { return m.Continue(m.Series, steps) }

// Continue returns the samples that follow start, which has Order samples at
// least and may come from another run of the system.
func (m *Model) Continue(start []float64, steps int) ([]float64, error) {
	if len(start) < m.Order() {
		return nil, fmt.Errorf("a model of order %d continues from as many samples, not from %d", m.Order(), len(start))
	}
	next, err := m.system.follow([][]float64{start}, steps)
	if err != nil {
		return nil, err
	}
	return next.RawRowView(0), nil
}
