package cluster_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/local/cluster"
)

func ExampleFit() {
	graph, err := generators.BlockModel(generators.BlockModelOptions{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	c, err := cluster.Fit(context.Background(), graph, cluster.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Clusters(), c.Groups)
	// Output: 3 [0 0 0 0 0 0 0 0 0 0 1 1 1 1 1 1 1 1 1 1 2 2 2 2 2 2 2 2 2 2]
}
