// Package localize decides at which vertices a linear system is localizable, which
// means that the vertex's series determines the whole state. It follows Section 3.2
// of "Data-driven network analysis using local delay embeddings".
package localize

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
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/modular"
)

const (
	// tolerance is the size, relative to ‖A‖, under which the staircase and
	// the Hautus test take a number for zero. On integer systems of up to 80 vertices
	// the margin is above 1e-6 where they are localizable and below 2e-15 where not.
	tolerance = 1e-10
	// maxVertices is the size of the largest system that is tested.
	maxVertices = 2000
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
	System   *local.System
	Verdicts []Verdict
	// Exact says that every entry was read as a simple fraction, so that the
	// ranks come from exact arithmetic.
	Exact bool
	doubt.Cautions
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
func Localize(ctx context.Context, s *local.System, vertices ...int) (*Localizability, error) {
	if s == nil {
		return nil, errors.New("there is no system to test")
	}
	n := s.Len()
	if n > maxVertices {
		return nil, fmt.Errorf("%w: localizability is computed for up to %d vertices, not %d",
			limit.ErrTooLarge, maxVertices, n)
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
		if v < 0 || v >= n {
			return nil, fmt.Errorf("there is no vertex %d; the vertices count from 0 to %d", v, n-1)
		}
	}
	a := mat.DenseCopyOf(s)
	norm, err := normalise(a)
	if err != nil {
		return nil, err
	}
	exact := modular.New(n, s)
	result := &Localizability{System: s, Verdicts: make([]Verdict, len(vertices)), Exact: exact.Simple}
	ctx, meter := progress.Start(ctx, len(vertices))
	err = parallel.For(ctx, len(vertices), func(_, i int) (err error) {
		defer meter.Add(1)
		result.Verdicts[i], err = judge(ctx, a, norm, exact, vertices[i])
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
		doubt.Add(result, "faint_mode", "At %d of the localizable vertices, %s first, the margin is under %g: "+
			"some mode arrives too faintly to be measured.", len(faint), faint[0], tolerance)
	}
	return result, nil
}

// normalise scales a to spectral norm 1 and returns the norm it had.
func normalise(a *mat.Dense) (float64, error) {
	data := a.RawMatrix().Data
	scale := dense.Largest(data)
	if scale == 0 {
		return 1, nil
	}
	dense.Divide(data, scale)
	values, err := linalg.SingularValues(a)
	if err != nil {
		return 0, err
	}
	dense.Divide(data, values[0])
	return scale * values[0], nil
}

// judge tests one vertex of the system whose matrix is norm times a.
func judge(ctx context.Context, a *mat.Dense, norm float64, exact *modular.Matrix, vertex int) (Verdict, error) {
	n, _ := a.Dims()
	v := Verdict{Vertex: vertex, Rank: exact.Rank(vertex), Margin: math.NaN(), Hautus: true, Staircase: true}
	if n == 1 {
		v.Localizable = true
		return v, nil
	}
	ordered := dense.Submatrix(a, upstreamFirst(a, vertex))
	stairs := newStaircase(ordered)
	modes, err := stairs.margins(ctx, n)
	if err != nil {
		return v, err
	}
	v.Margin = modes[0].margin
	v.Hautus, v.Staircase = v.Margin > tolerance, stairs.reach(0) == n
	if !exact.Simple && (!v.Hautus || !v.Staircase) {
		v.Rank = min(v.Rank, stairs.roundedRank(ordered, modes))
	}
	v.Localizable = v.Rank == n-1
	if v.Localizable {
		return v, nil
	}

	// In the staircase form, the block after the first vanishing step holds the hidden
	// eigenvalues. If rounding errors kept every step from vanishing, the modes of least
	// margin are taken as the hidden ones.
	reach := stairs.reach(v.Rank)
	if reach < n {
		if v.Hidden, err = dense.Eigenvalues(stairs.Slice(reach, n, reach, n)); err != nil {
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
		v.Hidden[i] = value * complex(norm, 0)
		if cmplx.Abs(value) < float64(n)*dense.Epsilon {
			v.Hidden[i] = 0
		}
	}
	slices.SortFunc(v.Hidden, dense.ByModulus)
	return v, nil
}

// upstreamFirst orders the vertices by the steps that their values need to
// reach the given one. Zeros of the graph then stay exact in the staircase.
func upstreamFirst(a *mat.Dense, vertex int) []int {
	order := []int{vertex}
	seen := make([]bool, a.RawMatrix().Rows)
	seen[vertex] = true
	for k := 0; k < len(order); k++ {
		for j, weight := range a.RawRowView(order[k]) {
			if weight != 0 && !seen[j] {
				seen[j] = true
				order = append(order, j)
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
