package dmd

import (
	"cmp"
	"context"
	"fmt"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// The defaults that [SweepOptions] describes: the most delays, the radius, and how
// many times as far an eigenvalue may move in or out.
const sweepDelays, sweepRadius, radialSlack = 48, 0.01, 4

// SweepOptions configures [Sweep].
type SweepOptions struct {
	// Delays are the numbers of delays to try. By default they are four, evenly
	// spaced up to a quarter of the snapshots or to 48.
	Delays []int
	// Ranks are the ranks to try with each, by default 4, 8, 12 and 16.
	Ranks []int
	// Radius is how far an eigenvalue may move round the circle and still count
	// as the same; 0 means 0.01. It may move four times as far in or out, since
	// noise shifts a mode's damping more than its period.
	Radius float64
	// Centering and TotalLeastSquares are as in [Options].
	Centering         Centering
	TotalLeastSquares bool
}

// SweepResult holds the eigenvalues of many fits.
type SweepResult struct {
	Network *temporal.Network
	// Fits are ordered by delays and then by rank. Ranks above that of the data give one fit.
	Fits []SweepFit
	// Clusters gathers the eigenvalues on or above the real axis, those that
	// most fits share first.
	Clusters []Cluster
}

// SweepFit is one fit of a sweep. Its rank is the number of its eigenvalues.
type SweepFit struct {
	Delays      int
	Eigenvalues []complex128
}

// Cluster is a group of close eigenvalues, at most one from each fit.
type Cluster struct {
	// Eigenvalue is their mean, and Period its period as in [Mode].
	Eigenvalue complex128
	Period     float64
	// Share is the share of the fits that have one.
	Share float64
	// Spread is their greatest distance from the mean.
	Spread float64
}

// Sweep fits every combination of delays and rank. Eigenvalues of the dynamics
// stay put, while those of noise move with the settings. The fits share their
// inner products, so a sweep costs little more than one of them.
func Sweep(ctx context.Context, net *temporal.Network, opts SweepOptions) (*SweepResult, error) {
	base, err := Options{Centering: opts.Centering, TotalLeastSquares: opts.TotalLeastSquares}.resolve(net)
	if err == nil {
		opts, err = opts.resolve(net.Len())
	}
	for _, base.Delays = range opts.Delays {
		if err == nil {
			_, err = base.resolve(net)
		}
	}
	if err != nil {
		return nil, err
	}
	data, err := gram.New(net, net.Len(), base.Centering != None)
	if err != nil {
		return nil, err
	}
	result := &SweepResult{Network: net}
	ctx, meter := progress.Start(ctx, len(opts.Delays))
	base.Rank = slices.Max(opts.Ranks)
	for _, base.Delays = range opts.Delays {
		basis, err := decompose(ctx, data, base)
		if err != nil {
			return nil, err
		}
		for _, rank := range opts.Ranks {
			rule, err := regress(basis.Head(rank), base)
			if err != nil {
				return nil, err
			}
			eigen, err := rule.eigen(mat.EigenNone)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			result.Fits = append(result.Fits, SweepFit{base.Delays, eigen.Values(nil)})
			if rank >= len(basis.Values) {
				break
			}
		}
		meter.Add(1)
	}
	result.cluster(opts.Radius)
	return result, nil
}

func (o SweepOptions) resolve(snapshots int) (SweepOptions, error) {
	if len(o.Delays) == 0 {
		most := min(snapshots/4, sweepDelays)
		o.Delays = []int{(most + 3) / 4, (most + 1) / 2, (3*most + 3) / 4, most}
	}
	if len(o.Ranks) == 0 {
		o.Ranks = []int{4, 8, 12, 16}
	}
	o.Delays = slices.Compact(slices.Sorted(slices.Values(o.Delays)))
	o.Ranks = slices.Compact(slices.Sorted(slices.Values(o.Ranks)))
	o.Radius = cmp.Or(o.Radius, sweepRadius)
	if o.Ranks[0] < 1 {
		return o, fmt.Errorf("the ranks must be 1 or more, not %d", o.Ranks[0])
	}
	if !(o.Radius > 0) {
		return o, fmt.Errorf("the radius must be positive, not %g", o.Radius)
	}
	return o, nil
}

// cluster groups the eigenvalues greedily. Each in turn, from those with most
// neighbours on, takes the nearest eigenvalue that is still free from each fit.
func (s *SweepResult) cluster(radius float64) {
	left := make([][]complex128, len(s.Fits))
	for i, fit := range s.Fits {
		left[i] = slices.DeleteFunc(slices.Clone(fit.Eigenvalues), func(z complex128) bool { return imag(z) < 0 })
	}
	gather := func(seed complex128, take bool) (members []complex128) {
		for i, values := range left {
			nearest, least := -1, radius*radius
			ray := cmplx.Rect(1, -cmplx.Phase(seed))
			for k, z := range values {
				step := (z - seed) * ray
				if d := abs2(complex(real(step)/radialSlack, imag(step))); d <= least {
					nearest, least = k, d
				}
			}
			if nearest >= 0 {
				if members = append(members, values[nearest]); take {
					left[i] = slices.Delete(values, nearest, nearest+1)
				}
			}
		}
		return members
	}
	seeds := slices.Concat(left...)
	crowd := make(map[complex128]int, len(seeds))
	for _, seed := range seeds {
		crowd[seed] = len(gather(seed, false))
	}
	slices.SortStableFunc(seeds, func(a, b complex128) int { return crowd[b] - crowd[a] })
	for _, seed := range seeds {
		if !slices.ContainsFunc(left, func(values []complex128) bool { return slices.Contains(values, seed) }) {
			continue
		}
		members := gather(seed, true)
		c := Cluster{Share: float64(len(members)) / float64(len(s.Fits))}
		for _, z := range members {
			c.Eigenvalue += z / complex(float64(len(members)), 0)
		}
		for _, z := range members {
			c.Spread = max(c.Spread, cmplx.Abs(z-c.Eigenvalue))
		}
		c.Period = period(c.Eigenvalue, s.Network.Axis())
		s.Clusters = append(s.Clusters, c)
	}
	slices.SortStableFunc(s.Clusters, func(a, b Cluster) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Spread, b.Spread))
	})
}
