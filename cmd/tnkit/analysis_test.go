package main

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

// everyAnalysis returns the arguments of each command that reads a network.
func everyAnalysis(t *testing.T) (commands [][]string) {
	needs := map[string][]string{
		"spread": {"--transmission", "0.5"}, "regions": {"--region-from-id", "^."}, "gof": {"--replicates", "19"},
	}
	for _, cmd := range newRoot().Commands() {
		if cmd.Flag("bin") != nil {
			commands = append(commands, append([]string{cmd.Name()}, needs[cmd.Name()]...))
		}
	}
	if len(commands) < 14 {
		t.Fatalf("only %d commands read a network", len(commands))
	}
	return commands
}

// flawedRows is a month of links, one of which has a miscased name, with a column of
// numbers that is not used.
func flawedRows() string {
	names, r := []string{"ann", "al", "bo", "bea", "cy", "cal"}, rand.New(rand.NewPCG(1, 1))
	text := "date,source,target,pigs\n2024-03-05,Ann,bo,3\n"
	for range 200 {
		text += fmt.Sprintf("2024-03-%02d,%s,%s,%d\n", 1+r.IntN(30), names[r.IntN(6)], names[r.IntN(6)], 1+r.IntN(9))
	}
	return text
}

func TestEveryAnalysisCarriesItsInputAndItsCautions(t *testing.T) {
	path := written(t, "flawed.csv", flawedRows())
	for _, args := range everyAnalysis(t) {
		t.Run(args[0], func(t *testing.T) {
			page := filepath.Join(t.TempDir(), "page.html")
			args = append(args, path, "--bin", "1d")
			var object struct {
				Input, Weights   string
				Settings, Doubts []string
				Codes            []string `json:"doubt_codes"`
			}
			testutil.Must(0, json.Unmarshal([]byte(testutil.Must(execute(t, append(args, "--json")...))), &object))
			if object.Input != "flawed.csv" || !strings.Contains(object.Weights, "pigs") ||
				!slices.Contains(object.Settings, "Bin 1d") || len(object.Codes) != len(object.Doubts) ||
				len(object.Doubts) == 0 || !strings.Contains(object.Doubts[0], `"Ann"`) {
				t.Fatalf("the object has %+v", object)
			}
			card := testutil.Must(execute(t, append(args, "--html", page, "--table", page+".csv")...))
			report := string(testutil.Must(os.ReadFile(page)))
			for _, want := range []string{object.Input, object.Weights, object.Doubts[0], "Bin 1d"} {
				if !strings.Contains(card, want) || !strings.Contains(html.UnescapeString(report), want) {
					t.Errorf("the card or the report lacks %q", want)
				}
			}
			if !strings.Contains(report, `<p class="tnkit-finding">`) {
				t.Error("the report opens with no finding")
			}
			if table := string(testutil.Must(os.ReadFile(page + ".csv"))); strings.Count(table, "\n") == 0 {
				t.Errorf("the table is %q", table)
			}
		})
	}
}

func TestNoAnalysisLosesAFile(t *testing.T) {
	for _, args := range everyAnalysis(t) {
		path, other := written(t, "in.csv", flawedRows()), written(t, "other.csv", "old")
		for _, outputs := range [][]string{
			{path, "--html", path}, {"-", "--html", path}, {"-", "--table", path},
			{path, "--table", other, "--html", other},
		} {
			input := testutil.Must(os.Open(path))
			root := newRoot()
			root.SetIn(input)
			root.SetOut(io.Discard)
			root.SetArgs(slices.Concat(args, outputs))
			err := root.ExecuteContext(t.Context())
			left := string(testutil.Must(os.ReadFile(path))) + string(testutil.Must(os.ReadFile(other)))
			if err == nil || left != flawedRows()+"old" {
				t.Errorf("%q %q: error %v, and the files are whole: %v", args, outputs, err, left == flawedRows()+"old")
			}
			testutil.Must(0, input.Close())
		}
	}
}
