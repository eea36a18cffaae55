package temporal_test

import (
	"slices"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func TestGroupAddsTheWeightsBetweenMembers(t *testing.T) {
	var b temporal.Builder
	b.Add(0, 0, 1, 2)
	b.Add(0, 0, 2, 3)
	b.Add(0, 1, 2, 4)
	b.Add(1, 3, 0, 5)
	net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(4), Snapshots: 2, Undirected: true}))
	net = testutil.Must(net.WithAttribute("class", []string{"b", "b", "a", ""}))
	net = testutil.Must(net.WithAttribute("age", []string{"7", "8", "7", "7"}))
	grouped := testutil.Must(net.Group("class"))
	if got := grouped.Labels(); !slices.Equal(got, []string{temporal.NoValue, "a", "b"}) {
		t.Errorf("the groups are %q", got)
	}
	first, second := grouped.Snapshot(0), grouped.Snapshot(1)
	if first.At(2, 2) != 2 || first.At(1, 2) != 7 || second.At(2, 0) != 5 || first.Len()+second.Len() != 3 {
		t.Errorf("wrong weights in %v", grouped)
	}
	if got := grouped.Attributes(); !slices.Equal(got, []string{"class"}) {
		t.Errorf("the attributes are %q", got)
	}
	if _, err := net.Group("colour"); err == nil {
		t.Error("an unknown attribute was accepted")
	}
}
