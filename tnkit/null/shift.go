package null

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Shift returns the model that moves each link's series forward in time by its
// own random number of snapshots, with the end wrapping round to the start. It
// conserves every link's weights, bursts and rhythms, and so asks whether
// different links act together.
//
// A draw has the links and the storage layout of the observed network, and takes
// time in proportion to its size. The links are those of the network as given,
// even if it is contracted.
func Shift(source temporal.Source) Model { return modelOf(source, shift) }

func shift(net *temporal.Network) Model {
	var shifted func(offsets []int32) snap.Matrix
	switch m := snap.Of(net).(type) {
	case *snap.Bits:
		shifted = func(offsets []int32) snap.Matrix { return shiftBits(m, offsets) }
	case *snap.Dense:
		shifted = func(offsets []int32) snap.Matrix { return shiftDense(m, offsets) }
	case *snap.Sparse:
		shifted = byLink(m).shift
	}
	return func(r *rand.Rand) (*temporal.Network, error) {
		return snap.With(net, shifted(Shifts(r, len(net.Links()), net.Len()))), nil
	}
}

// Shifts returns the offset of each link in the draw that [Shift] makes with r:
// the weight of link j in snapshot t moves to snapshot (t + offsets[j]) mod snapshots.
func Shifts(r *rand.Rand, links, snapshots int) (offsets []int32) {
	offsets = make([]int32, links)
	for j := range offsets {
		offsets[j] = r.Int32N(int32(snapshots))
	}
	return offsets
}

// wrap returns t modulo snapshots, for 0 ≤ t < 2 × snapshots.
func wrap(t int32, snapshots int) int {
	if int(t) >= snapshots {
		return int(t) - snapshots
	}
	return int(t)
}

func shiftBits(m *snap.Bits, offsets []int32) snap.Matrix {
	out := snap.NewBits(m.Dims())
	stride := len(m.Words(0))
	// The 64 links of one word are done together, so that their writes stay in the cache.
	column := make([]uint64, m.Snapshots)
	for w := range stride {
		clear(column)
		for t := range m.Snapshots {
			for word := m.Data[t*stride+w]; word != 0; word &= word - 1 {
				bit := bits.TrailingZeros64(word)
				column[wrap(int32(t)+offsets[64*w+bit], m.Snapshots)] |= 1 << bit
			}
		}
		for t, word := range column {
			out.Data[t*stride+w] = word
		}
	}
	return out
}

func shiftDense(m *snap.Dense, offsets []int32) snap.Matrix {
	const band = 32 // links that are done together, so that their writes stay in the cache
	out := snap.NewDense(m.Dims())
	for first := 0; first < m.Links; first += band {
		for t := range m.Snapshots {
			values := m.Values(t)
			for j := first; j < min(first+band, m.Links); j++ {
				out.Data[wrap(int32(t)+offsets[j], m.Snapshots)*m.Links+j] = values[j]
			}
		}
	}
	return out
}

// linkSeries holds the entries of a sparse matrix in the order of their links.
// Dealing them out to the snapshots in that order leaves each snapshot sorted.
type linkSeries struct {
	matrix     *snap.Sparse
	link, time []int32
	weight     []float64
}

func byLink(m *snap.Sparse) *linkSeries {
	next := make([]int, m.Links+1)
	for _, j := range m.Index {
		next[j+1]++
	}
	for j := range m.Links {
		next[j+1] += next[j]
	}
	s := &linkSeries{m, make([]int32, len(m.Index)), make([]int32, len(m.Index)), make([]float64, len(m.Weight))}
	for t := range len(m.Start) - 1 {
		for k := m.Start[t]; k < m.Start[t+1]; k++ {
			j := m.Index[k]
			s.link[next[j]], s.time[next[j]] = j, int32(t)
			if m.Weight != nil {
				s.weight[next[j]] = m.Weight[k]
			}
			next[j]++
		}
	}
	return s
}

func (s *linkSeries) shift(offsets []int32) snap.Matrix {
	out := sparseLike(s.matrix)
	snapshots, _ := out.Dims()
	for k, j := range s.link {
		out.Start[wrap(s.time[k]+offsets[j], snapshots)+1]++
	}
	for t := range snapshots {
		out.Start[t+1] += out.Start[t]
	}
	next := slices.Clone(out.Start)
	for k, j := range s.link {
		at := &next[wrap(s.time[k]+offsets[j], snapshots)]
		out.Index[*at] = j
		if out.Weight != nil {
			out.Weight[*at] = s.weight[k]
		}
		*at++
	}
	return out
}
