package gram

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/limit"
)

const (
	// A rough look saves time if both sides of H exceed screenSide. It saves memory if
	// H has over screenRows rows, since every direction has a score for each.
	screenSide, screenRows = 1200, 20_000
	// ScreenCount is about the most directions that Keep may want of a rough basis.
	ScreenCount = 32
	// screenSpare is how many more are found, for Keep to see what follows them. A
	// first look finds only so many.
	screenSpare = 8
	// lowRank is the rank below which data without noise are resolved in full.
	lowRank = 200
)

// large reports whether H is worth a rough look.
func (e embedding) large() bool {
	return min(e.used, e.width) > screenSide || e.used > screenRows && e.width > lowRank
}

// screen returns the rough directions that Keep wants. It is not sure of them if
// H is of exactly low rank, which the usual search resolves quickly and in full.
func (e embedding) screen(ctx context.Context) (b *Basis, sure bool, err error) {
	keep := 0
	for _, k := range []int{screenSpare, ScreenCount + screenSpare} {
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
		if low, err := e.hasLowRank(ctx); low || err != nil {
			return nil, false, err
		}
	}
	return b.Head(keep), true, nil
}

// hasLowRank reports whether H·Hᵀ is singular on lowRank random vectors.
func (e embedding) hasLowRank(ctx context.Context) (bool, error) {
	const batch = lowRank / 5 // the images are made so many at a time
	op := e.short()
	n := op.order()
	if err := limit.Memory(8*float64(n)*(lowRank+2*batch), "the test of the rank", "set a rank"); err != nil {
		return false, err
	}
	probes, images, projected := gaussian(n, lowRank), mat.NewDense(n, batch, nil), mat.NewDense(lowRank, lowRank, nil)
	for lo := 0; lo < lowRank; lo += batch {
		op.apply(images, Columns(probes, lo, lo+batch))
		linalg.MulAdd(Columns(projected, lo, lo+batch), 1, probes.T(), images)
	}
	values, _, err := linalg.SymEigen(ctx, projected, 0)
	return err == nil && values[lowRank-1] < gramFloor*values[0], err
}
