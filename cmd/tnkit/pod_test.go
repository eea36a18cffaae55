package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

// weeklyFile writes 28 days on which two links circle round weight 5 once a week.
func weeklyFile(t *testing.T) string {
	text := "date,source,target,weight\n"
	for day := range 28 {
		sin, cos := math.Sincos(2 * math.Pi * float64(day) / 7)
		text += fmt.Sprintf("2024-02-%02[1]d,a,<b>,%[2]v\n2024-02-%02[1]d,<b>,c,%[3]v\n", day+1, 5+2*cos, 5+sin)
	}
	path := filepath.Join(t.TempDir(), "weekly.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// analyseWeekly runs a command on weeklyFile, decodes its JSON and returns its report.
func analyseWeekly(t *testing.T, object any, args ...string) (report string) {
	t.Helper()
	page := filepath.Join(t.TempDir(), "report.html")
	out, err := execute(t, append(args, weeklyFile(t), "--bin", "1d", "--json", "--html", page)...)
	if err == nil {
		err = json.Unmarshal([]byte(out), object)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(testutil.Must(os.ReadFile(page)))
}

func TestPODCommand(t *testing.T) {
	var got struct {
		Eigenvalues, Energy []float64
		Coordinates         [][]float64
	}
	report := analyseWeekly(t, &got, "pod")
	testutil.Close(t, "eigenvalues", got.Eigenvalues, []float64{56, 14}, 1e-9)
	testutil.Close(t, "energy", got.Energy, []float64{0.8, 0.2}, 1e-9)
	testutil.Close(t, "the first day", got.Coordinates[0], []float64{2, 0}, 1e-9)
	if len(got.Coordinates) != 28 || !strings.Contains(report, "Strongest links of mode 2") ||
		!strings.Contains(report, "&lt;b&gt;") {
		t.Errorf("%d rows of coordinates, or the report lacks the links", len(got.Coordinates))
	}
	analyseWeekly(t, &got, "pod", "--undirected", "--rank", "1")
	testutil.Close(t, "undirected", append(got.Eigenvalues, got.Energy...), []float64{112, 0.8}, 1e-9)
	if _, err := execute(t, "pod", weeklyFile(t), "--bin", "1d", "--binary"); err == nil ||
		!strings.Contains(err.Error(), "no variation") {
		t.Errorf("constant links: %v", err)
	}
}

func TestPODCommandDampsAndSkips(t *testing.T) {
	var got struct {
		Total       float64
		Coordinates [][]*float64
	}
	// Two days remain, with the weights 7 and 5, and then 5 + 2 cos and 5 + sin.
	analyseWeekly(t, &got, "pod", "--sqrt", "--skip", "2-26,27")
	sin, cos := math.Sincos(2 * math.Pi / 7)
	apart := math.Hypot(math.Sqrt(7)-math.Sqrt(5+2*cos), math.Sqrt(5)-math.Sqrt(5+sin))
	testutil.Close(t, "total", []float64{got.Total}, []float64{apart * apart / 2}, 1e-12)
	if len(got.Coordinates) != 28 || got.Coordinates[1][0] == nil || got.Coordinates[2][0] != nil {
		t.Errorf("the coordinates are %v", got.Coordinates)
	}
	if _, err := execute(t, "pod", weeklyFile(t), "--bin", "1d", "--skip", "28"); err == nil ||
		!strings.Contains(err.Error(), "0 to 27") {
		t.Errorf("skipping past the end: %v", err)
	}
}
