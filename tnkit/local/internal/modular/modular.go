// Package modular finds the rank of a system's matrix R in exact arithmetic,
// modulo a large prime.
package modular

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"
)

// prime is the modulus of exact arithmetic. A rank modulo it can only fall
// short of the true one, and does so about once in 10¹⁸/n matrices.
const prime = 1<<62 - 57

// roundingSlack is the relative error up to which a number is taken for the
// simple fraction beside it. It covers a sum of some dozens of rounded terms.
const roundingSlack = 4e-15

// maxTerms bounds the product of a simple fraction's numerator and denominator.
// An arbitrary number lies within roundingSlack of one about once in 10⁵.
const maxTerms = 1e9

// Matrix is a square matrix of fractions, modulo the prime.
type Matrix struct {
	n       int
	entries []uint64
	// Simple says that every entry was a simple fraction, so that the matrix
	// is what its author meant and not a rounding of it.
	Simple bool
}

// New reads the entries of an n × n matrix as fractions.
func New(n int, a mat.NonZeroDoer) *Matrix {
	r := &Matrix{n: n, entries: make([]uint64, n*n), Simple: true}
	known := map[float64]uint64{}
	modulus := new(big.Int).SetUint64(prime)
	a.DoNonZero(func(i, j int, v float64) {
		residue, ok := known[v]
		if !ok {
			f, simple := fraction(v)
			r.Simple = r.Simple && simple
			x := new(big.Int).ModInverse(f.Denom(), modulus)
			residue = x.Mod(x.Mul(x, f.Num()), modulus).Uint64()
			known[v] = residue
		}
		r.entries[i*r.n+j] = residue
	})
	return r
}

// fraction reads x as a fraction of small terms, such as 1/3, or as a decimal
// of up to ten digits, such as 0.1. Failing that it returns x's binary value.
func fraction(x float64) (f *big.Rat, simple bool) {
	size := math.Abs(x)
	if size == math.Trunc(size) && size < 1<<53 {
		return big.NewRat(int64(x), 1), true
	}
	// The convergents p/q of the continued fraction.
	p0, q0, p, q := 1.0, 0.0, math.Floor(size), 1.0
	for rest := size - p; max(p, 1)*q <= maxTerms; {
		if math.Abs(p/q-size) <= roundingSlack*size {
			return big.NewRat(int64(math.Copysign(p, x)), int64(q)), true
		}
		term := math.Floor(1 / rest)
		rest = 1/rest - term
		p0, q0, p, q = p, q, term*p+p0, term*q+q0
	}
	if decimal, ok := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', 9, 64)); ok {
		if rounded, _ := decimal.Float64(); math.Abs(rounded-x) <= roundingSlack*size {
			return decimal, true
		}
	}
	return new(big.Rat).SetFloat64(x), false
}

// Rank returns the rank of R at the vertex, which is one less than the
// dimension of the span of the rows eᵀ, eᵀA, eᵀA², …
func (r *Matrix) Rank(vertex int) int {
	var basis [][]uint64 // each row is 1 at its pivot and 0 at all earlier pivots
	var pivots []int
	row := make([]uint64, r.n)
	row[vertex] = 1
	for len(basis) < r.n {
		for k, b := range basis {
			addMultiple(row, (prime-row[pivots[k]])%prime, b)
		}
		pivot := slices.IndexFunc(row, func(x uint64) bool { return x != 0 })
		if pivot < 0 {
			break
		}
		inverse := new(big.Int).ModInverse(new(big.Int).SetUint64(row[pivot]), new(big.Int).SetUint64(prime))
		unit := make([]uint64, r.n)
		addMultiple(unit, inverse.Uint64(), row)
		basis, pivots = append(basis, unit), append(pivots, pivot)
		clear(row)
		for i, x := range unit {
			addMultiple(row, x, r.entries[i*r.n:(i+1)*r.n])
		}
	}
	return len(basis) - 1
}

// addMultiple adds a·x to y modulo the prime, by Shoup's multiplication.
func addMultiple(y []uint64, a uint64, x []uint64) {
	if a == 0 {
		return
	}
	scaled, _ := bits.Div64(a, 0, prime)
	for i, v := range x {
		quotient, _ := bits.Mul64(scaled, v)
		sum := y[i] + a*v - quotient*prime // below 3·prime
		sum = min(sum, sum-prime)
		y[i] = min(sum, sum-prime)
	}
}
