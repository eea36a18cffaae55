package geo_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/tnkit/tnkit/tnkit/geo"
)

func ExampleNetherlands() {
	m := geo.Netherlands()
	i, _ := m.Find("twente")
	fmt.Println(m.Regions[i].Code, "holds", len(m.Regions[i].Scatter(30, 1)), "farms")
	// Output: CR12 holds 30 farms
}

func ExampleRead() {
	const file = `{"type": "FeatureCollection", "features": [{
		"type": "Feature",
		"properties": {"code": "N", "nom": "Nord"},
		"geometry": {"type": "Polygon", "coordinates": [[[0, 0], [800, 0], [800, 600], [0, 600], [0, 0]]]}}]}`
	m, err := geo.Read(strings.NewReader(file), geo.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Regions[0].Code, m.Regions[0].Name, m.Regions[0].Mainland().Max)
	// Output: N Nord [800 600]
}
