package geo

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/testutil"
)

// contains counts the rings around p, shores as 1 and holes as -1.
func contains(r Region, p orb.Point) bool {
	winding := 0
	for _, ring := range r.Rings {
		if planar.RingContains(ring, p) {
			winding += int(ring.Orientation())
		}
	}
	return winding == 1
}

func area(regions ...Region) (sum float64) {
	for _, r := range regions {
		for _, ring := range r.Rings {
			sum += math.Abs(planar.Area(ring)) * float64(ring.Orientation())
		}
	}
	return sum
}

func checkInterior(t *testing.T, m *Map) {
	t.Helper()
	for _, r := range m.Regions {
		for _, p := range append(r.Scatter(40, 1), r.Centre) {
			if !contains(r, p) {
				t.Fatalf("%v lies outside %s", p, r.Code)
			}
		}
	}
}

func TestSchematicCellsAreNearestToTheirCentres(t *testing.T) {
	m := Netherlands()
	if len(m.Regions) != 40 || !m.Schematic {
		t.Fatalf("%d regions, schematic %v", len(m.Regions), m.Schematic)
	}
	checkInterior(t, m)
	if km2 := area(m.Regions...); km2 < 33_500 || km2 > 36_500 { // land and small waters: about 35,000
		t.Errorf("the country covers %.0f km²", km2)
	}
	for _, r := range m.Regions {
		for _, p := range r.Scatter(20, 2) {
			for _, other := range m.Regions {
				if planar.Distance(p, other.Centre) < planar.Distance(p, r.Centre) {
					t.Fatalf("a point of %s is nearer to %s", r.Code, other.Code)
				}
			}
		}
	}
}

func TestRealFiles(t *testing.T) {
	for _, c := range []struct {
		file, code, name string
		regions, holes   int
		area             float64
	}{
		{"coropgebied_2016_wgs84", "CR26", "Agglomeratie 's-Gravenhage", 40, 1, 35_000},
		{"coropgebied_2016_rd", "CR26", "Agglomeratie 's-Gravenhage", 40, 1, 35_000e6},
		{"coropgebied_2018_rd", "CR17", "Utrecht", 40, 4, 35_000e6},
		{"france_regions", "11", "Île-de-France", 13, 5, 548_000},
	} {
		t.Run(c.file, func(t *testing.T) {
			m := testutil.Must(Load(testutil.Data(t, "geo/"+c.file+".geojson"), Options{}))
			i, found := m.Find(c.code)
			if !found || m.Regions[i].Code != c.code || m.Regions[i].Name != c.name ||
				len(m.Regions) != c.regions || m.Schematic {
				t.Errorf("%d regions; %s is %q", len(m.Regions), c.code, m.Regions[i].Name)
			}
			holes := 0
			for _, r := range m.Regions {
				for _, ring := range r.Rings {
					if ring.Orientation() == orb.CW {
						holes++
					}
				}
			}
			if got := area(m.Regions...); holes != c.holes || math.Abs(got/c.area-1) > 0.02 {
				t.Errorf("%d holes and area %g, want %d and %g", holes, got, c.holes, c.area)
			}
			checkInterior(t, m)
		})
	}
}

func TestBuiltInCentresLieInTheRealRegions(t *testing.T) {
	m := testutil.Must(Load(testutil.Data(t, "geo/coropgebied_2016_wgs84.geojson"), Options{}))
	for _, place := range COROP() {
		i, _ := m.Find(place.Code)
		if r := m.Regions[i]; r.Name != place.Name || !contains(r, m.Project(place.Lon, place.Lat)) {
			t.Errorf("%v is not in %s", place, r.Name)
		}
	}
}

const (
	square = `{"type":"Polygon","coordinates":[[[0,0],[1000,0],[1000,1000],[0,1000],[0,0]]]}`
	// frame is open, has heights, and its hole runs the same way as its edge.
	frame = `{"type":"Polygon","coordinates":[[[0,0,5],[0,1000,5],[1000,1000,5],[1000,0,5]],` +
		`[[100,100],[100,900],[900,900],[900,100]]]}`
)

// collection alternates properties and geometries.
func collection(parts ...string) string {
	var features []string
	for pair := range slices.Chunk(parts, 2) {
		features = append(features, `{"type":"Feature","properties":`+pair[0]+`,"geometry":`+pair[1]+`}`)
	}
	return `{"type":"FeatureCollection","features":[` + strings.Join(features, ",") + `]}`
}

func TestReadShapes(t *testing.T) {
	text := "\ufeff" + collection(
		`{"code":"frame"}`, frame,
		`{"code":"town"}`, `{"type":"Point","coordinates":[1,2]}`,
		`{"code":"unknown"}`, `null`,
		`{"code":"mixed"}`, `{"type":"GeometryCollection","geometries":[`+square+`]}`)
	m := testutil.Must(Read(strings.NewReader(text), Options{}))
	if len(m.Regions) != 2 || area(m.Regions[0]) != 360_000 || area(m.Regions[1]) != 1e6 {
		t.Errorf("got %v", m.Regions)
	}
	checkInterior(t, m)

	fiji := collection(`{"id":1}`, `{"type":"MultiPolygon","coordinates":[[[[179,-17],[180,-17],[180,-16]]],`+
		`[[[-180,-17],[-179,-17],[-180,-16]]]]}`)
	rings := testutil.Must(Read(strings.NewReader(fiji), Options{})).Regions[0].Rings
	if box := orb.MultiLineString(lines(rings)).Bound(); math.Abs(box.Right()-box.Left()-213.5) > 1 {
		t.Errorf("two degrees across the date line span %v", box)
	}
}

func TestProperties(t *testing.T) {
	text := collection(
		`{"CNTR_CODE":"NL","NUTS_ID":"NL11","NUTS_NAME":"Noord","zone":7.0}`, square,
		`{"CNTR_CODE":"NL","NUTS_ID":"NL12","NUTS_NAME":"Zuid","zone":"07"}`, square,
		`{"CNTR_CODE":"NL","NUTS_ID":"NL13","NUTS_NAME":"Zuid","zone":7}`, square)
	m := testutil.Must(Read(strings.NewReader(text), Options{}))
	for key, want := range map[string]int{"NL12": 1, " nl13 ": 2, "NOORD": 0, "Zuid": -1, "NL": -1, "": -1} {
		if i, found := m.Find(key); found != (want >= 0) || found && i != want {
			t.Errorf("Find(%q) = %d, %v; want %d", key, i, found, want)
		}
	}
	m = testutil.Must(Read(strings.NewReader(text), Options{Code: "ZONE"}))
	if i, _ := m.Find("07"); len(m.Regions) != 2 || len(m.Regions[0].Rings) != 2 || i != 1 {
		t.Errorf("features with one code are not one region: %v", m.Regions)
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range []struct {
		text string
		opts Options
		want string
	}{
		{"", Options{}, "not GeoJSON"},
		{"code,name\n", Options{}, "not GeoJSON"},
		{"{\n  \"type\": NaN}", Options{}, "line 2, column 11"},
		{`{"type":"Topology"}`, Options{}, `"Topology"`},
		{collection(), Options{}, "no regions"},
		{collection(`{"area":3}`, square), Options{}, `name one of ["area"]`},
		{collection(`{"code":3}`, square), Options{Code: "key"}, `no property "key"; they have ["code"]`},
		{collection(`{"code":3}`, square), Options{Name: "key"}, `no property "key"`},
		{collection(`{"key":3}`, square, `{}`, square), Options{Code: "key"}, "1 of the 2 areas"},
		{collection(`{"id":1}`, square, `{"id":2}`, `{"type":"Polygon","coordinates":[[0,1]]}`),
			Options{}, "feature 2: the coordinates"},
		{collection(`{"id":1}`, `{"type":"Polygon","coordinates":[[[0,1],[null,2],[3,3]]]}`), Options{}, "position 2"},
	} {
		if _, err := Read(strings.NewReader(c.text), c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.text, err, c.want)
		}
	}
	many := `{"type":"FeatureCollection","features":[` + strings.Repeat("{},", MaxFeatures) + `{}]}`
	if _, err := Read(strings.NewReader(many), Options{}); !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("too many features: %v", err)
	}
}

func TestScatterIsSeededAndKeepsEarlierPoints(t *testing.T) {
	r := Netherlands().Regions[35]
	few, many := r.Scatter(30, 0), r.Scatter(2000, 0)
	if !slices.Equal(few, many[:30]) || slices.Equal(few, r.Scatter(30, 1)) {
		t.Error("points must depend on the seed, and not on their number")
	}
	for i, p := range few {
		for _, q := range few[:i] {
			if d := planar.Distance(p, q); d < 0.3*math.Sqrt(area(r)/30) {
				t.Errorf("two of 30 farms are %.1f km apart", d)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(collection(`{"code":"a","name":"b"}`, frame, `{"code":2}`, square))
	f.Add(`{"type":"Feature","id":1,"geometry":{"type":"MultiPolygon","coordinates":[[[[4,52],[5,52],[5,53]]]]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Read(strings.NewReader(text), Options{})
		if err != nil {
			return
		}
		for i, r := range m.Regions {
			if j, found := m.Find(r.Code); !found || i != j {
				t.Errorf("region %q is not found by its code", r.Code)
			}
			for _, p := range append(r.Scatter(3, 1), r.Centre) {
				if sum := p[0] + p[1]; math.IsNaN(sum) || math.IsInf(sum, 0) {
					t.Errorf("region %q holds %v", r.Code, p)
				}
			}
		}
	})
}

func lines(rings []orb.Ring) (all []orb.LineString) {
	for _, ring := range rings {
		all = append(all, orb.LineString(ring))
	}
	return all
}
