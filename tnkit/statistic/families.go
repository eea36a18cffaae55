package statistic

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
	"github.com/tnkit/tnkit/tnkit/walk"
)

// Turnover measures TEA and TNA in six curves: "links", "link novelty",
// "link persistence", "active nodes", "node novelty" and "node persistence".
// Together they fix the counts of package [turnover] for the whole network.
func Turnover(opts turnover.Options) Statistic {
	measure := func(ctx context.Context, net *temporal.Network) ([]Curve, error) {
		r, err := turnover.Fit(ctx, net, opts)
		if err != nil {
			return nil, err
		}
		links, nodes := turnoverCurves("links", "link", r.Edges), turnoverCurves("active nodes", "node", r.Nodes)
		return append(links, nodes...), nil
	}
	return Statistic{Name: withSettings("turnover", opts), Measure: measure}
}

func turnoverCurves(count, item string, s turnover.Series) []Curve {
	return []Curve{
		countCurve(count, s.Total),
		{Name: item + " novelty", Values: s.DailyNovelty()},
		{Name: item + " persistence", Values: s.DailyPersistence()},
	}
}

func countCurve(name string, counts []int) Curve {
	values := make([]float64, len(counts))
	for t, n := range counts {
		values[t] = float64(n)
	}
	return Curve{Name: name, Values: values}
}

// FarmMass measures the curve "farm mass", the π-mass of a walk on the farms. It
// has no curve for a network that is not hybrid.
func FarmMass(opts walk.Options) Statistic {
	measure := func(ctx context.Context, net *temporal.Network) ([]Curve, error) {
		if !hybrid.Is(net) {
			return nil, nil
		}
		r, err := walk.Fit(ctx, net, opts)
		if err != nil {
			return nil, err
		}
		return []Curve{{Name: "farm mass", Values: coarsen(r.Farm)}}, nil
	}
	return Statistic{Name: withSettings("mass", opts), Measure: measure, PerSnapshot: true}
}

// SpectralDistance is the name of the first curve of [Spectrum].
const SpectralDistance = "spectral distance"

// Spectrum measures the curves "spectral distance", which says how far each
// snapshot's magnetic spectrum lies from the mean spectrum of that snapshot, and
// "zero eigenvalues", which counts those. The tolerance of the options is 1e-5 unless
// it is given: the spectra of replicates differ from each other by far more.
func Spectrum(opts magnetic.Options) Statistic {
	const tolerance = 1e-5
	name := withSettings("spectrum", opts)
	opts.Tolerance = cmp.Or(opts.Tolerance, tolerance)
	measure := func(ctx context.Context, net *temporal.Network) ([]Curve, error) {
		width := cmp.Or(opts.K, magnetic.DefaultK)
		if width == magnetic.All || width > max(net.Nodes(), magnetic.DefaultK) {
			width = net.Nodes()
		}
		bytes := 8 * float64(width) * float64(net.Len())
		if err := limit.Memory(bytes, "the spectra", "use wider bins or fewer eigenvalues"); err != nil {
			return nil, err
		}
		r, err := magnetic.Fit(ctx, net, opts)
		if err != nil {
			return nil, err
		}
		values := slices.Repeat([]float64{math.NaN()}, width*net.Len())
		for t, spectrum := range r.Values {
			copy(values[t*width:], spectrum)
		}
		distance := Curve{Name: SpectralDistance, Values: coarsen(values), Width: width}
		return []Curve{distance, countCurve("zero eigenvalues", r.Zeros)}, nil
	}
	return Statistic{Name: name, Measure: measure, PerSnapshot: true}
}
