package simd

import (
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/system/huge"
)

// Strip is the number of columns that [Rotate] and [LookUp] work on.
const Strip = 16

// Rotate applies plane rotations to the rows of z, which are [Strip] long.
// Rotation i has cosine turns[2i] and sine turns[2i+1], and replaces rows
// x = i and y = i+1 with c·x − s·y and s·x + c·y. The last one comes first.
func Rotate(z, turns []float64) {
	n := len(turns) / 2
	z = z[:Strip*(n+1)]
	if active != portable && n > 0 {
		rotate(&z[Strip*n], &turns[2*n-2], n)
		return
	}
	for i := n - 1; i >= 0; i-- {
		c, s, rows := turns[2*i], turns[2*i+1], (*[2 * Strip]float64)(z[Strip*i:])
		for j := range Strip {
			x, y := rows[j], rows[Strip+j]
			rows[j], rows[Strip+j] = c*x-s*y, s*x+c*y
		}
	}
}

// Packing is a layout of vectors and of symmetric or Hermitian matrices. Its
// value is the number of parts in an entry.
//
// A vector is a run of blocks of eight entries: eight real parts and then, if
// it is complex, eight imaginary parts. A matrix is the conjugates of its rows,
// end to end, each up to and including the block that holds its diagonal entry.
type Packing int

// The two packings.
const (
	Real    Packing = 1
	Complex Packing = 2
)

// Index returns where entry i of a vector lies. An imaginary part lies 8 later.
func (k Packing) Index(i int) int { return i&^7*int(k) + i&7 }

// Len returns the length of a vector of n entries.
func (k Packing) Len(n int) int { return (n + 7) &^ 7 * int(k) }

// Row returns where row i of a matrix starts, which is the length of a matrix
// of order i.
func (k Packing) Row(i int) int { return (i>>3 + 1) * (i&^7*4 + i&7*8) * int(k) }

// Reduce subtracts v·wᴴ + w·vᴴ from rows from to to−1 of a, and multiplies the
// outcome by u in the same pass. Once every row has been through it, with p
// zero at first, the product is p + q.
func (k Packing) Reduce(a, v, w, u, p, q []float64, from, to int) {
	n := k.Len(to)
	a, v, w, u, p, q = a[:k.Row(to)], v[:n], w[:n], u[:n], p[:n], q[:n]
	if active != portable && from < to {
		reduce(k, &a[k.Row(from)], &v[0], &w[0], &u[0], &p[0], &q[0], from, to)
		return
	}
	for i := from; i < to; i++ {
		row, own := a[k.Row(i):k.Row(i+1)], k.Index(i)
		if k == Real {
			q[own] = reduceRealRow(row, v, w, u, p, own)
		} else {
			q[own], q[own+8] = reduceComplexRow(row, v, w, u, p, own)
		}
	}
}

func reduceRealRow(row, v, w, u, p []float64, own int) (sum float64) {
	vi, wi, ui := v[own], w[own], u[own]
	for j, x := range row {
		x -= vi*w[j] + wi*v[j]
		row[j] = x
		p[j] += ui * x
		if j < own&^7 {
			sum += x * u[j]
		}
	}
	return sum
}

func reduceComplexRow(row, v, w, u, p []float64, own int) (re, im float64) {
	vi, wi, ui := complex(v[own], -v[own+8]), complex(w[own], -w[own+8]), complex(u[own], u[own+8])
	var sum complex128
	for block := 0; block < len(row); block += 16 {
		row, p := (*[16]float64)(row[block:]), (*[16]float64)(p[block:])
		v, w, u := (*[16]float64)(v[block:]), (*[16]float64)(w[block:]), (*[16]float64)(u[block:])
		for j := range 8 {
			x := complex(row[j], row[j+8]) - vi*complex(w[j], w[j+8]) - wi*complex(v[j], v[j+8])
			y := ui * x
			row[j], row[j+8], p[j], p[j+8] = real(x), imag(x), p[j]+real(y), p[j+8]+imag(y)
			if block < own&^7 {
				sum += complex(real(x), -imag(x)) * complex(u[j], u[j+8])
			}
		}
	}
	return real(sum), imag(sum)
}

// MinCoupling is the least square of an off-diagonal entry that [Bisect] takes.
// It keeps eight steps of the recurrence from underflowing.
const MinCoupling = 1e-34

// Bisect fills out with the smallest eigenvalues, ascending, of a symmetric
// tridiagonal matrix whose order is a multiple of 8. They must lie within ±1,
// and no entry may exceed 2. Row i has t[2i] on the diagonal, and t[2i+1] is
// the square of the entry to its left.
//
// The signs of the leading minors of T − x change once for each eigenvalue
// below x, and their recurrence needs no division.
func Bisect(out, t []float64) {
	if active == portable {
		for rank := range out {
			out[rank] = bisectOne(rank, t)
		}
		return
	}
	_, group := TileSize()
	for first := 0; first < len(out); first += group {
		bisectGroup(out[first:min(first+group, len(out))], first, t)
	}
}

// probe is a group of points x, at which the determinant of T − x is minors
// divided by a power of two. powers holds its exponent in a float's place.
type probe struct {
	x, minors [24]float64
	powers    [24]uint64
}

// bisectGroup finds the eigenvalues from rank first on. Secant steps stand in for
// most of the 53 halvings, if the last three then confirm where they have led.
func bisectGroup(out []float64, first int, t []float64) {
	const coarse, width = 13, 0x1p-14 // the first halvings, and the move after them
	var ranks [24]int64
	for i := range ranks {
		ranks[i] = -int64(first + i + 1)
	}
	var now probe
	halve := func(width float64, times int) {
		bisect(&t[0], len(t)/16, &ranks[0], &now.x[0], &now.minors[0], &now.powers[0], width, times)
	}
	halve(0.5, coarse)
	start := now.x
	halve(width, 1)
	last := now
	last.x = start
	for step, moving := 0, true; moving && step < 10; step++ {
		halve(0, 1)
		moving = false
		for i := range out {
			x := now.x[i]
			ratio := last.minors[i] / now.minors[i] * math.Float64frombits(now.powers[i]-last.powers[i]+1023<<52)
			if move := (x - last.x[i]) / (ratio - 1); math.Abs(move) < 4*width {
				now.x[i], moving = x+move, moving || math.Abs(move) > 0x1p-42
			}
			last.x[i], last.minors[i], last.powers[i] = x, now.minors[i], now.powers[i]
		}
	}
	for i := range out {
		now.x[i] = math.RoundToEven(now.x[i]*0x1p52) * 0x1p-52
	}
	guess := now.x
	halve(0x1p-51, 3)
	for i := range out {
		if math.Abs(now.x[i]-guess[i]) >= 7*0x1p-53 { // it never turned round
			now.x = start
			halve(width, 53-coarse)
			break
		}
	}
	copy(out, now.x[:])
}

func bisectOne(rank int, t []float64) (x float64) {
	for width := 0.5; width >= 0x1p-53; width /= 2 {
		p, q, below := 1.0, 0.0, uint64(0)
		for i := 0; i < len(t); i += 2 {
			p, q = (t[i]-x)*p-t[i+1]*q, p
			below += (math.Float64bits(p) ^ math.Float64bits(q)) >> 63
			if i%16 == 14 {
				scale := 1 / (math.Abs(p) + math.Abs(q))
				p, q = p*scale, q*scale
			}
		}
		x += math.Copysign(width, float64(rank-int(below)))
	}
	return x
}

// Sparse is a list of rows of a complex matrix, in any order.
type Sparse struct {
	order   int
	rows    []int32 // the number and the length of each
	columns []int32
	values  []complex128
}

// Reset empties s, and makes room for so many rows and entries of a matrix of the
// given order.
func (s *Sparse) Reset(order, rows, entries int) {
	s.order = order
	s.rows, s.columns, s.values = emptied(s.rows, 2*rows), emptied(s.columns, entries), emptied(s.values, entries)
}

// emptied returns an empty slice with room for n values, in the space of s if they fit.
// Space that is outgrown is replaced by a quarter more than is needed.
func emptied[T any](s []T, n int) []T {
	if cap(s) >= n {
		return s[:0]
	}
	return huge.Make[T](n + min(cap(s), n/4))[:0]
}

// Row appends row i, and returns the place of the first of its entries. Each of
// them must then be [Sparse.Set].
func (s *Sparse) Row(i int32, length int) (first int) {
	s.check(i)
	first = len(s.columns)
	s.rows, s.columns, s.values = append(s.rows, i, int32(length)), s.columns[:first+length], s.values[:first+length]
	return first
}

// Set puts the entry at a place in column j, and gives it a value.
func (s *Sparse) Set(place int, j int32, value complex128) {
	s.check(j)
	s.columns[place], s.values[place] = j, value
}

// check stands in for the bounds checks that the assembly lacks.
func (s *Sparse) check(i int32) {
	if uint(i) >= uint(s.order) {
		panic("simd: an index lies outside the sparse matrix")
	}
}

// Reverse puts the rows in the opposite order.
func (s *Sparse) Reverse() {
	slices.Reverse(s.rows)
	for r := 0; r < len(s.rows); r += 2 {
		s.rows[r], s.rows[r+1] = s.rows[r+1], s.rows[r]
	}
	slices.Reverse(s.columns)
	slices.Reverse(s.values)
}

// Split returns runs of so many rows, which share the space of s.
func (s *Sparse) Split(rows int) (runs []Sparse) {
	first := 0
	for run := range slices.Chunk(s.rows, 2*rows) {
		end := first
		for r := 1; r < len(run); r += 2 {
			end += int(run[r])
		}
		runs, first = append(runs, Sparse{s.order, run, s.columns[first:end], s.values[first:end]}), end
	}
	return runs
}

// Apply sets y to alpha·S·x + beta·x + gamma·y, row by row, for eight vectors
// at once: x and y hold eight real and eight imaginary parts for each row. If
// they are the same slice, each row sees the outcome of those before it.
func (s *Sparse) Apply(y, x []float64, alpha, beta, gamma float64) {
	x, y = x[:16*s.order], y[:16*s.order]
	if active != portable && len(s.columns) > 0 {
		gather(&y[0], &x[0], &s.rows[0], len(s.rows)/2, &s.columns[0], &s.values[0], alpha, beta, gamma)
		return
	}
	for r, at := 0, 0; r < len(s.rows); r += 2 {
		var sum [16]float64
		for end := at + int(s.rows[r+1]); at < end; at++ {
			re, im, from := real(s.values[at]), imag(s.values[at]), (*[16]float64)(x[16*int(s.columns[at]):])
			for j := range 8 {
				sum[j] += re*from[j] - im*from[j+8]
				sum[j+8] += re*from[j+8] + im*from[j]
			}
		}
		from, to := (*[16]float64)(x[16*int(s.rows[r]):]), (*[16]float64)(y[16*int(s.rows[r]):])
		for j := range sum {
			to[j] = alpha*sum[j] + beta*from[j] + gamma*to[j]
		}
	}
}
