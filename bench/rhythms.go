package main

import (
	"context"
	"math"
	"path/filepath"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func init() {
	for name, c := range map[string]struct {
		hours int
		work  string
	}{
		"rhythms":      {1008, "Rhythms, six weeks of hourly contacts"},
		"rhythms-long": {20_000, "Rhythms, 20,000 hourly snapshots"},
	} {
		rows = append(rows, row{
			name: name, work: c.work, peer: "NumPy, SciPy", target: 2, python: "rhythms.fit", tolerance: 2e-3,
			input: func(dir string) error {
				net, err := workingWeeks(c.hours)
				if err != nil {
					return err
				}
				return netio.Save(filepath.Join(dir, "network.csv"), net)
			},
			ours: func(string) (func() (answer, error), error) {
				net, err := workingWeeks(c.hours)
				return func() (answer, error) { return rhythmAnswer(net) }, err
			},
		})
	}
}

// workingWeeks returns bursty contacts among 200 people, mostly in office hours.
func workingWeeks(hours int) (*temporal.Network, error) {
	const people, busiest = 200, 80 // contacts in an office hour
	random, burst := rng.New(1, 0), 0.0
	var b temporal.Builder
	for t := range hours {
		burst = 0.7*burst + 0.3*random.NormFloat64()
		rate := busiest * math.Exp(burst)
		if hour := t % 24; hour < 8 || hour > 17 {
			rate /= 20
		}
		if t%168 >= 120 {
			rate /= 5
		}
		for range 1 + int(rate) {
			from := random.IntN(people)
			b.Add(t, from, (from+1+int(8*random.ExpFloat64()))%people, 1)
		}
	}
	return b.Build(temporal.Spec{Labels: temporal.Numbered(people), Snapshots: hours,
		Axis: temporal.Axis{Unit: temporal.Hour}})
}

// rhythmAnswer returns the frequencies of the rhythms, the strongest first.
func rhythmAnswer(net *temporal.Network) (answer, error) {
	r, err := rhythm.Fit(context.Background(), net, rhythm.Options{})
	if err != nil {
		return nil, err
	}
	a := answer{}
	for _, period := range r.Periods() {
		a["frequencies"] = append(a["frequencies"], 1/period)
	}
	return a, nil
}
