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
