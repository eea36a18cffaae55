package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
)

const (
	// tolerance is the size, relative to ‖A‖, under which the staircase and
	// the Hautus test take a number for zero.
	tolerance = 1e-10
	// maxLocalizeWork bounds n³ times the number of vertices tested.
	maxLocalizeWork = 1e10
)

// Verdict says whether a system is localizable at one vertex.
type Verdict struct {
	Vertex      int
	Localizable bool
	// Rank is the rank of R. The system is localizable if it is n − 1.
	Rank int
	// Margin is the Hautus test's smallest singular value of [λI − A₂₂; a₁₂ᵀ]
	// over the eigenvalues λ of A₂₂, divided by ‖A‖₂. A change of A by that
	// share can hide a mode from the vertex.
	Margin float64
	// Hautus and Staircase are the outcomes of the two floating-point tests.
	Hautus, Staircase bool
	// Hidden lists the n − 1 − Rank eigenvalues of A that leave no trace at
	// the vertex, by descending modulus.
	Hidden []complex128
}

// Localizability holds the verdicts on a system.
type Localizability struct {
	System   *System
	Verdicts []Verdict
	// Exact says that every entry was read as a simple fraction, so that the
	// ranks come from exact arithmetic.
	Exact bool
	// Doubts are reasons for care.
	Doubts []string
}

// Everywhere reports whether the system is localizable at every tested vertex.
func (l *Localizability) Everywhere() bool {
	return !slices.ContainsFunc(l.Verdicts, func(v Verdict) bool { return !v.Localizable })
}

// Localize tests the given vertices, or all of them, for localizability
// (Definition 3.2).
//
// If every entry of A is within rounding of a simple fraction or a short
// decimal, such as 1/3 or 0.1, exact arithmetic decides. Otherwise the entries
// are themselves rounded, and an orthogonal staircase and the Hautus test
// (Lemma 3.3) must both pass. Each covers a blind spot of the other: hidden
// symmetries deceive the first and Jordan blocks the second. A failed Hautus
// test is overruled only where the staircase does not react to the entries'
// last digits, as on a weighted path.
//
// Each vertex costs O(n³). The limit is 2,000 vertices for one test and about
// 300 for all.
func Localize(ctx context.Context, s *System, vertices ...int) (*Localizability, error) {
	if s == nil {
		return nil, errors.New("there is no system to test")
	}
	n := s.Len()
	a, err := s.dense("localizability")
	if err != nil {
		return nil, err
	}
	if len(vertices) == 0 {
		vertices = make([]int, n)
		for i := range vertices {
			vertices[i] = i
		}
	}
	if most := maxLocalizeWork / math.Pow(float64(n), 3); float64(len(vertices)) > most {
		return nil, fmt.Errorf("%w: in a system of %d vertices one call tests up to %d of them; name those that matter",
			limit.ErrTooLarge, n, int(most))
	}
	for _, v := range vertices {
		if err := s.checkVertex(v); err != nil {
			return nil, err
		}
	}
	norm, err := normalise(a)
	if err != nil {
		return nil, err
	}
	exact := newResidues(s)
	result := &Localizability{System: s, Verdicts: make([]Verdict, len(vertices)), Exact: exact.simple}
	ctx, meter := progress.Start(ctx, len(vertices))
	err = parallel.For(ctx, len(vertices), func(_, i int) (err error) {
		defer meter.Add(1)
		result.Verdicts[i], err = judge(ctx, s, a, norm, exact, vertices[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	var faint []string
	for _, v := range result.Verdicts {
		if v.Localizable && !v.Hautus {
			faint = append(faint, s.Label(v.Vertex))
		}
	}
	if len(faint) > 0 {
		result.Doubts = []string{fmt.Sprintf("At %d of the localizable vertices, %s first, the margin is under %g: "+
			"some mode arrives too faintly to be measured.", len(faint), faint[0], tolerance)}
	}
	return result, nil
}

// normalise scales a to spectral norm 1 and returns the norm it had.
func normalise(a *mat.Dense) (float64, error) {
	data := a.RawMatrix().Data
	scale := largest(data)
	if scale == 0 {
		return 1, nil
	}
	divide(data, scale)
	values, err := linalg.SingularValues(a)
	if err != nil {
		return 0, err
	}
	divide(data, values[0])
	return scale * values[0], nil
}

// judge tests one vertex of s, whose matrix is norm times a.
func judge(ctx context.Context, s *System, a *mat.Dense, norm float64, exact *residues, vertex int) (Verdict, error) {
	n := s.Len()
	v := Verdict{Vertex: vertex, Rank: exact.rank(vertex), Margin: math.NaN(), Hautus: true, Staircase: true}
	if n == 1 {
		v.Localizable = true
		return v, nil
	}
	ordered := submatrix(a, s.upstreamFirst(vertex))
	stairs := newStaircase(ordered)
	modes, err := stairs.margins(ctx, n)
	if err != nil {
		return v, err
	}
	v.Margin = modes[0].margin
	v.Hautus, v.Staircase = v.Margin > tolerance, stairs.reach(0) == n
	if !exact.simple && (!v.Hautus || !v.Staircase) {
		v.Rank = min(v.Rank, stairs.roundedRank(ordered, modes))
	}
	if v.Localizable = v.Rank == n-1; v.Localizable {
		return v, nil
	}

	// What lies past a break in the staircase is hidden. Rounding may have
	// bridged the break; then the modes of least margin are the hidden ones.
	reach := stairs.reach(v.Rank)
	if reach < n {
		if v.Hidden, err = eigenvalues(stairs.Slice(reach, n, reach, n)); err != nil {
			return v, err
		}
	}
	if missing := reach - 1 - v.Rank; missing > 0 {
		if modes, err = stairs.margins(ctx, reach); err != nil {
			return v, err
		}
		for _, mode := range modes[:missing] {
			v.Hidden = append(v.Hidden, mode.value)
		}
	}
	for i, value := range v.Hidden {
		if v.Hidden[i] = value * complex(norm, 0); cmplx.Abs(value) < float64(n)*epsilon {
			v.Hidden[i] = 0
		}
	}
	slices.SortFunc(v.Hidden, byModulus)
	return v, nil
}

// upstreamFirst orders the vertices by the steps that their values need to
// reach the given one. Zeros of the graph then stay exact in the staircase.
func (s *System) upstreamFirst(vertex int) []int {
	order := []int{vertex}
	seen := make([]bool, s.Len())
	seen[vertex] = true
	for k := 0; k < len(order); k++ {
		for _, j := range s.column[s.start[order[k]]:s.start[order[k]+1]] {
			if !seen[j] {
				seen[j], order = true, append(order, int(j))
			}
		}
	}
	for j, reached := range seen {
		if !reached {
			order = append(order, j)
		}
	}
	return order
}

// modeMargin is the Hautus margin of one eigenvalue of A₂₂.
type modeMargin struct {
	value  complex128
	margin float64
}

func byMargin(a, b modeMargin) int { return cmp.Compare(a.margin, b.margin) }
