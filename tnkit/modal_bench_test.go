package tnkit

import (
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func BenchmarkDecompositions(b *testing.B) {
	white := func(nodes, snapshots int, density float64) func() (*temporal.Network, error) {
		return func() (*temporal.Network, error) {
			return generators.WhiteER(generators.WhiteEROptions{Nodes: nodes, Snapshots: snapshots, Density: &density,
				Directed: true})
		}
	}
	waves := func(nodes, snapshots int, noise float64) func() (*temporal.Network, error) {
		return func() (*temporal.Network, error) {
			return generators.Sinusoids(generators.SinusoidsOptions{Nodes: nodes, Snapshots: snapshots, Noise: &noise})
		}
	}
	memory := func(nodes, snapshots int) func() (*temporal.Network, error) {
		return func() (*temporal.Network, error) {
			return generators.DARN(generators.DARNOptions{Nodes: nodes, Snapshots: snapshots, Directed: true})
		}
	}
	for _, shape := range []struct {
		name     string
		generate func() (*temporal.Network, error)
	}{
		{"paper", waves(50, 100, 0.5)},
		{"exact", waves(100, 300, 0)},
		{"dense", waves(100, 300, 0.5)},
		{"binary", memory(200, 1000)},
		{"long-dense", waves(50, 20_000, 0.5)},
		{"long-binary", white(50, 20_000, 0.3)},
		{"long-memory", memory(50, 20_000)},
		{"long-sparse", white(50, 20_000, 0.01)},
		{"long-tiny", waves(3, 20_000, 0.5)},
		{"wide", func() (*temporal.Network, error) {
			return generators.Shipments(generators.ShipmentsOptions{Holdings: 100_000, Days: 365, PerDay: 5000})
		}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			net := testutil.Must(shape.generate())
			run := func(name string, work func()) {
				b.Run(name, func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						work()
					}
				})
			}
			run("POD", func() { testutil.Must(POD(net, PODOptions{})) })
			run("DMD", func() { testutil.Must(DMD(net, DMDOptions{})) })
			run("delays", func() { testutil.Must(DMD(net, DMDOptions{Delays: 10})) })
			run("rank20", func() { testutil.Must(DMD(net, DMDOptions{Delays: 10, Rank: 20})) })
		})
	}
}
