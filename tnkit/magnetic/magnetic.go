package magnetic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// The settings that zero [Options] stand for.
const (
	DefaultCharge = 0.25
	DefaultK      = 18
)

// All is the value of [Options].K that asks for every eigenvalue.
const All = -1

// Options says which Laplacian to take and how much of its spectrum. The zero
// value gives the 18 smallest eigenvalues on each snapshot's active nodes, with
// the weighted phase at q = 0.25.
type Options struct {
	// Charge is q, as in new(0.1) or new(0.0). Nil means [DefaultCharge].
	Charge *float64
	// K is how many of the smallest eigenvalues to keep, or [All]. Zero means
	// [DefaultK].
	K int
	// SignPhase takes Θ(u,v) = 2πq sign(A(u,v) − A(v,u)), so that a nearly
	// balanced pair of links turns as far as a one-way link.
	SignPhase bool
	// Unweighted gives every link the weight 1.
	Unweighted bool
	// AllNodes adds an eigenvalue 0 for each node without links in the snapshot.
	AllNodes bool
	// SelfLoops counts links from a node to itself, which are otherwise ignored.
	SelfLoops bool
}

// Result holds the spectrum of every snapshot.
type Result struct {
	// Values[t] holds the K smallest eigenvalues of snapshot t, ascending and
	// with their multiplicities. A snapshot with fewer nodes has fewer.
	Values [][]float64
	// Nodes[t] is the order of the Laplacian of snapshot t.
	Nodes []int
	// K is the number of eigenvalues asked for. After [All] it is the largest
	// of Nodes.
	K int
	// Charge is q.
	Charge float64
	// Axis is the network's time axis.
	Axis temporal.Axis
	// Doubts lists reasons to read the result with care.
	Doubts []string
}

// Fit returns the spectrum of every snapshot of net. A negative weight is an
// error, and a link of weight 0 counts as absent.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Result, error) {
	if net == nil {
		return nil, errors.New("magnetic spectra need a network")
	}
	opts.Charge, opts.K = cmp.Or(opts.Charge, new(DefaultCharge)), cmp.Or(opts.K, DefaultK)
	if q := *opts.Charge; !(math.Abs(q) <= 1) {
		return nil, fmt.Errorf("the charge q must lie between -1 and 1, usually between 0 and 0.5, not %g", q)
	}
	if opts.K < All {
		return nil, fmt.Errorf("the number K of eigenvalues must be positive, or magnetic.All, not %d", opts.K)
	}
	m := net.Len()
	r := &Result{Values: make([][]float64, m), Nodes: make([]int, m), K: opts.K, Charge: *opts.Charge, Axis: net.Axis()}
	if opts.K == All {
		opts.K = net.Nodes()
	}
	if err := limit.Memory(8*valueCount(net, opts), "the spectra", "ask for fewer eigenvalues"); err != nil {
		return nil, err
	}
	ctx, meter := progress.Start(ctx, m)
	err := parallel.For(ctx, m, func(_, t int) (err error) {
		s := solvers.Get().(*solver)
		defer solvers.Put(s)
		r.Values[t], r.Nodes[t], err = s.spectrum(ctx, net, t, opts)
		meter.Add(1)
		return err
	})
	if err != nil {
		return nil, err
	}
	if r.K == All {
		for _, values := range r.Values {
			r.K = max(r.K, len(values))
		}
	}
	r.Doubts = r.doubts(net)
	return r, nil
}

func (r *Result) doubts(net *temporal.Network) (doubts []string) {
	if !net.Directed() {
		doubts = append(doubts, "The network is undirected, so the charge has no effect: this is the ordinary normalised Laplacian.")
	}
	blank := 0
	for t, values := range r.Values {
		if n := len(values); n > 1 && n < r.Nodes[t] && values[n-1] == 0 {
			blank++
		}
	}
	if blank > 0 {
		doubts = append(doubts, fmt.Sprintf("In %d of %d snapshots the %d smallest eigenvalues are all 0, since each separate piece "+
			"without circulation gives one. Ask for more eigenvalues or use wider bins.", blank, len(r.Values), r.K))
	}
	return doubts
}

// valueCount bounds the number of eigenvalues in the result.
func valueCount(net *temporal.Network, opts Options) float64 {
	k, count := min(opts.K, net.Nodes()), 0.0
	if opts.AllNodes {
		return float64(k) * float64(net.Len())
	}
	for _, links := range net.EdgeCounts() {
		count += float64(min(k, 2*links))
	}
	return count
}

// Matrix returns the spectra with a row per snapshot and a column per
// eigenvalue, as many as the longest spectrum has. Shorter ones end in NaN.
func (r *Result) Matrix() *mat.Dense {
	width := 1
	for _, values := range r.Values {
		width = max(width, len(values))
	}
	out := mat.NewDense(len(r.Values), width, nil)
	for t, values := range r.Values {
		row := out.RawRowView(t)
		for j := copy(row, values); j < width; j++ {
			row[j] = math.NaN()
		}
	}
	return out
}
