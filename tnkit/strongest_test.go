package tnkit

import (
	"strings"
	"testing"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

func TestRoundingErrorsDoNotOrderTheStrongestLinks(t *testing.T) {
	var b temporal.Builder
	for to, weight := range []float64{0.3, -0.3 - 1e-15, 0.3 + 2e-15, 0.31} {
		b.Add(0, 4, to, weight)
	}
	net := Must(b.Build(temporal.Spec{Labels: []string{"first", "second", "third", "heavy", "hub"}, Snapshots: 1}))
	text := strongestLinks(net.Snapshot(0), 3, "Weight").String()
	heavy, first, second := strings.Index(text, "heavy"), strings.Index(text, "first"), strings.Index(text, "second")
	if heavy < 0 || first < heavy || second < first {
		t.Error(text)
	}
}
