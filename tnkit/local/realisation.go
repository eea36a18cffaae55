package local

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

// realisation is a linear system whose output is the record: a state z stands
// for the window basis·z and steps to shift·z.
type realisation struct {
	record
	basis, shift *mat.Dense
	values       []complex128 // the eigenvalues, in the series' own units
}

// realise keeps the given number of modes. This is the matrix pencil method.
func (h *hankel) realise(order int) (*realisation, error) {
	p, n := len(h.scales), h.length*len(h.scales)
	basis := mat.DenseCopyOf(h.vectors.Slice(0, n, 0, order))
	earlier, later := basis.Slice(0, n-p, 0, order), basis.Slice(p, n, 0, order)
	shift, _, err := linalg.LeastSquares(earlier, later, zeroShare)
	if err != nil {
		return nil, err
	}
	values, err := dense.Eigenvalues(shift)
	for i := range values {
		values[i] *= complex(h.rate, 0)
	}
	return &realisation{h.record, basis, shift, values}, err
}

// realise returns the system of the regression's modes, with windows of the given
// length. Its state holds the real and imaginary parts of their powers.
func (f *regression) realise(length int) *realisation {
	p := len(f.scales)
	r := &realisation{record: f.record, shift: mat.NewDense(f.order, f.order, nil)}
	read := mat.DenseCopyOf(f.coefficients.T())
	for j, m := range f.columns {
		r.shift.Set(j, j, real(m))
		if m.width() == 2 {
			r.shift.Set(j+1, j+1, real(m))
			r.shift.Set(j, j+1, -imag(m))
			r.shift.Set(j+1, j, imag(m))
		}
		amplitudes := read.Slice(0, p, j, j+m.width()).(*mat.Dense)
		amplitudes.Scale(1/max(mat.Norm(amplitudes, 2), dense.Negligible), amplitudes)
	}
	r.basis = mat.NewDense(length*p, f.order, nil)
	for k := range length {
		r.basis.Slice(k*p, (k+1)*p, 0, f.order).(*mat.Dense).Copy(read)
		read = linalg.Mul(read, r.shift)
	}
	return r
}

// delays returns the fewest samples that fix the state, given the error of an
// entry of the basis.
func (r *realisation) delays(blur float64) (int, error) {
	p := len(r.scales)
	n, order := r.basis.Dims()
	s := (order + p - 1) / p
	for ; s < min(n/p-1, maxOrder/p); s++ {
		values, err := linalg.SingularValues(r.basis.Slice(0, s*p, 0, order))
		const margin = 10
		if err != nil || values[order-1] > margin*max(blur, dense.Epsilon)*math.Sqrt(float64(s*p)) {
			return s, err
		}
	}
	return s, nil
}

// weights returns the [W₀ … W_{s−1}] of least norm that the output obeys, in the
// series' own units.
func (r *realisation) weights(delays int) (*mat.Dense, error) {
	p, order := len(r.scales), r.shift.RawMatrix().Rows
	windows := mat.NewDense(order, (delays+1)*p, nil) // the outputs from each unit state
	read := r.basis.Slice(0, p, 0, order)
	for k := range delays + 1 {
		block := windows.Slice(0, order, k*p, (k+1)*p).(*mat.Dense)
		block.Apply(func(_, _ int, v float64) float64 { return r.grow(v, k) }, read.T())
		read = linalg.Mul(read, r.shift)
	}
	before, after := windows.Slice(0, order, 0, delays*p), windows.Slice(0, order, delays*p, (delays+1)*p)
	x, _, err := linalg.LeastSquares(before, after, zeroShare)
	if err != nil {
		return nil, err
	}
	var weights mat.Dense
	weights.Apply(func(i, j int, w float64) float64 { return w * r.scales[i] / r.scales[j%p] }, x.T())
	return &weights, nil
}

// follow finds the state from the last window of the series and returns the
// samples after it.
func (r *realisation) follow(series [][]float64, steps int) (*mat.Dense, error) {
	p := len(series)
	n, order := r.basis.Dims()
	length := min(n/p, len(series[0]))
	window := mat.NewDense(length*p, 1, nil)
	for i, u := range series {
		for k, x := range u[len(u)-length:] {
			window.Set(k*p+i, 0, r.grow(x/r.scales[i], -k))
		}
	}
	state, _, err := linalg.LeastSquares(r.basis.Slice(0, length*p, 0, order), window, zeroShare)
	if err != nil {
		return nil, err
	}
	// Read the samples off the end of the window, so that errors in the shift
	// start to add up only there.
	z, next := mat.Col(nil, 0, state), make([]float64, order)
	for j := range z {
		z[j] = r.grow(z[j], length-1)
	}
	samples := mat.NewDense(p, steps, nil)
	for k := range steps {
		for j := range next {
			next[j] = r.rate * linalg.Dot(r.shift.RawRowView(j), z)
		}
		z, next = next, z
		for i := range p {
			samples.Set(i, k, r.scales[i]*linalg.Dot(r.basis.RawRowView((length-1)*p+i), z))
		}
	}
	return samples, nil
}

// companion returns the matrix that shifts a window and appends weights times it.
func companion(weights *mat.Dense) *mat.Dense {
	p, n := weights.Dims()
	c := mat.NewDense(n, n, nil)
	for i := range n - p {
		c.Set(i, i+p, 1)
	}
	c.Slice(n-p, n, 0, n).(*mat.Dense).Copy(weights)
	return c
}

func rowsOf(a *mat.Dense) [][]float64 {
	rows := make([][]float64, a.RawMatrix().Rows)
	for i := range rows {
		rows[i] = a.RawRowView(i)
	}
	return rows
}
