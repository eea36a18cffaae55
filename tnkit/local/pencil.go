package local

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// pencil is the truncated matrix pencil that [Listen] fits to one series. A
// graph has many vertices, so it allocates nothing after newPencil, and finds
// the rank by a pivoted QR factorisation, at a fraction of the cost of an SVD.
//
// The windows of a sum of r modes span r dimensions. On that span the shift by
// one sample acts as an r × r matrix F, whose eigenvalues are those of the modes.
// For a wave from rest, u(k) = Σ a cos((k + ½)ω), the mean of the shifts forward
// and back takes its place. The series extends to negative k by symmetry, the
// eigenvalues are the real numbers cos ω, and each mode counts once, not twice.
type pencil struct {
	wave           bool
	length, count  int       // of a window, and of windows
	windows, basis []float64 // one vector in each row
	norms, checked []float64 // squared lengths of what is left of the windows

	rank int
	// f holds F in Hessenberg form, then the vector that reads sample 0 off
	// the basis, then the first window in that basis.
	f        []float64
	roots    []complex128 // the eigenvalues of F that are known
	work     []float64
	lu, x, y []complex128
	swapped  []bool
}

func newPencil(samples int, wave bool) *pencil {
	length := samples/2 + 1
	count := samples - length + 1
	floats := func(n int) []float64 { return make([]float64, n) }
	return &pencil{
		wave: wave, length: length, count: count,
		windows: floats(count * length), basis: floats(length * length), norms: floats(count), checked: floats(count),
		f: floats((length + 2) * length), roots: make([]complex128, 0, length), work: floats(2 * length),
		lu: make([]complex128, length*length), x: make([]complex128, length), y: make([]complex128, length),
		swapped: make([]bool, length),
	}
}

// fit finds F for the series u, whose values are at most 1. What
// is left of a window counts as zero when it is no longer than cutoff.
func (p *pencil) fit(u []float64, cutoff float64) {
	for j := range p.count {
		window := p.windows[j*p.length : (j+1)*p.length]
		copy(window, u[j:])
		if p.wave {
			for i := range window {
				window[i] = (window[i] + u[max(i-j, j-i-1)]) / 2
			}
		}
	}
	p.roots = p.roots[:0]
	if p.span(cutoff); p.rank > 0 {
		p.shift(u)
		hessenberg(p.f[:(p.rank+2)*p.rank], p.rank, p.work)
	}
}

// span finds an orthonormal basis of the windows by Householder QR with
// pivoting, and stops at the cutoff.
func (p *pencil) span(cutoff float64) {
	n := p.length
	rest := func(j, k int) []float64 { return p.windows[j*n+k : (j+1)*n] }
	for j := range p.count {
		p.norms[j] = linalg.Dot(rest(j, 0), rest(j, 0))
	}
	copy(p.checked, p.norms)
	k := 0
	for ; k < min(p.count, n-1); k++ {
		pivot := k
		for j := k + 1; j < p.count; j++ {
			if p.norms[j] > p.norms[pivot] {
				pivot = j
			}
		}
		if p.norms[pivot] <= cutoff*cutoff {
			break
		}
		v := p.work[:n-k]
		copy(v, rest(pivot, k))
		copy(rest(pivot, k), rest(k, k))
		p.norms[pivot], p.checked[pivot] = p.norms[k], p.checked[k]
		householder(v)
		copy(rest(k, k), v)
		reflectRows(p.windows[(k+1)*n:], n, v)
		for j := k + 1; j < p.count; j++ {
			lost := p.windows[j*n+k]
			if p.norms[j] -= lost * lost; p.norms[j] < 1e-10*p.checked[j] { // cancellation
				p.norms[j] = linalg.Dot(rest(j, k+1), rest(j, k+1))
				p.checked[j] = p.norms[j]
			}
		}
	}
	p.rank = k
	clear(p.basis[:k*n])
	for k--; k >= 0; k-- {
		p.basis[k*n+k] = 1
		reflectRows(p.basis[k*n:p.rank*n], n, rest(k, k))
	}
}

// shift solves for F by least squares and fills p.f.
func (p *pencil) shift(u []float64) {
	n, r := p.length, p.rank
	vector := func(i int) []float64 { return p.basis[i*n : (i+1)*n] }

	// Turn the basis until only its first vector has a last entry. It then
	// stays orthogonal without the last entries, which the shift cannot use.
	v := p.work[:r]
	for i := range v {
		v[i] = vector(i)[n-1]
	}
	householder(v)
	combineRows(p.basis, n, v, p.work[n:])

	shifted := p.work[:n-1]
	for j := range r {
		q := vector(j)
		copy(shifted, q[1:])
		if p.wave {
			for i := range shifted {
				shifted[i] = (shifted[i] + q[max(i-1, 0)]) / 2
			}
		}
		for i := range r {
			if p.wave && 0 < i && i < j {
				p.f[i*r+j] = p.f[j*r+i] // symmetric but for the first vector
			} else {
				p.f[i*r+j] = linalg.Dot(vector(i)[:n-1], shifted)
			}
		}
		p.f[r*r+j], p.f[(r+1)*r+j] = q[0], linalg.Dot(q, u[:n])
	}
	first := vector(0)[:n-1]
	divide(p.f[:r], max(linalg.Dot(first, first), epsilon*epsilon))
}

// mode returns the value at sample 0 of the mode with the given eigenvalue,
// and its strength: the size of a change in the windows that would remove it.
// A mode that its neighbours can imitate is weak whatever its value.
func (p *pencil) mode(lambda complex128) (value complex128, strength float64) {
	r := p.rank
	right, left := p.eigenvectors(lambda)
	var read, start, overlap complex128
	for i := range r {
		read += complex(p.f[r*r+i], 0) * right[i]
		start += complex(p.f[(r+1)*r+i], 0) * left[i]
		overlap += left[i] * right[i]
	}
	value = read * start / overlap
	blur := cmplx.Abs(read / overlap)
	return value, cmplx.Abs(value) / (blur * blur)
}

// eigenvectors returns unit vectors with F·right = λ·right and leftᵀ·F = λ·leftᵀ,
// by one step of inverse iteration each.
func (p *pencil) eigenvectors(lambda complex128) (right, left []complex128) {
	r := p.rank
	row := func(i int) []complex128 { return p.lu[i*r : (i+1)*r] }
	for i := range r {
		for j := max(i-1, 0); j < r; j++ {
			p.lu[i*r+j] = complex(p.f[i*r+j], 0)
		}
		p.lu[i*r+i] -= lambda
	}
	// Eliminate under the diagonal. The multipliers stay there, and the
	// diagonal holds the reciprocals of the pivots.
	size := func(z complex128) float64 { return math.Abs(real(z)) + math.Abs(imag(z)) }
	for i := range r {
		upper := row(i)[i:]
		p.swapped[i] = i+1 < r && size(row(i + 1)[i]) > size(upper[0])
		if p.swapped[i] {
			for j, lower := 0, row(i + 1)[i:]; j < len(upper); j++ {
				upper[j], lower[j] = lower[j], upper[j]
			}
		}
		if size(upper[0]) < epsilon*epsilon {
			upper[0] = epsilon * epsilon
		}
		if upper[0] = reciprocal(upper[0]); i+1 < r {
			lower := row(i + 1)[i:]
			lower[0] *= upper[0]
			cmplxs.AddScaled(lower[1:], -lower[0], upper[1:])
		}
	}
	right, left = p.x[:r], p.y[:r]
	for i := range r {
		right[i], left[i] = 1, 1
	}
	for i := r - 1; i >= 0; i-- {
		sum := right[i]
		for j, v := range row(i)[i+1:] {
			sum -= v * right[i+1+j]
		}
		right[i] = sum * row(i)[i]
	}
	for i := range r {
		left[i] *= row(i)[i]
		cmplxs.AddScaled(left[i+1:], -left[i], row(i)[i+1:])
	}
	for i := r - 2; i >= 0; i-- {
		if left[i] -= row(i + 1)[i] * left[i+1]; p.swapped[i] {
			left[i], left[i+1] = left[i+1], left[i]
		}
	}
	cmplxs.ScaleReal(1/cmplxs.Norm(right, 2), right)
	cmplxs.ScaleReal(1/cmplxs.Norm(left, 2), left)
	return right, left
}
