package tnkit

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/formats/formattest"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// fourSnapshots has a mutual pair, a self-loop, an isolated node and an empty snapshot.
func fourSnapshots(axis temporal.Axis, undirected bool) *Network {
	var b temporal.Builder
	b.Add(0, 0, 1, 2)
	b.Add(1, 0, 1, 0.5)
	b.Add(1, 1, 0, 1)
	b.Add(3, 0, 1, 1)
	b.Add(3, 2, 2, 4)
	labels := []string{"A&B", `"Zoë",`, "c", "alone"}
	spec := temporal.Spec{Labels: labels, Snapshots: 4, Axis: axis, Undirected: undirected}
	return testutil.Must(View(testutil.Must(b.Build(spec))).WithAttribute("team", []string{"<x>", "007", "y", ""}))
}

func TestPandasAndNetworkXReadWhatIsSaved(t *testing.T) {
	origin, folder := time.Date(2019, 3, 1, 0, 0, 0, 0, time.UTC), t.TempDir()
	days := fourSnapshots(temporal.Axis{Unit: temporal.Day, Origin: origin}, false)
	hours := fourSnapshots(temporal.Axis{Unit: temporal.Hour, Origin: origin}, true)
	for name, save := range map[string]func(string) error{
		"links.csv": days.LinkTable().Save, "nodes.csv": days.NodeTable().Save,
		"days.parquet": days.Save, "days.gexf": days.Save, "sum.graphml": days.Save,
		"hours.gexf.gz": testutil.Must(hours.Window(0, 2)).Save,
		"steps.gexf":    fourSnapshots(temporal.Axis{Step: 0.1}, true).Save,
		"last.graphml":  testutil.Must(fourSnapshots(temporal.Axis{}, true).Window(3, 4)).Save,
	} {
		testutil.Must(0, save(filepath.Join(folder, name)))
	}
	const teams = ` {'A&B': '<x>', '"Zoë",': '007', 'c': 'y', 'alone': None}`
	want := `time,source,target,weight
2019-03-01,A&B,"""Zoë"",",2.0
2019-03-02,A&B,"""Zoë"",",0.5
2019-03-02,"""Zoë"",",A&B,1.0
2019-03-04,A&B,"""Zoë"",",1.0
2019-03-04,c,c,4.0
node,team,degree,strength,activity,first,last,in_degree,out_degree,in_strength,out_strength
A&B,<x>,1,4.5,3,2019-03-01,2019-03-04,1,1,1.0,3.5
"""Zoë"",",007,1,4.5,3,2019-03-01,2019-03-04,1,1,3.5,1.0
c,y,0,8.0,1,2019-03-04,2019-03-04,0,0,4.0,4.0
alone,,0,0.0,0,,,0,0,0.0,0.0
int64 datetime64[us, UTC] str str float64
snapshot,time,source,target,weight
0,2019-03-01 00:00:00+00:00,A&B,"""Zoë"",",2.0
1,2019-03-02 00:00:00+00:00,A&B,"""Zoë"",",0.5
1,2019-03-02 00:00:00+00:00,"""Zoë"",",A&B,1.0
3,2019-03-04 00:00:00+00:00,A&B,"""Zoë"",",1.0
3,2019-03-04 00:00:00+00:00,c,c,4.0
days.gexf DiGraph` + teams + `
A&B "Zoë", 3.5 ('2019-03-01', '2019-03-03') ('2019-03-04', '2019-03-05')
"Zoë", A&B 1.0 ('2019-03-02', '2019-03-03')
c c 4.0 ('2019-03-04', '2019-03-05')
hours.gexf.gz Graph` + teams + `
A&B "Zoë", 3.5 ('2019-03-01T00:00:00Z', '2019-03-01T02:00:00Z')
steps.gexf Graph` + teams + `
A&B "Zoë", 4.5 (0.0, 0.2) (0.3, 0.4)
c c 4.0 (0.3, 0.4)
sum.graphml DiGraph` + teams + `
A&B "Zoë", 3.5
"Zoë", A&B 1.0
c c 4.0
last.graphml Graph` + teams + `
A&B "Zoë", 1.0
c c 4.0
`
	if got := formattest.Python(t, "testdata/read_saved.py", folder); got != want {
		t.Errorf("Python read\n%s\nwant\n%s", got, want)
	}
}

func TestNodeTableOfAnUndirectedNetwork(t *testing.T) {
	net := fourSnapshots(temporal.Axis{Step: 0.1}, true)
	net = testutil.Must(net.WithAttribute("degree", []string{"MSc", "", "", ""}))
	var out strings.Builder
	testutil.Must(0, net.NodeTable().Write(&out, "csv"))
	want := "node,degree_attribute,team,degree,strength,activity,first,last\nA&B,MSc,<x>,1,4.5,3,0,0.3\n"
	if !strings.HasPrefix(out.String(), want) {
		t.Error(out.String())
	}
}

func TestSaveRefusesFormatsThatAreNotWritten(t *testing.T) {
	for _, name := range []string{"net.xlsx", "net.json", "net.tsv.gz", "net.parquet.gz", "net.npy.gz", "net.png"} {
		path := filepath.Join(t.TempDir(), name)
		err := fourSnapshots(temporal.Axis{}, false).Save(path)
		_, missing := os.Stat(path)
		if err == nil || !strings.Contains(err.Error(), ".gexf") || !errors.Is(missing, os.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
