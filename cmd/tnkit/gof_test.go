package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
)

type printedFit struct {
	Model    string
	P        float64
	Rejected bool
	Curves   []struct{ Name string }
}

func gofResult(t *testing.T, args ...string) (fit printedFit) {
	t.Helper()
	out, err := execute(t, append([]string{"gof", "--json"}, args...)...)
	if err == nil {
		err = json.Unmarshal([]byte(out), &fit)
	}
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

// simulatedShipments writes a run of the default persistence model.
func simulatedShipments(t *testing.T) string {
	net := testutil.Must(generators.Persistence(generators.PersistenceOptions{Seed: 1}))
	regions, text := testutil.Must(net.Attribute("region")),
		[]byte("date,source,target,weight,source_region,target_region\n")
	for day := range net.Len() {
		for l, w := range net.Snapshot(day).Edges() {
			text = fmt.Appendf(text, "2024-03-%02d,%s,%s,%g,%s,%s\n", day+1, net.Label(int(l.From)),
				net.Label(int(l.To)), w, regions[l.From], regions[l.To])
		}
	}
	return shipmentFile(t, string(text))
}

func TestGOFAcceptsTheTrueModelAndRejectsOthers(t *testing.T) {
	file := simulatedShipments(t)
	for flags, want := range map[string]struct {
		model    string
		rejected bool
		curves   int
	}{
		"--focal=CR15":                         {"other birth", false, 11},
		"--focal=CR15 --persistence=0.4":       {"persistence 0.4,", true, 11},
		"--focal=CR15 --model=shuffle":         {"shuffle", true, 11},
		"--model=degree --statistics=turnover": {"degree", true, 6},
	} {
		fit := gofResult(t, append(strings.Fields(flags), file, "--bin=1d", "--replicates=39")...)
		if !strings.Contains(fit.Model, want.model) || fit.Rejected != want.rejected || len(fit.Curves) != want.curves {
			t.Errorf("%s gives %+v", flags, fit)
		}
	}
}

func TestJobArrayMergesToTheResultOfOneMachine(t *testing.T) {
	test := []string{simulatedShipments(t), "--bin=1d", "--focal=CR15", "--replicates=20", "--seed=5"}
	folder, report := filepath.Join(t.TempDir(), "my shards"), filepath.Join(t.TempDir(), "fit.html")
	// A stand-in for the program prints the arguments that the script gives it.
	printer := filepath.Join(t.TempDir(), "printer")
	if err := os.WriteFile(printer, []byte("#!/bin/sh\nprintf '%s\\n' \"$@\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, task := range []string{"3", "1", "2"} {
		if _, err := execute(t, "gof", "--merge", folder); err == nil || task == "2" &&
			err.Error() != "shard 2 of 3 is missing" {
			t.Errorf("merging before task %s gives %v", task, err)
		}
		script := exec.Command(filepath.Join(testutil.Root(t), "cluster", "gof.sbatch"),
			append([]string{"3", folder}, test...)...)
		script.Env = append(os.Environ(), "TNKIT="+printer, "SLURM_ARRAY_TASK_ID="+task)
		testutil.Must(execute(t, strings.Split(strings.TrimSpace(string(testutil.Must(script.Output()))), "\n")...))
	}
	for _, form := range []string{"--json", "--html=" + report} {
		if got, want := testutil.Must(execute(t, "gof", form, "--merge", folder)),
			testutil.Must(execute(t, append([]string{"gof", form}, test...)...)); got != want {
			t.Errorf("the shards give\n%s\nand one machine\n%s", got, want)
		}
	}
	if page := string(testutil.Must(os.ReadFile(report))); !strings.Contains(page, "Goodness of fit") ||
		!strings.Contains(page, "observed farm mass") {
		t.Error("the report lacks its title or an envelope")
	}
}

func TestAShuffleRejectsAWeeklyRhythmAndSaysWhy(t *testing.T) {
	table := filepath.Join(t.TempDir(), "curves.csv")
	out := strings.Join(strings.Fields(testutil.Must(execute(t, "gof", "testdata/weekly.csv", "--model=shuffle",
		"--table", table))), " ")
	if !strings.Contains(out, "The model is rejected (p = 0.001) because") || !strings.Contains(out, "of 7 days") {
		t.Error(out)
	}
	if saved := string(testutil.Must(os.ReadFile(table))); !strings.Contains(saved, "\nsimilarity by lag,") {
		t.Errorf("the table is %s", saved)
	}
}

func TestAMergedShardIsNotReplaced(t *testing.T) {
	made, shard := testutil.Must(os.ReadFile("../../tnkit/gof/testdata/v2/1-of-1.shard")),
		filepath.Join(t.TempDir(), "1-of-1.shard")
	testutil.Must(0, os.WriteFile(shard, made, 0o600))
	_, err := execute(t, "gof", "--merge", filepath.Dir(shard), "--html", shard)
	if err == nil || !strings.Contains(err.Error(), "read as input") ||
		string(testutil.Must(os.ReadFile(shard))) != string(made) {
		t.Errorf("writing over a shard gives %v", err)
	}
}

func TestGOFSaysWhatIsWrong(t *testing.T) {
	file := shipmentFile(t, triangle)
	for flags, want := range map[string]string{
		"--model=ergm":                    `not "ergm"`,
		"--model=shuffle --persistence=1": `shuffle model has no parameter "persistence"`,
		"--other-birth=0.1":               "(--focal)",
		"--regions=holdings.csv":          "--regions needs --focal",
		"--persistence=2":                 "[0, 1], not 2",
		"--statistics=degree":             `not "degree"`,
		"--replicates=0":                  "must be above 0",
		"--shard=3 --out=x":               "as in 3/20",
		"--shard=0/3 --out=x":             "numbered from 1 to 3",
		"--shard=1/3":                     "out",
		"--merge":                         "--bin cannot be used with --merge",
		"1-of-2.shard":                    "add --merge",
	} {
		if _, err := execute(t, append([]string{"gof", file, "--bin=1d"}, strings.Fields(flags)...)...); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %s", flags, err, want)
		}
	}
}
