package pod

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// DefaultRank is the number of modes that the zero [Options] ask for.
const DefaultRank = 10

// ErrNoVariation is returned for a network whose snapshots are all the same.
var ErrNoVariation = gram.ErrNoVariation

// Options says how many modes to find. Set at most one field. A network that
// has fewer modes gives those that it has.
type Options struct {
	// Rank is the number of modes; 0 means [DefaultRank].
	Rank int
	// Energy asks for the fewest modes that hold this share of the energy, such as 0.9.
	Energy float64
	// FullSpectrum asks for every mode whose eigenvalue is not zero.
	FullSpectrum bool
}

func (o Options) request(snapshots int) (gram.Request, error) {
	req := gram.Request{Centre: true, Count: DefaultRank}
	switch {
	case o.Rank < 0:
		return req, fmt.Errorf("the rank must be 1 or more, not %d", o.Rank)
	case !(o.Energy >= 0 && o.Energy <= 1):
		return req, fmt.Errorf("the energy is a share between 0 and 1, such as 0.9, not %g", o.Energy)
	case o.Rank > 0 && o.Energy > 0 || o.FullSpectrum && (o.Rank > 0 || o.Energy > 0):
		return req, errors.New("choose the modes by only one of rank, energy and full spectrum")
	case o.Rank > 0:
		req.Count = o.Rank
	case o.FullSpectrum:
		req.Count = snapshots
	case o.Energy > 0:
		req.Count = gram.FirstCount(snapshots)
		req.Keep = func(b *gram.Basis) int { return b.Reaching(o.Energy) }
	}
	return req, nil
}

// Result is a decomposition. It is safe for concurrent use, and its fields must
// not be changed.
type Result struct {
	// Network is the network that was decomposed.
	Network *temporal.Network
	// Eigenvalues are those of S·Sᵀ, one per mode, descending. They are not
	// divided by the number of snapshots.
	Eigenvalues []float64
	// Energy is each eigenvalue's share of Total.
	Energy []float64
	// Total is the sum of all eigenvalues, those not computed too: Σₜ ‖a(t)‖².
	Total float64
	// Coordinates has a row per snapshot and a column per mode.
	Coordinates *mat.Dense
	// Complete reports that the network is known to have no further modes.
	Complete bool
	// Doubts are sentences on what a reader of the result should know.
	Doubts []string

	data    *gram.Data
	leading *mat.Dense // the first modes, a row per link
}

// Fit decomposes a network of at least two snapshots. Weights may be negative.
//
// With m snapshots and L links that ever occur, the time is at most of the
// order m·L·min(m, L), and far less for binary or sparse networks. The memory
// beyond the network's own is of the order min(m, L)² + (m + L)·rank at most.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Result, error) {
	if net == nil {
		return nil, errors.New("POD needs a network")
	}
	if net.Len() < 2 {
		return nil, errors.New("POD needs at least 2 snapshots and the network has 1; use narrower bins")
	}
	req, err := opts.request(net.Len())
	if err != nil {
		return nil, err
	}
	data, err := gram.New(net, net.Len(), true)
	if err != nil {
		return nil, err
	}
	basis, err := data.Decompose(ctx, req)
	if err != nil {
		return nil, err
	}
	r := &Result{
		Network: net, Eigenvalues: basis.Values, Total: basis.Total, Complete: basis.Complete,
		Coordinates: mat.DenseCopyOf(basis.Scores), data: data,
	}
	for _, value := range r.Eigenvalues {
		r.Energy = append(r.Energy, min(value/r.Total, 1))
	}
	if err := r.orient(ctx); err != nil {
		return nil, err
	}
	data.Release()
	r.Doubts = r.doubts(opts)
	return r, nil
}

// Rank returns the number of modes.
func (r *Result) Rank() int { return len(r.Eigenvalues) }

// orient gives each mode its sign, and keeps the first batch of them.
func (r *Result) orient(ctx context.Context) error {
	for lo := 0; lo < r.Rank(); lo += r.data.Batch() {
		if err := ctx.Err(); err != nil {
			return err
		}
		hi := min(lo+r.data.Batch(), r.Rank())
		modes := r.modes(lo, hi)
		if lo == 0 {
			r.leading = modes
		}
		signs := largestSigns(modes)
		for _, a := range []*mat.Dense{modes, gram.Columns(r.Coordinates, lo, hi)} {
			gram.ScaleColumns(a, func(k int) float64 { return signs[k] })
		}
	}
	return nil
}

// largestSigns returns the sign of each column's first entry of largest magnitude.
func largestSigns(a *mat.Dense) []float64 {
	rows, columns := a.Dims()
	signs, beat := make([]float64, columns), make([]float64, columns)
	for j := range rows {
		for k, w := range a.RawRowView(j) {
			if math.Abs(w) > beat[k] {
				signs[k], beat[k] = math.Copysign(1, w), math.Abs(w)*(1+gram.Tie)
			}
		}
	}
	return signs
}

// modes returns the modes lo to hi, counted from 0, with a row per link.
func (r *Result) modes(lo, hi int) *mat.Dense {
	if r.leading != nil && hi <= r.leading.RawMatrix().Cols {
		return gram.Columns(r.leading, lo, hi)
	}
	c := mat.DenseCopyOf(gram.Columns(r.Coordinates, lo, hi))
	gram.ScaleColumns(c, func(k int) float64 { return 1 / r.Eigenvalues[lo+k] })
	modes := r.data.Combine(c)
	if r.Eigenvalues[hi-1] < 1e-8*r.Eigenvalues[0] {
		r.purify(modes, lo)
	}
	return modes
}

// purify takes out of weak modes, which begin with mode lo, the traces of the
// leading ones that rounding leaves in them. A projection would magnify those.
func (r *Result) purify(modes *mat.Dense, lo int) {
	strong := r.leading
	if strong == nil {
		strong = modes
	}
	overlap := linalg.Mul(r.counted(strong).T(), modes)
	overlap.Apply(func(i, k int, v float64) float64 {
		if i >= lo+k {
			return 0
		}
		return v
	}, overlap)
	modes.Sub(modes, linalg.Mul(strong, overlap))
}

// counted returns link weights times the number of matrix entries that each link fills.
func (r *Result) counted(weights *mat.Dense) *mat.Dense {
	var out mat.Dense
	out.Apply(func(j, _ int, w float64) float64 { return w * r.data.Multiplicity(j) }, weights)
	return &out
}

// Mean returns the time mean of the snapshots.
func (r *Result) Mean() *temporal.Snapshot { return r.Network.Weighted(r.data.Mean()) }

// ModeMatrix returns mode k, counted from 1, as a weighted graph.
func (r *Result) ModeMatrix(k int) (*temporal.Snapshot, error) {
	if err := r.check(k); err != nil {
		return nil, err
	}
	return r.Network.Weighted(mat.Col(nil, 0, r.modes(k-1, k))), nil
}

// Coordinate returns αₖ(t) for every snapshot t, with k counted from 1.
func (r *Result) Coordinate(k int) ([]float64, error) {
	if err := r.check(k); err != nil {
		return nil, err
	}
	return mat.Col(nil, k-1, r.Coordinates), nil
}

func (r *Result) check(k int) error {
	if k < 1 || k > r.Rank() {
		return fmt.Errorf("there is no mode %d; the modes are numbered 1 to %d", k, r.Rank())
	}
	return nil
}

func (r *Result) doubts(opts Options) []string {
	var doubts []string
	if opts.Rank > r.Rank() {
		doubts = append(doubts, fmt.Sprintf("%d modes were asked for, but the network has only %d.", opts.Rank, r.Rank()))
	}
	for k := range min(2, r.Rank()-1) {
		if r.Eigenvalues[k]-r.Eigenvalues[k+1] < 1e-6*r.Eigenvalues[k] {
			doubts = append(doubts, fmt.Sprintf(
				"Modes %d and %d hold the same energy, so any rotation of the two would serve as well.", k+1, k+2))
		}
	}
	for t := range r.Network.Len() {
		if a := r.Coordinates.At(t, 0); r.Network.Len() >= 10 && a*a > 0.8*r.Eigenvalues[0] {
			doubts = append(doubts, fmt.Sprintf(
				"Mode 1 describes little more than one snapshot, that at %s.", r.Network.Axis().Label(t)))
		}
	}
	return doubts
}
