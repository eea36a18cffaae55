package pencil

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

// The settings of Laguerre's method. It converges cubically, so a root is exact
// to rounding after a step as small as laguerreTolerance.
const (
	laguerreStart     = 1.002 // just above every cos ω
	laguerreSteps     = 40
	laguerreTolerance = 1e-10
	// realRoot is the largest imaginary part that is taken for rounding.
	realRoot = 1e-11
)

// Solve extends p.Roots to about count eigenvalues of F, those nearest to 1, or
// else to all of them.
func (p *Pencil) Solve(count int) error {
	r := p.Rank
	for p.wave && 2*count <= r {
		if len(p.Roots) >= count {
			return nil
		}
		root, found := p.nextRoot()
		if !found {
			break
		}
		if math.Abs(imag(root)) < realRoot {
			p.Roots = append(p.Roots, complex(real(root), 0))
		} else {
			p.Roots = append(p.Roots, root, cmplx.Conj(root))
		}
	}
	h, re, im := p.windows[:r*r], p.work[:r], p.work[r:2*r]
	copy(h, p.f)
	if r > 0 && (gonum.Implementation{}).Dlahqr(false, false, r, 0, r-1, h, r, re, im, 0, 0, nil, 1) != 0 {
		return dense.ErrEigenvalues
	}
	p.Roots = p.Roots[:0]
	for i := range r {
		p.Roots = append(p.Roots, complex(re[i], im[i]))
	}
	return nil
}

// nextRoot runs Laguerre's method from just above 1 on the characteristic
// polynomial of a wave's F, with the known roots divided out. It takes O(r) steps
// of work where all eigenvalues take O(r³).
func (p *Pencil) nextRoot() (root complex128, found bool) {
	degree := complex(float64(p.Rank-len(p.Roots)), 0)
	z := complex(laguerreStart, 0)
	for range laguerreSteps {
		value, slope, curvature := p.characteristic(z)
		if value == 0 {
			return z, true
		}
		inverse := reciprocal(value)
		g := slope * inverse
		h := g*g - curvature*inverse
		for _, known := range p.Roots {
			pull := reciprocal(z - known)
			g, h = g-pull, h-pull*pull
		}
		spread := cmplx.Sqrt((degree - 1) * (degree*h - g*g))
		if real(g*cmplx.Conj(spread)) < 0 {
			spread = -spread
		}
		step := degree * reciprocal(g+spread)
		z -= step
		if math.Abs(real(step))+math.Abs(imag(step)) < laguerreTolerance {
			return z, true
		}
	}
	return z, false
}

// characteristic returns det(2z − 2F) and its first two derivatives. A wave's F
// is tridiagonal but for its first row, so the determinant is a sum of trailing
// minors, and those obey a recurrence of three terms. The factor 2 keeps them
// near 1.
func (p *Pencil) characteristic(z complex128) (value, slope, curvature complex128) {
	r := p.Rank
	times := func(a float64, z complex128) complex128 { return complex(a*real(z), a*imag(z)) }
	var q, dq, ddq, older, dOlder, ddOlder complex128 = 1, 0, 0, 0, 0, 0
	coupling := 0.0
	for i := r - 1; i > 0; i-- {
		top, below := 2*p.f[i], 2*p.f[i*r+i-1]
		value = times(below, value-times(top, q))
		slope = times(below, slope-times(top, dq))
		curvature = times(below, curvature-times(top, ddq))
		x := times(2, z-complex(p.f[i*r+i], 0))
		ddq, ddOlder = x*ddq+times(4, dq)-times(coupling, ddOlder), ddq
		dq, dOlder = x*dq+times(2, q)-times(coupling, dOlder), dq
		q, older = x*q-times(coupling, older), q
		coupling = below * below
	}
	x := times(2, z-complex(p.f[0], 0))
	return value + x*q, slope + x*dq + times(2, q), curvature + x*ddq + times(4, dq)
}

// reciprocal is 1/z without the care, and the cost, of Go's division.
func reciprocal(z complex128) complex128 {
	scale := 1 / (real(z)*real(z) + imag(z)*imag(z))
	return complex(real(z)*scale, -imag(z)*scale)
}
