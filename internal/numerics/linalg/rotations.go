package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// rotations records the plane rotations of a QR iteration. Played backwards,
// they give any few columns of their product without the cost of the rest.
// A nil pointer records nothing.
type rotations struct {
	sweeps []sweep
	space  []float64
}

// sweep holds a cosine and a sine for each pair of rows from first on.
type sweep struct {
	first int
	turns []float64
}

// begin starts a sweep over rows first to last.
func (r *rotations) begin(first, last int) {
	if r == nil {
		return
	}
	n := 2 * (last - first)
	if len(r.space) < n {
		r.space = make([]float64, 16*n)
	}
	r.sweeps, r.space = append(r.sweeps, sweep{first, r.space[:0:n]}), r.space[n:]
}

// turn returns the rotation that takes (x, y) to (length, 0), and records it.
// Neither is far above 1.
func (r *rotations) turn(x, y float64) (c, s, length float64) {
	length = math.Sqrt(x*x + y*y)
	if length < leastSquarable {
		length = math.Hypot(x, y)
	}
	c, s = x/length, y/length
	if length < leastDivisor {
		c, s = 1, 0
	}
	if r != nil {
		last := &r.sweeps[len(r.sweeps)-1]
		last.turns = append(last.turns, c, s)
	}
	return c, s, length
}

// columns returns the chosen columns of the n × n product of the rotations.
func (r *rotations) columns(ctx context.Context, n int, chosen []int) (*mat.Dense, error) {
	z, strips := mat.NewDense(n, len(chosen), nil), ceilDiv(len(chosen), simd.Strip)
	spaces := make([][]float64, parallel.Workers(strips))
	return z, parallel.For(ctx, strips, func(worker, strip int) error {
		first := strip * simd.Strip
		spaces[worker] = simd.Resize(spaces[worker], n*simd.Strip)
		x := spaces[worker]
		for j, i := range chosen[first:min(first+simd.Strip, len(chosen))] {
			x[i*simd.Strip+j] = 1
		}
		for i := len(r.sweeps) - 1; i >= 0; i-- {
			simd.Rotate(x[r.sweeps[i].first*simd.Strip:], r.sweeps[i].turns)
		}
		for i := range n {
			copy(z.RawRowView(i)[first:], x[i*simd.Strip:][:simd.Strip])
		}
		return nil
	})
}
