package gof

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
	"github.com/tnkit/tnkit/tnkit/walk"
)

// Statistic measures a network.
type Statistic struct {
	// Name identifies the statistic and its settings when shards are merged.
	Name string
	// Measure returns the same curves, with the same lengths, for every network.
	// It is called from several goroutines at once.
	Measure func(context.Context, *temporal.Network) ([]Curve, error)

	timeless bool // each point depends on its own snapshot alone
}

// Curve is a list of numbers that describes a network: usually one for each
// snapshot, but a single number or a histogram will do. NaN is undefined.
type Curve struct {
	Name   string
	Values []float64
	// Width, if not 0, makes every Width values one point, such as a spectrum.
	// What is tested is then each point's root mean square distance from its mean
	// over all networks, and only a large distance counts against the model.
	Width int
}

// spectralDistance is the name of the curve of [Spectrum].
const spectralDistance = "spectral distance"

// Daily makes a statistic of a function of one snapshot.
func Daily(name string, measure func(*temporal.Snapshot) float64) Statistic {
	return Statistic{Name: name, Measure: func(_ context.Context, net *temporal.Network) ([]Curve, error) {
		values := make([]float64, net.Len())
		for t := range values {
			values[t] = measure(net.Snapshot(t))
		}
		return []Curve{{Name: name, Values: values}}, nil
	}}
}

// Turnover measures TEA and TNA in six curves: "links", "link novelty",
// "link persistence", "active nodes", "node novelty" and "node persistence".
// Together they fix all the counts of package [turnover].
func Turnover(opts turnover.Options) Statistic {
	return Statistic{Name: settings("turnover", opts), Measure: func(ctx context.Context, net *temporal.Network) ([]Curve, error) {
		r, err := turnover.Fit(ctx, net, opts)
		if err != nil {
			return nil, err
		}
		return slices.Concat(turnoverCurves("links", "link", r.Edges), turnoverCurves("active nodes", "node", r.Nodes)), nil
	}}
}

func turnoverCurves(count, item string, s turnover.Series) []Curve {
	total := make([]float64, len(s.Total))
	for t, n := range s.Total {
		total[t] = float64(n)
	}
	return []Curve{
		{Name: count, Values: total},
		{Name: item + " novelty", Values: s.DailyNovelty()},
		{Name: item + " persistence", Values: s.DailyPersistence()},
	}
}

// FarmMass measures the curve "farm mass", the π-mass of a walk on the farms. It
// has no curve for a network that is not hybrid.
func FarmMass(opts walk.Options) Statistic {
	return Statistic{Name: settings("walk", opts), timeless: true, Measure: func(ctx context.Context, net *temporal.Network) ([]Curve, error) {
		if !hybrid.Is(net) {
			return nil, nil
		}
		r, err := walk.Fit(ctx, net, opts)
		if err != nil {
			return nil, err
		}
		return []Curve{{Name: "farm mass", Values: coarsen(r.Farm)}}, nil
	}}
}

// Spectrum measures the curve "spectral distance": how far each snapshot's
// magnetic spectrum lies from the mean spectrum of that snapshot.
func Spectrum(opts magnetic.Options) Statistic {
	opts.Charge, opts.K = cmp.Or(opts.Charge, new(magnetic.DefaultCharge)), cmp.Or(opts.K, magnetic.DefaultK)
	return Statistic{Name: settings("spectrum", opts), timeless: true, Measure: func(ctx context.Context, net *temporal.Network) ([]Curve, error) {
		r, err := magnetic.Fit(ctx, net, opts)
		if err != nil {
			return nil, err
		}
		width := opts.K
		if width == magnetic.All || width > max(net.Nodes(), magnetic.DefaultK) {
			width = net.Nodes()
		}
		if err := fitsMemory(1, width*net.Len()); err != nil {
			return nil, err
		}
		values := slices.Repeat([]float64{math.NaN()}, width*net.Len())
		for t, spectrum := range r.Values {
			copy(values[t*width:], spectrum)
		}
		return []Curve{{spectralDistance, coarsen(values), width}}, nil
	}}
}

func settings(name string, opts any) string {
	text, _ := json.Marshal(opts) // it fails only on NaN, which measuring refuses
	return name + " " + string(text)
}

// coarsen rounds to about nine decimals. Values that differ by a solver's
// rounding alone, such as the zeros of a spectrum, then tie and are not ranked.
func coarsen(values []float64) []float64 {
	for i, v := range values {
		values[i] = math.Round(v*(1<<30)) / (1 << 30)
	}
	return values
}
