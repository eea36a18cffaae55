package linalg

import (
	"context"
	"math"
)

const (
	// The Krylov method is used for up to krylovValues eigenvalues.
	krylovValues = 40
	// From about plainRow entries a row and plainOrder rows, a product costs so much more than
	// the rest of a step that no transform pays. The method then gives up at mostPlainSteps.
	plainRow, plainOrder, mostPlainSteps = 60, 1500, 128
	// A transform takes about usualSteps for 19 eigenvalues, and is given up at mostSteps.
	usualSteps, mostSteps = 12, 40
)

// leastSteps returns the steps that k eigenvalues take even with a good transform.
func leastSteps(k int) int { return 6 + k/8 }

// krylovCost estimates the processor cycles that the Krylov method takes on a random graph.
func krylovCost(n, entries, k int, tolerance float64) float64 {
	// All the work on small matrices takes about looksPerDigit times the reductions of one look.
	const usualProducts, looksPerDigit = 120, 2.5
	return usualProducts*productCycles(n, entries) + usualSteps*stepCycles*float64(n) -
		looksPerDigit*math.Log10(tolerance)*lookCycles(leastSteps(k))
}

// largest fills out with the largest eigenvalues, or returns errNoConvergence. It iterates
// on the matrix itself if its rows are full. Otherwise a [survey] chooses a polynomial, or an
// inverse for the eigenvalues that crowd and then a polynomial for any above those.
func (s *krylov) largest(ctx context.Context, out []float64, n int, entries []Entry, tolerance float64) error {
	if err := s.reset(n, entries, tolerance); err != nil {
		return err
	}
	if n >= plainOrder && len(entries) >= plainRow*n {
		// At the edge of a random matrix's spectrum the gaps fall as n^(−2/3). The steps grow
		// as one over their root, and come to about this many for a tolerance of 1e-5.
		least := min(int(4.4*math.Cbrt(float64(n))), mostPlainSteps*3/4)
		s.restart()
		return s.finish(ctx, out, identity(&s.matrix), least, mostPlainSteps)
	}
	v := inverter{matrix: &s.matrix}
	u, err := s.survey(ctx, len(out), &v)
	if err != nil {
		return err
	}
	// Most of the eigenvalues that a node stands for may lie below it, so the cut does too.
	// Both distances are shares of the nodes' spacing.
	const cutDepth, wantedHeight = 0.2, 0.4
	cut, height := u.nodes[u.at].value-cutDepth*u.spacing(), wantedHeight*u.spacing()
	if u.inverse != nil {
		inv, err := s.approach(ctx, u.inverse)
		if err != nil {
			return err
		}
		below := out[inv.above:]
		if err := s.finish(ctx, below, inv, leastSteps(len(below)), mostSteps); err != nil || inv.above == 0 {
			return err
		}
		// Those above the pole stand apart from the crowd, so a polynomial finds them.
		out, cut, height = out[:inv.above], inv.pole, u.nodes[u.at-1].value-inv.pole
	}
	p, ok := u.polynomial(&s.matrix, cut, height)
	if !ok {
		return errNoConvergence
	}
	s.restart()
	return s.finish(ctx, out, p, leastSteps(len(out)), mostSteps)
}

// approach moves the pole of an inverse nearer to the eigenvalues below it, for as long as
// a few steps show them to be crowded. The basis is left with those steps of the last inverse.
func (s *krylov) approach(ctx context.Context, inv *inverse) (*inverse, error) {
	// With the eighth value at this share of the first, a new pole costs less than it saves.
	const trialSteps, crowded = 3, 0.6
	for {
		s.restart()
		r, err := s.advance(ctx, inv, trialSteps, 8)
		if err != nil || !(r.values[7] > crowded*r.values[0]) {
			return inv, err
		}
		top := inv.eigenvalue(r.values[0])
		doubt, width := inv.eigenvalue(r.values[0]+r.residuals[0])-top, top-inv.eigenvalue(r.values[7])
		sameAbove := func(float64) int { return inv.above }
		nearer := inv.factor.inverseNear(ctx, top, doubt, width, inv, sameAbove)
		if nearer == inv {
			return inv, nil
		}
		inv = nearer
	}
}
