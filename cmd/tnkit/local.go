package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/netio"
)

func init() { commands = append(commands, localCommand) }

type localFlags struct {
	text                netio.SeriesOptions
	columns             []string
	rank, delays, steps int
}

func localCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "local SERIES",
		Short: "Find a system's eigenvalues from the series of one vertex",
		Long: "Fit a delay model to evenly spaced samples, one number a line, and report its eigenvalues and\n" +
			"which of them the data determine. SERIES may be a table with --column, or - for standard input.",
		Example: "  tnkit local sensor.txt\n  tnkit local sensors.csv --column north --column south --predict 20 --json",
		GroupID: analysisGroup,
		Args:    cobra.ExactArgs(1),
	}
	var f localFlags
	flags, out := cmd.Flags(), addOutputFlags(cmd)
	addTextFlags(cmd, &f.text.Separator, &f.text.Decimal, &f.text.Encoding)
	flags.StringArrayVar(&f.columns, "column", nil, "`NAME` or number of a column; repeat it to fit several together")
	flags.IntVar(&f.rank, "rank", 0, "order `N` of the model of one series; estimated by default")
	flags.IntVar(&f.delays, "delays", 0, "number `D` of earlier samples that give the next; for one series, the same as --rank")
	flags.IntVar(&f.steps, "predict", 0, "also predict `N` further samples")
	cmd.MarkFlagsMutuallyExclusive("rank", "delays")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		series, err := f.read(cmd, args[0])
		if err != nil {
			return err
		}
		fit := f.fitOne
		if len(series) > 1 {
			fit = f.fitSeveral
		}
		r, err := fit(series)
		if err != nil {
			return err
		}
		return out.emit(cmd, r)
	}
	return cmd
}

func (f *localFlags) read(cmd *cobra.Command, path string) (series [][]float64, err error) {
	var table *netio.Series
	if path == "-" {
		table, err = netio.ReadSeries(cmd.InOrStdin(), f.text)
	} else {
		table, err = netio.LoadSeries(path, f.text)
	}
	if err != nil {
		return nil, err
	}
	caution(cmd, table.Doubts)
	switch {
	case f.columns == nil && len(table.Columns[0]) == 1: // all in one row
		return [][]float64{slices.Concat(table.Columns...)}, nil
	case f.columns == nil && len(table.Columns) > 1:
		return nil, fmt.Errorf("the file has the columns %q; choose one or more with --column", table.Names)
	case f.columns == nil:
		return table.Columns, nil
	}
	for _, name := range f.columns {
		column, err := table.Column(name)
		if err != nil {
			return nil, err
		}
		series = append(series, column)
	}
	return series, nil
}

func (f *localFlags) fitOne(series [][]float64) (results, error) {
	m, err := tnkit.Local(series[0], tnkit.LocalOptions{Order: cmp.Or(f.rank, f.delays)})
	if err != nil {
		return results{}, err
	}
	object := spectrumObject(m.Spectrum)
	object["samples"], object["order"], object["weights"], object["polynomial"] = len(m.Series), m.Order(), m.Weights, m.Polynomial()
	object["trace"], object["determinant"], object["components"] = m.Trace(), m.Determinant(), m.Components
	object["symmetric_spectrum"] = map[local.Symmetry]any{local.Symmetric: true, local.Asymmetric: false}[m.Bipartite()]
	card := m.Card
	if f.steps != 0 {
		next, err := m.Predict(f.steps)
		if err != nil {
			return results{}, err
		}
		object["prediction"] = next
		card = func() display.Figure {
			return display.Column(m.Card(), m.Forecast(f.steps), predictionTable(len(m.Series), []string{"Prediction"}, mat.NewDense(1, f.steps, next)))
		}
	}
	return results{card: card, object: func() map[string]any { return object }}, nil
}

func (f *localFlags) fitSeveral(series [][]float64) (results, error) {
	if f.rank != 0 {
		return results{}, fmt.Errorf("--rank is for one series; give --delays for %d", len(series))
	}
	samples := len(series[0])
	m, err := tnkit.LocalBlock(mat.NewDense(len(series), samples, slices.Concat(series...)), tnkit.LocalBlockOptions{Delays: f.delays})
	if err != nil {
		return results{}, err
	}
	object := spectrumObject(m.Spectrum)
	object["samples"], object["delays"], object["weights"] = samples, m.Delays(), m.Weights
	card := m.Card
	if f.steps != 0 {
		next, err := m.Predict(f.steps)
		if err != nil {
			return results{}, err
		}
		object["prediction"] = next
		card = func() display.Figure {
			return display.Column(m.Card(), m.Forecast(f.steps), predictionTable(samples, f.columns, next))
		}
	}
	return results{card: card, object: func() map[string]any { return object }}, nil
}

func spectrumObject(s local.Spectrum) map[string]any {
	return map[string]any{
		"eigenvalues": s.Eigenvalues, "errors": s.Errors, "determined": s.Determined,
		"singular_values": s.SingularValues, "residual": s.Residual, "doubts": append([]string{}, s.Doubts...),
	}
}

func predictionTable(first int, names []string, next *mat.Dense) display.Figure {
	rows := make([][]any, next.RawMatrix().Cols)
	for k := range rows {
		rows[k] = []any{first + k}
		for i := range names {
			rows[k] = append(rows[k], next.At(i, k))
		}
	}
	return display.Table(append([]string{"Step"}, names...), rows)
}
