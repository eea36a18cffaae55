package linalg

import (
	"context"

	"github.com/tnkit/tnkit/internal/system/limit"
)

// inverter decides when an iteration turns to an [inverse].
type inverter struct {
	matrix  *banded
	factor  *factor
	refused float64 // the last budget for which no factor was found
}

const (
	// A subspace iteration on the inverse takes about inverseDegree products.
	inverseDegree = 20
	// Fewer than slowProducts products with a strip are cheaper than looking for a factor.
	slowProducts = 600
)

// hasFactor reports whether there is a factor, and first looks for one if a polynomial
// would take many products. With so many solves, it must fit that polynomial's budget of
// cycles, and the memory.
func (v *inverter) hasFactor(products, budget float64, solves int) bool {
	if v.factor != nil || products < slowProducts || budget <= 2*v.refused {
		return v.factor != nil
	}
	v.refused = budget
	n := v.matrix.n
	bytes, err := limit.Bytes()
	o := minimumDegree(n, v.matrix.entries, func(size, updates float64) bool {
		cycles := factorCycles(size, updates) + float64(solves)*solveCycles(n, size)
		return err == nil && cycles < budget && factorBytes*size < bytes
	})
	if o != nil && limit.Memory(factorBytes*o.size, "a sparse factor", "ask for fewer") == nil {
		v.factor = newFactor(o, v.matrix.entries)
	}
	return v.factor != nil
}

// inverse returns the inverse for some eigenvalues that are spread over the given width, up to
// about end. It replaces the one before, and is of no use if more than most lie above its pole.
func (f *factor) inverse(ctx context.Context, end, width float64, most int) *inverse {
	pole := poleAbove(end, width)
	return &inverse{factor: f, pole: pole, margin: pole - min(end, 1), above: f.at(ctx, pole, most)}
}

// poleAbove adds a margin, which keeps the eigenvectors from growing at very different rates.
func poleAbove(end, width float64) float64 {
	const marginShare, leastMargin = 0.02, 1e-13
	return min(end, 1) + max(marginShare*width, leastMargin)
}

// inverseNear is [factor.inverse] for eigenvalues that are thought to end within doubt above
// top. If they end farther up, more eigenvalues lie above the pole than are known to, and it
// moves up. It returns old, which may be nil, if the new pole would be hardly nearer.
func (f *factor) inverseNear(
	ctx context.Context, top, doubt, width float64, old *inverse, known func(pole float64) int,
) *inverse {
	const worthwhile, retreat = 4, 4
	var tried *inverse
	for end := top + doubt; ctx.Err() == nil; end = top + retreat*(tried.pole-top) {
		pole := poleAbove(end, width)
		if tried != nil && tried.pole > 1 || old != nil && old.pole > top && worthwhile*(pole-top) > old.pole-top {
			break
		}
		if tried = f.inverse(ctx, end, width, known(pole)); tried.above <= known(pole) {
			tried.margin = max(tried.margin, pole-top-doubt/2)
			return tried
		}
	}
	if old != nil && tried != nil {
		f.at(ctx, old.pole, old.above)
	}
	return old
}

// improve returns an inverse with which a subspace iteration finds k eigenvalues sooner than
// with the filter f, or else that of f. With f they would take the degree needed, at
// degreeCycles each.
func (v *inverter) improve(ctx context.Context, s *subspace, k int, f filter, needed, degreeCycles float64) *inverse {
	budget, strips := needed*degreeCycles, s.size/8
	// A new pole costs a factorisation, and is followed by a first filter anyway.
	if !v.hasFactor(needed*float64(strips), budget, inverseDegree*strips) ||
		budget < v.factor.cycles(0)+firstDegree*degreeCycles {
		return f.inverse
	}
	first := s.crowd(k)
	top := s.values[first]
	found := func(pole float64) (above int) {
		for above < first && s.values[above] > pole {
			above++
		}
		return above
	}
	return v.factor.inverseNear(ctx, top, 2*s.residuals[first], top-s.values[s.size-1], f.inverse, found)
}

// crowd returns the first of the values that the pole should lie just above. It
// passes over values that have been found, if a gap wider than the rest of the
// block sets them apart, as it does the eigenvalue of a hub.
func (s *subspace) crowd(k int) (first int) {
	last := s.values[s.size-1]
	for i := 1; i < k && s.residuals[i-1] <= s.target(i-1, k); i++ {
		if s.values[i-1]-s.values[i] > max(s.values[i]-last, 4*s.residuals[i]) {
			first = i
		}
	}
	return first
}
