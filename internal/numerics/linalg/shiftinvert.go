package linalg

import (
	"context"

	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// inverse multiplies by margin·(pole·I − A)⁻¹. Eigenvalues of A that crowd just
// below the pole, as those of long chains and of grids do, lie far apart in it.
type inverse struct {
	solve *simd.Sparse
	// The next eigenvalue below the pole is thought to lie at least margin below it.
	pole, margin float64
	// above is the number of eigenvalues above the pole, which have all been found.
	above int
}

// inverter decides when a [subspace] iteration turns to an inverse, and where its pole lies.
type inverter struct {
	n       int
	entries []Entry
	factor  *factor
	refused float64 // the last budget for which no factor was found
}

const (
	// updateCycles is the cost of one multiplication in a factorisation.
	updateCycles = 4
	// An iteration on the inverse takes about inverseDegree products.
	inverseDegree = 20
	// A polynomial of less than slowDegree is cheaper than looking for a factor.
	slowDegree = 200
)

// degreeCost returns the cycles of one product of a block with an inverse whose
// factor has so many entries.
func (v *inverter) degreeCost(entries float64, k int) float64 {
	return subspaceCost(4*v.n, int(entries), k).degree
}

// improve returns an inverse that finds k eigenvalues sooner than the filter f, or
// nil. With f they would take the degree needed, at degreeCycles each.
func (v *inverter) improve(ctx context.Context, s *subspace, k int, f filter, needed, degreeCycles float64) *inverse {
	budget := needed * degreeCycles
	if v.factor == nil && needed > slowDegree && budget > 2*v.refused {
		v.refused = budget
		v.findFactor(k, budget)
	}
	// A new pole costs a factorisation, and is followed by a first filter anyway.
	if v.factor == nil || budget < updateCycles*v.factor.updates+firstDegree*degreeCycles {
		return nil
	}
	first := s.crowd(k)
	top, residual := s.values[first], s.residuals[first]
	// The margin keeps the block's vectors from growing at very different rates.
	const marginShare, leastMargin = 0.02, 1e-13
	margin := max(marginShare*(top-s.values[s.size-1]), leastMargin)
	// An eigenvalue lies within the residual of top, but the highest may lie farther.
	// The count of those above the pole tells, and the pole then moves up.
	for distance := 2 * residual; ctx.Err() == nil; distance = 8 * max(distance, margin) {
		pole := min(top+distance, 1) + margin
		if old := f.inverse; old != nil && pole-top > (old.pole-top)/4 && old.pole > top {
			return nil // it would be hardly nearer than the present one
		}
		if above := v.factor.at(ctx, pole, first); above <= first && (above == 0 || s.values[above-1] > pole) {
			margin = max(margin, pole-top-residual)
			return &inverse{v.factor.solver(margin), pole, margin, above}
		}
		if pole > 1 {
			break
		}
	}
	return nil
}

// findFactor looks for a factor that fits the memory and a budget of cycles.
func (v *inverter) findFactor(k int, budget float64) {
	bytes, err := limit.Bytes()
	o := minimumDegree(v.n, v.entries, func(entries, updates float64) bool {
		cycles := updateCycles*updates + inverseDegree*v.degreeCost(entries, k)
		return err == nil && cycles < budget && factorBytes*entries < bytes
	})
	if o != nil && limit.Memory(factorBytes*float64(len(o.below)), "a sparse factor", "ask for fewer") == nil {
		v.factor = newFactor(o, v.entries)
	}
}

// crowd returns the first of the values that the pole should lie just above. It
// passes over values that have been found, if a gap wider than the rest of the
// block sets them apart, as it does the eigenvalue of a hub.
func (s *subspace) crowd(k int) (first int) {
	last := s.values[s.size-1]
	for i := 1; i < k && s.residuals[i-1] <= s.target(i-1); i++ {
		if s.values[i-1]-s.values[i] > max(s.values[i]-last, 4*s.residuals[i]) {
			first = i
		}
	}
	return first
}
