package pod

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/null"
)

const (
	// testedModes is the most modes that are compared with shifted networks.
	testedModes = 10
	// shiftLevel is the chance that a further shifted network passes a mode's limit.
	shiftLevel = 0.001
	// leastExcess is the factor by which a mode must exceed the shifted mean at least.
	// On real records, modes that are a single link gain up to a tenth from the many
	// light links that share their working hours.
	leastExcess = 1.2
	// There are as many copies as shiftWork entries make up, within these bounds.
	// A large network needs few, since its shifted eigenvalues hardly vary, and only
	// one if no mode is more than its links would be alone.
	fewestCopies, mostCopies, shiftWork = 3, 19, 1 << 20
	// secondCopies is the number that they are raised to if they leave a mode undecided.
	secondCopies = 7
	// snapshotWork is the number of entries that take as long as one snapshot does.
	snapshotWork = 50
)

// ShiftTest compares the leading modes with those of copies of the network in which
// each link's series is shifted in time by its own random amount ([null.Shift]). The
// copies keep every link's weights, bursts and rhythm, so a mode that exceeds theirs
// consists of links that act together. This is Horn's parallel analysis.
type ShiftTest struct {
	// Copies is the number of shifted networks.
	Copies int
	// Energy is the mean share of the energy in each of their first modes, at most ten.
	// The copies are decomposed roughly, so it may be a few percent too low.
	Energy []float64
	// Limit is the share that a mode must pass to exceed them.
	Limit []float64
	// Exceeds reports whether it does.
	Exceeds []bool
}

// ShiftTest tests the first ten modes. The copies are drawn from a fixed seed.
//
// A mode's limit is Student's 99.9% prediction limit for the eigenvalue of the same
// rank in a copy, and at least a fifth above their mean. It is also a fifth above what the
// mode's own pattern holds in a copy, or else one heavy link would seem to exceed
// merely because a real mode has pushed it down a rank.
func (r *Result) ShiftTest(ctx context.Context) (*ShiftTest, error) {
	linkEnergy, entries := r.data.LinkEnergies(), 0
	for t := range r.Decomposed {
		entries += snap.Of(r.kept).Count(t)
	}
	patterns, couldExceed := make([]float64, min(r.Rank(), testedModes)), false
	for k := range patterns {
		patterns[k] = floats.Dot(r.linkShares(k), linkEnergy) / r.Total
		couldExceed = couldExceed || r.Energy[k] > leastExcess*patterns[k]
	}
	copies := min(shiftWork/(entries+snapshotWork*r.Decomposed), mostCopies)
	if copies < fewestCopies && couldExceed {
		copies = fewestCopies
	}
	s := shifter{r, entries}
	shares, err := s.shares(ctx, 0, max(copies, 1))
	if err != nil {
		return nil, err
	}
	test, undecided := r.compare(shares, patterns)
	if undecided && copies < secondCopies {
		more, err := s.shares(ctx, copies, secondCopies)
		if err != nil {
			return nil, err
		}
		test, _ = r.compare(append(shares, more...), patterns)
	}
	return test, nil
}

// compare makes the test from the shares of the energy in the copies' modes, and in each
// of the network's own patterns when shifted. It also reports whether a mode fails only
// by the margin for chance, which more copies would narrow.
func (r *Result) compare(copies [][]float64, patterns []float64) (test *ShiftTest, undecided bool) {
	test, n := &ShiftTest{Copies: len(copies)}, float64(len(copies))
	for k, pattern := range patterns {
		shifted := make([]float64, len(copies))
		for i := range shifted {
			shifted[i] = copies[i][k]
		}
		mean, deviation := stat.MeanStdDev(shifted, nil)
		least := leastExcess * max(mean, pattern)
		limit := least
		if len(copies) >= fewestCopies {
			margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-shiftLevel) * math.Sqrt(1+1/n)
			limit = max(least, mean+margin*deviation)
		}
		test.Energy, test.Limit = append(test.Energy, mean), append(test.Limit, limit)
		test.Exceeds = append(test.Exceeds, r.Energy[k] > limit)
		undecided = undecided || r.Energy[k] > least && r.Energy[k] <= limit
	}
	return test, undecided
}

// shifter decomposes shifted copies of a network.
type shifter struct {
	*Result
	entries int
}

// shares estimates the shares of the energy in the modes of the copies from to to−1.
func (s shifter) shares(ctx context.Context, from, to int) ([][]float64, error) {
	bytes := 8 * float64(s.entries) // a weight, or a time in two numberings
	if _, ok := snap.Of(s.kept).(*snap.Bits); ok {
		bytes = float64(s.Decomposed) * float64(len(s.kept.Links())) / 4 // a bit in two orders
	}
	bytes *= float64(parallel.Workers(to - from))
	if err := limit.Memory(bytes, "the shifted networks", "use fewer nodes or snapshots"); err != nil {
		return nil, err
	}
	shares := make([][]float64, to-from)
	ctx, meter := progress.Start(ctx, len(shares))
	return shares, parallel.For(ctx, len(shares), func(_, i int) error {
		values, err := s.eigenvalues(ctx, rng.New(0, uint64(from+i)+1))
		shares[i] = make([]float64, testedModes)
		for k, value := range values {
			shares[i][k] = max(0, value/s.Total)
		}
		meter.Add(1)
		return err
	})
}

func (s shifter) eigenvalues(ctx context.Context, random *rand.Rand) ([]float64, error) {
	modes := min(s.Rank(), testedModes)
	if s.data.IsSparse() { // its copies need not be built
		return s.data.ShiftedValues(ctx, null.Shifts(random, len(s.kept.Links()), s.Decomposed), modes)
	}
	shifted, err := null.Shift(s.kept)(random)
	if err != nil {
		return nil, err
	}
	data, err := gram.New(shifted, s.Decomposed, true)
	if err != nil {
		return nil, err
	}
	return data.RoughValues(ctx, modes)
}
