package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestStatesCommand(t *testing.T) {
	var text strings.Builder
	text.WriteString("time,source,target\n")
	for step := range 50 {
		for u := range 20 {
			for v := range u {
				if step < 30 && step != 3 && u/10 == v/10 || step >= 30 && u%2 == v%2 {
					fmt.Fprintf(&text, "%d,<%d>,<%d>\n", step, u, v)
				}
			}
		}
	}
	path, page := filepath.Join(t.TempDir(), "two.csv"), filepath.Join(t.TempDir(), "two.html")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	var got struct {
		States           []any
		Changes, Unusual []int
	}
	out := testutil.Must(execute(t, "states", path, "--bin", "1", "--json", "--html", page))
	if err := json.Unmarshal([]byte(out), &got); err != nil {
		t.Fatal(err)
	}
	want := slices.Concat(slices.Repeat([]any{1.0}, 30), slices.Repeat([]any{2.0}, 20))
	want[3] = nil
	if !slices.Equal(got.States, want) || !slices.Equal(got.Changes, []int{30}) ||
		!slices.Equal(got.Unusual, []int{3}) {
		t.Errorf("got %s", out)
	}
	report := string(testutil.Must(os.ReadFile(page)))
	if !strings.Contains(report, "Links that set state 2 apart") || !strings.Contains(report, "&lt;10&gt;") {
		t.Error("the report lacks the links")
	}
}
