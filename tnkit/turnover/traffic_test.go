package turnover_test

import (
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

func TestTrafficOrdersLinksByFirstAndThenLastAppearance(t *testing.T) {
	var b temporal.Builder
	for _, row := range [][2]int{{1, 1}, {0, 2}, {2, 2}, {0, 3}} { // the snapshot, and node 0's partner
		b.Add(row[0], 0, row[1], 5)
	}
	net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(4), Snapshots: 3}))
	whole, pooled := turnover.TrafficOf(net, 3).Presence, turnover.TrafficOf(net, 2).Presence
	testutil.Close(t, "whole", whole.RawMatrix().Data, []float64{1, 0, 0, 1, 0, 1, 0, 1, 0}, 0)
	testutil.Close(t, "in blocks", pooled.RawMatrix().Data, []float64{0.5, 0.5, 0.5, 0}, 0)
}
