package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/text/jsonvalue"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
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
		Example: "  tnkit local sensor.txt\n" +
			"  tnkit local sensors.csv --column north --column south --predict 20 --json",
		GroupID: analysisGroup,
		Args:    cobra.ExactArgs(1),
	}
	var f localFlags
	flags, out := cmd.Flags(), addForms(cmd)
	addTextFlags(cmd, &f.text.Separator, &f.text.Decimal, &f.text.Encoding)
	flags.StringArrayVar(&f.columns, "column", nil, "`NAME` or number of a column; repeat it to fit several together")
	flags.IntVar(&f.rank, "rank", 0, "order `N` of the model of one series; estimated by default")
	flags.IntVar(&f.delays, "delays", 0,
		"number `D` of earlier samples that give the next; for one series, the same as --rank")
	flags.IntVar(&f.steps, "predict", 0, "also predict `N` further samples")
	cmd.MarkFlagsMutuallyExclusive("rank", "delays")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		table, err := f.read(cmd, args[0])
		if err != nil {
			return err
		}
		series, err := f.choose(table)
		if err != nil {
			return err
		}
		if err := checkOutputs(cmd); err != nil {
			return err
		}
		input := temporal.Provenance{Input: filepath.Base(args[0])}
		if args[0] == "-" {
			input.Input = "standard input"
		}
		for _, sentence := range table.Doubts {
			doubt.Add(&input, "skipped_lines", "%s", sentence)
		}
		r, err := f.fit(series, input)
		if err != nil {
			return err
		}
		return out.emit(cmd, r)
	}
	return cmd
}

func (f *localFlags) read(cmd *cobra.Command, path string) (*netio.Series, error) {
	if path == "-" {
		return netio.ReadSeries(cmd.InOrStdin(), f.text)
	}
	return netio.LoadSeries(path, f.text)
}

// choose returns the series that the flags select from the table.
func (f *localFlags) choose(table *netio.Series) (series [][]float64, err error) {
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

// fit fits one series or several, and predicts if that was asked for.
func (f *localFlags) fit(series [][]float64, input temporal.Provenance) (tnkit.Result, error) {
	samples := len(series[0])
	if len(series) == 1 {
		m, err := tnkit.Local(series[0], tnkit.LocalOptions{Order: cmp.Or(f.rank, f.delays)})
		if err != nil {
			return nil, err
		}
		m.Input = input
		if f.steps == 0 {
			return m, nil
		}
		next, err := m.Predict(f.steps)
		if err != nil {
			return nil, err
		}
		table := predictionTable(samples, []string{"Prediction"}, mat.NewDense(1, f.steps, next))
		return predicted{m, next, display.Column(m.Forecast(f.steps), table)}, nil
	}
	if f.rank != 0 {
		return nil, fmt.Errorf("--rank is for one series; give --delays for %d", len(series))
	}
	rows := mat.NewDense(len(series), samples, slices.Concat(series...))
	m, err := tnkit.LocalBlock(rows, tnkit.LocalBlockOptions{Delays: f.delays})
	if err != nil {
		return nil, err
	}
	m.Input = input
	if f.steps == 0 {
		return m, nil
	}
	next, err := m.Predict(f.steps)
	if err != nil {
		return nil, err
	}
	return predicted{m, next, display.Column(m.Forecast(f.steps), predictionTable(samples, f.columns, next))}, nil
}

// predicted is a fit with the samples that it predicts, and their figures.
type predicted struct {
	tnkit.Result
	samples any
	figures display.Figure
}

func (p predicted) Card() display.Figure { return display.Column(p.Result.Card(), p.figures) }

func (p predicted) JSON() map[string]any {
	object := p.Result.JSON()
	object["prediction"] = jsonvalue.Of(p.samples)
	return object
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
