//go:build ignore

// Extract writes outline.json, the rings of the European Netherlands, from the
// public-domain Natural Earth 1:10m countries as the npm package world-atlas
// ships them:
//
//	npm pack world-atlas@2.0.2 && tar xzf world-atlas-2.0.2.tgz
//	go run extract.go < package/countries-10m.json > outline.json
package main

import (
	"encoding/json"
	"log"
	"math"
	"os"
	"slices"
)

type topology struct {
	Transform struct{ Scale, Translate [2]float64 }
	Arcs      [][][2]float64
	Objects   struct {
		Countries struct {
			Geometries []struct {
				Properties struct{ Name string }
				Arcs       json.RawMessage
			}
		}
	}
}

// arc decodes one TopoJSON arc. A negative number stands for a reversed arc.
func (t topology) arc(number int) (points [][2]float64) {
	var at [2]float64
	for _, step := range t.Arcs[max(number, ^number)] {
		var p [2]float64
		for k := range p {
			at[k] += step[k]
			p[k] = math.Round(1000*(at[k]*t.Transform.Scale[k]+t.Transform.Translate[k])) / 1000
		}
		points = append(points, p)
	}
	if number < 0 {
		slices.Reverse(points)
	}
	return points
}

func main() {
	var world topology
	check(json.NewDecoder(os.Stdin).Decode(&world))
	var rings [][][2]float64
	for _, country := range world.Objects.Countries.Geometries {
		if country.Properties.Name != "Netherlands" {
			continue
		}
		var polygons [][][]int
		check(json.Unmarshal(country.Arcs, &polygons))
		for _, polygon := range polygons {
			var ring [][2]float64
			for _, number := range polygon[0] {
				ring = append(ring, world.arc(number)...)
			}
			if caribbean := ring[0][0] < 0; !caribbean {
				rings = append(rings, slices.Compact(ring))
			}
		}
	}
	check(json.NewEncoder(os.Stdout).Encode(rings))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
