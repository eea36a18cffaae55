package settings

import (
	"slices"
	"testing"
	"time"
)

func TestOnlyWhatDiffersFromTheDefaultIsListed(t *testing.T) {
	type Inner struct{ Rank int }
	type options struct {
		Inner
		Bin, Zone  string
		Undirected bool
		Delays     []int
		Nodes      []string
		Wait       time.Duration
		Walk       Inner
		Workers    int `setting:"-"`
	}
	got := Of(options{
		Inner: Inner{3}, Bin: "1h", Undirected: true, Delays: []int{1, 2}, Nodes: make([]string, 20),
		Wait: time.Minute, Walk: Inner{2}, Workers: 4,
	})
	want := []string{"Rank 3", "Bin 1h", "Undirected", "Delays 1, 2", "Nodes (20 given)", "Wait 1m0s", "Walk (Rank 2)"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := slices.Concat(Of(options{}), Of(nil), Of((*options)(nil))); len(got) > 0 {
		t.Errorf("defaults are listed: %q", got)
	}
}
