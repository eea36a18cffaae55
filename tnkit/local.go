package tnkit

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

type (
	// LocalOptions configures [Local].
	LocalOptions = local.Options
	// LocalBlockOptions configures [LocalBlock].
	LocalBlockOptions = local.BlockOptions
)

// LocalResult is the model of one vertex's series.
type LocalResult struct {
	*local.Model
	// Input may say where the series came from, for the card.
	Input temporal.Provenance

	options LocalOptions
}

// LocalBlockResult is the model of several vertices' series.
type LocalBlockResult struct {
	*local.BlockModel
	// Input may say where the series came from, for the card.
	Input temporal.Provenance

	options LocalBlockOptions
}

// Local finds a system's eigenvalues, and a model that predicts, from the series
// of one vertex; see [local.Fit].
func Local(series []float64, opts LocalOptions) (*LocalResult, error) {
	return compute("The local fit", func(ctx context.Context) (*LocalResult, error) {
		model, err := local.Fit(ctx, series, opts)
		if err != nil {
			return nil, err
		}
		return &LocalResult{Model: model, options: opts}, nil
	})
}

// LocalBlock is [Local] for the series in the rows of a matrix; see [local.FitBlock].
func LocalBlock(series mat.Matrix, opts LocalBlockOptions) (*LocalBlockResult, error) {
	return compute("The block fit", func(ctx context.Context) (*LocalBlockResult, error) {
		model, err := local.FitBlock(ctx, series, opts)
		if err != nil {
			return nil, err
		}
		return &LocalBlockResult{BlockModel: model, options: opts}, nil
	})
}

// Finding says what the series shows of its system.
func (r *LocalResult) Finding() string { return localFinding(r.Spectrum, len(r.Series), r.Components) }

// Finding says what the series show of their system.
func (r *LocalBlockResult) Finding() string {
	return localFinding(r.Spectrum, r.Series.RawMatrix().Cols, nil)
}

// localFinding counts the determined eigenvalues. It names the period of the one
// that adds most to a record of so many samples, among those that complete two
// cycles.
func localFinding(s local.Spectrum, samples int, components []complex128) string {
	determined, _ := splitEigenvalues(s)
	finding := fmt.Sprintf("The data determine %d of the model's %d eigenvalues", len(determined), len(s.Eigenvalues))
	switch {
	case len(s.Eigenvalues) == 1 && len(determined) == 1:
		finding = "The data determine the model's one eigenvalue, " + display.Format(determined[0])
	case len(s.Eigenvalues) == 1:
		finding = "The data do not determine the model's one eigenvalue, which is near " +
			display.Format(s.Eigenvalues[0])
	case len(determined) == 0:
		finding = fmt.Sprintf("The data determine none of the model's %d eigenvalues", len(s.Eigenvalues))
	}
	period, strongest := math.NaN(), math.Inf(-1)
	for i, p := range s.Periods() {
		size := 0.0 // of the mode, in logarithms, at the middle of the record
		if components != nil && !cmplx.IsNaN(components[i]) {
			size = math.Log(cmplx.Abs(components[i])) + float64(samples)/2*math.Log(cmplx.Abs(s.Eigenvalues[i]))
		}
		if s.Determined[i] && 2*p <= float64(samples) && size > strongest {
			period, strongest = p, size
		}
	}
	if !math.IsNaN(period) {
		finding += fmt.Sprintf("; the main oscillation has a period of %.4g steps", period)
	}
	if s.Driven {
		finding = "Noise drives the series, and t" + finding[1:]
	}
	return finding + "."
}

// Figures returns nothing, as the card holds every view.
func (r *LocalResult) Figures() []display.Figure { return nil }

// Figures returns nothing, as the card holds every view.
func (r *LocalBlockResult) Figures() []display.Figure { return nil }

// JSON returns the object of `tnkit local --json` for one series.
func (r *LocalResult) JSON() map[string]any {
	keys := spectrumKeys(r.Spectrum)
	maps.Copy(keys, map[string]any{
		"samples": len(r.Series), "order": r.Order(), "weights": r.Weights, "polynomial": r.Polynomial(),
		"trace": r.Trace(), "determinant": r.Determinant(), "components": r.Components,
		"symmetric_spectrum": map[local.Symmetry]any{local.Symmetric: true, local.Asymmetric: false}[r.Bipartite()],
	})
	return basis{r.Input, r.options, r.Cautions}.object(keys)
}

// JSON returns the object of `tnkit local --json` for several series.
func (r *LocalBlockResult) JSON() map[string]any {
	keys := spectrumKeys(r.Spectrum)
	maps.Copy(keys, map[string]any{"samples": r.Series.RawMatrix().Cols, "delays": r.Delays(), "weights": r.Weights})
	return basis{r.Input, r.options, r.Cautions}.object(keys)
}

func spectrumKeys(s local.Spectrum) map[string]any {
	return map[string]any{
		"eigenvalues": s.Eigenvalues, "errors": s.Errors, "determined": s.Determined, "periods": s.Periods(),
		"driven": s.Driven, "singular_values": s.SingularValues, "residual": s.Residual,
	}
}
