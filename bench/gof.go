package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/gof"
)

const gofReplicates = 1000

func init() {
	model, opts := generators.PersistenceOptions{Seed: 1}, gof.Options{Replicates: gofReplicates}
	rows = append(rows, row{
		name: "gof", work: "Goodness of fit, default model, 1,000 replicates",
		peer: "vectorised NumPy/SciPy", target: 5,
		python: "gof.default_model", agree: sameTest,
		input: func(dir string) error {
			net, err := generators.Persistence(model)
			if err != nil {
				return err
			}
			if _, err := tnkit.GOFShard(net, model.Draw, opts, 1, 1, dir); err != nil {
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
				r, err := gof.Fit(context.Background(), observed, model.Draw, opts)
				if err != nil {
					return nil, err
				}
				a := answer{"p": {r.P}}
				for _, c := range r.Checks {
					a["observed"], a["mean"] = append(a["observed"], c.Observed...), append(a["mean"], c.Mean...)
					a["deviation"] = append(a["deviation"], c.Deviation)
					a["coverage"] = append(a["coverage"], c.Coverage)
					for t := range c.Observed {
						a["envelope"] = append(a["envelope"], c.High[t]-c.Low[t])
					}
				}
				return a, nil
			}, err
		},
	})
}

// sameTest checks both halves of the peer's work. On tnkit's curves, its test must
// give the same p, envelopes and deviations. Its own replicates must have the same
// means to within five standard errors, and its observed curves must be equal, but
// for the spectral one, which is a distance from such a mean.
func sameTest(ours, theirs answer) error {
	const days, distance, zeros = 10, 7, 8 // and the numbers of two curves
	verdict := func(a answer) answer {
		return answer{"p": a["p"], "envelope": a["envelope"], "deviation": a["deviation"]}
	}
	if err := verdict(ours).within(1e-12, verdict(theirs)); err != nil {
		return err
	}
	for i, spread := range theirs["spread"] {
		chance := 5 * spread * math.Sqrt(2.0/gofReplicates)
		rareEvent := 1e-4 // which one sample may have and the other lack
		if i/days == zeros {
			rareEvent = 10.0 / gofReplicates // each such event adds a whole eigenvalue
		}
		tolerances := map[string]float64{"observed": 0, "mean": chance + rareEvent}
		if i/days == distance {
			tolerances["observed"] = chance
		}
		for name, tolerance := range tolerances {
			if got, want := ours[name][i], theirs[name][i]; !(math.Abs(got-want) <= tolerance+1e-8) {
				return fmt.Errorf("%s[%d]: tnkit has %g and the peer %g", name, i, got, want)
			}
		}
	}
	return nil
}
