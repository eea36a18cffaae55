package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func seriesFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "series.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const twoSeries = "k,north,south\n0,1,0\n1,0,1\n2,-1,0\n3,0,-1\n4,1,0\n5,0,1\n6,-1,0\n"

func TestLocalEigenvalues(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		flags []string
		want  []complex128
	}{
		"one number a line": {"8\n4\n2\n1\n0.5\n", nil, []complex128{0.5}},
		"a spreadsheet":     {"\ufeffReading\r\n8,0\r\n4,0\r\n2,0\r\n1,0\r\n0,5\r\n\r\n", nil, []complex128{0.5}},
		"one row":           {"8,4,2,1,0.5\n", nil, []complex128{0.5}},
		"a known order":     {"1\n0\n-1\n0\n", []string{"--rank", "2"}, []complex128{1i, -1i}},
		"one column":        {twoSeries, []string{"--column", "North"}, []complex128{1i, -1i}},
		"two columns":       {twoSeries, []string{"--column", "north", "--column", "3"}, []complex128{1i, -1i}},
	} {
		out, err := execute(t, append([]string{"local", seriesFile(t, c.text), "--json"}, c.flags...)...)
		var got struct{ Eigenvalues [][2]float64 }
		if err != nil || json.Unmarshal([]byte(out), &got) != nil {
			t.Fatalf("%s: error %v, output %q", name, err, out)
		}
		testutil.SameSpectrum(t, name, testutil.Complexes(got.Eigenvalues), c.want, 1e-10)
	}
}

func TestLocalSummaryAndReport(t *testing.T) {
	report := filepath.Join(t.TempDir(), "report.html")
	out, err := execute(t, "local", seriesFile(t, "1\n1\n2\n3\n5\n8\n13\n"), "--predict", "3", "--html", report)
	if err != nil || !strings.Contains(out, "1.618") || !strings.Contains(out, "55") {
		t.Errorf("error %v, output %s", err, out)
	}
	if page := testutil.Must(os.ReadFile(report)); !strings.Contains(string(page), "Local prediction") {
		t.Error("the report lacks the prediction")
	}
}

func TestLocalNamesWhatIsWrong(t *testing.T) {
	for want, args := range map[string][]string{
		"--column":        {twoSeries},
		"no column":       {twoSeries, "--column", "west"},
		"--delays":        {twoSeries, "--column", "2", "--column", "3", "--rank", "1"},
		"line 3":          {"1\n2\nNaN\n4\n"},
		"1 to 2, not 3":   {"1\n2\n3\n4\n", "--rank", "3"},
		"zero throughout": {"0\n0\n0\n"},
		"overflows":       {"1\n2\n4\n8\n", "--predict", "2000"},
	} {
		out, err := execute(t, append([]string{"local", seriesFile(t, args[0])}, args[1:]...)...)
		if err == nil || out != "" || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, output %q; want an error with %q", err, out, want)
		}
	}
}

func TestLocalTableHasPeriods(t *testing.T) {
	table := filepath.Join(t.TempDir(), "eigenvalues.json")
	_, err := execute(t, "local", seriesFile(t, twoSeries), "--column", "north", "--table", table)
	var rows []map[string]any
	if err != nil || json.Unmarshal(testutil.Must(os.ReadFile(table)), &rows) != nil {
		t.Fatal(err)
	}
	testutil.Close(t, "period", []float64{rows[0]["period"].(float64)}, []float64{4}, 1e-9)
}
