package linalg

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/testutil"
)

// spectrum returns all eigenvalues, descending, by the direct route.
func spectrum(t *testing.T, n int, entries []Entry) []float64 {
	values := make([]float64, n)
	testutil.Must(0, new(HermitianSolver).Largest(t.Context(), values, n, entries))
	return values
}

func TestKrylovIsRightOrGivesUp(t *testing.T) {
	mayGiveUp := []string{"star", "equal legs", "few hubs", "complete"} // which have few distinct eigenvalues
	var s krylov
	for name := range graphs {
		for _, n := range []int{803, 300} {
			entries := normalised(name, n)
			want := spectrum(t, n, entries)
			for variant := range simd.Variants() {
				for _, c := range []struct {
					k         int
					tolerance float64
				}{{19, LeastTolerance}, {19, 1e-5}, {2, 1e-3}, {krylovValues, 1e-8}} {
					if variant == "portable" && n > 300 {
						continue
					}
					what, got := fmt.Sprint(variant, ", ", name, ", ", n, c), make([]float64, c.k)
					err := s.largest(t.Context(), got, n, entries, c.tolerance)
					mustFinish := n > 300 && c.k == 19 && !slices.Contains(mayGiveUp, name)
					if err == nil {
						testutil.Close(t, what, got, want[:c.k], c.tolerance)
					} else if mustFinish || !errors.Is(err, errNoConvergence) {
						t.Error(what, err)
					}
				}
			}
		}
	}
}

// Copies of a graph have each eigenvalue so many times, or nearly so if their weights
// differ a little. A strip finds one at most eight times.
func TestKrylovMissesNoRepeatedEigenvalue(t *testing.T) {
	const order, k = 60, 19
	for _, name := range []string{"random", "path", "tree of wild weights"} {
		one := normalised(name, order)
		values := spectrum(t, order, one)
		for _, copies := range []int{5, 7, 8, 9, 12, 30} {
			for _, difference := range []float64{0, 1e-12, 1e-9, 1e-6, 1e-5, 1e-4} {
				var entries []Entry
				var want []float64
				for c := range copies {
					scale, first := 1-difference*float64(c*c%7), int32(c*order)
					for _, e := range one {
						entries = append(entries, Entry{first + e.Row, first + e.Column, e.Value * complex(scale, 0)})
					}
					for _, value := range values {
						want = append(want, scale*value)
					}
				}
				descending(want, 1)
				for _, tolerance := range []float64{LeastTolerance, 1e-5} {
					what, got := fmt.Sprint(name, " ", copies, difference, tolerance), make([]float64, k)
					if err := new(krylov).largest(t.Context(), got, copies*order, entries, tolerance); err == nil {
						testutil.Close(t, what, got, want[:k], tolerance)
					} else if !errors.Is(err, errNoConvergence) {
						t.Error(what, err)
					}
				}
			}
		}
	}
}

func TestKrylovOnFullRows(t *testing.T) {
	// A circulant matrix has the Fourier transform of its first row for eigenvalues.
	const n, k = plainOrder, 19
	r, want := rng.New(1, 0), make([]float64, n)
	var entries []Entry
	for _, step := range r.Perm(n/2 - 1)[:plainRow] {
		phase := r.NormFloat64()
		for i := range n {
			value := complex(math.Cos(phase), math.Sin(phase)) / (2 * plainRow)
			entries = append(entries, Entry{int32(i), int32((i + step + 1) % n), value})
			want[i] += math.Cos(phase+2*math.Pi*float64(i*(step+1)%n)/n) / plainRow
		}
	}
	descending(want, 1)
	for _, tolerance := range []float64{LeastTolerance, 1e-5} {
		got := make([]float64, k)
		testutil.Must(0, new(krylov).largest(t.Context(), got, n, entries, tolerance))
		testutil.Close(t, fmt.Sprint(tolerance), got, want[:k], tolerance)
	}
}

// The grid has many runs of rows and a narrow band, so several steps are under way at once.
func TestChebyshevMatchesOneProductAtATime(t *testing.T) {
	const n, centre, radius = 5000, -0.1, 1.1
	for _, name := range []string{"grid in a field", "tree of wild weights"} {
		var m banded
		m.fill(n, normalised(name, n))
		x, before := make([]float64, stripWidth*n), make([]float64, stripWidth*n)
		fillRandom(rng.New(1, 0), x)
		want, last := slices.Clone(x), slices.Clone(before)
		for degree := range 24 {
			scale := float64(min(degree+1, 2)) / radius
			m.rows.Apply(last, want, scale, -scale*centre, -1)
			want, last = last, want
		}
		for _, degrees := range [][2]int{{0, 17}, {17, 24}} {
			var err error
			x, before, err = m.chebyshev(t.Context(), x, before, degrees[0], degrees[1], centre, radius)
			testutil.Must(0, err)
		}
		testutil.Close(t, name, x, want, 0)
	}
}

func TestDensityCountsTheEigenvaluesOfAPath(t *testing.T) {
	const n, steps = 4000, 16
	var m banded
	m.fill(n, normalised("path", n))
	x := make([]float64, stripWidth*n)
	fillRandom(rng.New(1, 0), x)
	for _, node := range newDensity(&m, x, make([]float64, len(x))).refine(t.Context(), steps) {
		if want := n * math.Acos(node.value) / math.Pi; math.Abs(node.above-want) > node.weight/2 {
			t.Errorf("%+v has %.0f eigenvalues above it", node, want)
		}
	}
}

func TestStripProductsMatchTheRealForm(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		const n = 304
		r := rng.New(1, 0)
		x, y := mat.DenseCopyOf(random(r, n, stripWidth)), mat.DenseCopyOf(random(r, n, stripWidth))
		want := plainMul(x, complexInner(plainMul(x.T(), y)))
		want.Sub(y, want)
		c := innerProducts(x.RawMatrix().Data, y.RawMatrix().Data)
		addProduct(y.RawMatrix().Data, -1, x.RawMatrix().Data, &c)
		near(t, "y − x·xᴴ·y", y, want, 1e-11)
	})
}

// diagonal returns the matrix with the given eigenvalues, and sorts those.
func diagonal(values []float64) (entries []Entry) {
	for i, value := range values {
		entries = append(entries, Entry{int32(i), int32(i), complex(value, 0)})
	}
	descending(values, 1)
	return entries
}

// Groups of eigenvalues far above the rest, as those of communities, make strips nearly dependent.
func TestKrylovKeepsItsDigitsBelowDistantGroups(t *testing.T) {
	for _, seed := range []uint64{686, 970, 2214, 2372, 2414} {
		r := rand.New(rand.NewPCG(seed, 3))
		between := func(low, high float64) float64 { return low * math.Pow(high/low, r.Float64()) }
		var want []float64
		for edge := between(0.05, 0.5); len(want) < 400; {
			want = append(want, edge*(2*r.Float64()-1))
		}
		for range 1 + r.IntN(4) {
			top, width := 1-between(1e-5, 0.3), between(1e-8, 0.1)
			for range 1 + r.IntN(14) {
				want = append(want, top-width*r.Float64())
			}
		}
		entries, got := diagonal(want), make([]float64, 19)
		testutil.Must(0, new(krylov).largest(t.Context(), got, len(want), entries, LeastTolerance))
		testutil.Close(t, fmt.Sprint(seed), got, want[:len(got)], LeastTolerance)
	}
}

// A ring of weakly joined triangles has all its eigenvalues in two tight clusters. A polynomial
// that parts those of one would have a degree of many thousands.
func TestKrylovTakesNoStepOnTightClusters(t *testing.T) {
	const triangles, k = 180, 19
	for _, weak := range []float64{1e-7, 3e-8} {
		var entries []Entry
		for i := range int32(3 * triangles) {
			entries = append(entries, Entry{i, i/3*3 + (i+1)%3, complex((1-weak)/2, 0)})
			if i%3 == 0 {
				entries = append(entries, Entry{i, (i + 4) % (3 * triangles), complex(weak, 0)})
			}
		}
		var s krylov
		got := make([]float64, k)
		err := s.largest(t.Context(), got, 3*triangles, entries, LeastTolerance)
		if !errors.Is(err, errNoConvergence) || len(s.along) > 0 {
			t.Errorf("%g: %v after %d steps", weak, err, len(s.along))
		}
		testutil.Must(0, new(HermitianSolver).Largest(t.Context(), got, 3*triangles, entries))
		testutil.Close(t, fmt.Sprint(weak), got, spectrum(t, 3*triangles, entries)[:k], LeastTolerance)
	}
}

func TestKrylovGivesUpEarlyOnNearCopies(t *testing.T) {
	const k, copies = 19, 35
	r := rng.New(1, 0)
	var values []float64
	for len(values) < 600 {
		values = append(values, 0.9*math.Cos(math.Pi*r.Float64()))
	}
	for range copies {
		values = append(values, 1-1e-9*r.Float64())
	}
	var s krylov
	err := s.largest(t.Context(), make([]float64, k), len(values), diagonal(values), LeastTolerance)
	if !errors.Is(err, errNoConvergence) || len(s.along) > usualSteps {
		t.Errorf("%v after %d steps", err, len(s.along))
	}
}
