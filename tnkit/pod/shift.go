package pod

import (
	"context"
	"math"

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
	// A large network needs few, since its shifted eigenvalues hardly vary.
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
	linkEnergy, entries := r.linkEnergies()
	patterns := make([]float64, min(r.Rank(), testedModes))
	for k := range patterns {
		patterns[k] = floats.Dot(r.linkShares(k), linkEnergy)
	}
	copies := min(max(shiftWork/(entries+snapshotWork*r.Decomposed), fewestCopies), mostCopies)
	values, err := r.roughEigenvalues(ctx, 0, 1+copies, entries)
	if err != nil {
		return nil, err
	}
	test, undecided := r.compare(values, patterns)
	if undecided && copies < secondCopies {
		more, err := r.roughEigenvalues(ctx, 1+copies, 1+secondCopies, entries)
		if err != nil {
			return nil, err
		}
		test, _ = r.compare(append(values, more...), patterns)
	}
	return test, nil
}

// compare makes the test from the rough eigenvalues of the network and then of its copies,
// and from what each mode's pattern holds in a copy. It also reports whether a mode fails
// only by the margin for chance, which more copies would narrow.
func (r *Result) compare(values [][]float64, patterns []float64) (test *ShiftTest, undecided bool) {
	own, copies := values[0], values[1:]
	test, n := &ShiftTest{Copies: len(copies)}, float64(len(copies))
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-shiftLevel) * math.Sqrt(1+1/n)
	for k, pattern := range patterns {
		// Rough eigenvalues are too low. The network's own show by how much.
		correction := 1.0
		if own[k] > 0 {
			correction = r.Eigenvalues[k] / own[k]
		}
		shifted := make([]float64, len(copies))
		for i := range shifted {
			shifted[i] = correction * max(0, copies[i][k]) / r.Total
		}
		mean, deviation := stat.MeanStdDev(shifted, nil)
		least := leastExcess * max(mean, pattern/r.Total)
		test.Energy, test.Limit = append(test.Energy, mean), append(test.Limit, max(least, mean+margin*deviation))
		test.Exceeds = append(test.Exceeds, r.Energy[k] > test.Limit[k])
		undecided = undecided || r.Energy[k] > least && !test.Exceeds[k]
	}
	return test, undecided
}

// linkEnergies returns each link's sum of squared differences from its mean, and the
// number of entries in the snapshots.
func (r *Result) linkEnergies() (energies []float64, entries int) {
	mean := r.data.Mean()
	energies, present := make([]float64, len(mean)), make([]int32, len(mean))
	var buf snap.Buffer
	for t := range r.Decomposed {
		index, weight := r.data.Row(t, &buf)
		for e, j := range index {
			energies[j] += (weight[e] - mean[j]) * (weight[e] - mean[j])
			present[j]++
		}
		entries += len(index)
	}
	for j, w := range mean {
		absent := float64(r.Decomposed - int(present[j]))
		energies[j] = r.data.Multiplicity(j) * (energies[j] + absent*w*w)
	}
	return energies, entries
}

// roughEigenvalues estimates the eigenvalues of the copies from to to−1. Copy 0 is the
// network itself.
func (r *Result) roughEigenvalues(ctx context.Context, from, to, entries int) ([][]float64, error) {
	// A copy in lists has its times twice and its weights once.
	bytes := 16 * float64(entries)
	if _, ok := snap.Of(r.kept).(*snap.Bits); ok {
		bytes = float64(r.Decomposed) * float64(len(r.kept.Links())) / 4
	}
	bytes *= float64(parallel.Workers(to - from))
	if err := limit.Memory(bytes, "the shifted networks", "use fewer nodes or snapshots"); err != nil {
		return nil, err
	}
	values := make([][]float64, to-from)
	ctx, meter := progress.Start(ctx, len(values))
	err := parallel.For(ctx, len(values), func(_, i int) (err error) {
		defer meter.Add(1)
		values[i], err = r.shiftedEigenvalues(ctx, from+i)
		return err
	})
	return values, err
}

func (r *Result) shiftedEigenvalues(ctx context.Context, number int) ([]float64, error) {
	if number == 0 {
		return r.data.RoughShifted(ctx, nil, testedModes)
	}
	random := rng.New(0, uint64(number))
	if r.data.Shiftable() {
		return r.data.RoughShifted(ctx, null.Shifts(random, len(r.kept.Links()), r.Decomposed), testedModes)
	}
	shifted, err := null.Shift(r.kept)(random)
	if err != nil {
		return nil, err
	}
	data, err := gram.New(shifted, r.Decomposed, true)
	if err != nil {
		return nil, err
	}
	return data.RoughShifted(ctx, nil, testedModes)
}
