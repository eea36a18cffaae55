package local

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

// chunkSamples is the number of samples that a regression holds at a time.
const chunkSamples = 2048

// mode is an eigenvalue in a record's units. One above the real axis stands for
// its conjugate too.
type mode complex128

// modesOf returns the modes of eigenvalues in the series' own units.
func (r record) modesOf(values []complex128) (modes []mode) {
	for _, value := range values {
		if imag(value) >= 0 {
			modes = append(modes, mode(complex(real(value)/r.rate, imag(value)/r.rate)))
		}
	}
	return modes
}

// width returns the number of eigenvalues that the mode stands for.
func (m mode) width() int {
	if imag(m) == 0 {
		return 1
	}
	return 2
}

// origin returns the sample at which the mode is taken as 1 in a record of n:
// where it is largest, so that no power overflows.
func (m mode) origin(n int) int {
	if cmplx.Abs(complex128(m)) > 1 {
		return n - 1
	}
	return 0
}

// powers fills dst with the powers of the mode from the given exponent on.
func (m mode) powers(dst []complex128, from int) {
	z := complex128(m)
	if cmplx.Abs(z) < dense.Epsilon*dense.Epsilon { // so that the mode can still be moved by a factor
		z = dense.Epsilon * dense.Epsilon
	}
	clear(dst)
	k, step := 0, 1
	if cmplx.Abs(z) > 1 { // start at the larger end
		k, step = len(dst)-1, -1
	}
	power := cmplx.Pow(z, complex(float64(from+k), 0))
	if step < 0 {
		z = 1 / z
	}
	for ; 0 <= k && k < len(dst); k += step {
		if math.Abs(real(power))+math.Abs(imag(power)) < dense.Negligible {
			return
		}
		dst[k] = power
		power *= z
	}
}

// regression is the fit of u(k) = Σ a λᵏ + e(k) to each series of a record by
// generalised least squares, for given modes λ and a given autoregression e.
type regression struct {
	record
	modes []mode
	noise autoregression
	order int // the number of eigenvalues that the modes stand for

	// triangle is the R of the QR factorisation of the whitened columns: the real
	// and imaginary parts of each λᵏ, then those of their derivatives by log λ,
	// then the series. It holds all that is needed of a record of any length.
	triangle *mat.Dense
	// coefficients has a row for each of the first columns, and a column for each series.
	coefficients *mat.Dense
	// squares is the sum of the squared innovations of each series.
	squares []float64
}

func (r record) regress(modes []mode, noise autoregression) (*regression, error) {
	f := &regression{record: r, modes: modes, noise: noise}
	for _, m := range modes {
		f.order += m.width()
	}
	p, n := len(r.scales), r.samples()
	columns, whitener := 2*f.order+p, noise.whitener()
	size := min(chunkSamples, n)
	// Each row of stack is one column of the problem: what the triangle holds of
	// the earlier samples, and then a chunk of new ones.
	stack := mat.NewDense(columns, columns+size, nil)
	powers, x := make([]complex128, size+len(noise)), make([]float64, size+len(noise))
	for from := 0; from < n; from += size {
		first, to := max(from-len(noise), 0), min(from+size, n)
		powers, x := powers[:to-first], x[:to-first]
		put := func(column int) { whitener.apply(stack.RawRowView(column)[columns:columns+to-from], x) }
		column := 0
		for _, m := range modes {
			exponent := first - m.origin(n)
			m.powers(powers, exponent)
			for part := range m.width() {
				for k, power := range powers {
					x[k] = [2]float64{real(power), imag(power)}[part]
				}
				put(column)
				for k := range x {
					x[k] *= float64(exponent + k)
				}
				put(f.order + column)
				column++
			}
		}
		for i := range p {
			for k := range x {
				x[k] = r.data[(first+k)*p+i]
			}
			put(2*f.order + i)
		}
		f.triangle = linalg.R(stack.Slice(0, columns, 0, columns+to-from).T())
		stack.Slice(0, columns, 0, columns).(*mat.Dense).Copy(f.triangle.T())
	}
	return f, f.solve()
}

// solve finds the coefficients and the squares from the triangle.
func (f *regression) solve() error {
	p, columns := len(f.scales), 2*f.order+len(f.scales)
	rest := mat.DenseCopyOf(f.triangle.Slice(0, columns, 2*f.order, columns))
	if f.order > 0 {
		powers := mat.DenseCopyOf(f.triangle.Slice(0, columns, 0, f.order))
		lengths := unitColumns(powers)
		x, _, err := linalg.LeastSquares(powers, rest, zeroShare)
		if err != nil {
			return err
		}
		linalg.MulAdd(rest, -1, powers, x)
		for j, length := range lengths {
			dense.Divide(x.RawRowView(j), cmp.Or(length, 1))
		}
		f.coefficients = x
	}
	f.squares = make([]float64, p)
	for i := range p {
		f.squares[i] = mat.Dot(rest.ColView(i), rest.ColView(i))
	}
	return nil
}

// columns yields each mode with the first of its columns.
func (f *regression) columns(yield func(column int, m mode) bool) {
	column := 0
	for _, m := range f.modes {
		if !yield(column, m) {
			return
		}
		column += m.width()
	}
}

// amplitude returns the c for which a mode adds Re(c λᵏ) to series i, with k
// counted from the mode's origin.
func (f *regression) amplitude(column int, m mode, i int) complex128 {
	if m.width() == 1 {
		return complex(f.coefficients.At(column, i), 0)
	}
	return complex(f.coefficients.At(column, i), -f.coefficients.At(column+1, i))
}

// without returns the regression that lacks mode j.
func (f *regression) without(j int) (*regression, error) {
	first := 0
	for _, m := range f.modes[:j] {
		first += m.width()
	}
	g, width := *f, f.modes[j].width()
	g.modes, g.order = slices.Delete(slices.Clone(f.modes), j, j+1), f.order-width
	var kept []float64
	for _, row := range rowsOf(f.triangle) {
		kept = append(kept, row[:first]...)
		kept = append(kept, row[first+width:f.order+first]...)
		kept = append(kept, row[f.order+first+width:]...)
	}
	rows, _ := f.triangle.Dims()
	g.triangle = linalg.R(mat.NewDense(rows, rows-2*width, kept))
	return &g, g.solve()
}

// variance returns that of an innovation of series i. Rounding is the least it can be.
func (f *regression) variance(i int) float64 {
	p := len(f.scales)
	free := f.samples() - f.order - (f.order+len(f.noise))/p
	return max(f.squares[i]/float64(max(free, 1)), f.rounding*f.rounding/4, dense.Epsilon*dense.Epsilon)
}

// residual returns the share of the record's norm that is left in the innovations.
func (f *regression) residual() float64 {
	return math.Sqrt(floats.Sum(f.squares)) / floats.Norm(f.data, 2)
}

// noiseShare returns the norm of the innovations over that of the series'
// deviations from their means. It is 0 for a constant.
func (f *regression) noiseShare() float64 {
	p, variation := len(f.scales), 0.0
	series := mat.NewDense(f.samples(), p, f.data)
	for i := range p {
		variation += float64(f.samples()) * stat.PopVariance(mat.Col(nil, i, series), nil)
	}
	if variation <= float64(len(f.data))*f.rounding*f.rounding {
		return 0
	}
	return min(math.Sqrt(floats.Sum(f.squares)/variation), 1)
}

// parameters counts the eigenvalues, their amplitudes in each series and the noise's weights.
func (f *regression) parameters() int { return f.order*(1+len(f.scales)) + len(f.noise) }

// deviance returns −2 times the Gaussian log-likelihood, up to a constant.
func (f *regression) deviance() float64 {
	deviance := float64(len(f.scales)) * f.noise.logDeterminant()
	for i := range f.scales {
		deviance += float64(f.samples()) * math.Log(f.variance(i))
	}
	return deviance
}

// score returns the information criterion, which is lowest for the best model: the
// deviance, and the cost of the parameters. That grows as they use up the samples
// (Hurvich and Tsai, "Regression and time series model selection in small samples").
func (f *regression) score() float64 {
	n, k := float64(len(f.data)), float64(f.parameters())
	return f.deviance() + parameterCost(f.samples())*k*n/max(n-k, 1)
}

// descriptionLength is the score in a form that compares fits in different units.
// It counts the size of the units, and the digits that each eigenvalue and its
// amplitude need to reach the fit's precision.
func (f *regression) descriptionLength() float64 {
	p, n := float64(len(f.scales)), float64(f.samples())
	length := f.deviance() + parameterCost(f.samples())*float64(f.parameters())
	for i, scale := range f.scales {
		meanLogUnit := math.Log(scale) + math.Log(f.rate)*(n-1)/2
		length += 2*n*meanLogUnit - float64(f.order)*(1+1/p)*math.Log(f.variance(i))
	}
	return length
}

// linearise returns the Gauss–Newton step of each mode's logarithm towards the
// best fit, and its standard error. A positive damping shortens the steps that the
// data hardly fix (Levenberg and Marquardt).
func (f *regression) linearise(damping float64) (steps []complex128, errs []float64, err error) {
	r := f.order
	// The middle block of the QR triangle holds the derivatives by the eigenvalues, less the
	// part that a change of the amplitudes could explain (variable projection). The top rows
	// of stack gather the least-squares equations of all series.
	derivatives := f.triangle.Slice(r, 2*r, r, 2*r)
	stack := mat.NewDense(2*r+1, r+1, nil)
	for j, m := range f.columns {
		// The linearisation holds for changes of log λ up to reach, which turn the phase by
		// about a radian within the mode's lifetime. Damping is relative to that.
		reach := min(math.Abs(math.Log(cmplx.Abs(complex128(m))))+math.Pi/float64(f.samples()), 1)
		for k := j; k < j+m.width(); k++ {
			stack.Set(k, k, damping/reach)
		}
	}
	for i := range f.scales {
		// A change δ of log λ adds Re(c δ k λᵏ) to the series.
		times := mat.NewDense(r, r, nil)
		for j, m := range f.columns {
			c := f.amplitude(j, m, i)
			times.Set(j, j, real(c))
			if m.width() == 2 {
				times.Set(j+1, j, -imag(c))
				times.Set(j, j+1, -imag(c))
				times.Set(j+1, j+1, -real(c))
			}
		}
		equations := stack.Slice(r+1, 2*r+1, 0, r+1).(*mat.Dense)
		equations.Augment(linalg.Mul(derivatives, times), f.triangle.Slice(r, 2*r, 2*r+i, 2*r+i+1))
		equations.Scale(1/math.Sqrt(f.variance(i)), equations)
		stack.Slice(0, r+1, 0, r+1).(*mat.Dense).Copy(linalg.R(stack))
	}
	jacobian := mat.DenseCopyOf(stack.Slice(0, r, 0, r))
	lengths := unitColumns(jacobian)
	u, values, v, err := linalg.SVD(jacobian)
	if err != nil {
		return nil, nil, err
	}
	// The inverse of the Jacobian is v·uᵀ after this, and the covariance v·vᵀ.
	v.Apply(func(j, l int, x float64) float64 {
		return x / max(values[l], dense.Epsilon) / max(lengths[j], dense.Negligible)
	}, v)
	step := linalg.Mul(v, linalg.Mul(u.T(), stack.Slice(0, r, r, r+1)))
	for j, m := range f.columns {
		delta, deviation := complex(step.At(j, 0), 0), floats.Norm(v.RawRowView(j), 2)
		if m.width() == 2 {
			delta += complex(0, step.At(j+1, 0))
			deviation = math.Hypot(deviation, floats.Norm(v.RawRowView(j+1), 2))
		}
		steps, errs = append(steps, delta), append(errs, deviation)
	}
	return steps, errs, nil
}

// signal returns the sum of the modes in each series, for the samples from one up to another.
func (f *regression) signal(from, to int) [][]float64 {
	sums := rowsOf(mat.NewDense(len(f.scales), to-from, nil))
	powers := make([]complex128, min(chunkSamples, to-from))
	for j, m := range f.columns {
		for start := 0; start < to-from; start += len(powers) {
			chunk := powers[:min(len(powers), to-from-start)]
			m.powers(chunk, from+start-m.origin(f.samples()))
			for i, sum := range sums {
				c := f.amplitude(j, m, i)
				for k, power := range chunk {
					sum[start+k] += real(c * power)
				}
			}
		}
	}
	return sums
}

// residuals returns e: what the modes leave of each series.
func (f *regression) residuals() [][]float64 {
	rest := f.signal(0, f.samples())
	for i, e := range rest {
		for k, x := range e {
			e[k] = f.data[k*len(rest)+i] - x
		}
	}
	return rest
}

// follow finds the amplitudes and the noise in the series and returns the samples after them.
func (f *regression) follow(series [][]float64, steps int) (*mat.Dense, error) {
	g, err := newRecord(series, f.rate).regress(f.modes, f.noise)
	if err != nil {
		return nil, err
	}
	n := g.samples()
	next := g.signal(n, n+steps)
	for i, e := range g.residuals() {
		for k, noise := range g.noise.forecast(e, steps) {
			next[i][k] = g.grow(g.scales[i]*(next[i][k]+noise), n+k)
		}
	}
	return mat.NewDense(len(series), steps, slices.Concat(next...)), nil
}
