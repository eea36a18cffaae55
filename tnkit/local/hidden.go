package local

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/modular"
)

// Rounding costs v about as many of its 16 digits as the condition number of R has.
const (
	poorCondition     = 1e10
	hopelessCondition = 1e14
)

// blocks is A split at a vertex, as in Section 3.2. The other vertices keep
// their order.
type blocks struct {
	a11      float64
	a12, a21 []float64
	a22      *mat.Dense
}

func (s *System) split(vertex int) (blocks, error) {
	if err := s.checkVertex(vertex); err != nil {
		return blocks{}, err
	}
	if s.Len() == 1 {
		return blocks{}, errors.New("a system of one vertex has no hidden part")
	}
	a, err := s.full("R")
	if err != nil {
		return blocks{}, err
	}
	order := []int{vertex}
	for i := range s.Len() {
		if i != vertex {
			order = append(order, i)
		}
	}
	a = dense.Submatrix(a, order)
	return blocks{
		a11: a.At(0, 0), a12: a.RawRowView(0)[1:], a21: mat.Col(nil, 0, a)[1:],
		a22: a.Slice(1, s.Len(), 1, s.Len()).(*mat.Dense),
	}, nil
}

func (b blocks) r() (*mat.Dense, error) {
	n := len(b.a12)
	r := mat.NewDense(n, n, nil)
	r.SetRow(0, b.a12)
	for l := 1; l < n; l++ {
		mat.NewVecDense(n, r.RawRowView(l)).MulVec(b.a22.T(), r.RowView(l-1))
		if dense.CheckFinite("", r.RawRowView(l)) != nil {
			return nil, fmt.Errorf("row %d of R overflows; scale the matrix down", l)
		}
	}
	return r, nil
}

// R returns the matrix of Definition 3.2 at a vertex. Its row l is a₁₂ᵀA₂₂ˡ,
// where A₂₂ is A without the vertex and a₁₂ᵀ is the rest of the vertex's row.
// It is for teaching: its rank in floating point can be wrong from ten
// vertices on. Package localize gives the true one.
func (s *System) R(vertex int) (*mat.Dense, error) {
	b, err := s.split(vertex)
	if err != nil {
		return nil, err
	}
	return b.r()
}

// Recovery is the state of the other vertices, found from one vertex's series.
type Recovery struct {
	// Hidden is v in R v = b: the other vertices' values, in order, at the
	// time of the first sample.
	Hidden []float64
	// B is the right-hand side b, made from the samples.
	B []float64
	// Condition is the condition number of R with its rows scaled to length 1.
	// Errors in b grow by up to this factor.
	Condition float64
	doubt.Cautions
}

// HiddenState solves R v = b, as the paper's appendix does, from the first n
// samples of a vertex. Unlike [Fit] it needs to know A. It fails where the
// system is not localizable, or where rounding would leave no digit of v.
func (s *System) HiddenState(vertex int, series []float64) (*Recovery, error) {
	n := s.Len()
	parts, err := s.split(vertex)
	if err != nil {
		return nil, err
	}
	if len(series) < n {
		return nil, fmt.Errorf("the state of %d vertices needs %d samples, not %d", n, n, len(series))
	}
	if err := dense.CheckFinite("the series", series[:n]); err != nil {
		return nil, err
	}
	if rank := modular.New(n, s).Rank(vertex); rank < n-1 {
		return nil, fmt.Errorf("the system is not localizable at %s: R has rank %d of %d", s.Label(vertex), rank, n-1)
	}
	r, err := parts.r()
	if err != nil {
		return nil, err
	}
	result := &Recovery{Hidden: make([]float64, n-1), B: make([]float64, n-1)}
	echo := make([]float64, n-1) // a₁₂ᵀA₂₂ˡa₂₁: what returns to the vertex after l + 2 steps
	scaled := make([]float64, n-1)
	for l := range n - 1 {
		row := r.RawRowView(l)
		echo[l] = floats.Dot(row, parts.a21)
		result.B[l] = series[l+1] - parts.a11*series[l]
		for k := range l {
			result.B[l] -= echo[k] * series[l-1-k]
		}
		length := floats.Norm(row, 2)
		floats.Scale(1/length, row)
		scaled[l] = result.B[l] / length
	}
	var lu mat.LU
	lu.Factorize(r)
	result.Condition = lu.Cond()
	err = lu.SolveVecTo(mat.NewVecDense(n-1, result.Hidden), false, mat.NewVecDense(n-1, scaled))
	if err != nil || !(result.Condition < hopelessCondition) || dense.CheckFinite("", result.Hidden) != nil {
		return nil, fmt.Errorf("R at %s has condition number %.2g, so floating point cannot recover the state",
			s.Label(vertex), result.Condition)
	}
	if result.Condition > poorCondition {
		doubt.Add(result, "ill_conditioned",
			"R has condition number %.2g, so rounding alone may cause a relative error of %.1g.",
			result.Condition, result.Condition*dense.Epsilon)
	}
	return result, nil
}
