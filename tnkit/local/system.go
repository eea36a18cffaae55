package local

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/scc"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// maxDense is the largest system on which work of order n³ is done.
const maxDense = 2000

// System is the linear system x(k+1) = A x(k). It stores the non-zero entries
// of A, and is A as a [mat.Matrix].
type System struct {
	start  []int // row i is column[start[i]:start[i+1]], ascending
	column []int32
	value  []float64
	labels []string // nil for x1, x2, …
}

// NewSystem copies the square matrix a. A sparse matrix, one that implements
// [mat.NonZeroDoer] as a network's snapshot does, costs only its entries.
func NewSystem(a mat.Matrix) (*System, error) {
	if a == nil {
		return nil, errors.New("a system needs a matrix")
	}
	n, columns := a.Dims()
	if n != columns || n == 0 {
		return nil, fmt.Errorf("a system needs a square matrix, not one of %d × %d", n, columns)
	}
	if sparse, ok := a.(mat.NonZeroDoer); ok {
		return assemble(n, sparse.DoNonZero)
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
			return nil, fmt.Errorf("a system needs a square matrix; there are %d rows, and row %d has %d entries", len(rows), i, len(row))
		}
	}
	return NewSystem(mat.NewDense(len(rows), len(rows), slices.Concat(rows...)))
}

// SampleODE returns the system that samples dx/dt = B x every h time units:
// A = exp(hB). An eigenvalue λ of A gives the rate log(λ)/h of B, provided that
// h is under half the shortest period. A is dense even where B is sparse.
func SampleODE(b mat.Matrix, h float64) (*System, error) {
	if !(h > 0) || !finite(h) {
		return nil, fmt.Errorf("the sampling interval must be positive, not %g", h)
	}
	rates, err := NewSystem(b)
	if err != nil {
		return nil, err
	}
	scaled, err := rates.dense("the matrix exponential")
	if err != nil {
		return nil, err
	}
	var a mat.Dense
	if scaled.Scale(h, scaled); finite(mat.Norm(scaled, 1)) {
		if a.Exp(scaled); finite(mat.Sum(&a)) {
			return NewSystem(&a)
		}
	}
	return nil, fmt.Errorf("exp(hB) overflows at h = %g; sample more often", h)
}

// assemble builds a system from entries in any order. It calls entries twice.
// Entries at one position add up.
func assemble(n int, entries func(add func(i, j int, v float64))) (*System, error) {
	type entry struct {
		column int32
		value  float64
	}
	var err error
	next := make([]int, n+1)
	entries(func(i, j int, v float64) {
		if !finite(v) && err == nil {
			err = fmt.Errorf("entry (%d, %d) of the matrix is %g; entries must be finite", i, j, v)
		}
		if v != 0 {
			next[i+1]++
		}
	})
	if err != nil {
		return nil, err
	}
	for i := range n {
		next[i+1] += next[i]
	}
	all := make([]entry, next[n])
	entries(func(i, j int, v float64) {
		if v != 0 {
			all[next[i]] = entry{int32(j), v}
			next[i]++
		}
	})
	s := &System{start: make([]int, n+1), column: make([]int32, 0, len(all)), value: make([]float64, 0, len(all))}
	for i, from := 0, 0; i < n; i, from = i+1, next[i] {
		row := all[from:next[i]]
		slices.SortFunc(row, func(a, b entry) int { return int(a.column - b.column) })
		for k, e := range row {
			if k+1 < len(row) && row[k+1].column == e.column {
				row[k+1].value += e.value
			} else if e.value != 0 {
				s.column, s.value = append(s.column, e.column), append(s.value, e.value)
			}
		}
		s.start[i+1] = len(s.column)
	}
	return s, nil
}

// Len returns the number of vertices.
func (s *System) Len() int { return len(s.start) - 1 }

// Label returns the name of vertex i.
func (s *System) Label(i int) string {
	if s.labels != nil {
		return s.labels[i]
	}
	return "x" + strconv.Itoa(i+1)
}

// Dims returns the number of vertices twice.
func (s *System) Dims() (rows, columns int) { return s.Len(), s.Len() }

// At returns the weight of vertex j in the update of vertex i.
func (s *System) At(i, j int) float64 {
	if k, found := slices.BinarySearch(s.column[s.start[i]:s.start[i+1]], int32(j)); found {
		return s.value[s.start[i]+k]
	}
	return 0
}

// T returns the transpose.
func (s *System) T() mat.Matrix { return mat.Transpose{Matrix: s} }

// DoNonZero calls fn for every non-zero entry, row by row.
func (s *System) DoNonZero(fn func(i, j int, v float64)) {
	for i := range s.Len() {
		for k := s.start[i]; k < s.start[i+1]; k++ {
			fn(i, int(s.column[k]), s.value[k])
		}
	}
}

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
	_, count := scc.Find(s.start, s.column)
	return count == 1
}

// Eigenvalues returns the spectrum of A, by descending modulus.
func (s *System) Eigenvalues() ([]complex128, error) {
	a, err := s.dense("the full spectrum")
	if err != nil {
		return nil, err
	}
	return eigenvalues(a)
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
	s.apply(y, x)
	return y
}

// apply writes A x to y.
func (s *System) apply(y, x []float64) {
	for i := range y {
		columns, values := s.column[s.start[i]:s.start[i+1]], s.value[s.start[i]:s.start[i+1]]
		sum := 0.0
		for k, j := range columns {
			sum += values[k] * x[j]
		}
		y[i] = sum
	}
}

// dense returns A in full, for the named purpose.
func (s *System) dense(purpose string) (*mat.Dense, error) {
	if s.Len() > maxDense {
		return nil, fmt.Errorf("%w: %s is computed for up to %d vertices, not %d", limit.ErrTooLarge, purpose, maxDense, s.Len())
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
	if n == 0 || samples < 1 {
		return nil, fmt.Errorf("a simulation needs a start and a sample at least, not %d values and %d samples", n, samples)
	}
	if err := limit.Memory(8*float64(n)*float64(samples), "the trajectory", "take fewer samples"); err != nil {
		return nil, err
	}
	if err := checkFinite("the start", start); err != nil {
		return nil, err
	}
	states := mat.NewDense(n, samples, nil)
	x := slices.Clone(start)
	states.SetCol(0, x)
	for k := 1; k < samples; k++ {
		if x = step(x); len(x) != n {
			return nil, fmt.Errorf("the map returned %d values for a state of %d", len(x), n)
		}
		if checkFinite("", x) != nil {
			return nil, fmt.Errorf("the state overflows or is undefined at step %d; take fewer samples", k)
		}
		states.SetCol(k, x)
	}
	return states, nil
}

// RandomState returns n independent standard normal numbers: a start that
// excites every mode.
func RandomState(n int, seed uint64) []float64 {
	random := rng.New(seed, startStream)
	x := make([]float64, max(n, 0))
	for i := range x {
		x[i] = random.NormFloat64()
	}
	return x
}

// The random streams of this package. They lie apart from those of the
// generators, so that a graph and a start can share a seed.
const (
	startStream = 1<<40 + iota
	probeStream
	parameterStream
	noiseStream // and one more for each vertex
)

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func checkFinite(what string, values []float64) error {
	for i, v := range values {
		if !finite(v) {
			return fmt.Errorf("value %d of %s is %g; values must be finite", i, what, v)
		}
	}
	return nil
}
