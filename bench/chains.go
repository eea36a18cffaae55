package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/spread"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Both sides begin from the rows in memory, and build whatever index they need.
func init() {
	rows = append(rows, row{
		name: "chains-large", work: "All contact chains of 50,000 holdings and a million shipments",
		peer: "bit sets in NumPy", target: 2, python: "chains.bit_sets",
		input: func(dir string) error { return writeLog(dir, millionShipments) },
		ours:  onLog(millionShipments, strictChains),
	})
	source, found := realFile("livestock", "epicontacttrace_transfers.csv.gz")
	if !found {
		return
	}
	transfers := func() (*events.Log, error) {
		net, err := tnkit.Load(source, tnkit.LoadOptions{})
		if err != nil {
			return nil, err
		}
		return net.Events()
	}
	input := func(dir string) error { return writeLog(dir, transfers) }
	rows = append(rows, row{
		name: "chains", work: "All contact chains of EpiContactTrace's transfers", peer: "Reticula", target: 100,
		python: "chains.reticula_chains", input: input, ours: onLog(transfers, strictChains),
	}, row{
		name: "spread", work: "1,000 outbreaks on the same file", peer: "Raphtory", target: 5,
		python: "chains.raphtory_outbreaks", input: input, ours: onLog(transfers, outbreaks), agree: sameMeanSize,
	})
}

// realFile finds a file that may not be redistributed: in the folder that TNKIT_DATA
// names, or else beside the repository.
func realFile(names ...string) (path string, found bool) {
	folder := cmp.Or(os.Getenv("TNKIT_DATA"), filepath.Join("..", "shared", "data"))
	path = filepath.Join(folder, filepath.Join(names...))
	_, err := os.Stat(path)
	return path, err == nil
}

// millionShipments spreads them over a year. A fifth of their ends are at 500 markets.
func millionShipments() (*events.Log, error) {
	const holdings, markets, shipments, days = 50_000, 500, 1_000_000, 365
	r := rng.New(1, 0)
	holding := func() int32 {
		if r.IntN(5) == 0 {
			return r.Int32N(markets)
		}
		return r.Int32N(holdings)
	}
	var rows events.Rows
	for range shipments {
		rows.From, rows.To = append(rows.From, holding()), append(rows.To, holding())
		rows.Start = append(rows.Start, events.Time(r.IntN(days)))
	}
	return events.New(events.Spec{Labels: temporal.Numbered(holdings)}, rows)
}

// writeLog writes the number of nodes, and then each row's source, target and time.
func writeLog(dir string, load func() (*events.Log, error)) error {
	log, err := load()
	if err != nil {
		return err
	}
	text := fmt.Appendln(nil, log.Nodes(), 0, 0)
	for i := range log.Len() {
		e := log.At(i)
		text = fmt.Appendln(text, e.From, e.To, e.Start)
	}
	return os.WriteFile(filepath.Join(dir, "log.txt"), text, 0o600)
}

func onLog(load func() (*events.Log, error), work func(*events.Log) (answer, error)) side {
	return func(string) (func() (answer, error), error) {
		log, err := load()
		return func() (answer, error) { return work(log) }, err
	}
}

func floatsOf(counts []int) numbers {
	values := make(numbers, len(counts))
	for i, count := range counts {
		values[i] = float64(count)
	}
	return values
}

// strictChains needs later times, as Reticula's paths do.
func strictChains(log *events.Log) (answer, error) {
	r, err := chains.Fit(context.Background(), log, chains.Options{Strict: true})
	if err != nil {
		return nil, err
	}
	return answer{"in": floatsOf(r.InChain), "out": floatsOf(r.OutChain)}, nil
}

// outbreaks begin at the 20 nodes that send most rows.
func outbreaks(log *events.Log) (answer, error) {
	const seeds = 20
	sent, order := make([]int, log.Nodes()), make([]int, log.Nodes())
	for _, from := range log.Rows().From {
		sent[from]++
	}
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return sent[b] - sent[a] })
	opts := spread.Options{Transmission: 0.3, Strict: true, Start: log.Clock().Format(log.At(0).Start)}
	for _, i := range order[:seeds] {
		opts.From = append(opts.From, log.Label(i))
	}
	r, err := spread.Simulate(context.Background(), log, opts)
	if err != nil {
		return nil, err
	}
	return answer{"sizes": floatsOf(r.Sizes)}, nil
}

// sameMeanSize allows five standard errors.
func sameMeanSize(ours, theirs answer) error {
	a, varianceA := stat.MeanVariance(ours["sizes"], nil)
	b, varianceB := stat.MeanVariance(theirs["sizes"], nil)
	if math.Abs(a-b) > 5*math.Sqrt((varianceA+varianceB)/float64(len(ours["sizes"]))) {
		return fmt.Errorf("the mean size is %g in tnkit and %g in the peer", a, b)
	}
	return nil
}
