package dmd

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// negligible is the power of an eigenvalue from which later powers count as zero,
// which keeps the arithmetic clear of slow subnormal numbers.
const negligible = 1e-100

// trend reports whether a mode stands for a steady drift: an affine rule with
// λ = 1 adds the same at every step.
func (r *Result) trend(mode Mode) bool {
	return r.Options.Centering == Affine && mode.width() == 1 && math.Abs(real(mode.Eigenvalue)-1) < unitTolerance
}

// powers returns λᵗ in real form for the snapshots first to end, scaled so that none
// overflows in the record. For a trend it is t.
func (r *Result) powers(first, end int) *mat.Dense {
	powers := mat.NewDense(end-first, r.Rank(), nil)
	for _, mode := range r.Modes {
		// The powers are followed from the side on which they are larger.
		t, step, factor, exponent := first, 1, mode.Eigenvalue, first
		if cmplx.Abs(factor) > 1 {
			t, step, factor, exponent = end-1, -1, 1/factor, r.Len()-end
		}
		z, trend := cmplx.Pow(factor, complex(float64(exponent), 0)), r.trend(mode)
		for ; t >= first && t < end && abs2(z) > negligible*negligible; t, z = t+step, z*factor {
			if mode.set(powers.RawRowView(t-first), z); trend {
				powers.Set(t-first, mode.column, float64(t))
			}
		}
	}
	return powers
}

// powerProducts returns Pᵀ·P and wᵀ·P, where P has the powers for all snapshots. An
// affine fit has a free constant, so its powers lose their mean as the snapshots have.
func (r *Result) powerProducts(w *gram.Runs) (mutual, overlap *mat.Dense) {
	const block = 4096 // rows of P that are held at a time
	m, rank := r.Len(), r.Rank()
	mean := make([]float64, rank)
	for first := 0; first < m && r.Options.Centering == Affine; first += block {
		n := min(block, m-first)
		floats.AddScaled(mean, float64(n)/float64(m), gram.Centre(r.powers(first, first+n), n))
	}
	mutual, overlap = mat.NewDense(rank, rank, nil), mat.NewDense(rank, rank, nil)
	for first := 0; first < m; first += block {
		powers := r.powers(first, min(first+block, m))
		n, _ := powers.Dims()
		for t := range n {
			linalg.Axpy(powers.RawRowView(t), -1, mean)
		}
		linalg.MulAdd(mutual, 1, powers.T(), powers)
		overlap.Add(overlap, w.Rows(first, first+n).Inner(gram.EveryRow(powers)))
	}
	return mutual, overlap
}

// dynamics returns the coefficient of each shape at each snapshot, or nil at rank 0.
func (r *Result) dynamics() *mat.Dense {
	if r.rule == nil {
		return nil
	}
	path := r.powers(0, r.Len())
	if r.Options.Centering == Affine {
		gram.Centre(path, r.Len())
	}
	for t := range r.Len() {
		row := path.RawRowView(t)
		for _, mode := range r.Modes {
			mode.set(row, cmplx.Conj(mode.factor*mode.at(row))) // Re(φ·z) = Re φ·Re z − Im φ·Im z
		}
	}
	return path
}
