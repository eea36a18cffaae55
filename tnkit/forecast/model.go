package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// mostSlots is the number of places in a cycle that are told apart: the hours of a week.
const mostSlots = 168

// model forecasts some steps from a network's first snapshots.
type model struct {
	known int
	// activity is the number of links in each known snapshot, and then the expected number at each step.
	activity []float64
	// weight is nil if all weights are 1.
	chance, weight *blend
	// lightest and heaviest bound the weights of the links that occurred.
	lightest, heaviest float64
}

func newModel(ctx context.Context, net *temporal.Network, known, steps int, rhythms []rhythm.Rhythm) (*model, error) {
	// Each link has an average in two blends, and each snapshot a few numbers.
	bytes := 8 * (2*mostAverages*float64(len(net.Links())) + 10*float64(known+steps))
	if err := limit.Memory(bytes, "the forecast", "use wider bins or fewer nodes"); err != nil {
		return nil, err
	}
	snapshots := snap.Of(net)
	m := &model{known: known, activity: make([]float64, known+steps)}
	for t := range known {
		m.activity[t] = float64(snapshots.Count(t))
	}
	cycles := cyclesOf(rhythms, net.Axis(), known+steps)

	counts := &history{
		values: &snap.Dense{Snapshots: known, Links: 1, Data: m.activity[:known]}, known: known, level: true,
		exposure: profile(m.activity[:known], known+steps, rhythms, net.Axis()),
	}
	level, err := bestBlend(ctx, counts, cycles, steps)
	if err != nil {
		return nil, err
	}
	predict := level.predictor()
	for t := known; t < known+steps; t++ {
		predict(t, m.activity[t:t+1])
	}

	shares := history{values: snapshots, known: known, exposure: m.activity, presence: true}
	histories, blends := []*history{&shares}, []**blend{&m.chance, &m.weight}
	if !unitWeights(snapshots) {
		m.lightest, m.heaviest = weightRange(snapshots, known)
		weights := shares
		weights.presence = false
		histories = append(histories, &weights)
	}
	return m, parallel.For(ctx, len(histories), func(_, k int) (err error) {
		*blends[k], err = bestBlend(ctx, histories[k], cycles, steps)
		return err
	})
}

// weightRange returns the least and the greatest weight in the known snapshots, or zeros if they are empty.
func weightRange(snapshots snap.Matrix, known int) (lightest, heaviest float64) {
	lightest, heaviest = math.Inf(1), math.Inf(-1)
	var buffer snap.Buffer
	for t := range known {
		if _, weights := snapshots.Row(t, &buffer); len(weights) > 0 {
			lightest, heaviest = min(lightest, floats.Min(weights)), max(heaviest, floats.Max(weights))
		}
	}
	if lightest > heaviest {
		return 0, 0
	}
	return lightest, heaviest
}

func unitWeights(snapshots snap.Matrix) bool {
	sparse, isSparse := snapshots.(*snap.Sparse)
	_, isBits := snapshots.(*snap.Bits)
	return isBits || isSparse && sparse.Weight == nil
}

// forecaster returns the model's forecast, for use by one goroutine.
func (m *model) forecaster() Forecaster {
	chances := m.chance.predictor()
	weights := cmp.Or(m.weight, m.chance).predictor()
	return func(step int, chance, weight []float64) {
		chances(m.known+step, chance)
		for j, p := range chance {
			chance[j] = saturate(p, m.chance.unexplained/2)
		}
		if m.weight == nil {
			copy(weight, chance)
			return
		}
		// The two blends are fitted apart. The bounds make them agree on a weight that a link could have.
		weights(m.known+step, weight)
		for j, p := range chance {
			weight[j] = max(p*m.lightest, min(p*m.heaviest, weight[j]))
		}
	}
}

// saturate turns an expected count into a chance. The last part of the way to 1,
// of the given length, is bent so that 1 is never reached: a blend that often
// errs is never certain, and its likeliest links keep their order.
func saturate(count, bent float64) float64 {
	if count <= 1-bent {
		return count
	}
	return 1 - bent*math.Exp((1-bent-count)/bent)
}

// cycle gives each snapshot, known or not, its place in a rhythm.
type cycle struct {
	slot []int32
	// snapshots is the length of the cycle, and members lists the snapshots of each slot.
	snapshots float64
	members   [][]int32
}

func newCycle(clock rhythm.Clock, axis temporal.Axis, length int) *cycle {
	c := &cycle{slot: make([]int32, length), members: make([][]int32, clock.Slots)}
	c.snapshots = clock.Period / axis.Width()
	for t := range c.slot {
		slot := clock.Slot(t)
		c.slot[t], c.members[slot] = int32(slot), append(c.members[slot], int32(t))
	}
	return c
}

// cyclesOf returns the cycles that a blend may follow, or a single nil if there is no rhythm.
func cyclesOf(rhythms []rhythm.Rhythm, axis temporal.Axis, length int) (cycles []*cycle) {
	const most = 3
	for _, r := range rhythms[:min(most, len(rhythms))] {
		cycles = append(cycles, newCycle(r.Clock(axis, mostSlots), axis, length))
	}
	if len(rhythms) > 1 {
		if both, ok := commonRhythm(rhythms[0], rhythms[1]); ok && 3*both.Snapshots <= float64(length) {
			cycles = append(cycles, newCycle(both.Clock(axis, mostSlots), axis, length))
		}
	}
	if cycles == nil {
		return []*cycle{nil}
	}
	return cycles
}

// commonRhythm returns the period after which two rhythms come round together, if
// that is a small multiple of both, as 12 is of 6 and 4.
func commonRhythm(a, b rhythm.Rhythm) (rhythm.Rhythm, bool) {
	const mostCycles, slip = 6, 0.05 // slip is in cycles of the shorter
	long, short := max(a.Period, b.Period), min(a.Period, b.Period)
	for n := 1.0; n <= mostCycles; n++ {
		if math.Abs(math.Remainder(n*long/short, 1)) < slip {
			return rhythm.Rhythm{Period: n * long, Snapshots: n * max(a.Snapshots, b.Snapshots)}, n > 1
		}
	}
	return rhythm.Rhythm{}, false
}

func hasCalendar(rhythms []rhythm.Rhythm, c rhythm.Calendar) bool {
	return slices.ContainsFunc(rhythms, func(r rhythm.Rhythm) bool { return r.Calendar == c })
}

func spansWeek(snapshots int, axis temporal.Axis) bool {
	return float64(snapshots)*axis.Width() >= rhythm.Week.Length(axis.Unit)
}

// assumesWeek reports whether the forecast tells the days of the week apart though no weekly
// rhythm was found. A daily rhythm mostly comes with one, and one weekend is too little for the test.
func assumesWeek(rhythms []rhythm.Rhythm, snapshots int, axis temporal.Axis) bool {
	return hasCalendar(rhythms, rhythm.Day) && !hasCalendar(rhythms, rhythm.Week) && spansWeek(snapshots, axis)
}

// assumesDay reports whether the forecast follows the time of day untested. The record
// then covers a whole day, but not the two that the test for rhythms needs.
func assumesDay(rhythms []rhythm.Rhythm, snapshots int, axis temporal.Axis) bool {
	days := float64(snapshots) * axis.Width() / rhythm.Day.Length(axis.Unit)
	return !hasCalendar(rhythms, rhythm.Day) && days >= 1 && days < 2 && float64(snapshots) >= 2*days
}

// profile returns the usual number of links at the place of each snapshot in the
// rhythms: the mean times a factor for each rhythm, from the fastest to the slowest.
func profile(counts []float64, length int, rhythms []rhythm.Rhythm, axis temporal.Axis) []float64 {
	rhythms = slices.Clone(rhythms)
	if assumesDay(rhythms, len(counts), axis) {
		rhythms = append(rhythms, rhythm.Rhythm{Period: rhythm.Day.Length(axis.Unit), Calendar: rhythm.Day})
	}
	if assumesWeek(rhythms, len(counts), axis) {
		rhythms = append(rhythms, rhythm.Rhythm{Period: rhythm.Week.Length(axis.Unit), Calendar: rhythm.Week})
	}
	slices.SortFunc(rhythms, func(a, b rhythm.Rhythm) int { return cmp.Compare(a.Period, b.Period) })

	usual := slices.Repeat([]float64{1}, length)
	for k, r := range rhythms {
		slots := mostSlots
		if k > 0 && r.Period > 4*rhythms[k-1].Period { // one factor for each of the faster cycles, as for each weekday
			slots = min(slots, int(math.Round(r.Period/rhythms[k-1].Period)))
		}
		for _, members := range newCycle(r.Clock(axis, slots), axis, length).members {
			seen, expected := 0.0, 0.0
			for _, t := range members {
				if int(t) < len(counts) {
					seen, expected = seen+counts[t], expected+usual[t]
				}
			}
			// Half a link, at the least, keeps a quiet time from being an impossible one.
			for _, t := range members {
				if expected > 0 {
					usual[t] *= max(seen, 0.5) / expected
				}
			}
		}
	}
	return usual
}
