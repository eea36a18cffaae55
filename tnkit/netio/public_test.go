package netio

import (
	"math"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

// The counts were computed with pandas.
func TestPublicEdgeLists(t *testing.T) {
	contacts, snap := Options{Columns: "time,source,target", Bin: "1h"}, Options{Layout: "snap", Bin: "1d"}
	for _, c := range []struct {
		file string
		o    Options
		// rows, nodes, snapshots, empty ones, ordered and unordered edges, self-loop rows
		want [7]int
	}{
		{"sociopatterns/HighSchool2013_proximity_net.csv.gz", contacts, [7]int{188508, 327, 101, 60, 20448, 20448, 0}},
		{"sociopatterns/ht2009_contact_list.dat.gz", contacts, [7]int{20818, 113, 59, 16, 5006, 4632, 0}},
		{"sociopatterns/workplace_InVS_tij.dat.zip", contacts, [7]int{9827, 92, 275, 167, 2164, 2164, 0}},
		{"sociopatterns/workplace_InVS15_tij.dat.gz", contacts, [7]int{78249, 217, 276, 156, 11916, 11916, 0}},
		{"snap/CollegeMsg.txt.gz", snap, [7]int{59835, 1899, 195, 2, 33858, 25739, 0}},
		{"snap/email-Eu-core-temporal.txt.gz", snap, [7]int{332334, 986, 804, 278, 221328, 184674, 0}},
		{"snap/soc-sign-bitcoinalpha.csv.gz", Options{Layout: "snap", Bin: "7d"},
			[7]int{24186, 3783, 273, 2, 24186, 16183, 0}},
		{"konect/out.radoslaw_email.gz", Options{Bin: "1d"}, [7]int{82927, 167, 272, 34, 56038, 37189, 51}},
		{"konect/out.soc-sign-bitcoinalpha.gz", Options{Bin: "7d"}, [7]int{24186, 3783, 273, 2, 24186, 16183, 0}},
		{"netrepo/ia-contacts_hypertext2009.edges", Options{Columns: "source,target,time", Bin: "1h"},
			[7]int{20818, 113, 59, 16, 5006, 4632, 0}},
		{"livestock/hybridmodels_networkSample.csv", Options{Bin: "7d"}, [7]int{78, 43, 105, 64, 77, 75, 0}},
		{"livestock/epicontacttrace_transfers.csv.gz", Options{}, [7]int{70190, 11904, 92, 0, 17024, 16873, 0}},
		{"livestock/movenet_example_movement_data.csv.gz", movenet, [7]int{5000, 500, 53, 0, 5000, 5000, 8}},
		{"jodie/ml_UCI-Msg.csv.gz", Options{Bin: "1d"}, [7]int{59834, 1899, 193, 1, 33825, 25726, 0}},
	} {
		t.Run(c.file, func(t *testing.T) {
			net, report, err := Load(t.Context(), testutil.Data(t, c.file), c.o)
			c.o.Undirected = true
			_, unordered, otherErr := Load(t.Context(), testutil.Data(t, c.file), c.o)
			if err != nil || otherErr != nil {
				t.Fatal(err, otherErr)
			}
			empty := net.Len() - len(slices.DeleteFunc(net.EdgeCounts(), func(n int) bool { return n == 0 }))
			if got := [7]int{
				report.Rows,
				net.Nodes(),
				net.Len(),
				empty,
				report.Edges,
				unordered.Edges,
				report.SelfLoops,
			}; got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

var movenet = Options{Time: "departure_date", Weight: "qty_pigs", Bin: "7d"}

func TestPublicNodeTables(t *testing.T) {
	contacts := Options{Layout: "sociopatterns"}
	for _, c := range []struct {
		links, nodes, attribute string
		o                       Options
		values, unlinked        int
		weight                  float64
	}{
		{"sociopatterns/HighSchool2013_proximity_net.csv.gz", "sociopatterns/HighSchool2013_metadata.txt",
			"column2", contacts, 9, 2, 188508},
		{"sociopatterns/workplace_InVS_tij.dat.zip", "sociopatterns/workplace_InVS_metadata.txt", "column2",
			contacts, 5, 0, 9827},
		{"sociopatterns/workplace_InVS15_tij.dat.gz", "sociopatterns/workplace_InVS15_metadata.txt", "column2",
			contacts, 12, 15, 78249},
		{"livestock/hybridmodels_networkSample.csv", "livestock/hybridmodels_nodesCensus.csv", "pop", Options{}, 0,
			0, 680},
		{"livestock/movenet_example_movement_data.csv.gz", "livestock/movenet_example_holding_data.csv",
			"holding_type", movenet, 0, 0, 546290},
	} {
		c.o.Nodes = testutil.Data(t, c.nodes)
		net, report, err := Load(t.Context(), testutil.Data(t, c.links), c.o)
		if err != nil {
			t.Fatal(err)
		}
		values := slices.Compact(slices.Sorted(slices.Values(testutil.Must(net.Attribute(c.attribute)))))
		total := 0.0
		for _, w := range net.Aggregate().Edges() {
			total += math.Abs(w)
		}
		if values[0] == "" || c.values > 0 && len(values) != c.values || report.Unlinked != c.unlinked ||
			total != c.weight {
			t.Errorf("%s: values %q, %d unlinked, weight %g", c.nodes, values, report.Unlinked, total)
		}
	}
}
