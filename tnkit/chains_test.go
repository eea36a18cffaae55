package tnkit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/spread"
)

func TestTheFindingOfChainsNeitherRoundsUpNorPicksAmongTies(t *testing.T) {
	// All 300 nodes of a ring reach one another within one time. Node x sends too late for that.
	ring := "time,source,target\n"
	for i := range 300 {
		ring += fmt.Sprintf("0,%d,%d\n", i, (i+1)%300)
	}
	for rows, want := range map[string]string{
		ring: "every node reaches every other.",
		ring + "0,0,x\n1,x,0\n": "a node reaches 299 of the 300 others on average; " +
			"the largest outgoing chain has 300 nodes (a tie of 300), " +
			"and the largest ingoing one 300 nodes (a tie of 2).",
		"time,source,target\n0,a,b\n": `a node reaches 0.5 of the 1 other on average; ` +
			`the largest outgoing chain has 1 node (that of "a"), and the largest ingoing one 1 node (that of "b").`,
	} {
		net := testutil.Must(Read(strings.NewReader(rows), LoadOptions{}))
		got := testutil.Must(Chains(net, ChainsOptions{})).Finding()
		if got != "By paths that respect time "+want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := meanOutOf(325.8, 326); got != "nearly all" {
		t.Errorf("325.8 of 326 is written as %q", got)
	}
}

func TestSentinelsThatMissAnOutbreakDoNotDetectAll(t *testing.T) {
	if got := detected(spread.Detection{Share: []float64{0.9999}}); got != "99.9%" {
		t.Errorf("9,999 of 10,000 are written as %s", got)
	}
}
