// Package statistic turns a temporal network into curves, on which package gof
// compares it with the draws of a model.
//
// [Families] lists the built-in statistics under the names that the command knows
// them by. [Daily] makes one of any function of a snapshot.
package statistic

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/text/settings"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
	"github.com/tnkit/tnkit/tnkit/walk"
)

// Statistic measures a network.
type Statistic struct {
	// Name identifies the statistic and its settings, in reports and when shards
	// are merged.
	Name string
	// Measure returns the same curves, with the same lengths, for every network.
	// It is called from several goroutines at once.
	Measure func(context.Context, *temporal.Network) ([]Curve, error)
	// PerSnapshot promises that every curve has a point for each snapshot, which
	// depends on that snapshot alone. Shuffled snapshots are then not measured again.
	PerSnapshot bool
}

// String returns the name.
func (s Statistic) String() string { return s.Name }

// Curve is a list of numbers that describes a network: usually one for each
// snapshot, but a single number or a histogram will do. NaN is undefined.
type Curve struct {
	Name   string
	Values []float64
	// Width, if not 0, makes every Width values one point, such as a spectrum.
	// What is tested is then each point's root mean square distance from its mean
	// over all networks, and only a large distance counts against the model.
	Width int
	// Over, if not empty, says that the points belong to lengths of time and names
	// them, as "lag" does. Point i belongs to a length of First + i snapshots.
	Over  string
	First int
}

// Daily makes a statistic of a function of one snapshot.
func Daily(name string, measure func(*temporal.Snapshot) float64) Statistic {
	if measure == nil {
		return Statistic{Name: name} // which a test refuses
	}
	return Statistic{Name: name, Measure: func(_ context.Context, net *temporal.Network) ([]Curve, error) {
		values := make([]float64, net.Len())
		for t := range values {
			values[t] = measure(net.Snapshot(t))
		}
		return []Curve{{Name: name, Values: values}}, nil
	}}
}

// Options configures the built-in statistics.
type Options struct {
	Turnover turnover.Options
	Walk     walk.Options
	Magnetic magnetic.Options
}

// Family is a built-in statistic with its name on the command line.
type Family struct {
	Name string
	Statistic
}

// Families returns the built-in statistics. A new one needs only an entry here.
func Families(opts Options) []Family {
	return []Family{
		{"turnover", Turnover(opts.Turnover)},
		{"mass", FarmMass(opts.Walk)},
		{"spectrum", Spectrum(opts.Magnetic)},
		{"rhythm", Rhythm()},
	}
}

// Names returns the names of all [Families].
func Names() (names []string) {
	for _, family := range Families(Options{}) {
		names = append(names, family.Name)
	}
	return names
}

// Named returns the statistics of the named families.
func Named(opts Options, names ...string) (list []Statistic, err error) {
	families := Families(opts)
	for _, name := range names {
		at := slices.IndexFunc(families, func(f Family) bool {
			return strings.EqualFold(f.Name, strings.TrimSpace(name))
		})
		if at < 0 {
			return nil, fmt.Errorf("the statistics are %s, not %q", strings.Join(Names(), ", "), name)
		}
		list = append(list, families[at].Statistic)
	}
	return list, nil
}

// Defaults returns the statistics of all families, with their default options.
func Defaults() (list []Statistic) {
	for _, family := range Families(Options{}) {
		list = append(list, family.Statistic)
	}
	return list
}

// withSettings returns a name with the options that are not the default.
func withSettings(name string, opts any) string {
	if list := settings.Of(opts); len(list) > 0 {
		return name + " (" + strings.Join(list, ", ") + ")"
	}
	return name
}

// coarsen rounds to about nine decimals. Values that differ by rounding error
// alone then tie, and are not ranked.
func coarsen(values []float64) []float64 {
	const steps = 1 << 30
	for i, v := range values {
		values[i] = math.Round(v*steps) / steps
	}
	return values
}
