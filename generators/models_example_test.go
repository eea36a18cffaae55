package generators_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/generators"
)

func ExamplePeriodicER() {
	net, err := generators.PeriodicER(generators.PeriodicEROptions{Period: 3, Snapshots: 7, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Equal(net.Snapshot(0), net.Snapshot(1)), mat.Equal(net.Snapshot(0), net.Snapshot(3)))
	// Output: false true
}

func ExampleWhiteER() {
	net, err := generators.WhiteER(generators.WhiteEROptions{Nodes: 5, Snapshots: 3, Density: new(1.0)})
	fmt.Println(net.EdgeCounts(), err)
	// Output: [10 10 10] <nil>
}

func ExampleSinusoids() {
	net, err := generators.Sinusoids(generators.SinusoidsOptions{Periods: []float64{6, 4}, Noise: new(0.0)})
	fmt.Println(mat.Equal(net.Snapshot(0), net.Snapshot(6)), mat.Equal(net.Snapshot(0), net.Snapshot(12)), err)
	// Output: false true <nil>
}

func ExampleNoisySinusoid() {
	net, err := generators.NoisySinusoid(generators.NoisySinusoidOptions{Noise: new(0.001)})
	fmt.Printf("%.1f %.1f %v\n", net.Snapshot(0).At(2, 3), net.Snapshot(5).At(2, 3), err)
	// Output: 1.0 -1.0 <nil>
}

func ExampleRandomWalk() {
	net, err := generators.RandomWalk(generators.RandomWalkOptions{Nodes: 2, Snapshots: 6})
	counts := net.EdgeCounts()
	fmt.Println(counts[0]+counts[1], counts[0] == counts[2], err) // the only link blinks
	// Output: 1 true <nil>
}

func ExampleDARN() {
	net, err := generators.DARN(generators.DARNOptions{Memory: new(1.0)})
	fmt.Println(mat.Equal(net.Snapshot(0), net.Snapshot(499)), err) // links that always copy never change
	// Output: true <nil>
}

func ExampleLogistic() {
	net, err := generators.Logistic(generators.LogisticOptions{Snapshots: 4})
	fmt.Println(net.EdgeCounts(), err) // links move, and their number stays
	// Output: [95 95 95 95] <nil>
}

func ExampleLife() {
	net, err := generators.Life(generators.LifeOptions{Nodes: 3, Snapshots: 2, Border: true, Pattern: []string{"OOO"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Formatted(net.Snapshot(1)))
	// Output:
	// ⎡0  1  0⎤
	// ⎢0  1  0⎥
	// ⎣0  1  0⎦
}

func ExamplePermutation() {
	net, err := generators.Permutation(generators.PermutationOptions{Cycles: []int{6, 4}})
	fmt.Println(mat.Equal(net.Snapshot(0), net.Snapshot(6)), mat.Equal(net.Snapshot(0), net.Snapshot(12)), err)
	// Output: false true <nil>
}
