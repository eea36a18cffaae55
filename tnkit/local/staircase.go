package local

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
)

// staircase is Aᵀ in an orthonormal basis whose first k vectors span what
// vertex 0 learns from k samples. It is upper Hessenberg, and the product of
// the first k steps under its diagonal is entry k of the triangular factor of R.
type staircase struct{ *mat.Dense }

func newStaircase(a *mat.Dense) staircase {
	h := mat.DenseCopyOf(a.T())
	n, _ := h.Dims()
	hessenberg(h.RawMatrix().Data, n, make([]float64, 2*n))
	return staircase{h}
}

// step returns how much sample k + 1 adds to what the earlier ones show.
func (h staircase) step(k int) float64 { return math.Abs(h.At(k+1, k)) }

// reach returns the size of the leading block that ends at the first vanishing
// step from the given one on.
func (h staircase) reach(from int) int {
	n, _ := h.Dims()
	for k := from; k < n-1; k++ {
		if h.step(k) <= tolerance {
			return k + 1
		}
	}
	return n
}

// roundedRank returns the rank of R for a matrix a with rounded entries that
// failed a test. It builds the staircase again with the last digits of a
// changed: a step that is only amplified rounding then changes entirely.
func (h staircase) roundedRank(a *mat.Dense, modes []modeMargin) int {
	n, _ := h.Dims()
	random := rng.New(0, probeStream)
	others := make([]staircase, 3) // one could agree by chance
	for i := range others {
		var shaken mat.Dense
		shaken.Apply(func(_, _ int, v float64) float64 { return v * (1 + 1e-13*random.NormFloat64()) }, a)
		others[i] = newStaircase(&shaken)
	}
	for k := range n - 1 {
		if slices.ContainsFunc(others, func(other staircase) bool { return !(math.Abs(other.step(k)-h.step(k)) < 0.01*h.step(k)) }) {
			if h.step(k) <= tolerance {
				return k
			}
			faint := slices.IndexFunc(modes, func(m modeMargin) bool { return m.margin > tolerance })
			if faint < 0 {
				faint = n - 1
			}
			return max(k, min(n-1-faint, h.reach(k)-1))
		}
	}
	return n - 1
}

// margins runs the Hautus test on the leading block of the given size and
// returns the eigenvalues of its A₂₂, least visible first.
func (h staircase) margins(ctx context.Context, size int) ([]modeMargin, error) {
	values, err := eigenvalues(h.Slice(1, size, 1, size))
	if err != nil {
		return nil, err
	}
	n := size - 1
	triangle, x := make([]complex128, n*size), make([]complex128, n)
	modes := make([]modeMargin, n)
	for i, value := range values {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if i > 0 && value == cmplx.Conj(values[i-1]) {
			modes[i] = modeMargin{value, modes[i-1].margin}
			continue
		}
		h.hautusTriangle(triangle, n, value)
		modes[i] = modeMargin{value, leastSingularValue(triangle, x)}
	}
	slices.SortStableFunc(modes, byMargin)
	return modes, nil
}

// hautusTriangle writes a lower triangular n × n matrix with the singular
// values of [a₁₂ᵀ; A₂₂ − λI] to the first n rows of t. In this basis that
// matrix is triangular but for its last row, which n rotations fold in.
func (h staircase) hautusTriangle(t []complex128, n int, lambda complex128) {
	for j := range n {
		for i, v := range h.RawRowView(j + 1)[j : n+1] {
			t[(j+i)*n+j] = complex(v, 0)
		}
		t[(j+1)*n+j] -= lambda
	}
	last := t[n*n:]
	for i := n - 1; i >= 0; i-- {
		row := t[i*n : i*n+i+1]
		length := math.Hypot(cmplx.Abs(row[i]), cmplx.Abs(last[i]))
		if length == 0 {
			continue
		}
		c, s := row[i]/complex(length, 0), last[i]/complex(length, 0)
		for j, v := range row {
			row[j], last[j] = cmplx.Conj(c)*v+cmplx.Conj(s)*last[j], c*last[j]-s*v
		}
	}
}

// leastSingularValue finds that of the lower triangular matrix t by inverse
// iteration, to two or three digits. It uses x, as long as a row, for scratch.
func leastSingularValue(t, x []complex128) float64 {
	n := len(x)
	for i := range x {
		x[i] = cmplx.Rect(1/math.Sqrt(float64(n)), float64(i*i))
	}
	estimate := math.Inf(1)
	for range 50 {
		for i := range n {
			sum := x[i]
			for j, v := range t[i*n : i*n+i] {
				sum -= v * x[j]
			}
			x[i] = sum / t[i*n+i]
		}
		for i := n - 1; i >= 0; i-- {
			x[i] /= cmplx.Conj(t[i*n+i])
			for j, v := range t[i*n : i*n+i] {
				x[j] -= cmplx.Conj(v) * x[i]
			}
		}
		growth := cmplxs.Norm(x, 2)
		if !finite(growth) {
			return 0
		}
		cmplxs.ScaleReal(1/growth, x)
		previous := estimate
		if estimate = 1 / math.Sqrt(growth); estimate > 0.9995*previous {
			break
		}
	}
	return estimate
}
