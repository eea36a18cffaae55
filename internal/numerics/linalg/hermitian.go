package linalg

import (
	"context"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// hermitian is a dense symmetric or Hermitian matrix with entries of at most
// about 1, and the space to find its eigenvalues, which overwrites it.
type hermitian struct {
	packing simd.Packing
	n       int
	a, work []float64
	phases  []complex128 // of the entries above the diagonal, once it is reduced
	taus    []float64    // the τ of each reflection
}

// reset makes h the zero matrix of order n.
func (h *hermitian) reset(n int, packing simd.Packing) {
	h.n, h.packing, h.a = n, packing, simd.Resize(h.a, packing.Row(n))
}

func (h *hermitian) row(i int) []float64 { return h.a[h.packing.Row(i):h.packing.Row(i+1)] }

// set gives entry (i, j) a value, and entry (j, i) its conjugate.
func (h *hermitian) set(i, j int, value complex128) {
	if j>>3 <= i>>3 {
		put(h.packing, h.a[h.packing.Row(i):], j, cmplx.Conj(value))
	}
	if i>>3 <= j>>3 {
		put(h.packing, h.a[h.packing.Row(j):], i, value)
	}
}

func put(k simd.Packing, x []float64, i int, value complex128) {
	x[k.Index(i)] = real(value)
	if k == simd.Complex {
		x[k.Index(i)+8] = imag(value)
	}
}

func get(k simd.Packing, x []float64, i int) complex128 {
	if k == simd.Complex {
		return complex(x[k.Index(i)], x[k.Index(i)+8])
	}
	return complex(x[i], 0)
}

// truncate clears entry i of x and the rest of its block.
func truncate(k simd.Packing, x []float64, i int) {
	for ; i&7 != 0; i++ {
		put(k, x, i, 0)
	}
}

// The passes over a matrix of at least sharedOrder rows are cut into shares.
const sharedOrder, shares = 1200, 4

// reduce returns a real tridiagonal matrix with the eigenvalues of h.
//
// From the last row up, the reflection I − τ·u·uᴴ clears row i, and u takes its
// place. It changes the rows above by −v·wᴴ − w·vᴴ, which is put off until the
// pass that multiplies them by the next u, so that each step reads them once.
func (h *hermitian) reduce(ctx context.Context) (band, error) {
	k, size := h.packing, h.packing.Len(h.n)
	h.work, h.phases = simd.Resize(h.work, (6+shares)*size), append(h.phases[:0], make([]complex128, h.n)...)
	part := func(i int) []float64 { return h.work[i*size:][:size] }
	t, zero, w, q, p := band{part(0)[:h.n], part(1)[:h.n]}, part(2), part(3), part(5), part(6)
	v := zero
	h.taus = part(4)
	for i := h.n - 1; i >= 0; i-- {
		if i%64 == 0 && ctx.Err() != nil {
			return t, ctx.Err()
		}
		k.Reduce(h.a, v, w, zero, p, q, i, i+1)
		row, n := h.row(i), k.Len(i)
		t.d[i] = row[k.Index(i)]
		if i == 0 {
			break
		}
		truncate(k, row, i)
		u := row[:n]
		t.e[i-1], h.taus[i], h.phases[i] = reflection(k, u, i-1)
		if i < sharedOrder {
			h.pass(v, w, u, p, q, 0, i, i%2 == 0)
		} else {
			h.sharedPass(v, w, u, h.work[6*size:], q, i)
		}
		// Entries of w from i on reach only columns that are done with.
		clear(w[:n])
		Axpy(p, 1, q[:n])
		Axpy(w, h.taus[i], p[:n])
		Axpy(w, -h.taus[i]*h.taus[i]*Dot(u, p)/2, u)
		clear(p[:n])
		v = u
	}
	return t, nil
}

// pass updates some rows and multiplies them by u. Successive passes go up and down
// in turn, so that each starts with the rows that are still in the cache.
func (h *hermitian) pass(v, w, u, p, q []float64, from, to int, up bool) {
	const cachedEntries = 16384 // about a quarter of a level-2 cache
	for step := 1 + cachedEntries/to; up && to-from > step; to -= step {
		h.packing.Reduce(h.a, v, w, u, p, q, to-step, to)
	}
	h.packing.Reduce(h.a, v, w, u, p, q, from, to)
}

// sharedPass is the pass over the first rows of h on several cores. The space
// of p is followed by that for the other shares.
func (h *hermitian) sharedPass(v, w, u, p, q []float64, rows int) {
	size, n := h.packing.Len(h.n), h.packing.Len(rows)
	edge := func(share int) int { return int(float64(rows) * math.Sqrt(float64(share)/shares)) }
	parallel.Each(shares, func(_, share int) {
		if rows%2 == 0 {
			share = shares - 1 - share
		}
		own := p[share*size:][:n]
		clear(own)
		h.pass(v, w, u, own, q, edge(share), edge(share+1), rows%2 == 0)
	})
	for share := 1; share < shares; share++ {
		Axpy(p, 1, p[share*size:][:n])
	}
}

// reflection turns x, which ends with entry last, into the u with which
// I − τ·u·uᴴ maps it to length·phase times that unit vector.
func reflection(k simd.Packing, x []float64, last int) (length, tau float64, phase complex128) {
	// The entries are at most about 1, so a shorter x is far below rounding error.
	const negligible = 1e-30
	length = math.Sqrt(Dot(x, x))
	if length < negligible {
		return 0, 0, 1
	}
	end := get(k, x, last)
	size := math.Sqrt(real(end)*real(end) + imag(end)*imag(end))
	phase = -1
	if size > leastSquarable {
		phase = complex(-real(end)/size, -imag(end)/size)
	}
	put(k, x, last, complex(-(size+length)*real(phase), -(size+length)*imag(phase)))
	return length, 1 / (length * (length + size)), phase
}

// largest fills out with the largest eigenvalues, descending.
func (h *hermitian) largest(ctx context.Context, out []float64) error {
	t, err := h.reduce(ctx)
	if err != nil {
		return err
	}
	return t.largest(out, h.work[2*h.packing.Len(h.n):])
}

// eigen returns the wanted largest eigenvalues, descending, and the vectors of the
// first count as columns, each laid out in h's packing.
func (h *hermitian) eigen(ctx context.Context, wanted, count int) (values []float64, vectors *mat.Dense, err error) {
	t, err := h.reduce(ctx)
	if err != nil {
		return nil, nil, err
	}
	values, z, err := t.eigen(ctx, wanted, count)
	if err != nil {
		return nil, nil, err
	}
	k, parts, phase := h.packing, int(h.packing), complex(1, 0)
	vectors = z
	if k == simd.Complex {
		vectors = mat.NewDense(k.Len(h.n), count, nil)
	}
	for i := 0; i < h.n; i++ {
		if i > 0 {
			phase *= cmplx.Conj(h.phases[i])
		}
		if k == simd.Complex {
			floats.ScaleTo(vectors.RawRowView(k.Index(i)+8), imag(phase), z.RawRowView(i))
		}
		floats.ScaleTo(vectors.RawRowView(k.Index(i)), real(phase), z.RawRowView(i))
	}
	// On real and imaginary parts, a complex reflection is those by u and by i·u.
	for first := 1; first < h.n && ctx.Err() == nil; first += reflectionBlock {
		end := min(first+reflectionBlock, h.n)
		n := min(k.Len(end-1), vectors.RawMatrix().Rows)
		u := mat.NewDense(parts*(end-first), n, nil)
		for i := first; i < end; i++ {
			at := parts * (end - 1 - i)
			floats.Scale(math.Sqrt(h.taus[i]), h.row(i))
			copy(u.RawRowView(at), h.row(i)[:k.Len(i)])
			for j := 0; k == simd.Complex && j < i; j++ {
				put(k, u.RawRowView(at+1), j, 1i*get(k, h.row(i), j))
			}
		}
		reflectColumns(view(vectors, 0, n, 0, count), u)
	}
	return values, vectors, ctx.Err()
}
