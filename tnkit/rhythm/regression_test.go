package rhythm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

func TestRegressionIsThatOfAnExplicitDesign(t *testing.T) {
	const length, f = 300, 0.0713
	random, values := rng.New(1, 0), mat.NewDense(3, length, nil)
	values.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, values)
	fr := newFrame(values, []span{{70, 130}}, f, 1)
	harmonics := []int{1, 2, 5}

	var design, observed []float64
	for k, s := range fr.spans {
		for t := s.start; t < s.end; t++ {
			for _, h := range harmonics {
				sin, cos := math.Sincos(2 * math.Pi * f * float64(h*t))
				design = append(design, cos, sin)
			}
			design = append(design, float64(k), float64(k*t), float64(1-k), float64((1-k)*t))
			observed = append(observed, mat.Col(nil, t, values)...)
		}
	}
	x, y := mat.NewDense(240, 10, design), mat.NewDense(240, 3, observed)
	var coefficients, residual mat.Dense
	if err := coefficients.Solve(x, y); err != nil {
		t.Fatal(err)
	}
	residual.Mul(x, &coefficients)
	residual.Sub(y, &residual)
	fit := fr.regress(f, harmonics)
	testutil.Close(t, "coefficients", fit.coefficients.RawMatrix().Data, coefficients.RawMatrix().Data[:18], 1e-8)
	testutil.Close(t, "residual", fit.residual().RawRowView(2), mat.Col(nil, 2, &residual), 1e-8)
}
