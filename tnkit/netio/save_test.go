package netio

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func mustRead(t testing.TB, path string) []byte {
	t.Helper()
	return testutil.Must(os.ReadFile(path))
}

var hostile = []string{
	"isolated", "=1+1", "'=1+1", "@x", "-5", "a,=cmd()", "a;=b", `"quoted"`, "two\r\nlines",
	" padded ", "", "%", "%%", "% 41", "# node x", "A&B </script>", "007", "7", "NA",
	"Zoë", "Zoe\u0308", "\xff", "\ufffd", "\x00", "tab\there", "\ufeffmark",
}

// awkward returns a network with hostile names, an isolated node, and empty
// snapshots at both ends.
func awkward(axis temporal.Axis, undirected bool) *temporal.Network {
	var b temporal.Builder
	weights := []float64{1, 0, -0.1, math.Pi * 1e300, 5e-324, 1234.567}
	for i := 1; i < len(hostile); i++ {
		b.Add(1+i%2*2, i, 1+i*7%(len(hostile)-1), weights[i%len(weights)])
	}
	net := testutil.Must(b.Build(temporal.Spec{Labels: hostile, Snapshots: 5, Undirected: undirected, Axis: axis}))
	net = testutil.Must(net.WithAttribute("a name, =odd", hostile))
	return testutil.Must(net.WithAttribute("", make([]string, len(hostile))))
}

func amsterdamDays() temporal.Axis {
	zone := testutil.Must(time.LoadLocation("Europe/Amsterdam"))
	return temporal.Axis{Unit: temporal.Day, Origin: time.Date(2019, 3, 29, 0, 0, 0, 0, zone)}
}

func TestSavedNetworksLoadBackEqual(t *testing.T) {
	odd := time.Unix(1e9, 5).In(time.FixedZone("odd zone", 5400))
	empty := testutil.Must(new(temporal.Builder).Build(temporal.Spec{Labels: []string{"a"}, Snapshots: 2}))
	for i, net := range []*temporal.Network{
		awkward(temporal.Axis{}, false), awkward(amsterdamDays(), true), empty,
		awkward(temporal.Axis{Start: -0.3, Step: 0.1, Unit: "light year"}, false),
		awkward(temporal.Axis{Step: 0.25, Unit: temporal.Second, Origin: odd}, true),
	} {
		for _, name := range []string{"net.csv", "net.csv.GZ", "net.parquet"} {
			path := filepath.Join(t.TempDir(), name)
			if err := Save(path, net); err != nil {
				t.Fatal(err)
			}
			if again, _, err := Load(t.Context(), path, Options{}); err != nil || !again.Equal(net) {
				t.Errorf("network %d does not come back from %s: %v", i, name, err)
			}
		}
	}
}

func TestFormatVersion1StaysReadable(t *testing.T) {
	net, _ := read(t, string(mustRead(t, "testdata/network-v1.csv")), Options{})
	if !net.Equal(awkward(amsterdamDays(), true)) {
		t.Errorf("the sample gave %s", edges(net))
	}
}

func TestSavedTextIsNoFormula(t *testing.T) {
	var out strings.Builder
	testutil.Must(0, Write(&out, awkward(amsterdamDays(), false)))
	table := csv.NewReader(strings.NewReader(out.String()))
	table.FieldsPerRecord = -1
	for _, row := range testutil.Must(table.ReadAll()) {
		if len(row) != 5 && (len(row) != 1 || row[0][0] != '#') {
			t.Errorf("the row %q is neither a link nor one cell of comment", row)
		}
		for _, cell := range row[:min(len(row), 4)] {
			if strings.ContainsAny(cell[:1], "=+-@\t\r") {
				t.Errorf("a spreadsheet would run %q", cell)
			}
		}
	}
}

func TestSavedFilesThatWereTouched(t *testing.T) {
	net, _ := read(t, "t,u,v,w\n2019-03-30 23:10,a,b,0.5\n2019-03-31 23:10,a,b,1\n2019-03-31 22:10,a,b,2\n",
		Options{Bin: "1h", Zone: "Europe/Amsterdam"})
	var out strings.Builder
	testutil.Must(0, Write(&out, testutil.Must(net.WithAttribute("team", []string{"x", "y"}))))
	saved := out.String()
	days, _ := read(t, saved, Options{Bin: "1d"})
	if edges(days) != "2019-03-30 a>b 0.5; 2019-03-31 a>b 3" || attributes(days) != "team=x/y" {
		t.Errorf("in days: %s with %s", edges(days), attributes(days))
	}
	again, _ := read(t, "\ufeff"+swap(saved, ",", ";", "0.5", "0,5", "\n", ";;;;\r\n"), Options{})
	if edges(again) != edges(net) {
		t.Errorf("through a spreadsheet: %s", edges(again))
	}
	_ = refuses(t, saved[:strings.LastIndex(saved, "\n23,")+1], Options{}, "cut short", "# rows")
	_ = refuses(t, saved[:40], Options{})
	_ = refuses(t, swap(saved, "network 1", "network 2"), Options{}, "update tnkit")
	_ = refuses(t, swap(saved, "a,b,2", "a,c,2"), Options{}, `"c"`)
	_ = refuses(t, swap(saved, "\n23,", "\n24,"), Options{}, "has 24")
}

// NumPy wrote the samples, from a = arange(18).reshape(2, 3, 3) - 4.
func TestNumPyStacks(t *testing.T) {
	values := make([]float64, 18)
	for i := range values {
		values[i] = float64(i - 4)
	}
	want := testutil.Must(temporal.FromMatrices(temporal.Spec{Axis: temporal.Axis{Step: 2, Unit: temporal.Day}},
		[]mat.Matrix{mat.NewDense(3, 3, values[:9]), mat.NewDense(3, 3, values[9:])}))
	for _, name := range []string{"float64.npy", "fortran-int16.npy", "big-endian-float32-v2.npy", "compressed.npz"} {
		net, _, err := Load(t.Context(), filepath.Join("testdata", name), Options{Bin: "2d"})
		if err != nil || !net.Equal(want) {
			t.Errorf("%s: %v", name, err)
		}
	}
	path, stack := filepath.Join(t.TempDir(), "out.npy"), string(mustRead(t, "testdata/float64.npy"))
	if err := SaveStack(path, want); err != nil || string(mustRead(t, path)) != stack {
		t.Errorf("the stack is not what NumPy writes: %v", err)
	}
	if err := SaveMatrix(path, mat.NewDense(3, 6, values).T()); err != nil ||
		string(mustRead(t, path)) != string(mustRead(t, "testdata/matrix.npy")) {
		t.Errorf("the matrix is not NumPy's a.reshape(3, 6).T: %v", err)
	}
	if err := SaveComplexMatrix(path, mat.NewCDense(1, 2, []complex128{1 + 2i, -3i + 4})); err != nil ||
		string(mustRead(t, path)) != string(mustRead(t, "testdata/complex.npy")) {
		t.Errorf("the matrix is not NumPy's [[1+2j, 4-3j]]: %v", err)
	}
	_ = refuses(t, stack, Options{Undirected: true}, "not symmetric")
	_ = refuses(t, stack, Options{Columns: "time,source,target"}, "no columns")
	_ = refuses(t, stack[:200], Options{}, "cut short")
	_ = refuses(t, swap(stack, "(2, 3, 3)", "(3, 3, 2)"), Options{}, "moveaxis")
	vast := swap(stack, "(2, 3, 3), }          ", "(9, 999999, 999999), }")
	_ = refuses(t, vast, Options{}, limit.ErrTooLarge.Error())
	_ = refuses(t, swap(stack, "<f8", "|O8"), Options{}, "astype")
}
