package linalg

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// Operator sets dst, which arrives zeroed, to A·src. Both are n × b, with their
// rows end to end.
type Operator func(dst, src *mat.Dense)

// Leading returns the k largest eigenpairs of a symmetric n × n operator, with
// their multiplicities. Each residual is below 1e-10 of its eigenvalue or 1e-14
// of the norm.
func Leading(ctx context.Context, op Operator, n, k int) (values []float64, vectors *mat.Dense, err error) {
	const remedy = "ask for fewer modes"
	if n > 2*basisSize(k) {
		bytes := 16 * float64(n) * float64(basisSize(k)) // the basis, and its product with the Ritz vectors
		if err := limit.Memory(bytes, "the search for the leading modes", remedy); err != nil {
			return nil, nil, err
		}
		// Up to the order direct, an iteration that is slow gives way to the whole
		// matrix. A larger one may take mostSteps.
		const direct, mostSteps = 4000, 20_000
		iterate := func(b int) ([]float64, *mat.Dense, error) {
			if n <= direct {
				return lanczos(ctx, op, n, k, b, n)
			}
			return lanczos(ctx, op, n, k, b, mostSteps*b)
		}
		values, vectors, err = iterate(narrowBlock)
		incomplete := err == nil && mayHideCopies(values)
		widerMayConverge := errors.Is(err, errNoConvergence) && n > direct && k > narrowBlock
		if incomplete || widerMayConverge {
			values, vectors, err = iterate(blockSize(k))
		}
		if n > direct || !errors.Is(err, errNoConvergence) {
			return values, vectors, err
		}
	}
	if err := limit.Memory(32*float64(n)*float64(n), "the eigenvectors", remedy); err != nil {
		return nil, nil, err
	}
	a := mat.NewDense(n, n, nil)
	for _, part := range split(n, ceilDiv(n, 96), 8) {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		units, image := mat.NewDense(n, part.n, nil), mat.NewDense(n, part.n, nil)
		for j := range part.n {
			units.Set(part.first+j, j, 1)
		}
		op(image, units)
		view(a, 0, n, part.first, part.first+part.n).Copy(image)
	}
	return symEigen(ctx, a, k, k)
}

// blockSize is at least k, because such a block finds every copy of a repeated eigenvalue that
// belongs among the first k.
func blockSize(k int) int { return roundUp(max(k, 1), 8) }

// basisSize is the number of vectors between restarts: five blocks, or about 128 if that is more.
func basisSize(k int) int { return blockSize(k) * max(5, 128/blockSize(k)) }

// narrowBlock is the block of a first attempt. Where eigenvalues lie close together, the
// number of steps hardly falls with a wider block, and each step costs more.
const narrowBlock = 8

// mayHideCopies reports whether a narrow block has found some eigenvalue as often as it
// can, and then lower ones, whose places further copies might take.
func mayHideCopies(values []float64) bool {
	const ofValue, ofNorm = 1e-6, 1e-13 // above the residuals at which the iteration stops
	lowest, rounding := values[len(values)-1], ofNorm*math.Abs(values[0])
	for i := range len(values) - narrowBlock {
		first, last := values[i], values[i+narrowBlock-1]
		if first-last <= max(ofValue*math.Abs(first), rounding) && last-lowest > rounding {
			return true
		}
	}
	return false
}

// lanczos is the block Lanczos method with full reorthogonalisation and thick
// restarts, on blocks of b vectors. It gives up once it has applied op to budget vectors.
func lanczos(ctx context.Context, op Operator, n, k, b, budget int) ([]float64, *mat.Dense, error) {
	most, random := basisSize(k), rng.New(0, 0)
	basis := mat.NewDense(n, most|8, simd.Floats(n*(most|8))) // rows a power of two apart would clash in the cache
	projected, image := mat.NewDense(most, most, nil), mat.NewDense(n, b, nil)
	fillRandom(random, image.RawMatrix().Data)
	block, _ := QR(image)
	coupled := 0 // the image of a block has only rounding errors along the basis before this column
	for size, applied := b, b; applied <= budget; size, applied = size+b, applied+b {
		view(basis, 0, n, size-b, size).Copy(block)
		image.Zero()
		op(image, block)
		used := view(basis, 0, n, 0, size)
		view(projected, size-b, size, coupled, size).Copy(project(image, view(basis, 0, n, coupled, size)).T())
		coupled = size - b
		var coupling *mat.Dense
		block, coupling = QR(image)

		// Past the first restart, convergence is slow enough to look only at restarts.
		if size == most || applied < most && size%blockSize(k) == 0 {
			keep := k
			if size == most {
				keep = most / b / 2 * b
			}
			values, ritz, err := SymEigen(ctx, view(projected, 0, size, 0, size), keep)
			if err != nil {
				return nil, nil, err
			}
			if converged(values, Mul(coupling, view(ritz, size-b, size, 0, k))) {
				return values[:k], Mul(used, view(ritz, 0, size, 0, k)), nil
			}
			if size == most {
				size, coupled = keep, 0
				view(basis, 0, n, 0, size).Copy(Mul(used, ritz))
				projected.Zero()
				for i, value := range values[:size] {
					projected.Set(i, i, value)
				}
			}
		}
		block = extend(view(basis, 0, n, 0, size), block, random)
	}
	return nil, nil, errNoConvergence
}

// converged reports whether every column of residuals is small for its value.
func converged(values []float64, residuals *mat.Dense) bool {
	const ofValue, ofNorm = 1e-10, 1e-14
	norm := max(values[0], -values[len(values)-1])
	for j := range residuals.RawMatrix().Cols {
		if floats.Norm(mat.Col(nil, j, residuals), 2) > max(ofValue*math.Abs(values[j]), ofNorm*norm) {
			return false
		}
	}
	return true
}

func fillRandom(r *rand.Rand, x []float64) {
	for i := range x {
		x[i] = float64(int64(r.Uint64())) * 0x1p-63
	}
}

// project removes from x its part along the orthonormal columns of basis, and
// returns the coefficients of that part.
func project(x, basis *mat.Dense) *mat.Dense {
	c := Mul(basis.T(), x)
	MulAdd(x, -1, basis, c)
	return c
}

// extend makes the orthonormal block orthogonal to basis as well. Directions
// that lie within the basis are replaced with random ones.
func extend(basis, block *mat.Dense, random *rand.Rand) *mat.Dense {
	// Projecting changes the block's lengths by the square of its overlap with the
	// basis. Below negligible that is rounding error, and below mild one QR repairs it.
	// A direction with less than vanished of its length left lay within the basis.
	const negligible, mild, vanished = 1e-8, 0.5, 1e-12
	for {
		overlap := mat.Norm(project(block, basis), 2)
		if !(overlap > negligible) {
			return block
		}
		q, r := QR(block)
		block = q
		if overlap < mild {
			return block
		}
		n, b := block.Dims()
		for j := range b {
			if math.Abs(r.At(j, j)) < vanished {
				column := make([]float64, n)
				fillRandom(random, column)
				block.SetCol(j, column)
			}
		}
	}
}
