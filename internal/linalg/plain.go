package linalg

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// ErrNotFinite is returned for a matrix that holds NaN or an infinity.
var ErrNotFinite = errors.New("the values are too large to compute with, or not numbers")

// SymEigen returns all eigenvalues of the symmetric matrix a, descending, and
// the eigenvectors of the first k as columns, or nil if k is 0.
func SymEigen(ctx context.Context, a *mat.Dense, k int) (values []float64, vectors *mat.Dense, err error) {
	n, _ := a.Dims()
	var e mat.EigenSym
	if !e.Factorize(mat.NewSymDense(n, mat.DenseCopyOf(a).RawMatrix().Data), k > 0) {
		return nil, nil, ErrNotFinite
	}
	values = e.Values(nil)
	slices.Reverse(values)
	if k > 0 {
		var all mat.Dense
		e.VectorsTo(&all)
		vectors = mat.NewDense(n, k, nil)
		for j := range k {
			vectors.SetCol(j, mat.Col(nil, n-1-j, &all))
		}
	}
	return values, vectors, ctx.Err()
}

// SymLeading returns the k largest eigenpairs of the symmetric matrix a by the
// quickest route.
func SymLeading(ctx context.Context, a *mat.Dense, k int) (values []float64, vectors *mat.Dense, err error) {
	if values, vectors, err = SymEigen(ctx, a, k); err != nil {
		return nil, nil, err
	}
	return values[:k], vectors, nil
}

// Operator sets dst, which arrives zeroed, to A·src. Both are n × b.
type Operator func(dst, src *mat.Dense)

// Leading returns the k largest eigenpairs of a symmetric n × n operator.
func Leading(ctx context.Context, op Operator, n, k int) (values []float64, vectors *mat.Dense, err error) {
	a, identity := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
	for i := range n {
		identity.Set(i, i, 1)
	}
	op(a, identity)
	return SymLeading(ctx, a, k)
}

// QR returns the thin factorisation a = q·r. With p = min(m, n) for an m × n
// matrix, q is m × p with orthonormal columns and r is p × n, upper triangular.
func QR(a mat.Matrix) (q, r *mat.Dense) {
	m, n := a.Dims()
	p := min(m, n)
	f, tau, work := mat.DenseCopyOf(a), make([]float64, p), make([]float64, 64*n)
	lapack64.Geqrf(f.RawMatrix(), tau, work, len(work))
	r = mat.DenseCopyOf(f.Slice(0, p, 0, n))
	for i := range p {
		clear(r.RawRowView(i)[:i])
	}
	q = mat.DenseCopyOf(f.Slice(0, m, 0, p))
	lapack64.Orgqr(q.RawMatrix(), tau, work, len(work))
	return q, r
}

// R returns the r of [QR] alone, at half the cost.
func R(a mat.Matrix) *mat.Dense {
	_, r := QR(a)
	return r
}

// SVD returns the thin factorisation a = u·diag(values)·vᵀ, values descending.
func SVD(a mat.Matrix) (u *mat.Dense, values []float64, v *mat.Dense, err error) {
	var svd mat.SVD
	if !svd.Factorize(a, mat.SVDThin) {
		return nil, nil, nil, ErrNotFinite
	}
	u, v = new(mat.Dense), new(mat.Dense)
	svd.UTo(u)
	svd.VTo(v)
	return u, svd.Values(nil), v, nil
}

// SingularValues returns the values of [SVD] alone.
func SingularValues(a mat.Matrix) ([]float64, error) {
	_, values, _, err := SVD(a)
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
