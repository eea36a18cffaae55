package gram

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

const (
	// screenAbove is the smaller side of H from which a rough look saves time.
	screenAbove = 1200
	// ScreenCount is about the most directions that Keep may want of a rough basis.
	ScreenCount = 32
)

// screen returns the rough directions that Keep wants. It is not sure of them if
// H is of exactly low rank, which the usual search resolves quickly and in full.
func (e embedding) screen(ctx context.Context) (b *Basis, sure bool, err error) {
	keep := 0
	for _, k := range []int{8, ScreenCount + 8} {
		var scale float64
		if b, scale, err = e.squared(ctx, roughly, k); err != nil || b.above(usable*scale) < k {
			return nil, false, err
		}
		b.Screened = true
		if keep = e.Keep(b); keep <= k/2 {
			break
		}
	}
	if keep >= ScreenCount {
		const probes = 200
		c, image := gaussian(e.used, probes), mat.NewDense(e.used, probes, nil)
		e.operator(image, c)
		values, _, err := linalg.SymEigen(ctx, linalg.Mul(c.T(), image), 0)
		if err != nil || values[probes-1] < gramFloor*values[0] {
			return nil, false, err
		}
	}
	return b.Head(keep), true, nil
}

// krylov estimates k leading eigenpairs of H·Hᵀ from a few blocks of products.
// Those that stand clear of the rest are accurate, and the others are too low.
func (e embedding) krylov(ctx context.Context, k int) ([]float64, *mat.Dense, error) {
	const blocks = 7
	basis, images := mat.NewDense(e.used, blocks*k, nil), mat.NewDense(e.used, blocks*k, nil)
	block := gaussian(e.used, k)
search:
	for lo := 0; lo < blocks*k; lo += k {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		before := mat.Norm(block, 2)
		for pass := range 3 { // the first pass may leave only rounding errors, which need two more
			if lo > 0 {
				earlier := Columns(basis, 0, lo)
				linalg.MulAdd(block, -1, earlier, linalg.Mul(earlier.T(), block))
			}
			if pass == 0 && mat.Norm(block, 2) < 1e-12*before { // H has no more directions
				basis, images = Columns(basis, 0, lo), Columns(images, 0, lo)
				break search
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
