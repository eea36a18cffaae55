package tnkit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/events"
)

// ChainsOptions says which paths count for [Chains] and [Trace].
type ChainsOptions = chains.Options

// ChainsResult holds the contact chains of every node, with their figures.
type ChainsResult struct{ *chains.Result }

// Chains counts, for every node, the nodes that it reaches by paths that respect
// time, and those that reach it; see package [chains]. Paths follow the rows' own
// times. Given a contracted network, it takes the holdings.
func Chains(net Source, opts ChainsOptions) (*ChainsResult, error) {
	_, result, err := analyseRows("Contact chains", net,
		func(ctx context.Context, _ *Network, log *events.Log) (*chains.Result, error) {
			return chains.Fit(ctx, log, opts)
		})
	if err != nil {
		return nil, err
	}
	return &ChainsResult{result}, nil
}

func (r *ChainsResult) basis() basis { return rowsBasis(r.Log, r.Options, r.Cautions) }

// largest returns the first node with the greatest count.
func largest(counts []int) int { return slices.Index(counts, slices.Max(counts)) }

// Finding says how far paths lead.
func (r *ChainsResult) Finding() string {
	n := r.Log.Nodes()
	if r.Pairs == 0 {
		return "No row leads from one node to another."
	}
	if r.Pairs == n*(n-1) {
		return "By paths that respect time every node reaches every other."
	}
	return fmt.Sprintf("By paths that respect time a node reaches %s of the %s on average; "+
		"the largest outgoing chain has %s, and the largest ingoing one %s.",
		meanOutOf(float64(r.Pairs)/float64(n), n-1), counted(n-1, "other"), r.record(r.OutChain), r.record(r.InChain))
}

// record writes the greatest size with its node, or with the number of nodes that tie for it.
func (r *ChainsResult) record(sizes []int) string {
	first, ties := largest(sizes), 0
	for _, size := range sizes {
		if size == sizes[first] {
			ties++
		}
	}
	holder := fmt.Sprintf("that of %q", r.Log.Label(first))
	if ties > 1 {
		holder = fmt.Sprintf("a tie of %s", display.Format(ties))
	}
	return fmt.Sprintf("%s (%s)", counted(sizes[first], "node"), holder)
}

// meanOutOf rounds a mean for a sentence, but never up to the most that it can be.
func meanOutOf(mean float64, most int) string {
	if roughly(mean) >= float64(most) && mean < float64(most) {
		return "nearly all"
	}
	return display.Format(roughly(mean))
}

// Card summarises the chains, with their distribution and the largest.
func (r *ChainsResult) Card() display.Figure {
	n, direct := float64(r.Log.Nodes()), 0
	for _, degree := range r.OutDegree {
		direct += degree
	}
	facts := []display.Fact{
		{Name: "Rows", Value: display.Format(r.Log.Len()) + ", from " + spanOf(r.Log)},
		{Name: "Paths", Value: pathRule(r.Options)},
		{Name: "Ordered pairs joined", Value: fmt.Sprintf("%s (%s of all), %s of them directly",
			display.Format(r.Pairs), percent(float64(r.Pairs)/(n*(n-1))),
			display.Format(direct))},
	}
	return r.basis().card("Contact chains", facts, r.Distribution(), r.Largest(10)).Lead(r.Finding())
}

func pathRule(opts ChainsOptions) string {
	rule := "rows of equal time can follow one another"
	if opts.Strict {
		rule = "each step is later than the one before"
	}
	if opts.Wait != "" {
		rule += "; at most " + opts.Wait + " between two rows"
	}
	return rule
}

// Figures returns the growth of reach.
func (r *ChainsResult) Figures() []display.Figure { return []display.Figure{r.Growth()} }

// Distribution draws the number of nodes whose chain has at least each size.
func (r *ChainsResult) Distribution() display.Figure {
	if r.Pairs == 0 {
		return display.Figure{}
	}
	sizes := slices.DeleteFunc(slices.Concat(r.InChain, r.OutChain), func(size int) bool { return size == 0 })
	skewed := slices.Max(sizes) > decade*2*r.Pairs/len(sizes)
	out, in := tailLine(r.OutChain, 1), tailLine(r.InChain, 1)
	out.Name, in.Name = "Outgoing", "Ingoing"
	return display.Plot(display.Axes{
		X: display.Axis{Label: "Nodes in the chain", Log: skewed},
		Y: display.Axis{Label: "Nodes with at least so many", Log: skewed},
	}, out, in).Title("Sizes of the chains").Interactive()
}

// tailLine gives each positive count the number of counts that are at least as large,
// times scale. It runs from the largest down, so that its steps fall at the counts.
func tailLine(counts []int, scale float64) display.Line {
	line := display.Line{Step: true, Markers: true}
	sorted := slices.Sorted(slices.Values(counts))
	for i := len(sorted) - 1; i >= 0 && sorted[i] > 0; i-- {
		if i == 0 || sorted[i-1] != sorted[i] {
			line.X, line.Y = append(line.X, float64(sorted[i])), append(line.Y, scale*float64(len(sorted)-i))
		}
	}
	return line
}

// decade is how many times its mean the largest value must be for a logarithmic axis.
const decade = 10

// Growth draws how the mean chain grows with time, beside logs whose times are shuffled.
func (r *ChainsResult) Growth() display.Figure {
	opts := ChainsOptions{Strict: r.Options.Strict, Wait: r.Options.Wait}
	growth, err := compute("Shuffled times", func(ctx context.Context) (*chains.Growth, error) {
		return chains.Grow(ctx, r.Log, opts, 0)
	})
	if err != nil {
		return display.Failure(err)
	}
	scale := logScale(r.Log)
	x := scale.all(growth.Times)
	caption := fmt.Sprintf("The band spans %d logs with the same links, in which the times are shuffled.",
		growth.Shuffles)
	if growth.Sample < r.Log.Nodes() {
		caption += fmt.Sprintf(" All curves are means over the same %s random nodes.", display.Format(growth.Sample))
	}
	return display.Plot(display.Axes{X: scale.axis, Y: display.Axis{Label: "Mean number of nodes reached"}},
		display.Band{Name: "Shuffled times", X: x, Low: growth.Low, High: growth.High, Color: display.Gray},
		display.Line{Name: "Observed", X: x, Y: growth.Observed, Color: display.Blue},
	).Title("Growth of reach").Caption(caption).Interactive()
}

var chainKeys = []string{"node", "in_degree", "out_degree", "in_chain", "out_chain"}

func (r *ChainsResult) row(i int) []any {
	return []any{r.Log.Label(i), r.InDegree[i], r.OutDegree[i], r.InChain[i], r.OutChain[i]}
}

func chainTable(rows [][]any) display.Figure {
	header := []string{"Node", "Partners in", "Partners out", "Ingoing chain", "Outgoing chain"}
	return display.Table(header, rows).Keys(chainKeys...)
}

// Table lists every node's partners and chains.
func (r *ChainsResult) Table() display.Figure { return chainTable(rowsOf(r.Log.Nodes(), r.row)) }

// Largest lists the nodes whose two chains together are the largest.
func (r *ChainsResult) Largest(count int) display.Figure {
	order := rowsOf(r.Log.Nodes(), func(i int) int { return i })
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(r.InChain[b]+r.OutChain[b], r.InChain[a]+r.OutChain[a])
	})
	return chainTable(rowsOf(min(count, len(order)), func(k int) []any { return r.row(order[k]) })).
		Title("The largest chains")
}

// JSON has the keys nodes and pairs.
func (r *ChainsResult) JSON() map[string]any {
	return r.basis().object(map[string]any{"nodes": records{chainKeys, r.Log.Nodes(), r.row}, "pairs": r.Pairs})
}
