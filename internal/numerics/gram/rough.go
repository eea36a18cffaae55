package gram

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// krylovBlocks is the number of blocks of products in a rough decomposition.
const krylovBlocks = 7

// Rough estimates up to k leading eigenvalues of Y·Yᵀ, with the eigenvectors as
// columns, in a fixed number of passes over the data. Those that stand clear of
// the rest are accurate, and the others are somewhat too low. It may run beside
// other calls of itself and of [Data.RoughShifted].
func (d *Data) Rough(ctx context.Context, k int) (values []float64, vectors *mat.Dense, err error) {
	width := (k + simd.PanelWidth - 1) / simd.PanelWidth * simd.PanelWidth
	s, ok := d.layout.(sparse)
	if !ok {
		return krylov(ctx, d.operator, d.rows, width, k)
	}
	o := s.outerSum(nil)
	if values, vectors, err = krylov(ctx, o.apply, len(o.length), width, k); err != nil {
		return nil, nil, err
	}
	return values, o.expanded(vectors), nil
}

// Shiftable reports whether [Data.RoughShifted] takes shifts, as it does for a
// sparse network.
func (d *Data) Shiftable() bool {
	_, ok := d.layout.(sparse)
	return ok
}

// RoughShifted is a cheaper [Data.Rough] that gives k eigenvalues alone. Unless
// shifts is nil, it first moves the series of link j forward circularly by shifts[j].
func (d *Data) RoughShifted(ctx context.Context, shifts []int32, k int) ([]float64, error) {
	op, n := d.operator, d.rows
	if s, ok := d.layout.(sparse); ok {
		o := s.outerSum(shifts)
		op, n = o.apply, len(o.length)
	}
	values, _, err := krylov(ctx, op, n, simd.PanelWidth, k)
	return append(values, make([]float64, k-len(values))...), err
}

func (d *Data) operator(dst, src *mat.Dense) { dst.Copy(d.square(src)) }

// krylov estimates up to k leading eigenpairs of an operator of order n by the
// Rayleigh–Ritz method, on a block Krylov space with blocks of the given width.
func krylov(ctx context.Context, op linalg.Operator, n, width, k int) ([]float64, *mat.Dense, error) {
	// The Krylov space is exhausted when a block shrinks to this share of its length.
	const exhausted = 1e-12
	size := krylovBlocks * width
	if n <= size {
		return linalg.Leading(ctx, op, n, min(k, n))
	}
	what := fmt.Sprintf("the search for %d modes of %d snapshots", k, n)
	if err := limit.Memory(8*float64(n)*float64(size+6*width), what, "use wider bins"); err != nil {
		return nil, nil, err
	}
	basis, projected := mat.NewDense(n, size, nil), mat.NewDense(size, size, nil)
	block, _ := linalg.QR(gaussian(n, width))
	used := 0
	for {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		Columns(basis, used, used+width).Copy(block)
		used += width
		image, earlier := mat.NewDense(n, width, nil), Columns(basis, 0, used)
		op(image, block)
		overlap := linalg.Mul(earlier.T(), image)
		Rows(projected, used-width, used).Copy(overlap.T())
		if used == size {
			break
		}
		before := mat.Norm(image, 2)
		linalg.MulAdd(image, -1, earlier, overlap)
		if mat.Norm(image, 2) <= exhausted*before {
			break
		}
		block = orthonormalised(image, earlier)
	}
	values, vectors, err := linalg.SymLeading(ctx, Columns(Rows(projected, 0, used), 0, used), min(k, used))
	if err != nil {
		return nil, nil, err
	}
	return values, linalg.Mul(Columns(basis, 0, used), vectors), nil
}

// orthonormalised returns an orthonormal basis of a block that has been projected
// off the earlier columns once. Directions of the block that were only rounding
// errors are far from orthogonal to those columns, and need up to two more passes.
func orthonormalised(block, earlier *mat.Dense) *mat.Dense {
	const negligible = 1e-8 // the lengths change by its square
	block, _ = linalg.QR(block)
	for range 2 {
		overlap := linalg.Mul(earlier.T(), block)
		linalg.MulAdd(block, -1, earlier, overlap)
		if mat.Norm(overlap, 2) < negligible {
			break
		}
		block, _ = linalg.QR(block)
	}
	return block
}
