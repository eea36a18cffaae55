package magnetic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// The settings that zero [Options] stand for.
const (
	DefaultCharge = 0.25
	DefaultK      = 18
)

const mostTolerance = 1e-3

// All is the value of [Options].K that asks for every eigenvalue.
const All = -1

// Options says which Laplacian to take and how much of its spectrum. The zero
// value gives the 18 smallest eigenvalues that are not zero, on each snapshot's
// active nodes, with the weighted phase at q = 0.25.
type Options struct {
	// Charge is q, as in new(0.1) or new(0.0). Nil means [DefaultCharge].
	Charge *float64
	// K is how many of the smallest eigenvalues to keep, or [All]. Zero means
	// [DefaultK].
	K int
	// KeepZeros counts the eigenvalues 0 among the K smallest, as the post does. A
	// sparse snapshot may then show nothing else. [All] always keeps them.
	KeepZeros bool
	// SignPhase takes Θ(u,v) = 2πq sign(A(u,v) − A(v,u)), so that a nearly
	// balanced pair of links turns as far as a one-way link.
	SignPhase bool
	// Unweighted gives every link the weight 1.
	Unweighted bool
	// AllNodes adds an eigenvalue 0 for each node without links in the snapshot.
	AllNodes bool
	// SelfLoops counts links from a node to itself, which are otherwise ignored.
	SelfLoops bool
	// Tolerance is the error that is allowed in the eigenvalues of large pieces, up
	// to 0.001. Zero means 1e-11, which is also the least. Small pieces are exact.
	Tolerance float64
}

// Result holds the spectrum of every snapshot.
type Result struct {
	// Values[t] holds the K smallest eigenvalues of snapshot t, ascending and with
	// their multiplicities. They leave out the zeros unless KeepZeros is set. A
	// small snapshot has fewer than K.
	Values [][]float64
	// Zeros[t] is the number of eigenvalues 0 of snapshot t. Each connected piece
	// without circulation, such as a tree, has one.
	Zeros []int
	// KeepZeros says whether Values begin with the zeros.
	KeepZeros bool
	// Nodes[t] is the order of the Laplacian of snapshot t.
	Nodes []int
	// K is the number of eigenvalues asked for. After [All] it is the largest
	// of Nodes.
	K int
	// Charge is q.
	Charge float64
	// Axis is the network's time axis.
	Axis temporal.Axis
	doubt.Cautions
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
	if !(opts.Tolerance >= 0 && opts.Tolerance <= mostTolerance) {
		return nil, fmt.Errorf("the tolerance must lie between 0 and %g, not %g", mostTolerance, opts.Tolerance)
	}
	r := &Result{K: opts.K, KeepZeros: opts.KeepZeros || opts.K == All, Charge: *opts.Charge, Axis: net.Axis()}
	if opts.K == All {
		opts.K, opts.KeepZeros = net.Nodes(), true
	}
	if err := limit.Memory(resultBytes(net, opts), "the spectra", "use wider bins or fewer eigenvalues"); err != nil {
		return nil, err
	}
	m := net.Len()
	r.Values, r.Zeros, r.Nodes = make([][]float64, m), make([]int, m), make([]int, m)
	ctx, meter := progress.Start(ctx, m)
	err := parallel.For(ctx, m, func(_, t int) error {
		defer meter.Add(1)
		if snap.Of(net).Count(t) == 0 && !opts.AllNodes {
			return nil
		}
		s := solvers.Get().(*solver)
		defer solvers.Put(s)
		day, err := s.spectrum(ctx, net, t, opts)
		r.Values[t], r.Zeros[t], r.Nodes[t] = day.values, day.zeros, day.nodes
		return err
	})
	if err != nil {
		return nil, err
	}
	if r.K == All {
		r.K = slices.Max(r.Nodes)
	}
	r.addDoubts(net)
	return r, nil
}

func (r *Result) addDoubts(net *temporal.Network) {
	if !net.Directed() {
		doubt.Add(r, "undirected_spectrum",
			"The network is undirected, so the charge has no effect: this is the ordinary normalised Laplacian.")
	}
	blank := 0
	for t, values := range r.Values {
		if r.KeepZeros && len(values) > 1 && len(values) <= r.Zeros[t] && len(values) < r.Nodes[t] {
			blank++
		}
	}
	if blank > 0 {
		doubt.Add(r, "only_zeros", "In %d of %d snapshots the %d smallest eigenvalues are all 0, since each "+
			"separate piece without circulation gives one. Leave the zeros out, or use wider bins.",
			blank, len(r.Values), r.K)
	}
}

// resultBytes bounds the size of the result.
func resultBytes(net *temporal.Network, opts Options) float64 {
	const snapshotBytes = 24 + 8 + 8 // an entry in each of Values, Zeros and Nodes
	values := 0
	for t := range net.Len() {
		nodes := net.Nodes()
		if !opts.AllNodes || !opts.KeepZeros {
			nodes = min(nodes, 2*snap.Of(net).Count(t))
		}
		values += min(opts.K, nodes)
	}
	return snapshotBytes*float64(net.Len()) + 8*float64(values)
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
