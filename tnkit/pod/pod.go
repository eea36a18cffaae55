package pod

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// DefaultRank is the number of modes that the zero [Options] ask for.
const DefaultRank = 10

// ErrNoVariation is returned for a network whose snapshots are all the same.
var ErrNoVariation = gram.ErrNoVariation

// Options says how many modes to find, and in which snapshots. Set at most one of
// Rank, Energy and FullSpectrum. A network that has fewer modes gives those that it has.
type Options struct {
	// Rank is the number of modes; 0 means [DefaultRank].
	Rank int
	// Energy asks for the fewest modes that hold this share of the energy, such as 0.9.
	Energy float64
	// FullSpectrum asks for every mode whose eigenvalue is not zero.
	FullSpectrum bool
	// SkipEmpty leaves out the snapshots that have no link, such as nights.
	SkipEmpty bool
	// Skip lists more snapshots to leave out, counted from 0.
	Skip []int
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
	// Spread is the number of links over which each mode is spread: 1 / Σ p², where
	// p is a link's share of the mode. It is n for n links of equal weight.
	Spread []float64
	// Coordinates has a row per snapshot and a column per mode. The rows of snapshots
	// that were left out are NaN.
	Coordinates *mat.Dense
	// Decomposed is the number of snapshots that were not left out.
	Decomposed int
	// Complete reports that the network is known to have no further modes.
	Complete bool
	doubt.Cautions

	kept    *temporal.Network // the decomposed snapshots alone
	scores  *mat.Dense        // their coordinates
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
	kept, numbers, err := opts.choose(net)
	if err != nil {
		return nil, err
	}
	req, err := opts.request(kept.Len())
	if err != nil {
		return nil, err
	}
	data, err := gram.New(kept, kept.Len(), true)
	if err != nil {
		return nil, err
	}
	basis, err := data.Decompose(ctx, req)
	if err != nil {
		return nil, err
	}
	const copies = 2 // the second is scaled to give the modes
	size := 8 * copies * float64(kept.Len()) * float64(len(basis.Values))
	if err := limit.Memory(size, "the coordinates", "ask for fewer modes or use wider bins"); err != nil {
		return nil, err
	}
	r := &Result{
		Network: net, Eigenvalues: basis.Values, Total: basis.Total, Complete: basis.Complete,
		Decomposed: kept.Len(), kept: kept, scores: basis.Scores.Dense(), data: data,
	}
	if raw := r.scores.RawMatrix(); raw.Stride != raw.Cols {
		r.scores = mat.DenseCopyOf(r.scores)
	}
	for _, value := range r.Eigenvalues {
		r.Energy = append(r.Energy, min(value/r.Total, 1))
	}
	if err := r.orient(ctx); err != nil {
		return nil, err
	}
	data.Release()
	if err := r.place(numbers); err != nil {
		return nil, err
	}
	r.addDoubts(opts)
	return r, nil
}

// choose returns the network of the snapshots to decompose and, unless they are
// all, their numbers.
func (o Options) choose(net *temporal.Network) (*temporal.Network, []int, error) {
	if !o.SkipEmpty && len(o.Skip) == 0 {
		return net, nil, nil
	}
	numbers, err := net.Remaining(o.SkipEmpty, o.Skip)
	if err != nil {
		return nil, nil, err
	}
	if len(numbers) < 2 {
		return nil, nil, fmt.Errorf("POD needs at least 2 snapshots, and all but %d are left out", len(numbers))
	}
	return snap.With(net, snap.Select(snap.Of(net), numbers)), numbers, nil
}

// place makes the coordinates of all snapshots from those of the numbered ones.
func (r *Result) place(numbers []int) error {
	if numbers == nil {
		r.Coordinates = r.scores
		return nil
	}
	size := r.Network.Len() * r.Rank()
	if err := limit.Memory(8*float64(size), "the coordinates", "ask for fewer modes or use wider bins"); err != nil {
		return err
	}
	r.Coordinates = mat.NewDense(r.Network.Len(), r.Rank(), slices.Repeat([]float64{math.NaN()}, size))
	for i, t := range numbers {
		r.Coordinates.SetRow(t, r.scores.RawRowView(i))
	}
	return nil
}

// Rank returns the number of modes.
func (r *Result) Rank() int { return len(r.Eigenvalues) }

// orient gives each mode its sign, measures its spread, and keeps the first batch of them.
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
		var aside sync.WaitGroup
		aside.Go(func() { r.Spread = append(r.Spread, r.spreads(modes)...) })
		signs := largestSigns(modes)
		aside.Wait()
		for _, a := range []*mat.Dense{modes, gram.Columns(r.scores, lo, hi)} {
			gram.ScaleColumns(a, func(k int) float64 { return signs[k] })
		}
	}
	return nil
}

// largestSigns returns the sign of each column's first entry of largest magnitude.
func largestSigns(a *mat.Dense) []float64 {
	rows, columns := a.Dims()
	signs, toExceed := make([]float64, columns), make([]float64, columns)
	for j := range rows {
		for k, w := range a.RawRowView(j) {
			if math.Abs(w) > toExceed[k] {
				signs[k], toExceed[k] = math.Copysign(1, w), math.Abs(w)*(1+gram.Tie)
			}
		}
	}
	return signs
}

// weakMode is the share of the first eigenvalue below which the rounding errors of
// the leading modes, about 10⁻¹⁶ of it, reach the eighth digit of a mode.
const weakMode = 1e-8

// modes returns the modes lo to hi, counted from 0, with a row per link.
func (r *Result) modes(lo, hi int) *mat.Dense {
	if r.leading != nil && hi <= r.leading.RawMatrix().Cols {
		return gram.Columns(r.leading, lo, hi)
	}
	shares := mat.DenseCopyOf(gram.Columns(r.scores, lo, hi))
	gram.ScaleColumns(shares, func(k int) float64 { return 1 / r.Eigenvalues[lo+k] })
	modes := r.data.Combine(gram.EveryRow(shares))
	if r.Eigenvalues[hi-1] < weakMode*r.Eigenvalues[0] {
		r.reorthogonalise(modes, lo)
	}
	return modes
}

// reorthogonalise makes weak modes, the first of which is mode lo, orthogonal to the
// leading modes before them. A projection would magnify the rounding errors otherwise.
func (r *Result) reorthogonalise(modes *mat.Dense, lo int) {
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

// Mean returns the time mean of the decomposed snapshots.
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
