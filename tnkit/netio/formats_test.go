package netio

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/formats/formattest"
	"github.com/tnkit/tnkit/internal/formats/parquet"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func loadFile(t *testing.T, path string, o Options) *temporal.Network {
	t.Helper()
	net, _, err := Load(t.Context(), path, o)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

func TestTheSameRowsGiveTheSameNetworkInEveryFormat(t *testing.T) {
	folder, random := t.TempDir(), rng.New(1, 0)
	links, nodes := "time,source,target,weight\n2019-03-30 10:00:00,,1003,1\n", "id,region,size\n"
	for range 200 {
		at := time.Date(2019, 3, 29, 0, 30*random.IntN(200), 0, 0, time.UTC).Format(time.DateTime)
		from, to, weight := 995+random.IntN(9), 995+random.IntN(9), float64(1+random.IntN(9999))/1000
		links += fmt.Sprintf("%s,%d,%d,%g\n", at, from, to, weight)
	}
	for id := 995; id < 1004; id++ {
		nodes += fmt.Sprintf("%d,R%d,%d\n", id, id%3, id%7)
	}
	linkFile, nodeFile := filepath.Join(folder, "links.csv"), filepath.Join(folder, "nodes.csv")
	testutil.Must(0, os.WriteFile(linkFile, []byte(links), 0o600))
	testutil.Must(0, os.WriteFile(nodeFile, []byte(nodes), 0o600))
	formattest.Python(t, "testdata/write_formats.py", folder)

	others := func(prefix string, least int) []string {
		paths := testutil.Must(filepath.Glob(filepath.Join(folder, prefix+"-*")))
		if len(paths) < least {
			t.Fatalf("only %q were written", paths)
		}
		return paths
	}
	same := func(path string, o Options, want *temporal.Network) {
		if got, _, err := Load(t.Context(), path, o); err != nil || !got.Equal(want) {
			t.Errorf("%s with %+v gives another network: %v", filepath.Base(path), o, err)
		}
	}
	for _, o := range []Options{{}, {Bin: "1h", Undirected: true, Start: "2019-03-30"}} {
		want := loadFile(t, linkFile, o)
		for _, path := range others("links", 16) {
			same(path, o, want)
		}
	}
	for _, path := range others("spells", 2) {
		got := edges(loadFile(t, path, Options{Duration: "duration", Bin: "1d"}))
		if got != "2019-03-01 a>c 1; 2019-03-01 b>c 1; 2019-03-02 a>c 1" {
			t.Errorf("%s gives %s", filepath.Base(path), got)
		}
	}
	both := filepath.Join(folder, "both.xlsx")
	described := loadFile(t, linkFile, Options{Nodes: nodeFile})
	same(both, Options{Sheet: "links", Nodes: both, NodeSheet: "farms"}, described)
	for _, path := range others("nodes", 3) {
		same(linkFile, Options{Nodes: path}, described)
		same(linkFile, Options{Regions: path}, loadFile(t, linkFile, Options{Regions: nodeFile}))
	}
}

func TestTimestampsReadAsTheirText(t *testing.T) {
	const rows, first = 20_000, 1_553_900_000 // they span the start of summer time
	for _, unit := range []time.Duration{time.Microsecond, time.Nanosecond} {
		ticks, codes, text := make([]int64, rows), make([]int32, rows), []byte("time,source,target\n")
		for i := range ticks {
			at := time.Unix(first+7*int64(i), 0).UTC()
			if i == rows-100 {
				at = at.Add(time.Second / 2)
			}
			ticks[i], text = at.UnixNano()/int64(unit), append(at.AppendFormat(text, time.RFC3339Nano), ",a,a\n"...)
		}
		var file bytes.Buffer
		w, ends := parquet.NewWriter(&file), []string{"a"}
		testutil.Must(0, w.Group(parquet.Timestamps("time", ticks, unit),
			parquet.Strings("source", codes, ends), parquet.Strings("target", codes, ends)))
		testutil.Must(0, w.Close(""))
		for _, o := range []Options{{Bin: "1500ms"}, {Bin: "1d", Zone: "Europe/Amsterdam"}} {
			got, _ := read(t, file.String(), o)
			if want, _ := read(t, string(text), o); !got.Equal(want) {
				t.Errorf("%s in bins of %s give %v, and their text %v", unit, o.Bin, got, want)
			}
		}
	}
}

func TestParquetVersion1StaysReadable(t *testing.T) {
	if net := loadFile(t, "testdata/network-v1.parquet", Options{}); !net.Equal(awkward(amsterdamDays(), true)) {
		t.Errorf("the sample gave %s", edges(net))
	}
}

func TestSavedFilesCanBeBinnedAnew(t *testing.T) {
	const rows = "t,u,v,w\n2019-03-30 22:10,a,b,0.5\n2019-03-30 23:10,a,b,1\n2019-03-31 22:10,b,c,2\n"
	hours, _ := read(t, rows, Options{Bin: "1h"})
	days, _ := read(t, rows, Options{Bin: "1d"})
	for _, name := range []string{"net.parquet", "net.gexf", "net.gexf.gz"} {
		path := filepath.Join(t.TempDir(), name)
		testutil.Must(0, Save(path, hours))
		if !loadFile(t, path, Options{}).Equal(hours) || !loadFile(t, path, Options{Bin: "1d"}).Equal(days) {
			t.Errorf("%s gives %s", name, edges(loadFile(t, path, Options{})))
		}
	}
}

func TestGEXFKeepsEveryNodeApart(t *testing.T) {
	path, net := filepath.Join(t.TempDir(), "net.gexf"), awkward(temporal.Axis{}, false)
	testutil.Must(0, Save(path, net))
	names := portableLabels(net.Labels())
	slices.Sort(names)
	if len(slices.Compact(names)) != net.Nodes() {
		t.Errorf("the nodes are written as %q", names)
	}
	if again := loadFile(t, path, Options{}); len(again.Links()) != len(net.Links()) {
		t.Errorf("%d links of %d come back", len(again.Links()), len(net.Links()))
	}
}

// The counts and the sum are those of the file's XML.
func TestTheHypertextConferenceAsGEXF(t *testing.T) {
	net := loadFile(t, testutil.Data(t, "sociopatterns/ht2009_15min.gexf.gz"), Options{})
	spells, total := 0, 0.0
	for _, count := range net.EdgeCounts() {
		spells += count
	}
	for _, weight := range net.Aggregate().Edges() {
		total += weight
	}
	got := fmt.Sprintln(net, spells, total, net.Axis().Origin.Unix(), net.Attributes())
	const want = "undirected temporal network: 113 nodes, 308 snapshots of 15 minutes, 2163 distinct links " +
		"5795 23838 1246191100 [presence tot_degree tot_strength]\n"
	if got != want {
		t.Error(got)
	}
}
