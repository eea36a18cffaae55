package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/numerics/snap"
)

const (
	// mostRates averages look at all snapshots, with half-lives in equal ratios. Two
	// more look at one place in the cycle.
	mostRates    = 7
	mostAverages = mostRates + 2
	// forgotten is the number of half-lives after which a snapshot is left out.
	forgotten = 24
)

// history is what a blend learns from. An item's value in snapshot t is expected
// to be its rate times exposure[t].
type history struct {
	// values has the known snapshots, and perhaps more, with a column for each item.
	values snap.Matrix
	known  int
	// exposure goes on past the known snapshots.
	exposure []float64
	// presence counts every value as 1.
	presence bool
	// level marks the number of links. Its trials count by their relative error, so
	// that a busy past does not decide about a quiet present. Its blend may not shrink
	// toward zero, as that of the links must, since new links take a part of the total.
	level bool
}

func (h *history) items() int {
	_, items := h.values.Dims()
	return items
}

// averages holds several estimates of each item's rate, from the snapshots before an origin.
type averages struct {
	*history
	cycle  *cycle // or nil
	origin int
	// halfLives are in snapshots. The first general of them belong to averages over
	// all snapshots, and the rest to averages over one slot of the cycle.
	halfLives []float64
	general   int
	// rates has a row for each half-life.
	rates [][]float64
	// slot is that of the later rows, and touched lists the items that are not zero in them.
	slot    int32
	touched []int32
	marked  []bool
	buffer  snap.Buffer
}

func newAverages(h *history, c *cycle) *averages {
	a := &averages{history: h, cycle: c, marked: make([]bool, h.items())}
	const shortest, leastRatio = 0.25, 3 // the shortest half-life leaves little but the last snapshot
	ratio := max(leastRatio, math.Pow(float64(h.known)/shortest, 1.0/(mostRates-1)))
	for life := shortest; life < float64(h.known)/2 && len(a.halfLives) < mostRates-1; life *= ratio {
		a.halfLives = append(a.halfLives, life)
	}
	a.halfLives = append(a.halfLives, math.Inf(1))
	if a.general = len(a.halfLives); c != nil {
		a.halfLives = append(a.halfLives, c.snapshots, math.Inf(1))
	}
	for range a.halfLives {
		a.rates = append(a.rates, make([]float64, h.items()))
	}
	return a
}

// fork returns averages that share the general rows, and can look at another slot.
func (a *averages) fork() *averages {
	fork := &averages{
		history: a.history, cycle: a.cycle, origin: a.origin, halfLives: a.halfLives, general: a.general,
		rates: slices.Clone(a.rates), slot: -1, marked: make([]bool, a.items()),
	}
	for k := a.general; k < len(a.rates); k++ {
		fork.rates[k] = make([]float64, a.items())
	}
	return fork
}

// moveTo computes the general averages at an origin. Time is counted back from
// the last snapshot with any exposure, so that a night does not wipe out the day.
func (a *averages) moveTo(origin int) {
	a.origin, a.slot = origin, -1
	for origin > 1 && a.exposure[origin-1] == 0 {
		origin--
	}
	for k, life := range a.halfLives[:a.general] {
		clear(a.rates[k])
		exposure, weight, decay := 0.0, 1.0, math.Exp2(-1/life)
		for t := origin - 1; t >= 0 && float64(origin-t) < forgotten*life; t-- {
			if a.exposure[t] > 0 {
				exposure += weight * a.exposure[t]
				a.add(a.rates[k], t, weight)
			}
			weight *= decay
		}
		if exposure > 0 {
			floats.Scale(1/exposure, a.rates[k])
		}
	}
}

// lookAt computes the averages over the slot of snapshot t.
func (a *averages) lookAt(t int) {
	if a.cycle == nil || a.cycle.slot[t] == a.slot {
		return
	}
	a.slot = a.cycle.slot[t]
	for _, j := range a.touched {
		a.marked[j] = false
		for _, row := range a.rates[a.general:] {
			row[j] = 0
		}
	}
	a.touched = a.touched[:0]
	members := a.cycle.members[a.slot]
	before, _ := slices.BinarySearch(members, int32(a.origin))
	for k := a.general; k < len(a.rates); k++ {
		exposure := 0.0
		for _, s := range members[:before] {
			if a.exposure[s] == 0 {
				continue
			}
			weight := math.Exp2(float64(s-members[before-1]) / a.halfLives[k])
			exposure += weight * a.exposure[s]
			for _, j := range a.add(a.rates[k], int(s), weight) {
				if !a.marked[j] {
					a.marked[j], a.touched = true, append(a.touched, j)
				}
			}
		}
		for _, j := range a.touched {
			a.rates[k][j] /= max(exposure, math.SmallestNonzeroFloat64)
		}
	}
}

// add adds a multiple of snapshot t to sums, and returns the items in it.
func (a *averages) add(sums []float64, t int, multiple float64) []int32 {
	index, values := a.values.Row(t, &a.buffer)
	for e, j := range index {
		sums[j] += multiple * a.value(values[e])
	}
	return index
}

func (h *history) value(stored float64) float64 {
	if h.presence {
		return 1
	}
	return stored
}
