package linalg

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// survey is an estimate of where the wanted eigenvalues of a matrix lie, from which the
// Krylov method chooses its transform.
type survey struct {
	// nodes are those of the quadrature of a [density], descending, and not those of a graph.
	nodes []node
	// at is the first node above which lie the wanted eigenvalues and eight more.
	at int
	// inverse is nil unless they crowd so that it is cheaper than a polynomial.
	inverse *inverse
}

// spacing returns the distance from that node to the next.
func (u survey) spacing() float64 { return u.nodes[u.at].value - u.nodes[u.at+1].value }

const (
	// The density is first estimated in firstDensitySteps, and then in densityGrowth times
	// as many each time, up to mostDensitySteps.
	firstDensitySteps, densityGrowth, mostDensitySteps = 12, 1.5, 1000
	// The number of eigenvalues that must lie above a node is multiplied by countSafety. The
	// excess is the number above node at, divided by that. A survey is fine enough if the excess
	// is below mostExcess for the first node, below twice that for the second, and so on.
	countSafety, mostExcess = 1.3, 2.5
	// On grids, a polynomial takes about productsPerStep products for each step of a survey
	// that is fine enough, and such a step costs as much as stepProducts products.
	productsPerStep, stepProducts = 15, 2
	// A survey goes on for up to this share of the cost of the inverse before it takes that,
	// since eigenvalues that seem crowded may thin out at the very end.
	patience = 0.3
)

// survey refines an estimate of the density of eigenvalues until it shows where to cut a
// polynomial for the k largest, or where to put the pole of an inverse.
func (s *krylov) survey(ctx context.Context, k int, v *inverter) (survey, error) {
	copy(s.rest, s.basis[0])
	d, product := newDensity(&s.matrix, s.rest, s.spare), productCycles(s.matrix.n, len(s.matrix.entries))
	wanted, lastAt, lastExcess := countSafety*float64(k+8), -1, 0.0
	for steps := float64(firstDensitySteps); steps <= mostDensitySteps; steps *= densityGrowth {
		u := survey{nodes: d.refine(ctx, int(steps))}
		u.at = slices.IndexFunc(u.nodes, func(x node) bool { return x.above >= wanted })
		if u.at < 0 || u.at+1 == len(u.nodes) || len(u.nodes) < int(steps) {
			break
		}
		excess := u.nodes[u.at].above / wanted
		if u.at == lastAt && u.endsSharply() {
			// The excess falls as a power of the steps: the first on a chain, the second on a grid.
			power := max(1, math.Log(lastExcess/excess)/math.Log(densityGrowth))
			products := productsPerStep * steps * math.Pow(excess, 1/power)
			if v.hasFactor(products, products*product, usualSteps) &&
				densityGrowth*steps*stepProducts*product > patience*v.factor.cycles(usualSteps) {
				u.inverse = u.firstInverse(ctx, k, v)
			}
		}
		if u.inverse != nil || excess < mostExcess*float64(1+u.at) {
			return u, nil
		}
		lastAt, lastExcess = u.at, excess
	}
	return survey{}, cmp.Or(ctx.Err(), errNoConvergence)
}

// endsSharply reports whether there is room for a pole just above the node: it is the
// first, or those before it stand apart, as the eigenvalue of a hub does.
func (u survey) endsSharply() bool {
	const apart = 4 // spacings
	return u.at == 0 || u.nodes[u.at-1].value-u.nodes[u.at].value > apart*u.spacing()
}

// firstInverse returns the inverse with a pole just above the node, or nil if more
// eigenvalues lie above that than stand apart.
func (u survey) firstInverse(ctx context.Context, k int, v *inverter) *inverse {
	crowd, apart := u.nodes[u.at], 0
	if u.at > 0 {
		apart = k - 1
	}
	// The crowd ends within half a spacing of its first node.
	width := u.spacing() * min(1, float64(k)/crowd.weight)
	inv := v.factor.inverse(ctx, crowd.value+u.spacing()/2, width, apart)
	if inv.above > apart || inv.above > 0 && inv.pole > u.nodes[u.at-1].value {
		return nil
	}
	return inv
}

// polynomial returns the polynomial with the given cut, for eigenvalues that lie about
// the given height above it. It reports false if they lie too near the cut for any.
func (u survey) polynomial(matrix *banded, cut, height float64) (_ polynomial, ok bool) {
	const (
		// The lowest node lies within about a hundredth of the spectrum's width from its end.
		floorMargin = 0.02
		// More growth than usefulGrowth saved no time on random graphs and grids. More than
		// mostGrowth at the top would cost the other values too many digits.
		usefulGrowth, mostGrowth = 100, 1e4
		// The degree usually comes to twice the number of nodes. Far more means that two nodes
		// lie in one tight cluster, as that of many weakly joined communities.
		mostPerNode = 20
	)
	top, bottom := u.nodes[0].value, u.nodes[len(u.nodes)-1].value
	p := polynomial{matrix: matrix, floor: max(-1, bottom-floorMargin*(top-bottom)), cut: cut}
	degree := min(math.Log(usefulGrowth)/p.rate(cut+height), math.Log(mostGrowth)/p.rate(max(top, cut+height)))
	p.degree = int(degree) | 1
	return p, degree <= mostPerNode*float64(len(u.nodes))
}
