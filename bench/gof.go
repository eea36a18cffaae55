package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/gof"
)

func init() {
	model := generators.PersistenceOptions{Seed: 1}
	rows = append(rows, row{
		name: "gof", work: "Goodness of fit, default model, 1,000 replicates", peer: "vectorised NumPy/SciPy", target: 5,
		python: "gof.default_model", agree: sameTest,
		input: func(dir string) error {
			net, err := generators.Persistence(model)
			if err != nil {
				return err
			}
			var text []byte
			for t := range net.Len() {
				for link, weight := range net.Snapshot(t).Edges() {
					text = fmt.Appendln(text, t, link.From, link.To, weight)
				}
			}
			return os.WriteFile(filepath.Join(dir, "observed.txt"), text, 0o600)
		},
		ours: func(string) (func() (answer, error), error) {
			observed, err := generators.Persistence(model)
			return func() (answer, error) {
				r, err := gof.Fit(context.Background(), observed, model.Draw, gof.Options{Replicates: 1000})
				if err != nil {
					return nil, err
				}
				a := answer{"p": {r.P}}
				for _, c := range r.Checks {
					a["observed"], a["mean"] = append(a["observed"], c.Observed...), append(a["mean"], c.Mean...)
					a["deviation"], a["coverage"] = append(a["deviation"], c.Deviation), append(a["coverage"], c.Coverage)
					for t := range c.Observed {
						a["envelope"] = append(a["envelope"], c.High[t]-c.Low[t])
					}
				}
				return a, nil
			}, err
		},
	})
}

// sameTest compares two tests with replicates of their own. The observed curves
// must be equal, but for the last, which is a distance from the replicates' mean.
// A mean of 1,000 may be off by 3% of the envelope, some four standard errors.
// Envelopes are sample extremes, so only their areas are compared, and roughly.
func sameTest(ours, theirs answer) error {
	const days = 10
	points := len(ours["observed"])
	if points != len(theirs["observed"]) || math.Abs(ours["p"][0]-theirs["p"][0]) > 0.15 {
		return fmt.Errorf("tnkit has %d points and p = %g, the peer %d and %g", points, ours["p"], len(theirs["observed"]), theirs["p"])
	}
	for i := 0; i < points; i += days {
		if got, want := floats.Sum(ours["envelope"][i:i+days]), floats.Sum(theirs["envelope"][i:i+days]); !(math.Abs(got/want-1) < 0.3) {
			return fmt.Errorf("curve %d: tnkit's envelope has area %g and the peer's %g", i/days, got, want)
		}
	}
	for i, width := range ours["envelope"] {
		tolerances := map[string]float64{"observed": 0, "mean": 0.03*width + 1e-4} // a rare event widens no envelope
		if i >= points-days {
			tolerances["observed"] = 0.03 * width
		}
		for name, tolerance := range tolerances {
			if got, want := ours[name][i], theirs[name][i]; !(math.Abs(got-want) <= tolerance+1e-8) {
				return fmt.Errorf("%s[%d]: tnkit has %g and the peer %g", name, i, got, want)
			}
		}
	}
	return nil
}
