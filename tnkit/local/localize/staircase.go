package localize

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/stream"
)

// staircase is Aᵀ in an orthonormal basis whose first k vectors span what
// vertex 0 learns from k samples. It is upper Hessenberg, and the product of
// the first k steps under its diagonal is entry k of the triangular factor of R.
type staircase struct{ *mat.Dense }

func newStaircase(a *mat.Dense) staircase {
	h := mat.DenseCopyOf(a.T())
	n, _ := h.Dims()
	dense.Hessenberg(h.RawMatrix().Data, n, make([]float64, 2*n))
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

const (
	// shake is the relative change of each entry by which the staircase is probed.
	shake = 1e-13
	// steady is the relative change up to which a step has not reacted to that.
	steady = 0.01
)

// shakeScales multiply the probing matrices. Rounding errors are small multiples
// of a power of two, and so can repeat exactly under a shake; they do not follow
// a change of scale, as a true step does. One probe could agree by chance.
var shakeScales = []float64{1.17, 1.41, 1.73}

// firstUnsteady returns the first step that is only amplified rounding, or n − 1.
// Such a step changes entirely when the last digits of the matrix a change.
func (h staircase) firstUnsteady(a *mat.Dense) int {
	n, _ := h.Dims()
	random := rng.New(0, stream.Probe)
	first := n - 1
	for _, scale := range shakeScales {
		var shaken mat.Dense
		shaken.Apply(func(_, _ int, v float64) float64 { return scale * v * (1 + shake*random.NormFloat64()) }, a)
		other := newStaircase(&shaken)
		for k := range first {
			if !(math.Abs(other.step(k)/scale-h.step(k)) < steady*h.step(k)) {
				first = k
				break
			}
		}
	}
	return first
}

// roundedRank returns the rank of R for a matrix a with rounded entries that
// failed a test. The modes are those of margins.
func (h staircase) roundedRank(a *mat.Dense, modes []modeMargin) int {
	n, _ := h.Dims()
	k := h.firstUnsteady(a)
	if k == n-1 || h.step(k) <= tolerance {
		return k
	}
	// Rounding has grown large, so the rank is k at least. It is at most what the
	// Hautus test and the next vanishing step allow.
	faint := slices.IndexFunc(modes, func(m modeMargin) bool { return m.margin > tolerance })
	if faint < 0 {
		faint = n - 1
	}
	return max(k, min(n-1-faint, h.reach(k)-1))
}

// margins runs the Hautus test on the leading block of the given size and
// returns the eigenvalues of its A₂₂, least visible first.
func (h staircase) margins(ctx context.Context, size int) ([]modeMargin, error) {
	values, err := dense.Eigenvalues(h.Slice(1, size, 1, size))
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
	const (
		rounds   = 50
		progress = 0.9995 // an estimate that falls by less than this factor is final
	)
	n := len(x)
	for i := range x { // a start that is unlikely to be orthogonal to any singular vector
		x[i] = cmplx.Rect(1/math.Sqrt(float64(n)), float64(i*i))
	}
	estimate := math.Inf(1)
	for range rounds {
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
		if !dense.Finite(growth) {
			return 0
		}
		cmplxs.ScaleReal(1/growth, x)
		previous := estimate
		estimate = 1 / math.Sqrt(growth)
		if estimate > progress*previous {
			break
		}
	}
	return estimate
}
