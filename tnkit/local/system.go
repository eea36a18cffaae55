package local

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/scc"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/sparse"
	"github.com/tnkit/tnkit/tnkit/local/internal/stream"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// maxDense is the largest system on which work of order n³ is done.
const maxDense = 2000

// System is the linear system x(k+1) = A x(k). It stores the non-zero entries
// of A, and is A as a [mat.Matrix].
type System struct {
	a      *sparse.Matrix
	labels []string // nil for x1, x2, …
}

// NewSystem copies the square matrix a. A sparse matrix, one that implements
// [mat.NonZeroDoer] as a network's snapshot does, costs only its entries.
func NewSystem(a mat.Matrix) (*System, error) {
	if dense.IsNil(a) {
		return nil, errors.New("a system needs a matrix, and this one is nil")
	}
	n, columns := a.Dims()
	if n != columns || n == 0 {
		return nil, fmt.Errorf("a system needs a square matrix, not one of %d × %d", n, columns)
	}
	if entries, ok := a.(mat.NonZeroDoer); ok {
		return assemble(n, entries.DoNonZero)
	}
	return assemble(n, func(add func(i, j int, v float64)) {
		for i := range n {
			for j := range n {
				add(i, j, a.At(i, j))
			}
		}
	})
}

// FromRows returns the system whose matrix has the given rows.
func FromRows(rows [][]float64) (*System, error) {
	if len(rows) == 0 {
		return nil, errors.New("a system needs at least one row")
	}
	for i, row := range rows {
		if len(row) != len(rows) {
			return nil, fmt.Errorf("a system needs a square matrix; there are %d rows, and row %d has %d entries",
				len(rows), i, len(row))
		}
	}
	return NewSystem(mat.NewDense(len(rows), len(rows), slices.Concat(rows...)))
}

// SampleODE returns the system that samples dx/dt = B x every h time units:
// A = exp(hB). An eigenvalue λ of A gives the rate log(λ)/h of B, provided that
// h is under half the shortest period. A is dense even where B is sparse.
func SampleODE(b mat.Matrix, h float64) (*System, error) {
	if !(h > 0) || !dense.Finite(h) {
		return nil, fmt.Errorf("the sampling interval must be positive, not %g", h)
	}
	rates, err := NewSystem(b)
	if err != nil {
		return nil, err
	}
	scaled, err := rates.full("the matrix exponential")
	if err != nil {
		return nil, err
	}
	scaled.Scale(h, scaled)
	if dense.Finite(mat.Norm(scaled, 1)) {
		var a mat.Dense
		a.Exp(scaled)
		if dense.Finite(mat.Sum(&a)) {
			return NewSystem(&a)
		}
	}
	return nil, fmt.Errorf("exp(hB) overflows at h = %g; sample more often", h)
}

// assemble builds a system from entries in any order; see [sparse.Assemble].
func assemble(n int, entries func(add func(i, j int, v float64))) (*System, error) {
	a, err := sparse.Assemble(n, entries)
	if err != nil {
		return nil, err
	}
	return &System{a: a}, nil
}

// Len returns the number of vertices.
func (s *System) Len() int { return s.a.Len() }

// Label returns the name of vertex i. It panics if there is no such vertex.
func (s *System) Label(i int) string {
	if err := s.checkVertex(i); err != nil {
		panic(err)
	}
	if s.labels != nil {
		return s.labels[i]
	}
	return "x" + strconv.Itoa(i+1)
}

// Dims returns the number of vertices twice.
func (s *System) Dims() (rows, columns int) { return s.Len(), s.Len() }

// At returns the weight of vertex j in the update of vertex i.
func (s *System) At(i, j int) float64 {
	columns, values := s.a.Row(i)
	if k, found := slices.BinarySearch(columns, int32(j)); found {
		return values[k]
	}
	return 0
}

// T returns the transpose.
func (s *System) T() mat.Matrix { return mat.Transpose{Matrix: s} }

// DoNonZero calls fn for every non-zero entry, row by row.
func (s *System) DoNonZero(fn func(i, j int, v float64)) { s.a.DoNonZero(fn) }

// Graph returns the dependency graph as a network of one snapshot. It has a
// link from j to i, of weight a_ij, wherever the update of i reads j.
func (s *System) Graph() (*temporal.Network, error) {
	labels := make([]string, s.Len())
	for i := range labels {
		labels[i] = s.Label(i)
	}
	var b temporal.Builder
	s.DoNonZero(func(i, j int, v float64) { b.Add(0, j, i, v) })
	return b.Build(temporal.Spec{Labels: labels, Snapshots: 1})
}

// StronglyConnected reports whether every vertex influences every other. If
// not, the system fails to be localizable at one vertex at least (Lemma 3.7).
func (s *System) StronglyConnected() bool {
	_, count := scc.Find(s.a.Start, s.a.Column)
	return count == 1
}

// Eigenvalues returns the spectrum of A, by descending modulus.
func (s *System) Eigenvalues() ([]complex128, error) {
	a, err := s.full("the full spectrum")
	if err != nil {
		return nil, err
	}
	return dense.Eigenvalues(a)
}

// Simulate returns the states x(0) = start, x(1), … as the columns of a matrix,
// so that row v is the series of vertex v.
func (s *System) Simulate(start []float64, samples int) (*mat.Dense, error) {
	if len(start) != s.Len() {
		return nil, fmt.Errorf("the start has %d values for %d vertices", len(start), s.Len())
	}
	return Iterate(s.step, start, samples)
}

// step returns A x.
func (s *System) step(x []float64) []float64 {
	y := make([]float64, len(x))
	s.a.Apply(y, x)
	return y
}

// full returns A with its zeros, for the named purpose.
func (s *System) full(purpose string) (*mat.Dense, error) {
	if s.Len() > maxDense {
		return nil, fmt.Errorf("%w: %s is computed for up to %d vertices, not %d",
			limit.ErrTooLarge, purpose, maxDense, s.Len())
	}
	a := mat.NewDense(s.Len(), s.Len(), nil)
	s.DoNonZero(a.Set)
	return a, nil
}

func (s *System) checkVertex(vertex int) error {
	if vertex < 0 || vertex >= s.Len() {
		return fmt.Errorf("there is no vertex %d; the vertices count from 0 to %d", vertex, s.Len()-1)
	}
	return nil
}

// Iterate is [System.Simulate] for any map, linear or not.
func Iterate(step func(x []float64) []float64, start []float64, samples int) (*mat.Dense, error) {
	n := len(start)
	if step == nil {
		return nil, errors.New("a simulation needs a map")
	}
	if n == 0 || samples < 1 {
		return nil, fmt.Errorf("a simulation needs a start and a sample at least, not %d values and %d samples",
			n, samples)
	}
	if err := limit.Memory(8*float64(n)*float64(samples), "the trajectory", "take fewer samples"); err != nil {
		return nil, err
	}
	if err := dense.CheckFinite("the start", start); err != nil {
		return nil, err
	}
	states := mat.NewDense(n, samples, nil)
	x := slices.Clone(start)
	states.SetCol(0, x)
	for k := 1; k < samples; k++ {
		if x = step(x); len(x) != n {
			return nil, fmt.Errorf("the map returned %d values for a state of %d", len(x), n)
		}
		if dense.CheckFinite("", x) != nil {
			return nil, fmt.Errorf("the state overflows or is undefined at step %d; take fewer samples", k)
		}
		states.SetCol(k, x)
	}
	return states, nil
}

// RandomState returns n independent standard normal numbers: a start that
// excites every mode.
func RandomState(n int, seed uint64) []float64 {
	random := rng.New(seed, stream.Start)
	x := make([]float64, max(n, 0))
	for i := range x {
		x[i] = random.NormFloat64()
	}
	return x
}
