package local_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/tnkit/local"
)

func ExampleFit() {
	model, err := local.Fit(context.Background(), []float64{1, 1, 2, 3, 5, 8, 13}, local.Options{})
	if err != nil {
		log.Fatal(err)
	}
	next, err := model.Predict(3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("weights %.3f, eigenvalues %.3f, next %.0f\n", model.Weights, model.Eigenvalues, next)
	// Output: weights [1.000 1.000], eigenvalues [(1.618+0.000i) (-0.618+0.000i)], next [21 34 55]
}

func ExampleFitBlock() {
	series := mat.NewDense(2, 6, []float64{
		1, 0, -1, 0, 1, 0,
		0, 1, 0, -1, 0, 1,
	})
	model, err := local.FitBlock(context.Background(), series, local.BlockOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d delay, Im λ = %.2f\n", model.Delays(), imag(model.Eigenvalues[0]))
	// Output: 1 delay, Im λ = 1.00
}

func ExampleSystem_HiddenState() {
	system, err := local.FromRows([][]float64{{0, 2}, {1, 0}})
	if err != nil {
		log.Fatal(err)
	}
	recovery, err := system.HiddenState(0, []float64{1, 6})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(recovery.Hidden)
	// Output: [3]
}

func ExampleSampleODE() {
	system, err := local.SampleODE(mat.NewDense(1, 1, []float64{-1}), math.Ln2)
	if err != nil {
		log.Fatal(err)
	}
	states, err := system.Simulate([]float64{8}, 4)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", states.RawRowView(0))
	// Output: [8.0 4.0 2.0 1.0]
}

// A vertex hears a wave in which L has the eigenvalues 0, 0.1 and 1.
func ExampleListen() {
	samples := make([]float64, 20)
	for k := range samples {
		mode := func(mu float64) float64 { return math.Cos((float64(k) + 0.5) * math.Acos(1-mu/2)) }
		samples[k] = mode(0) - 0.5*mode(0.1) + mode(1)
	}
	vertex, err := local.Listen(samples, local.Protocol{Speed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %s\n", vertex.Eigenvalues, vertex.Label)
	// Output: [0.00 0.10] -
}

func ExampleLift() {
	step := func(s []float64) []float64 { return []float64{0.9 * s[0], 0.5*s[1] + s[0]*s[0]} }
	lifted, err := local.Lift(step, 2, local.Dictionary{
		{Name: "y", Of: func(s []float64) float64 { return s[1] }},
		{Name: "x²", Of: func(s []float64) float64 { return s[0] * s[0] }},
	}, local.LiftOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", mat.Formatted(lifted.System))
	// Output:
	// ⎡0.50  1.00⎤
	// ⎣0.00  0.81⎦
}
