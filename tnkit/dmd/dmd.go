package dmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/forecast"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// ErrNoVariation is returned for a network whose snapshots are all the same.
var ErrNoVariation = gram.ErrNoVariation

// Result is a decomposition. It is safe for concurrent use, and its fields must
// not be changed.
type Result struct {
	// Network is the network that was given, with any snapshots held out.
	Network *temporal.Network
	// Options are those of the fit, with Centering and Tolerance filled in.
	Options Options
	// RankRule says in a few words how the rank came about.
	RankRule string
	// ShuffledRank is the rank that the default rule gives once the links' times are
	// shuffled. It is −1 unless that rule set the rank by comparing with noise, and
	// for a record so long that the rank is chosen on rough directions.
	ShuffledRank int
	// Energy is the share of the energy of S₁ that the rank keeps.
	Energy float64
	// Operator is the reduced operator K̃. It is nil at rank 0.
	Operator *mat.Dense
	// Eigenvalues are those of K̃ in the order of Modes, each complex one
	// followed by its conjugate.
	Eigenvalues []complex128
	// Modes has an entry for each real eigenvalue and each conjugate pair: those of
	// the rhythms, then their harmonics, and then the others by descending energy.
	Modes []Mode
	// RhythmTest is the test for rhythms, on all the network's snapshots.
	RhythmTest *rhythm.Result
	// RelativeError is the norm of what the reconstruction misses over that of
	// the centred snapshots. Below 1e-6 it is a rounding error.
	RelativeError float64
	// HoldOut scores the forecast of the snapshots held out. It is nil if there are none.
	HoldOut *forecast.Score
	doubt.Cautions

	data *gram.Data
	rule *rule
	// shapes has the modes as sums of snapshots, with a column per eigenvalue: the real
	// and the imaginary part of a complex mode lie side by side.
	shapes *gram.Runs
	// leading has the first shapes as link weights, once a mode has been asked for.
	leading     *mat.Dense
	leadingOnce sync.Once
	// largestTerm is the greatest energy of one mode's term, relative to that of the data.
	largestTerm float64
	// defective reports that the rule rebuilds the data and its modes do not.
	defective bool
}

// Rank returns the number of eigenvalues.
func (r *Result) Rank() int {
	if r.rule == nil {
		return 0
	}
	return len(r.rule.drift)
}

// Len returns the number of snapshots that were fitted.
func (r *Result) Len() int { return r.Network.Len() - r.Options.HoldOut }

// Fit decomposes a network. Weights may be negative. It costs about as much as
// a proper orthogonal decomposition of the same rank.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Result, error) {
	opts, err := opts.resolve(net)
	if err != nil {
		return nil, err
	}
	r := &Result{Network: net, Options: opts, ShuffledRank: -1, RelativeError: 1}
	// The test for rhythms does not depend on the decomposition, so it runs beside it.
	var test errgroup.Group
	test.Go(func() (err error) {
		r.RhythmTest, err = rhythm.Fit(ctx, net, rhythm.Options{})
		return err
	})
	var basis *gram.Basis
	if r.data, err = gram.New(net, r.Len(), opts.Centering != None); err == nil {
		basis, err = decompose(ctx, r.data, opts)
	}
	if err := cmp.Or(err, test.Wait()); err != nil {
		return nil, err
	}
	r.Energy = min(1, floats.Sum(basis.Values)/basis.Total)
	if rank := len(basis.Values); rank > 0 {
		what := fmt.Sprintf("DMD of rank %d on %d snapshots", rank, r.Len())
		const copies = 6 // of the scores, at the peak
		runs, _ := basis.Scores.Stored.Dims()
		if err := limit.Memory(8*copies*float64(rank*runs), what, "lower the rank or use wider bins"); err != nil {
			return nil, err
		}
		if r.rule, err = regress(basis, opts); err == nil {
			r.Operator = r.rule.operator
			err = r.findModes(ctx)
		}
	}
	if err == nil && opts.HoldOut > 0 {
		r.HoldOut, err = r.score(ctx)
	}
	r.data.Release()
	if err == nil && opts.automatic() && r.Rank() > 0 && !basis.Complete && !basis.Screened {
		r.ShuffledRank, err = r.shuffledRank(ctx)
	}
	if err != nil {
		return nil, err
	}
	r.RankRule = r.rankRule(basis)
	r.addDoubts()
	return r, nil
}

// decompose returns the directions of S₁ that the options keep.
func decompose(ctx context.Context, data *gram.Data, opts Options) (*gram.Basis, error) {
	m, _ := data.Dims()
	req := gram.Request{
		Delays: opts.Delays, SkipLast: true, Centre: opts.Centering == Affine, Count: gram.FirstCount(m),
	}
	switch {
	case opts.Rank > 0:
		req.Count = opts.Rank
	case opts.FullRank:
		req.Count = m
	case opts.Energy > 0:
		req.Keep = func(b *gram.Basis) int { return wholePairs(b, b.Reaching(opts.Energy)) }
	default:
		req.Screen = true
		req.Keep = func(b *gram.Basis) int { return automaticRank(data, b, opts) }
	}
	return data.Decompose(ctx, req)
}

// rule is the fitted step z(t+1) = operator·z(t) + drift, where z(t) is row t of
// states: the coordinates of a column of S₁, or of the last one of S₂, on U.
type rule struct {
	operator *mat.Dense
	states   *gram.Runs
	drift    []float64
	// inverse has a row per step. The columns of S₂·inverse are the images of U:
	// for least squares it is V·Σ⁻¹.
	inverse *gram.Runs
}

func regress(basis *gram.Basis, opts Options) (*rule, error) {
	rows, rank := basis.Scores.Dims()
	steps := rows - 1
	before, after := basis.Scores.Rows(0, steps), basis.Scores.Rows(1, rows)
	r := &rule{states: basis.Scores, drift: make([]float64, rank), inverse: before.Clone()}
	if opts.Centering == Affine {
		after = after.Clone()
		r.drift = after.Centre(steps)
	}
	gram.ScaleColumns(r.inverse.Stored, func(k int) float64 { return 1 / basis.Values[k] })
	if opts.TotalLeastSquares {
		const copies = 10 // of the states with every repeat, for their SVD
		err := limit.Memory(8*copies*float64(rows*rank), "total least squares", "lower the rank or use wider bins")
		if err == nil {
			r.inverse, err = totalInverse(before.Dense(), after.Dense())
		}
		if err != nil {
			return nil, err
		}
	}
	if opts.Centering == Affine {
		r.inverse.Centre(steps) // only rounding errors are left to take off
	}
	r.operator = after.Inner(r.inverse)
	return r, nil
}

// totalInverse returns the inverse for total least squares. It lies in the span of
// the leading singular vectors of both sets of states, and still has beforeᵀ·inverse = I.
func totalInverse(before, after *mat.Dense) (*gram.Runs, error) {
	const singular = 1e-14 // the ratio of singular values below which one counts as zero
	_, rank := before.Dims()
	var both mat.Dense
	both.Augment(before, after)
	u, _, _, err := linalg.SVD(&both)
	if err != nil {
		return nil, err
	}
	clean := gram.Columns(u, 0, rank)
	solved, found, err := linalg.LeastSquares(linalg.Mul(clean.T(), before), clean.T(), singular)
	if err != nil {
		return nil, err
	}
	if found < rank {
		return nil, fmt.Errorf("total least squares has no solution at rank %d; "+
			"lower the rank or use ordinary least squares", rank)
	}
	return gram.EveryRow(mat.DenseCopyOf(solved.T())), nil
}

// eigen factorises the reduced operator.
func (r *rule) eigen(kind mat.EigenKind) (*mat.Eigen, error) {
	var eigen mat.Eigen
	sum := mat.Sum(r.operator)
	if math.IsNaN(sum) || math.IsInf(sum, 0) || !eigen.Factorize(r.operator, kind) {
		return nil, errors.New("the eigenvalues of the reduced operator could not be found; lower the rank")
	}
	return &eigen, nil
}
