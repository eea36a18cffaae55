package gram

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/linalg"
)

// screenAbove is the smaller side of H from which a rough look saves time.
const screenAbove = 1200

// screen returns the rough directions that Keep wants. It is sure of their
// number if it found a few more, and those were not rounding errors.
func (e embedding) screen(ctx context.Context) (b *Basis, sure bool, err error) {
	for _, k := range []int{8, 24} {
		var scale float64
		if b, scale, err = e.squared(ctx, roughly, k); err != nil || b.above(usable*scale) < k {
			return nil, false, err
		}
		if keep := e.Keep(b); keep <= k-2 {
			return b.Head(keep), true, nil
		}
	}
	return nil, false, nil
}

// krylov estimates k leading eigenpairs of H·Hᵀ from a few blocks of products.
// Those that stand clear of the rest are accurate, and the others are too low.
func (e embedding) krylov(ctx context.Context, k int) ([]float64, *mat.Dense, error) {
	const blocks = 7
	basis, images := mat.NewDense(e.used, blocks*k, nil), mat.NewDense(e.used, blocks*k, nil)
	block := gaussian(e.used, k)
	for lo := 0; lo < blocks*k; lo += k {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		for range 3 { // the first pass may leave only rounding errors, which need two more
			if lo > 0 {
				earlier := Columns(basis, 0, lo)
				linalg.MulAdd(block, -1, earlier, linalg.Mul(earlier.T(), block))
			}
			block, _ = linalg.QR(block)
		}
		Columns(basis, lo, lo+k).Copy(block)
		e.operator(block, block)
		Columns(images, lo, lo+k).Copy(block)
	}
	values, vectors, err := linalg.SymLeading(ctx, linalg.Mul(basis.T(), images), k)
	if err != nil {
		return nil, nil, err
	}
	return values, linalg.Mul(basis, vectors), nil
}
