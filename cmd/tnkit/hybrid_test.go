package main

import (
	"encoding/json"
	"fmt"
	"html"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

type dayCounts struct{ Persist, New, Reactivated, Churn int }

type hybridDay struct {
	TEA, TNA dayCounts
	PiFarm   *float64 `json:"pi_farm"`
	Spectrum []float64
	Zeros    int
	Volumes  map[string]float64
}

func hybridDays(t *testing.T, args ...string) []hybridDay {
	t.Helper()
	var printed struct{ Days []hybridDay }
	out, err := execute(t, append([]string{"hybrid", "--json"}, args...)...)
	if err == nil {
		err = json.Unmarshal([]byte(out), &printed)
	}
	if err != nil {
		t.Fatal(err)
	}
	return printed.Days
}

func shipmentFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "shipments.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestHybridGivesTheFixtureFromColumnsAndFromATable(t *testing.T) {
	var fixture struct {
		Input    struct{ Records [][]any }
		Expected map[string]struct{ TEA, TNA turnover.Series }
	}
	testutil.Fixture(t, "contraction_turnover", &fixture)
	columns, plain, holdings := "date,from,to,weight,here,there\n", "date,from,to,weight\n", "holding;region\n"
	for _, r := range fixture.Input.Records {
		row := fmt.Sprintf("2024-03-%02.0f,%s,%s,%g", r[0].(float64)+1, r[1], r[2], r[3])
		columns += fmt.Sprintf("%s,%s,%s\n", row, r[4], r[5])
		plain += row + "\n"
		holdings += fmt.Sprintf("%s;%s\n%s;%s\n", r[1], r[4], r[2], r[5])
	}
	for policy, args := range map[string][]string{
		"drop_self_loops": {shipmentFile(t, columns), "--source-region", "here", "--target-region", "there", "--focal",
			"X"},
		"keep_self_loops": {shipmentFile(t, plain), "--regions", shipmentFile(t, holdings), "--focal", "x",
			"--self-loops"},
	} {
		days, want := hybridDays(t, append(args, "--bin=1d", "--restart=uniform", "--keep-zeros")...),
			fixture.Expected[policy]
		if len(days) != 5 {
			t.Fatalf("%s: %d days", policy, len(days))
		}
		for i, day := range days {
			counts := func(s turnover.Series) dayCounts {
				return dayCounts{s.Persist[i], s.New[i], s.Reactivated[i], s.Churn[i]}
			}
			if day.TEA != counts(want.TEA) || day.TNA != counts(want.TNA) {
				t.Errorf("%s: day %d is %+v", policy, i, day)
			}
		}
		// The last day is b → C alone: of four nodes, C has 1.85 times the mass of each other.
		testutil.Close(t, policy, append(days[4].Spectrum, *days[4].PiFarm, days[4].Volumes["farm_to_region"]),
			[]float64{0, 2, 2 / 4.85, 3}, 1e-9)
	}
}

const triangle = `date,source,target,weight,source_region,target_region
2024-03-01,a,b,3,CR17,CR17
2024-03-01,b,x,3,CR17,CR15
2024-03-01,x,a,3,CR15,CR17
2024-03-01,b,a,1,CR17,CR17
2024-03-01,x,b,1,CR15,CR17
2024-03-01,a,x,1,CR17,CR15
2024-03-03,a,y,1,CR17,</script>
`

func TestHybridFlagsReachTheStatistics(t *testing.T) {
	file, root := shipmentFile(t, triangle), math.Sqrt(3)/2
	for flags, want := range map[string][]float64{
		"--walk=component":           {2.0 / 3, 0.292893, 0.741181, 1.965926},
		"--walk=closed --sign-phase": {2.0 / 3, 1 - root, 1, 1 + root},
		"--beta=1 --unweighted":      {2.0 / 3, 1.5, 1.5},
		"--beta=1 --restart=uniform --unweighted --all-nodes --keep-zeros": {0.5, 0, 0, 1.5, 1.5},
		"--walk=Component --charge=0 --eigenvalues=2 --tz=Asia/Tokyo":      {2.0 / 3, 1.5, 1.5},
	} {
		days := hybridDays(t, append(strings.Fields(flags), file, "--bin=1d", "--focal=utrecht")...)
		testutil.Close(t, flags, append([]float64{*days[0].PiFarm}, days[0].Spectrum...), want, 1e-6)
		if days[1].PiFarm != nil {
			t.Errorf("%s: the empty day has farm mass %g", flags, *days[1].PiFarm)
		}
	}
}

func TestHybridWritesItsReportAndTable(t *testing.T) {
	report, table := filepath.Join(t.TempDir(), "report.html"), filepath.Join(t.TempDir(), "days.csv")
	out, err := execute(t, "hybrid", shipmentFile(t, triangle), "--bin=1d", "--focal=CR17", "--html", report, "--table",
		table)
	if err != nil || !strings.Contains(out, "CR17") {
		t.Fatalf("error %v, output %s", err, out)
	}
	if page := string(testutil.Must(os.ReadFile(report))); !strings.Contains(page, "CR17") ||
		!strings.Contains(page, "2024-03-03") {
		t.Error("the report lacks the focal region or the last day")
	}
	if lines := strings.Count(string(testutil.Must(os.ReadFile(table))), "\n"); lines != 4 {
		t.Errorf("the table of three days has %d lines", lines)
	}
}

func TestHybridSaysWhatIsWrong(t *testing.T) {
	file := shipmentFile(t, triangle)
	for want, args := range map[string][]string{
		`name the focal region; the regions are`: {file},
		`the nodes have no regions`:              {shipmentFile(t, "time,source,target\n1,a,b\n"), "--focal=X"},
		`--beta must be above 0`:                 {file, "--focal=CR17", "--beta=0"},
		`--map-code needs --map`:                 {file, "--focal=CR17", "--map-code=id"},
		`from "a" to "b"`: {shipmentFile(t, strings.Replace(triangle, "a,b,3", "a,b,-3", 1)),
			"--focal=CR17"},
		`line 2 and in "CR01" on line 9`: {shipmentFile(t, triangle+"2024-03-03,a,b,1,CR01,CR17\n"),
			"--focal=CR17"},
	} {
		if _, err := execute(t, append([]string{"hybrid", "--bin=1d"}, args...)...); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func TestJSONThatIsTooLargeIsRefusedInPlainWords(t *testing.T) {
	t.Setenv("TNKIT_MEMORY_GB", "0.1")
	file := shipmentFile(t, "time,source,target\n0,a,b\n30000,b,c\n")
	_, err := execute(t, "hybrid", file, "--bin=1", "--json")
	if err == nil || !strings.Contains(err.Error(), "JSON of the snapshots") || strings.Contains(err.Error(), "json:") {
		t.Errorf("error %v", err)
	}
}

func TestIdleFarmsHoldNoMass(t *testing.T) {
	days := hybridDays(t, "testdata/idle-farms.csv", "--focal=CR15")
	testutil.Close(t, "farm mass", []float64{*days[0].PiFarm, *days[1].PiFarm, *days[2].PiFarm}, []float64{1, 0, 0.5},
		1e-11)
	uniform := hybridDays(t, "testdata/idle-farms.csv", "--focal=CR15", "--restart=uniform")
	testutil.Close(t, "with a uniform restart", []float64{*uniform[1].PiFarm}, []float64{0.88}, 0.005)
}

func TestARegionsCodeAndNameAreOneRegion(t *testing.T) {
	// In the second file, one holding has the name on one row and the code on another.
	for _, file := range []string{"testdata/region-code-and-name.csv", shipmentFile(t,
		"date,source,target,source_region,target_region\n2024-05-06,a,b,Twente,CR12\n2024-05-07,c,a,CR15,cr12\n")} {
		for _, focal := range []string{"Twente", "tWENTE", "CR12", "cr12"} {
			out := strings.Join(strings.Fields(testutil.Must(execute(t, "hybrid", file, "--focal", focal))), " ")
			if !strings.Contains(out, "Twente (CR12) Farms 2 Other regions 1") {
				t.Errorf("%s around %s gives %s", file, focal, out)
			}
		}
	}
}

func TestTheContractedNetworkLoadsBack(t *testing.T) {
	file, saved := shipmentFile(t, triangle), filepath.Join(t.TempDir(), "utrecht.csv")
	want := hybridDays(t, file, "--bin=1d", "--focal=CR17", "--save", saved)
	if got := hybridDays(t, saved); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestHybridAndGOFNameTheirInputSettingsAndDoubts(t *testing.T) {
	file := shipmentFile(t, triangle+"2024-03-03,A,b,1,CR17,CR17\n") // a and A are probably one holding
	for _, command := range [][]string{{"hybrid"}, {"gof", "--replicates=19"}} {
		report := filepath.Join(t.TempDir(), "report.html")
		out := testutil.Must(execute(t, append(command, file, "--focal=utrecht", "--beta=0.2", "--json", "--html",
			report)...))
		var printed struct {
			Input, Weights, Focal string
			Settings, Doubts      []string
		}
		testutil.Must(0, json.Unmarshal([]byte(out), &printed))
		page := html.UnescapeString(string(testutil.Must(os.ReadFile(report))))
		if printed.Input != "shipments.csv" || printed.Focal != "CR17" || !strings.Contains(printed.Doubts[0], `"A"`) ||
			!strings.Contains(fmt.Sprint(printed.Settings), "Beta 0.2") || printed.Weights == "" {
			t.Errorf("%s prints %+v", command[0], printed)
		}
		for _, want := range slices.Concat(printed.Settings, printed.Doubts, []string{printed.Input, printed.Weights}) {
			if !strings.Contains(page, want) {
				t.Errorf("the report of %s lacks %q", command[0], want)
			}
		}
	}
}

func TestAMapIsNotReplaced(t *testing.T) {
	const square = `{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"code":"CR17"},` +
		`"geometry":{"type":"Polygon","coordinates":[[[5,52],[6,52],[6,53],[5,52]]]}}]}`
	path := filepath.Join(t.TempDir(), "map.json")
	testutil.Must(0, os.WriteFile(path, []byte(square), 0o600))
	_, err := execute(t, "hybrid", shipmentFile(t, triangle), "--focal=CR17", "--map", path, "--table", path)
	if err == nil || !strings.Contains(err.Error(), "read as input") ||
		string(testutil.Must(os.ReadFile(path))) != square {
		t.Errorf("writing over the map gives %v", err)
	}
}

func TestRandomShipmentsHaveNoLastingLinksAndPassTheDegreeModel(t *testing.T) {
	t.Setenv("TNKIT_CACHE", t.TempDir())
	args := []string{
		testutil.Data(t, "livestock/movenet_example_movement_data.csv.gz"), "--bin=1w", "--focal=G11",
		"--regions", testutil.Data(t, "../cases/movenet-regions.csv"),
		"--source=departure_cph", "--target=dest_cph", "--time=departure_date", "--weight=qty_pigs",
	}
	type shares struct{ Persistence float64 }
	var printed struct {
		TEA      shares
		Blocks   map[string]shares `json:"tea_by_block"`
		Holdings shares            `json:"tea_holdings"`
	}
	testutil.Must(0, json.Unmarshal([]byte(testutil.Must(execute(t, append([]string{"hybrid", "--json"}, args...)...))),
		&printed))
	testutil.Close(t, "all links", []float64{printed.TEA.Persistence}, []float64{0.457}, 5e-4)
	testutil.Close(t, "holdings and farms", []float64{printed.Holdings.Persistence,
		printed.Blocks["farm_to_farm"].Persistence},
		[]float64{0.0002, 0}, 5e-5)
	if fit := gofResult(t, append(args, "--model=degree", "--replicates=99")...); fit.P < 0.2 {
		t.Errorf("rewiring has p = %g", fit.P)
	}
}

func TestHybridAndGOFRunOnTheLivestockFile(t *testing.T) {
	t.Setenv("TNKIT_CACHE", t.TempDir())
	file := testutil.Data(t, "livestock/epicontacttrace_transfers.csv.gz")
	days := hybridDays(t, file, "--bin=1d")
	var links, distinct, holdings int
	for _, day := range days {
		links, distinct, holdings = links+day.TEA.Persist+day.TEA.New+day.TEA.Reactivated, distinct+day.TEA.New,
			holdings+day.TNA.New
		if len(day.Spectrum) == 0 || day.Spectrum[0] <= 0 || day.Zeros < 18 || !slices.IsSorted(day.Spectrum) ||
			day.PiFarm != nil {
			t.Fatalf("a day is %+v", day)
		}
	}
	if len(days) != 92 || links != 17_024 || holdings != 11_904 || distinct > links {
		t.Errorf("%d days, %d links (%d distinct), %d holdings", len(days), links, distinct, holdings)
	}
	if slices.Equal(days[0].Spectrum, days[1].Spectrum) {
		t.Errorf("the spectrum is %v on two days", days[0].Spectrum)
	}
	if fit := gofResult(t, file, "--bin=1d", "--replicates=19"); !fit.Rejected {
		t.Errorf("a model without weekends has p = %g", fit.P)
	}
}
