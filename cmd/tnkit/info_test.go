package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestInfo(t *testing.T) {
	dir := t.TempDir()
	path, saved, report := filepath.Join(
		dir,
		"links.txt",
	), filepath.Join(
		dir,
		"net.csv",
	), filepath.Join(
		dir,
		"report.html",
	)
	testutil.Must(0, os.WriteFile(path, []byte("x 100 <b> c\nx 101 c <b>\nx 101 c d\nx 106 c d\n"), 0o600))
	if out, err := execute(t, "info", path); err == nil || out != "" || !strings.Contains(err.Error(), "--columns") {
		t.Errorf("without columns: %q, %v", out, err)
	}
	for _, args := range [][]string{{path, "--columns", "-,time,source,target", "--bin", "2", "--undirected",
		"--save", saved, "--html", report}, {saved}} {
		var got struct {
			Nodes, Snapshots, Edges int
			Empty                   int   `json:"empty_snapshots"`
			Counts                  []int `json:"edges_per_snapshot"`
		}
		out := testutil.Must(execute(t, append([]string{"info", "--json"}, args...)...))
		if err := json.Unmarshal(
			[]byte(out),
			&got,
		); err != nil || got.Nodes != 3 || got.Snapshots != 4 || got.Edges != 3 ||
			got.Empty != 2 ||
			!slices.Equal(got.Counts, []int{2, 0, 0, 1}) {
			t.Errorf("%q printed %s", args, out)
		}
	}
	if page := string(
		testutil.Must(os.ReadFile(report)),
	); !strings.Contains(page, "Rows merged") ||
		strings.Contains(page, "<b> c") {
		t.Error("the report lacks the card, or takes a name for markup")
	}
	if out := testutil.Must(execute(t, "info", saved, "--bin", "4")); !strings.Contains(out, "2 of 4 steps, 0 empty") {
		t.Errorf("in wider bins:\n%s", out)
	}
}

func TestOutputsLeaveTheInputAlone(t *testing.T) {
	const text = "time,source,target\n1,a,b\n"
	path := filepath.Join(t.TempDir(), "links.csv")
	testutil.Must(0, os.WriteFile(path, []byte(text), 0o600))
	for _, flag := range []string{"--save", "--html"} {
		if _, err := execute(
			t,
			"info",
			path,
			flag,
			path,
		); err == nil ||
			string(testutil.Must(os.ReadFile(path))) != text {
			t.Errorf("%s replaced the input: %v", flag, err)
		}
	}
}
