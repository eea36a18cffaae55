package gram

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// A rough decomposition ends after mostBlocks blocks of products, or when one block
// has raised no eigenvalue by more than the share settled.
const mostBlocks, settled = 10, 0.04

// Rough estimates up to k leading eigenvalues of Y·Yᵀ, with the eigenvectors as
// columns, in a few passes over the data. Those that stand clear of the rest are
// accurate, and the others are a few percent too low.
func (d *Data) Rough(ctx context.Context, k int) (values []float64, vectors *mat.Dense, err error) {
	values, runs, err := rough(ctx, d.whole().short(), wholePanels(k), k)
	if err != nil {
		return nil, nil, err
	}
	return values, runs.Dense(), nil
}

// whole returns Y itself as an embedding.
func (d *Data) whole() embedding {
	return embedding{Data: d, all: d.rows, used: d.rows, width: d.links}
}

func rough(ctx context.Context, op short, width, k int) ([]float64, *Runs, error) {
	values, vectors, err := krylov(ctx, op.apply, op.order(), width, k, true)
	if err != nil {
		return nil, nil, err
	}
	return values, op.expanded(vectors), nil
}

// RoughValues is a cheaper [Data.Rough] that gives the eigenvalues alone.
func (d *Data) RoughValues(ctx context.Context, k int) ([]float64, error) {
	return roughValues(ctx, d.whole().short(), k)
}

// IsSparse reports whether the snapshots are stored as lists of links.
func (d *Data) IsSparse() bool {
	_, ok := d.layout.(*sparse)
	return ok
}

// ShiftedValues is [Data.RoughValues] of a sparse network after the series of each link j
// is moved forward circularly by shifts[j]. Calls may run side by side.
func (d *Data) ShiftedValues(ctx context.Context, shifts []int32, k int) ([]float64, error) {
	s := d.layout.(*sparse)
	return roughValues(ctx, s.outerSum(s.shiftedTimes(shifts), 0, d.rows, d.mean != nil), k)
}

func roughValues(ctx context.Context, op short, k int) ([]float64, error) {
	values, _, err := krylov(ctx, op.apply, op.order(), simd.PanelWidth, k, false)
	return values, err
}

func wholePanels(k int) int { return (k + simd.PanelWidth - 1) / simd.PanelWidth * simd.PanelWidth }

// krylov estimates up to k leading eigenvalues of an operator of order n, and their vectors
// if asked, by the Rayleigh–Ritz method on a Krylov space with blocks of the given width.
func krylov(ctx context.Context, op linalg.Operator, n, width, k int, withVectors bool) ([]float64, *mat.Dense, error) {
	// The Krylov space is exhausted when a block shrinks to this share of its length.
	const exhausted = 1e-12
	size := mostBlocks * width
	if n <= size {
		return linalg.Leading(ctx, op, n, min(k, n))
	}
	what := fmt.Sprintf("the search for %d modes of %d snapshots", k, n)
	if err := limit.Memory(8*float64(n)*float64(size+6*width), what, "use wider bins"); err != nil {
		return nil, nil, err
	}
	var basis []*mat.Dense
	var earlier []float64
	projected := mat.NewDense(size, size, nil)
	for block, _ := linalg.QR(gaussian(n, width)); ; {
		basis = append(basis, block)
		used, image := len(basis)*width, mat.NewDense(n, width, nil)
		op(image, block)
		before := frobenius(image)
		// By Lanczos's three-term recurrence, the image of a block is orthogonal to all blocks
		// of the basis but the last two, up to rounding errors.
		for b := max(0, len(basis)-2); b < len(basis); b++ {
			Columns(Rows(projected, used-width, used), b*width, (b+1)*width).Copy(projectOff(image, basis[b]).T())
		}
		small := Columns(Rows(projected, 0, used), 0, used)
		values, _, err := linalg.SymEigen(ctx, small, 0)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		values = values[:min(k, used)]
		hasSettled := slices.EqualFunc(values, earlier, func(now, then float64) bool { return now-then <= settled*now })
		if !hasSettled && used < size && frobenius(image) > exhausted*before {
			block, earlier = orthonormalised(image, basis), values
			continue
		}
		if !withVectors {
			return values, nil, nil
		}
		return ritzPairs(ctx, small, basis, len(values))
	}
}

// ritzPairs returns k eigenpairs of an operator from its projection on a basis.
func ritzPairs(ctx context.Context, projected *mat.Dense, basis []*mat.Dense, k int) ([]float64, *mat.Dense, error) {
	values, short, err := linalg.SymLeading(ctx, projected, k)
	if err != nil {
		return nil, nil, err
	}
	n, width := basis[0].Dims()
	vectors := mat.NewDense(n, k, nil)
	for b, block := range basis {
		linalg.MulAdd(vectors, 1, block, Rows(short, b*width, (b+1)*width))
	}
	return values, vectors, nil
}

// frobenius returns the Frobenius norm of a matrix whose rows lie end to end.
func frobenius(a *mat.Dense) float64 { return linalg.Norm(a.RawMatrix().Data) }

// projectOff removes from x its part along the orthonormal columns of q, and returns
// the coefficients of that part.
func projectOff(x, q *mat.Dense) *mat.Dense {
	overlap := linalg.Mul(q.T(), x)
	linalg.MulAdd(x, -1, q, overlap)
	return overlap
}

// orthonormalised returns an orthonormal basis of a block that is orthogonal to the
// earlier blocks but for rounding. Directions of the block that were only rounding
// errors are far from orthogonal to those, and need up to two more passes.
func orthonormalised(block *mat.Dense, earlier []*mat.Dense) *mat.Dense {
	const negligible = 1e-8 // the lengths change by its square
	block, _ = linalg.QR(block)
	for range 2 {
		largest := 0.0
		for _, q := range earlier {
			largest = max(largest, frobenius(projectOff(block, q)))
		}
		if largest < negligible {
			break
		}
		block, _ = linalg.QR(block)
	}
	return block
}
