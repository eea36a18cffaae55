package rhythm_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// tally counts the outcomes of trials.
type tally struct{ trials, found, covered, spurious int }

// trial draws a record of one background, with a cycle unless that is −1, and tests it.
func (c *tally) trial(seed uint64, background, cycle int) {
	random := rng.New(seed, uint64(100*background+cycle+1))
	snapshots := int(60 * math.Pow(12, random.Float64()))
	axis := []temporal.Axis{{}, hours}[seed%2]
	period, modulation := 0.0, process(flat)
	if cycle >= 0 {
		period = 5 * math.Pow(min(8, float64(snapshots)/25), random.Float64())
		start := random.Float64()
		modulation = func(t, j int) float64 { return cycles[cycle].shape(start+float64(t)/period, j) }
	}
	net := sample(random, snapshots, axis, backgrounds[background].draw(random, snapshots), modulation)
	found := testutil.Must(rhythm.Fit(context.Background(), net, rhythm.Options{})).Rhythms
	c.trials++
	k := slices.IndexFunc(found, func(r rhythm.Rhythm) bool { return math.Abs(r.Period/period-1) < 0.1 })
	if k >= 0 {
		if c.found++; found[k].Low <= period && period <= found[k].High {
			c.covered++
		}
		found = slices.Delete(found, k, k+1)
	}
	c.spurious += min(1, len(found))
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func TestNoiseIsSeldomCalledARhythm(t *testing.T) {
	var c tally
	for background := range backgrounds {
		for seed := range uint64(30) {
			c.trial(seed, background, -1)
		}
	}
	if percent(c.spurious, c.trials) > 5 {
		t.Errorf("%d of %d records without a rhythm were given one", c.spurious, c.trials)
	}
}

func TestIntervalsCoverThePeriod(t *testing.T) {
	var c tally
	for background := range backgrounds {
		for seed := range uint64(24) {
			c.trial(seed, background, int(seed)%len(cycles))
		}
	}
	covered := percent(c.covered, c.found)
	if percent(c.found, c.trials) < 80 || covered < 90 || covered > 99 || percent(c.spurious, c.trials) > 5 {
		t.Errorf("%+v", c)
	}
}

// BenchmarkErrorRates is the study that the manual quotes. Run it with -benchtime 200x.
func BenchmarkErrorRates(b *testing.B) {
	for background, kind := range backgrounds {
		for cycle := -1; cycle < len(cycles); cycle++ {
			name := "no rhythm"
			if cycle >= 0 {
				name = cycles[cycle].name
			}
			b.Run(fmt.Sprint(name, ", ", kind.name), func(b *testing.B) {
				var c tally
				for b.Loop() {
					c.trial(uint64(1000+c.trials), background, cycle)
				}
				b.ReportMetric(percent(c.spurious, c.trials), "%false")
				if cycle >= 0 {
					b.ReportMetric(percent(c.found, c.trials), "%found")
					b.ReportMetric(percent(c.covered, c.found), "%covered")
				}
			})
		}
	}
}
