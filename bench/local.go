package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/cluster"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

const clusterVertices = 10_000

func init() {
	rows = append(rows, row{
		name:   "local",
		work:   "Local clustering, 10,000 vertices, 120 samples each",
		peer:   "the same pencil in stacked NumPy, on all cores",
		target: 2,
		input:  writeClusterGraph,
		ours:   clusterLocally,
		python: "local.cluster",
		agree:  sameClusters,
	})
}

func clusterGraph() (*temporal.Network, error) {
	return generators.BlockModel(generators.BlockModelOptions{
		Nodes: clusterVertices, Inside: 24.0 / clusterVertices, Across: 3.0 / clusterVertices,
		AcrossWeight: 0.5, Seed: 1,
	})
}

func writeClusterGraph(dir string) error {
	graph, err := clusterGraph()
	if err != nil {
		return err
	}
	var links []float64
	for link, weight := range graph.Aggregate().Edges() {
		links = append(links, float64(link.From), float64(link.To), weight)
	}
	start := mat.NewDense(1, clusterVertices, local.RandomState(clusterVertices, 1))
	return errors.Join(
		netio.SaveMatrix(filepath.Join(dir, "links.npy"), mat.NewDense(len(links)/3, 3, links)),
		netio.SaveMatrix(filepath.Join(dir, "start.npy"), start))
}

// clusterLocally times the decentralised part alone, which is all that the peer does.
func clusterLocally(string) (func() (answer, error), error) {
	graph, err := clusterGraph()
	return func() (answer, error) {
		c, err := cluster.Run(context.Background(), graph, cluster.Options{Clusters: 3, Samples: 120, Seed: 1})
		if err != nil {
			return nil, err
		}
		var signs numbers
		for _, v := range c.Vertices {
			signs = append(signs, math.Copysign(1, v.Components[1]), math.Copysign(1, v.Components[2]))
		}
		return answer{"eigenvalues": c.Eigenvalues, "signs": signs}, nil
	}, err
}

// sameClusters lets 1% of the vertices differ, as either side may miss a mode
// that barely reaches a vertex.
func sameClusters(ours, theirs answer) error {
	a, b := ours["signs"], theirs["signs"]
	if len(a) != len(b) {
		return fmt.Errorf("tnkit has %d signs and the peer %d", len(a), len(b))
	}
	differ := 0
	for i := 0; i < len(a); i += 2 {
		if !slices.Equal(a[i:i+2], b[i:i+2]) {
			differ++
		}
	}
	if differ > clusterVertices/100 {
		return fmt.Errorf("%d vertices have other signs than at the peer", differ)
	}
	return answer{"eigenvalues": ours["eigenvalues"]}.within(1e-6, answer{"eigenvalues": theirs["eigenvalues"]})
}
