// Package pencil finds the slow modes of one short series, quickly enough to be
// run at every vertex of a graph.
package pencil

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

// cancellation is the share of a squared length below which updating it by
// subtraction has left too few digits, so that it is computed afresh.
const cancellation = 1e-10

// Pencil is the truncated matrix pencil of one series. A
// graph has many vertices, so it allocates nothing after New, and finds
// the rank by a pivoted QR factorisation, at a fraction of the cost of an SVD.
//
// The windows of a sum of r modes span r dimensions. On that span the shift by
// one sample acts as an r × r matrix F, whose eigenvalues are those of the modes.
// For a wave from rest, u(k) = Σ a cos((k + ½)ω), the mean of the shifts forward
// and back takes its place. The series extends to negative k by symmetry, the
// eigenvalues are the real numbers cos ω, and each mode counts once, not twice.
type Pencil struct {
	wave           bool
	Length         int       // the samples in a window
	count          int       // the number of windows
	windows, basis []float64 // one vector in each row
	// norms holds the squared length of what is left of each window, and checked
	// its value when it was last computed from the entries.
	norms, checked []float64

	Rank int // the number of modes, which is the order of F
	// f holds F in Hessenberg form, then the vector that reads sample 0 off
	// the basis, then the first window in that basis.
	f        []float64
	Roots    []complex128 // the eigenvalues of F that are known
	work     []float64
	lu, x, y []complex128
	swapped  []bool
}

// New returns a pencil for series of the given length, which are waves from rest or not.
func New(samples int, wave bool) *Pencil {
	length := samples/2 + 1
	count := samples - length + 1
	floats := func(n int) []float64 { return make([]float64, n) }
	return &Pencil{
		wave: wave, Length: length, count: count,
		windows: floats(count * length), basis: floats(length * length),
		norms: floats(count), checked: floats(count),
		f: floats((length + 2) * length), Roots: make([]complex128, 0, length), work: floats(2 * length),
		lu: make([]complex128, length*length), x: make([]complex128, length), y: make([]complex128, length),
		swapped: make([]bool, length),
	}
}

// Fit finds F for the series u, whose values are at most 1. What
// is left of a window counts as zero when it is no longer than cutoff.
func (p *Pencil) Fit(u []float64, cutoff float64) {
	for j := range p.count {
		window := p.windows[j*p.Length : (j+1)*p.Length]
		copy(window, u[j:])
		if p.wave {
			for i := range window {
				window[i] = (window[i] + u[max(i-j, j-i-1)]) / 2
			}
		}
	}
	p.Roots = p.Roots[:0]
	p.span(cutoff)
	if p.Rank > 0 {
		p.shift(u)
		dense.Hessenberg(p.f[:(p.Rank+2)*p.Rank], p.Rank, p.work)
	}
}

// span finds an orthonormal basis of the windows by Householder QR with
// pivoting, and stops at the cutoff.
func (p *Pencil) span(cutoff float64) {
	n := p.Length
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
		dense.Householder(v)
		copy(rest(k, k), v)
		dense.ReflectRows(p.windows[(k+1)*n:], n, v)
		for j := k + 1; j < p.count; j++ {
			lost := p.windows[j*n+k]
			p.norms[j] -= lost * lost
			if p.norms[j] < cancellation*p.checked[j] {
				p.norms[j] = linalg.Dot(rest(j, k+1), rest(j, k+1))
				p.checked[j] = p.norms[j]
			}
		}
	}
	p.Rank = k
	clear(p.basis[:k*n])
	for k--; k >= 0; k-- {
		p.basis[k*n+k] = 1
		dense.ReflectRows(p.basis[k*n:p.Rank*n], n, rest(k, k))
	}
}

// shift solves for F by least squares and fills p.f.
func (p *Pencil) shift(u []float64) {
	n, r := p.Length, p.Rank
	vector := func(i int) []float64 { return p.basis[i*n : (i+1)*n] }

	// Turn the basis until only its first vector has a last entry. It then
	// stays orthogonal without the last entries, which the shift cannot use.
	v := p.work[:r]
	for i := range v {
		v[i] = vector(i)[n-1]
	}
	dense.Householder(v)
	dense.CombineRows(p.basis, n, v, p.work[n:])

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
	dense.Divide(p.f[:r], max(linalg.Dot(first, first), dense.Epsilon*dense.Epsilon))
}

// Mode returns the value at sample 0 of the mode with the given eigenvalue,
// and its strength: the size of a change in the windows that would remove it.
// A mode that its neighbours can imitate is weak whatever its value.
func (p *Pencil) Mode(lambda complex128) (value complex128, strength float64) {
	r := p.Rank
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
func (p *Pencil) eigenvectors(lambda complex128) (right, left []complex128) {
	r := p.Rank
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
		if size(upper[0]) < dense.Epsilon*dense.Epsilon {
			upper[0] = dense.Epsilon * dense.Epsilon
		}
		upper[0] = reciprocal(upper[0])
		if i+1 < r {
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
		left[i] -= row(i + 1)[i] * left[i+1]
		if p.swapped[i] {
			left[i], left[i+1] = left[i+1], left[i]
		}
	}
	cmplxs.ScaleReal(1/cmplxs.Norm(right, 2), right)
	cmplxs.ScaleReal(1/cmplxs.Norm(left, 2), left)
	return right, left
}
