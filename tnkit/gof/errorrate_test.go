package gof_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/null"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// trade is a country in which every ordered pair of holdings is as likely to trade
// as any other, on each day by itself.
type trade struct {
	holdings, regions, days int
	perDay                  float64 // the mean number of shipments on a weekday
	weekend                 float64 // the share of that on a Saturday or a Sunday
}

// draw returns the shipments, contracted around the first region if there are any.
func (c trade) draw(seed uint64) *temporal.Network {
	var b temporal.Builder
	r, pairs := rng.New(seed, 0), c.holdings*(c.holdings-1)
	for day := range c.days {
		chance := c.perDay / float64(pairs)
		if day%7 >= 5 {
			chance *= c.weekend
		}
		for pair := range rng.Successes(r, pairs, chance) {
			from := pair % c.holdings
			b.Add(day, from, (from+1+pair/c.holdings)%c.holdings, float64(1+r.IntN(120)))
		}
	}
	spec := temporal.Spec{Labels: temporal.Numbered(c.holdings), Snapshots: c.days,
		Axis: temporal.Axis{Unit: temporal.Day}}
	net := testutil.Must(b.Build(spec))
	if c.regions == 0 {
		return net
	}
	regions := make([]string, c.holdings)
	for i := range regions {
		regions[i] = fmt.Sprint("R", i%c.regions)
	}
	net = testutil.Must(net.WithAttribute(hybrid.RegionAttribute, regions))
	return testutil.Must(hybrid.Contract(context.Background(), net, hybrid.Options{Focal: "R0"})).Network
}

func (c trade) test(model string, seed uint64, replicates int) *gof.Result {
	net := c.draw(seed)
	draw, _, err := null.Named(model, net, nil)
	opts := gof.Options{Replicates: replicates, Seed: seed}
	return testutil.Must(gof.Fit(context.Background(), net, testutil.Must(draw, err), opts))
}

func (c trade) rejected(model string, trials, replicates int) (share float64) {
	for seed := range uint64(trials) {
		if c.test(model, seed, replicates).Rejected {
			share += 1 / float64(trials)
		}
	}
	return share
}

func TestRewiringKeepsItsLevelAroundAFocalRegion(t *testing.T) {
	if share := (trade{60, 6, 5, 30, 1}).rejected("degree", 300, 19); share < 0.02 || share > 0.09 {
		t.Errorf("random shipments are rejected in %g of the trials", share)
	}
}

func TestAShuffleSeesWeekendsAtHalfTheTraffic(t *testing.T) {
	weekly := trade{30, 0, 56, 60, 0.5}
	if share := weekly.rejected("shuffle", 20, 199); share <= 0.9 {
		t.Errorf("quiet weekends are rejected in only %g of the trials", share)
	}
	if reason := weekly.test("shuffle", 0, 199).Reason; !strings.Contains(reason, "at a period of 7 days") ||
		strings.Contains(reason, "links") {
		t.Errorf("the shuffle is rejected because %s", reason)
	}
}

// BenchmarkErrorRates measures the shares of rejections that the manual gives.
func BenchmarkErrorRates(b *testing.B) {
	for _, s := range []struct {
		trade
		model              string
		trials, replicates int
	}{
		{trade{300, 8, 14, 80, 1}, "degree", 400, 99},
		{trade{300, 8, 14, 80, 1}, "shuffle", 400, 99},
		{trade{300, 8, 14, 80, 1}, "shift", 400, 99},
		{trade{300, 8, 14, 80, 1}, "persistence", 400, 99},
		{trade{30, 0, 28, 40, 0.5}, "shuffle", 100, 999},
		{trade{30, 0, 28, 80, 0.5}, "shuffle", 100, 999},
		{trade{30, 0, 56, 40, 0.5}, "shuffle", 100, 999},
		{trade{30, 0, 91, 20, 0.5}, "shuffle", 100, 999},
		{trade{300, 8, 56, 80, 0.5}, "shuffle", 100, 999},
	} {
		b.Run(fmt.Sprintf("%s,%+v", s.model, s.trade), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(100*s.rejected(s.model, s.trials, s.replicates), "%rejected")
			}
		})
	}
}
