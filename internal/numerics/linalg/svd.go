package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// SVD returns the thin factorisation a = u·diag(values)·vᵀ, values descending.
// Their errors are of the order of 1e-16 times the largest.
func SVD(a mat.Matrix) (u *mat.Dense, values []float64, v *mat.Dense, err error) {
	return svd(a, true)
}

// SingularValues returns the values of [SVD] alone.
func SingularValues(a mat.Matrix) ([]float64, error) {
	_, values, _, err := svd(a, false)
	return values, err
}

// LeastSquares returns the x of least norm that minimises ‖a·x − b‖, and the
// rank of a. Singular values up to tol times the largest count as zero.
func LeastSquares(a, b mat.Matrix, tol float64) (x *mat.Dense, rank int, err error) {
	u, values, v, err := SVD(a)
	if err != nil {
		return nil, 0, err
	}
	inverse := make([]float64, len(values))
	for ; rank < len(values) && values[rank] > tol*values[0]; rank++ {
		inverse[rank] = 1 / values[rank]
	}
	return Mul(Centred{Data: v, Scale: inverse}, Mul(u.T(), b)), rank, nil
}

func svd(a mat.Matrix, vectors bool) (u *mat.Dense, values []float64, v *mat.Dense, err error) {
	m, n := a.Dims()
	if m < n {
		v, values, u, err = svd(a.T(), vectors)
		return u, values, v, err
	}
	if m == n {
		return squareSVD(copyOf(a), vectors)
	}
	q, r := householder(a)
	top, values, v, err := squareSVD(r, vectors)
	if err != nil || !vectors {
		return nil, values, nil, err
	}
	u = mat.NewDense(m, n, nil)
	u.Copy(top)
	return u, values, v, q.apply(context.Background(), u, false)
}

// squareSVD overwrites a.
func squareSVD(a *mat.Dense, vectors bool) (u *mat.Dense, values []float64, v *mat.Dense, err error) {
	scale, err := magnitude(a)
	if err != nil {
		return nil, nil, nil, err
	}
	floats.Scale(1/scale, a.RawMatrix().Data)
	t, left, right := bidiagonalise(a)
	scale *= t.normalise()
	var leftTurns, rightTurns *rotations
	if vectors {
		leftTurns, rightTurns = new(rotations), new(rotations)
	}
	if err := t.iterate(func(first, last int) { t.chase(first, last, leftTurns, rightTurns) }); err != nil {
		return nil, nil, nil, err
	}
	n := len(t.d)
	values = make([]float64, n)
	for i, d := range t.d {
		values[i] = math.Abs(d)
	}
	order := descending(values, scale)
	if !vectors {
		return nil, values, nil, nil
	}
	ctx := context.Background() // only a context can fail what follows
	u, _ = leftTurns.columns(ctx, n, order)
	v, _ = rightTurns.columns(ctx, n, order)
	signs := make([]float64, n)
	for j, from := range order {
		signs[j] = math.Copysign(1, t.d[from])
	}
	v = copyOf(Centred{Data: v, Scale: signs})
	_, _ = left.apply(ctx, u, false), right.apply(ctx, v, false)
	return u, values, v, nil
}

// bidiagonalise writes a square a as left·t·rightᵀ, and leaves right in its place.
func bidiagonalise(a *mat.Dense) (t band, left, right reflections) {
	n, _ := a.Dims()
	t, left = band{make([]float64, n), make([]float64, n)}, reflections{mat.NewDense(n, n, nil)}
	sums := make([]float64, n)
	for i := range n {
		u, sum := left.RawRowView(i)[i:], sums[i+1:]
		for j := range u {
			u[j] = a.At(i+j, i)
		}
		t.d[i] = makeReflection(u)
		clear(sum)
		for j, weight := range u {
			Axpy(sum, weight, a.RawRowView(i + j)[i+1:])
		}
		clear(a.RawRowView(i)[:i+1])
		if i == n-1 {
			break
		}
		v := a.RawRowView(i)[i+1:]
		Axpy(v, -u[0], sum)
		t.e[i] = makeReflection(v)
		for j := 1; j < len(u); j++ {
			row := a.RawRowView(i + j)[i+1:]
			Axpy(row, -u[j], sum)
			Axpy(row, -Dot(row, v), v)
		}
	}
	return t, left, reflections{a}
}

// chase is one step of the Golub–Kahan iteration on a block of a bidiagonal t.
func (t band) chase(first, last int, left, right *rotations) {
	d, e := t.d, t.e
	left.begin(first, last)
	right.begin(first, last)
	least := 1.0
	for _, value := range d[first : last+1] {
		least = min(least, math.Abs(value))
	}
	if least < 4*epsilon {
		// A shift would be lost in rounding. Without one, the tiny value moves to
		// the end of the block, where it splits off (Demmel and Kahan).
		c, lc, ls := 1.0, 1.0, 0.0
		for i := first; i < last; i++ {
			var s, length float64
			c, s, length = right.turn(d[i]*c, e[i])
			if i > first {
				e[i-1] = ls * length
			}
			lc, ls, d[i] = left.turn(lc*length, d[i+1]*s)
		}
		d[last], e[last-1] = d[last]*c*lc, d[last]*c*ls
		return
	}
	above, p, q := 0.0, d[last-1], e[last-1]
	if last-1 > first {
		above = e[last-2]
	}
	x, bulge := d[first]*d[first]-wilkinson(p*p+above*above, p*q, q*q+d[last]*d[last]), d[first]*e[first]
	for i := first; i < last; i++ {
		c, s, length := right.turn(x, bulge)
		if i > first {
			e[i-1] = length
		}
		x, e[i], bulge, d[i+1] = c*d[i]+s*e[i], c*e[i]-s*d[i], s*d[i+1], c*d[i+1]
		c, s, d[i] = left.turn(x, bulge)
		x, d[i+1], bulge, e[i+1] = c*e[i]+s*d[i+1], c*d[i+1]-s*e[i], s*e[i+1], c*e[i+1]
		e[i] = x
	}
}
