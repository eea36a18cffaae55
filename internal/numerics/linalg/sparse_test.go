package linalg

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/testutil"
)

// graphs gives, for node i of n, some earlier neighbours and the links to them.
var graphs = map[string]func(r *rand.Rand, i, n int, link func(j int, value complex128)){
	"random": func(r *rand.Rand, i, _ int, link func(int, complex128)) {
		for _, j := range r.Perm(i)[:min(i, 4)] {
			link(j, cmplx.Rect(1+r.Float64(), r.NormFloat64()))
		}
	},
	"path": func(_ *rand.Rand, i, _ int, link func(int, complex128)) { link(i-1, 1) },
	"ladder": func(r *rand.Rand, i, _ int, link func(int, complex128)) {
		for j := max(0, i-3); j < i; j++ {
			link(j, cmplx.Rect(math.Exp(2*r.NormFloat64()), 0.01*r.NormFloat64()))
		}
	},
	"fan": func(_ *rand.Rand, i, _ int, link func(int, complex128)) {
		link(0, 1i)
		if i > 1 {
			link(i-1, 1i)
		}
	},
	"grid in a field": func(_ *rand.Rand, i, n int, link func(int, complex128)) {
		side := 1 + int(math.Sqrt(float64(n)))
		if i%side > 0 {
			link(i-1, cmplx.Rect(1, 0.3*float64(i/side)))
		}
		if i >= side {
			link(i-side, 1)
		}
	},
	"star": func(_ *rand.Rand, _, _ int, link func(int, complex128)) { link(0, 1i) },
	"equal legs": func(_ *rand.Rand, i, _ int, link func(int, complex128)) {
		link((i-1)*min(1, (i-1)%3), 1)
	},
	"unequal legs": func(r *rand.Rand, i, _ int, link func(int, complex128)) {
		link((i-1)*((i-1)%2), complex(1+0.01*r.Float64(), 0))
	},
	"tree of wild weights": func(r *rand.Rand, i, _ int, link func(int, complex128)) {
		link(r.IntN(i), complex(math.Exp(3*r.NormFloat64()), 0))
	},
	"few hubs": func(r *rand.Rand, i, _ int, link func(int, complex128)) {
		for _, j := range r.Perm(min(i, 6))[:min(i, 2)] {
			link(j, cmplx.Rect(1+r.Float64(), r.NormFloat64()))
		}
	},
	"dense": func(r *rand.Rand, i, _ int, link func(int, complex128)) {
		for _, j := range r.Perm(i)[:min(i, 35)] {
			link(j, cmplx.Rect(1+r.Float64(), r.NormFloat64()))
		}
	},
	"dense with a tail": func(r *rand.Rand, i, n int, link func(int, complex128)) {
		if i >= n-2 { // a heavy pair gives an eigenvalue far below all others
			link(i-1, complex(math.Pow(3, float64(i-n+2)), 0))
			return
		}
		for _, j := range r.Perm(i)[:min(i, 35)] {
			link(j, 1)
		}
	},
	"complete": func(_ *rand.Rand, i, n int, link func(int, complex128)) {
		for j := range i * min(1, 200/n) {
			link(j, 1)
		}
	},
}

// normalised returns a graph's adjacency matrix divided by its degrees.
func normalised(name string, n int) (entries []Entry) {
	r, degree := rng.New(1, uint64(n)), make([]float64, n)
	for i := 1; i < n; i++ {
		graphs[name](r, i, n, func(j int, value complex128) {
			entries = append(entries, Entry{int32(i), int32(j), value})
			degree[i] += cmplx.Abs(value)
			degree[j] += cmplx.Abs(value)
		})
	}
	for i, e := range entries {
		entries[i].Value /= complex(math.Sqrt(degree[e.Row]*degree[e.Column]), 0)
	}
	return entries
}

func TestHermitianMatchesTheRealForm(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		var solver HermitianSolver
		for name := range graphs {
			for _, n := range []int{41, 1, 2, 3, 7, 8, 9, 25} {
				entries, form := normalised(name, n), mat.NewSymDense(2*n, nil)
				for _, e := range entries {
					i, j := int(e.Row), int(e.Column)
					form.SetSym(i, j, real(e.Value))
					form.SetSym(n+i, n+j, real(e.Value))
					form.SetSym(n+i, j, imag(e.Value))
					form.SetSym(n+j, i, -imag(e.Value))
				}
				var plain mat.EigenSym
				plain.Factorize(form, false)
				got := make([]float64, n)
				if err := solver.Largest(t.Context(), got, n, entries); err != nil {
					t.Fatal(err)
				}
				got = append(got, got...)
				slices.Sort(got)
				testutil.Close(t, fmt.Sprint(name, " ", n), got, plain.Values(nil), 1e-14)
			}
		}
	})
}

func TestSubspaceIterationMatchesTheDirectRoute(t *testing.T) {
	for variant := range simd.Variants() {
		for name := range graphs {
			for _, s := range [][2]int{{131, 1}, {190, 18}, {601, 18}, {601, 43}} {
				n, k := s[0], s[1]
				if variant == "portable" && n > 200 {
					continue
				}
				what, entries := fmt.Sprint(variant, ", ", name, s), normalised(name, n)
				want, got := make([]float64, n), make([]float64, k)
				if err := new(HermitianSolver).Largest(t.Context(), want, n, entries); err != nil {
					t.Fatal(what, err)
				}
				if err := iterateSubspace(t.Context(), got, n, entries, LeastTolerance, math.Inf(1)); err != nil {
					t.Error(what, err)
				}
				testutil.Close(t, what, got, want[:k], 3e-11)
				if k == 18 {
					testutil.Must(0, iterateSubspace(t.Context(), got, n, entries, 1e-5, math.Inf(1)))
					testutil.Close(t, what+" roughly", got, want[:k], 3e-5)
				}
			}
		}
	}
}

func TestFactorCountsEigenvaluesAndUndoesTheMatrix(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		for name := range graphs {
			const n = 157 // the dense graphs then have fronts of several panels
			entries, values := normalised(name, n), make([]float64, n)
			testutil.Must(0, new(HermitianSolver).Largest(t.Context(), values, n, entries))
			var m banded
			m.fill(n, entries)
			f := newFactor(minimumDegree(n, m.entries, func(_, _ float64) bool { return true }), m.entries)
			for _, pole := range []float64{1.001, 0.777, 0.123} {
				want := slices.IndexFunc(values, func(v float64) bool { return v < pole })
				if above := f.at(t.Context(), pole, n); above != want {
					t.Errorf("%s: %d eigenvalues above %g, want %d", name, above, pole, want)
				}
				x, image := make([]float64, n*stripWidth), make([]float64, n*stripWidth)
				fillRandom(rng.New(1, 0), x)
				m.rows.Apply(image, x, -1, pole, 0)
				f.solve(image)
				testutil.Close(t, name, image, x, 1e-8)
			}
			if minimumDegree(n, entries, func(entries, _ float64) bool { return entries < 10 }) != nil {
				t.Errorf("%s: the budget is ignored", name)
			}
		}
	})
}

// Below the hub's own eigenvalue, those of a wheel crowd at 2/3 as those of its rim do at 1.
func TestCrowdedEigenvaluesOfAWheelAndATorus(t *testing.T) {
	const rim, side, k = 20_000, 80, 19
	var wheel, torus []Entry
	ofWheel, ofTorus := []float64{1}, []float64(nil)
	for i := range int32(rim) {
		wheel = append(wheel, Entry{i, (i + 1) % rim, 1.0 / 3}, Entry{rim, i, complex(1/math.Sqrt(3*rim), 0)})
		if i > 0 {
			ofWheel = append(ofWheel, 2*math.Cos(2*math.Pi*float64(i)/rim)/3)
		}
	}
	for i := range int32(side * side) {
		row, column := i/side, i%side
		torus = append(torus, Entry{i, row*side + (column+1)%side, cmplx.Rect(0.25, 0.1)},
			Entry{i, (i + side) % (side * side), 0.25})
		across, down := 2*math.Pi*float64(column)/side, 2*math.Pi*float64(row)/side
		ofTorus = append(ofTorus, (math.Cos(0.1+across)+math.Cos(down))/2)
	}
	check := func(name string, entries []Entry, want []float64, n int) {
		slices.Sort(want)
		slices.Reverse(want)
		got := make([]float64, k)
		// The budget, in cycles, is a tenth of what polynomials of the wheel alone would take.
		if err := iterateSubspace(t.Context(), got, n, entries, LeastTolerance, 3e9); err != nil {
			t.Error(name, err)
		}
		testutil.Close(t, name, got, want[:k], 3e-11)
		if err := new(krylov).largest(t.Context(), got, n, entries, LeastTolerance); err != nil {
			t.Error(name, err)
		}
		testutil.Close(t, name+" by the Krylov method", got, want[:k], 3e-11)
	}
	check("wheel", wheel, ofWheel, rim+1)
	check("torus", torus, ofTorus, side*side)
}

// The last wanted eigenvalue lies in a cluster, which may be wider than the block.
func TestSubspaceIterationKeepsItsToleranceInADividedCluster(t *testing.T) {
	for seed := range uint64(300) {
		r, tolerance := rng.New(seed, 0), []float64{LeastTolerance, 1e-5}[seed%2]
		var want []float64
		for range 200 {
			want = append(want, 0.99*math.Cos(math.Pi*r.Float64()))
		}
		width, size := tolerance*math.Pow(1000, r.Float64()), 2+r.IntN(25)
		for range size {
			want = append(want, 0.993-width*r.Float64())
		}
		entries, got := diagonal(want), make([]float64, 1+r.IntN(size))
		testutil.Must(0, iterateSubspace(t.Context(), got, len(want), entries, tolerance, math.Inf(1)))
		// The bound rests on an estimated gap. About one error in 300 passes the tolerance, by up to half.
		testutil.Close(t, fmt.Sprint(seed), got, want[:len(got)], 2*tolerance)
	}
}
