package geo

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestPointsAreLocatedInDegreesAndInMetres(t *testing.T) {
	file := testutil.Must(os.Open(testutil.Data(t, "geo/corop_2016_labelpoints_derived.csv")))
	points := testutil.Must(csv.NewReader(file).ReadAll())[1:]
	testutil.Must(0, file.Close())
	for name, column := range map[string]int{"wgs84": 2, "rd": 4} {
		m := testutil.Must(Load(testutil.Data(t, "geo/coropgebied_2016_"+name+".geojson"), Options{}))
		for _, row := range points {
			x := testutil.Must(strconv.ParseFloat(row[column], 64))
			y := testutil.Must(strconv.ParseFloat(row[column+1], 64))
			if i, found := m.Locate(m.Project(x, y)); !found || m.Regions[i].Code != row[0] {
				t.Errorf("%s: the middle of %s is put in %s (%v)", name, row[0], m.Regions[i].Code, found)
			}
		}
	}
}

func TestHolesAndShores(t *testing.T) {
	m := testutil.Must(Read(strings.NewReader(`{"type":"FeatureCollection","features":[
		{"properties":{"code":"ring"},"geometry":{"type":"Polygon","coordinates":[
			[[0,0],[1000,0],[1000,1000],[0,1000]],[[200,200],[800,200],[800,800],[200,800]]]}},
		{"properties":{"code":"isle"},
			"geometry":{"type":"Polygon","coordinates":[[[400,400],[600,400],[600,600],[400,600]]]}}
	]}`), Options{}))
	for point, want := range map[orb.Point]string{
		{100, 100}: "ring", {500, 500}: "isle", {300, 300}: "", {1010, 500}: "ring", {1100, 500}: "",
	} {
		if i, found := m.Locate(point); found != (want != "") || found && m.Regions[i].Code != want {
			t.Errorf("%v is put in %s (%v), want %q", point, m.Regions[i].Code, found, want)
		}
	}
}

func TestACroppedMapIsTrueToScale(t *testing.T) {
	m := testutil.Must(Read(strings.NewReader(`{"type":"FeatureCollection","features":[
		{"properties":{"code":"north"},
			"geometry":{"type":"Polygon","coordinates":[[[5,59.5],[7,59.5],[7,60.5],[5,60.5]]]}},
		{"properties":{"code":"next"},"geometry":{"type":"Polygon","coordinates":[[[7,50],[30,50],[30,70],[7,70]]]}},
		{"properties":{"code":"far"},"geometry":{"type":"Polygon","coordinates":[[[0,-60],[1,-60],[1,-59],[0,-59]]]}}
	]}`), Options{})).Crop([]int{0})
	box, next := m.Regions[0].Mainland(), m.Regions[1].Mainland()
	// At 60° north, two degrees of longitude are as long as one of latitude.
	if ratio := (box.Right() - box.Left()) / (box.Top() - box.Bottom()); math.Abs(ratio-1) > 1e-9 {
		t.Errorf("the square is %g times as wide as high", ratio)
	}
	i, found := m.Locate(m.Project(6, 60))
	if !found || i != 0 || extent(next) > extent(box) || m.Regions[2].Rings != nil {
		t.Errorf("the crop has %+v", m.Regions)
	}
}
