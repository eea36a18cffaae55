package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

// decoded runs a command with --json and a report, and decodes what it prints.
func decoded[T any](t *testing.T, args ...string) (object T) {
	t.Helper()
	dir := t.TempDir()
	args = append(args, "--json",
		"--html", filepath.Join(dir, "report.html"), "--table", filepath.Join(dir, "table.csv"))
	out, err := execute(t, args...)
	if err == nil {
		err = json.Unmarshal([]byte(out), &object)
	}
	if err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	return object
}

func written(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	testutil.Must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// In one day, B2 passes on what A1 sent it, and A3 sends to A1 too late for that.
// B9 is in B2's region, and sends to A3.
const tradeRows = `time,source,target,weight
2024-03-01 09:00,A1,B2,4
2024-03-01 10:00,B2,C1,1
2024-03-01 11:00,A3,A1,2
2024-03-02 08:00,B9,A3,5
2024-03-03 08:00,B9,A3,5
`

func TestPathsFollowTheRowsOwnTimesWhateverTheBins(t *testing.T) {
	path := written(t, "trade.csv", tradeRows)
	type contact struct {
		Node, Time string
		Steps      int
		Route      []string
	}
	got := decoded[struct{ Forward, Backward []contact }](t, "chains", path, "--bin", "1w", "--node", "A1")
	forward := []contact{
		{"B2", "2024-03-01 09:00:00", 1, []string{"A1", "B2"}},
		{"C1", "2024-03-01 10:00:00", 2, []string{"A1", "B2", "C1"}},
	}
	backward := []contact{{"A3", "2024-03-01 11:00:00", 1, []string{"A3", "A1"}}}
	if !reflect.DeepEqual(got.Forward, forward) || !reflect.DeepEqual(got.Backward, backward) {
		t.Errorf("the trace is %+v", got)
	}
	type pairs struct{ Pairs int }
	if got := decoded[pairs](t, "chains", path, "--bin", "1w"); got.Pairs != 5 {
		t.Errorf("%d pairs are joined, want 5", got.Pairs)
	}
	// Contracted and in one bin, A1, B and A3 form a cycle that also reaches C.
	contracted := decoded[pairs](t, "chains", path, "--bin", "1w", "--region-from-id", "^.", "--contract", "A")
	if contracted.Pairs != 9 {
		t.Errorf("%d pairs are joined after contraction, want 9", contracted.Pairs)
	}
}

func TestSpreadGivesChancesAndSizes(t *testing.T) {
	got := decoded[struct {
		Nodes []struct {
			Node        string
			Probability float64
			Controlled  float64 `json:"controlled_probability"`
		}
		Sizes []int
	}](t, "spread", written(t, "trade.csv", tradeRows),
		"--from", "A1", "--transmission", "0.5", "--runs", "10000", "--recovery", "9999d", "--close", "C1")
	want := map[string][2]float64{"A1": {1, 1}, "B2": {0.5, 0.5}, "C1": {0.25, 0}}
	for _, n := range got.Nodes {
		chances := want[n.Node]
		testutil.Close(t, n.Node, []float64{n.Probability, n.Controlled}, chances[:], 0.02)
	}
	if len(got.Sizes) != 10_000 || len(got.Nodes) != 5 {
		t.Errorf("%d sizes and %d nodes", len(got.Sizes), len(got.Nodes))
	}
}

func TestWatchAndRegionsCountOutsideTrade(t *testing.T) {
	path := written(t, "trade.csv", tradeRows)
	type table = []map[string]any
	farms := decoded[struct{ Nodes table }](t, "watch", path, "--region-from-id", "^.", "--focal", "a").Nodes
	slices.SortFunc(farms, func(a, b map[string]any) int {
		return strings.Compare(b["node"].(string), a["node"].(string))
	})
	regions := decoded[struct{ Regions table }](t, "regions", path, "--region-from-id", "^.").Regions
	for _, c := range []struct {
		row  map[string]any
		want map[string]any
	}{
		{farms[0], map[string]any{"node": "A3", "in_volume": 10, "out_volume": 2, "days_active": 3,
			"regular_outside_partners": 1, "import_pressure": 10, "in_chain": 1, "out_chain": 1}},
		{farms[1], map[string]any{"node": "A1", "regular_outside_partners": 0, "import_pressure": 0, "out_chain": 2}},
		{regions[0], map[string]any{"region": "A", "holdings": 2, "within": 2, "imports": 10, "exports": 4,
			"import_pressure": 5, "share": 9.0 / 17, "pairs": 1, "contracted_pairs": 2}},
	} {
		for key, want := range c.want {
			if fmt.Sprint(c.row[key]) != fmt.Sprint(want) {
				t.Errorf("%s is %v, want %v, in %v", key, c.row[key], want, c.row)
			}
		}
	}
	sum := farms[0]["mass"].(float64) + farms[1]["mass"].(float64)
	if math.Abs(sum-regions[0]["mass"].(float64)) > 1e-12 {
		t.Errorf("the farms have a mass of %g, and their region %v", sum, regions[0]["mass"])
	}
}

func TestLastingLinksAreActiveOnAllTheirDays(t *testing.T) {
	path := written(t, "stays.csv", "source,target,onset,terminus\n"+
		"A1,B1,2023-12-30 12:00,2024-01-02 00:00\nA1,A2,2024-01-01 08:00,2024-01-02 09:00\n")
	got := decoded[struct {
		Nodes []struct {
			Node    string
			Days    int `json:"days_active"`
			Regular int `json:"regular_outside_partners"`
		}
	}](t, "watch", path, "--region-from-id", "^.", "--runs", "10")
	want := map[string][2]int{"A1": {4, 1}, "B1": {3, 1}, "A2": {2, 0}}
	for _, n := range got.Nodes {
		if want[n.Node] != [2]int{n.Days, n.Regular} {
			t.Errorf("got %+v, want %v", n, want[n.Node])
		}
	}
	if _, err := execute(t, "watch", path, "--transmission", "0"); err == nil {
		t.Error("a chance of 0 was taken for 1")
	}
}

func TestRegionsTakeSignedWeights(t *testing.T) {
	got := decoded[struct {
		Regions []struct {
			Imports float64
			Mass    *float64
		}
		Codes []string `json:"doubt_codes"`
	}](t, "regions", written(t, "signed.csv", "time,source,target,weight\n0,A1,B1,-2\n1,B1,A2,3\n"),
		"--region-from-id", "^.")
	if text := fmt.Sprint(got); text != "{[{3 <nil>} {2 <nil>}] [negative_weights]}" {
		t.Errorf("got %s", text)
	}
}

func TestSeedsAreInfectedAtTheStartInTheFilesOwnForm(t *testing.T) {
	for start, rows := range map[string]string{
		"01/03/2024": "time,source,target\n05/03/2024,a,b\n25/03/2024,b,c\n",
		"1709251200": "time,source,target\n1709596800,a,b\n1711324800,b,c\n",
	} {
		got := decoded[struct{ Nodes []struct{ Node, Time string } }](t, "spread", written(t, "rows.csv", rows),
			"--from", "a", "--transmission", "1", "--runs", "2", "--start", start, "--bin", "1d", "--date-order", "dmy")
		if text := fmt.Sprint(got.Nodes); text != "[{a 2024-03-01} {b 2024-03-05} {c 2024-03-25}]" {
			t.Errorf("from %s: %s", start, text)
		}
	}
}

func TestRegionsComeFromCoordinatesOfTheMapsKind(t *testing.T) {
	square := func(code string, left int) string {
		return fmt.Sprintf(`{"properties":{"code":%q},"geometry":{"type":"Polygon","coordinates":`+
			`[[[%[2]d,52],[%[3]d,52],[%[3]d,53],[%[2]d,53]]]}}`, code, left, left+1)
	}
	args := []string{
		"regions", written(t, "trade.csv", tradeRows),
		"--map", written(t, "map.json",
			`{"type":"FeatureCollection","features":[`+square("W", 4)+","+square("E", 5)+"]}"),
		"--nodes", written(t, "farms.csv", "id;Lat;Lon\nA1;52,5;4,5\nA3;52,1;4,2\nB2;52,5;5,5\nB9;52,6;5,9\nC1;;\n"),
	}
	got := decoded[struct {
		Regions []struct {
			Region   string
			Holdings int
		}
		Codes []string `json:"doubt_codes"`
	}](t, args...)
	if text := fmt.Sprint(got); text != "{[{E 2} {W 2} {unknown 1}] [nodes_without_region unknown_region]}" {
		t.Errorf("got %s", text)
	}
	if _, err := execute(t, append(args, "--coordinates", "Lat,Lon")...); err == nil ||
		!strings.Contains(err.Error(), "longitude and latitude, in that order") {
		t.Errorf("swapped coordinates give %v", err)
	}
}

func TestTheHybridCardSaysWhatContractionCosts(t *testing.T) {
	path := testutil.Data(t, "livestock/epicontacttrace_transfers.csv.gz")
	regions := testutil.Data(t, "../cases/transfers-regions.csv")
	out, err := execute(t, "hybrid", path, "--regions", regions, "--focal", "R03")
	if err != nil || !strings.Contains(out, "435 by paths through the holdings, and 37,529 after contraction") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestTheMovenetFilesGiveRegionsAndPlaces(t *testing.T) {
	got := decoded[struct{ Regions []any }](t, "regions",
		testutil.Data(t, "livestock/movenet_example_movement_data.csv.gz"),
		"--time", "departure_date", "--weight", "qty_pigs", "--bin", "1w", "--region-from-id", `^\d+`,
		"--nodes", testutil.Data(t, "livestock/movenet_example_holding_data.csv"))
	if len(got.Regions) != 88 {
		t.Errorf("%d counties, want 88", len(got.Regions))
	}
}

func TestBurstsOfALink(t *testing.T) {
	got := decoded[struct{ Burstiness float64 }](t, "bursts", "--by-link",
		written(t, "regular.csv", "time,source,target\n0,a,b\n5,a,b\n10,a,b\n15,a,b\n20,a,b\n25,a,b\n"))
	if got.Burstiness != -1 {
		t.Errorf("regular events have burstiness %g", got.Burstiness)
	}
}
