package gram

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/huge"
)

// sparse holds Y as a sparse matrix less one row, shift, that is taken off each
// of its rows after a product. Links that are always present are centred
// beforehand, since only their mean can dwarf their variation.
type sparse struct {
	shape
	byLink lists
	// stored has the snapshots as the network holds them, neither centred nor scaled.
	stored lists
	// taken has the mean of each link that is centred beforehand, and 0 for the others.
	taken, shift []float64

	timeOnce sync.Once
	time     lists
}

// sparseLists returns the first rows of the storage as they are, in both orders.
func sparseLists(storage *snap.Sparse, rows int) (byTime, byLink lists) {
	entries := storage.Start[rows]
	byTime = lists{start: storage.Start[:rows+1], index: storage.Index[:entries]}
	if storage.Weight != nil {
		byTime.weight = storage.Weight[:entries]
	} else {
		byTime.weight = slices.Repeat([]float64{1}, entries)
	}
	return byTime, byTime.transposed(storage.Links)
}

// sparseMean adds up differences from the first snapshot, as denseMean does.
func sparseMean(byLink lists, rows int) []float64 {
	mean := make([]float64, byLink.len())
	byLink.eachList(func(j int, times []int32, weight []float64) {
		first, sum := 0.0, 0.0
		if len(times) > 0 && times[0] == 0 {
			first = weight[0]
		}
		for _, w := range weight {
			sum += w - first
		}
		mean[j] = first*(float64(len(times))/float64(rows)) + sum/float64(rows)
	})
	return mean
}

// newSparse takes over byLink, and leaves stored as it is.
func newSparse(sh shape, stored, byLink lists) *sparse {
	s := &sparse{shape: sh, byLink: byLink, stored: stored}
	s.taken, s.shift = make([]float64, sh.links), make([]float64, sh.links)
	byLink.eachList(func(j int, times []int32, weight []float64) {
		if len(times) == sh.rows {
			s.taken[j] = sh.meanOf(j)
		} else {
			s.shift[j] = sh.meanOf(j) * sh.scaleOf(j)
		}
		if taken, scale := s.taken[j], sh.scaleOf(j); taken != 0 || scale != 1 {
			for e, w := range weight {
				weight[e] = (w - taken) * scale
			}
		}
	})
	return s
}

// byTime returns the transpose of byLink, which an iteration does not need. It shares the
// weights of the network unless one has to change.
func (s *sparse) byTime() *lists {
	s.timeOnce.Do(func() {
		if s.time = s.stored; s.scale == nil && floats.Norm(s.taken, 1) == 0 {
			return
		}
		s.time.weight = huge.Make[float64](len(s.stored.weight))
		s.stored.eachList(func(t int, index []int32, weight []float64) {
			_, centred := s.time.row(t)
			for e, j := range index {
				centred[e] = (weight[e] - s.taken[j]) * s.scaleOf(int(j))
			}
		})
	})
	return &s.time
}

// squeezed returns the layout with one row for each of some runs of equal rows, which
// are single rows unless they are empty.
func (s *sparse) squeezed(ends []int) *sparse {
	short := &sparse{shape: s.shape, byLink: s.byLink, stored: s.stored, taken: s.taken, shift: s.shift}
	short.rows, short.stored.start = len(ends), make([]int, 1, len(ends)+1)
	runOf := make([]int32, s.rows)
	for i, end := range ends {
		short.stored.start, runOf[end-1] = append(short.stored.start, s.stored.start[end]), int32(i)
	}
	short.byLink.index = make([]int32, len(s.byLink.index))
	for e, t := range s.byLink.index {
		short.byLink.index[e] = runOf[t]
	}
	return short
}

func (s *sparse) combine(c *mat.Dense) *mat.Dense {
	return s.byLink.mul(c, columnSums(c, s.rows), func(j int) float64 { return -s.shift[j] })
}

func (s *sparse) apply(b *mat.Dense) *mat.Dense {
	shifted := linalg.Mul(mat.NewDense(1, s.links, s.shift), b)
	return s.byTime().mul(b, shifted.RawRowView(0), func(int) float64 { return -1 })
}

// shiftedTimes returns the indices of byLink after the series of each link j is moved
// forward circularly by shifts[j].
func (s *sparse) shiftedTimes(shifts []int32) []int32 {
	shifted, rows := s.byLink, uint32(s.rows)
	shifted.index = huge.Make[int32](len(shifted.index))
	s.byLink.eachList(func(j int, times []int32, _ []float64) {
		series, _ := shifted.row(j)
		shift := shifts[j]
		for e, t := range times {
			later := uint32(t + shift)
			series[e] = int32(min(later, later-rows)) // the second wraps round to a huge number unless later ≥ rows
		}
	})
	return shifted.index
}

func (s *sparse) gram(ctx context.Context) (*mat.Dense, error) {
	// With many links the lists outgrow the cache, and take twice their estimate or more.
	if m := float64(s.rows); s.links > slab && fmaCost*m*m*float64(s.links)/2 < 2*s.costs().gram {
		return s.gramBySlabs(ctx)
	}
	g, err := s.byTime().products(ctx, &s.byLink, s.links)
	if err == nil && s.mean != nil {
		centreGram(g)
	}
	return g, err
}

// slab is how many links are made dense at a time.
const slab = 4096

// gramBySlabs is gram for lists so full that dense products are faster.
func (s *sparse) gramBySlabs(ctx context.Context) (*mat.Dense, error) {
	g := mat.NewDense(s.rows, s.rows, nil)
	for lo := 0; lo < s.links; lo += slab {
		part, err := linalg.Gram(ctx, s.columns(lo, min(lo+slab, s.links)))
		if err != nil {
			return nil, err
		}
		g.Add(g, part)
	}
	return g, nil
}

func (s *sparse) covariance(ctx context.Context, rows int) (*mat.Dense, error) {
	byTime := s.byTime()
	g, err := s.byLink.products(ctx, byTime, rows)
	if err != nil {
		return nil, err
	}
	sums := make([]float64, s.links)
	for e, j := range byTime.index[:byTime.start[rows]] {
		sums[j] += byTime.weight[e]
	}
	for i, shift := range s.shift {
		row := g.RawRowView(i)
		for j := range row {
			row[j] += float64(rows)*(shift*s.shift[j]) - (sums[i]*s.shift[j] + shift*sums[j])
		}
	}
	return g, nil
}

func (s *sparse) columns(lo, hi int) mat.Matrix {
	out := mat.NewDense(s.rows, hi-lo, nil)
	for j := lo; j < hi; j++ {
		times, weight := s.byLink.row(j)
		for e, t := range times {
			out.Set(int(t), j-lo, weight[e])
		}
	}
	return linalg.Centred{Data: out, Mean: s.shift[lo:hi]}
}

func (s *sparse) norms() []float64 {
	norms := make([]float64, s.rows)
	for n, j := range s.byLink.number {
		times, weight := s.byLink.stored(n)
		twice := 2 * s.shift[j]
		for e, t := range times {
			norms[t] += weight[e] * (weight[e] - twice)
		}
	}
	floats.AddConst(linalg.Dot(s.shift, s.shift), norms)
	return norms
}

func (s *sparse) energies() []float64 {
	energies := make([]float64, s.links)
	s.byLink.eachList(func(j int, _ []int32, weight []float64) {
		shift := s.shift[j]
		sum := float64(s.rows-len(weight)) * shift * shift
		for _, w := range weight {
			sum += (w - shift) * (w - shift)
		}
		energies[j] = sum
	})
	return energies
}

func (s *sparse) costs() costs {
	pairs := func(l lists) (sum float64) {
		for i := range l.len() {
			n := float64(l.start[i+1] - l.start[i])
			sum += n * n / 2
		}
		return sum
	}
	const pairCost, entryCost = 0.5, 0.3 // nanoseconds
	return costs{
		gram: pairCost * pairs(s.byLink), covariance: pairCost * pairs(s.stored),
		product:   entryCost * float64(len(s.stored.index)+2*s.links),
		cancelled: float64(s.rows) * linalg.Dot(s.shift, s.shift),
	}
}

// outerCost returns the time that an [outerSum] takes for one vector, and its order at most.
func (s *sparse) outerCost(delays int) (product, order float64) {
	const entryCost = 0.4 // nanoseconds
	for t := range s.rows {
		if s.stored.start[t+1] > s.stored.start[t] {
			order++
		}
	}
	copies := float64(delays + 1)
	return entryCost * copies * float64(len(s.stored.index)), min(copies*order, float64(s.rows)) + 1
}
