package gram

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

// randomRuns returns the same matrix as runs, and row by row.
func randomRuns(random *rand.Rand, rows, columns int) (*Runs, *mat.Dense) {
	plain, repeats, longest := mat.NewDense(rows, columns, nil), make([]bool, rows), 1+random.IntN(5)
	var stored []float64
	for t := range rows {
		if repeats[t] = t > 0 && random.IntN(longest) > 0; !repeats[t] {
			for range columns {
				stored = append(stored, random.NormFloat64())
			}
		}
		plain.SetRow(t, stored[len(stored)-columns:])
	}
	ends := runEnds(rows, func(t int) bool { return repeats[t] })
	return &Runs{mat.NewDense(len(ends), columns, stored), ends}, plain
}

func TestRunsActAsTheMatrixWithEveryRepeat(t *testing.T) {
	same := func(what string, got, want mat.Matrix) {
		t.Helper()
		if !mat.EqualApprox(got, want, 1e-12) {
			t.Fatalf("%s:\n%v\nwant\n%v", what, mat.Formatted(got), mat.Formatted(want))
		}
	}
	for seed := range 200 {
		random := rng.New(3, uint64(seed))
		rows := 1 + random.IntN(20)
		a, plain := randomRuns(random, rows, 3)
		b, other := randomRuns(random, rows, 2)
		same("dense", a.Dense(), plain)
		var want mat.Dense
		want.Mul(plain.T(), other)
		same("inner", a.Inner(b), &want)

		lo := random.IntN(rows)
		hi := lo + 1 + random.IntN(rows-lo)
		same("view", a.Rows(lo, hi).Columns(1, 3).Dense(), plain.Slice(lo, hi, 1, 3))
		testutil.Close(t, "row", a.Row(lo), plain.RawRowView(lo), 0)

		placed := mat.NewDense(rows+2, 4, nil)
		for t := range rows {
			placed.SetRow(t+seed%3, append(mat.Row(nil, t, plain), 7))
		}
		same("placed", a.Placed(seed%3, rows+2, 7).Dense(), placed)

		centred := mat.DenseCopyOf(plain)
		centred.Apply(func(_, k int, v float64) float64 {
			return v - mat.Sum(plain.Slice(0, hi, k, k+1))/float64(hi)
		}, plain)
		a.Centre(hi)
		same("centred", a.Dense(), centred)
	}
}
