// Package snap stores the snapshots of a temporal network as a matrix with a
// row per snapshot and a column per link that ever occurs.
//
// The three layouts have exported fields so that numerical kernels can work on
// them directly. A matrix is never changed once it is built.
package snap

import (
	"math/bits"
	"slices"

	"github.com/tnkit/tnkit/internal/system/huge"
)

// Matrix is a [*Bits], a [*Sparse] or a [*Dense].
type Matrix interface {
	// Dims returns the number of rows and of columns.
	Dims() (snapshots, links int)
	// Row returns the columns present in snapshot t, ascending, and their
	// weights. Both slices are read-only and hold until buf is used again.
	Row(t int, buf *Buffer) (index []int32, weight []float64)
	// Count returns how many columns are present in snapshot t.
	Count(t int) int
}

// Buffer is scratch space for Matrix.Row. Its zero value is ready to use.
type Buffer struct {
	index        []int32
	weight, ones []float64
}

func (b *Buffer) unit(n int) []float64 {
	for len(b.ones) < n {
		b.ones = append(b.ones, 1)
	}
	return b.ones[:n]
}

// Sparse lists the entries of snapshot t at positions Start[t] to Start[t+1]
// of Index and Weight. A nil Weight means that every weight is 1. This is the
// only layout in which a link can be present with weight 0, as happens when
// signed weights cancel.
type Sparse struct {
	Links  int
	Start  []int
	Index  []int32
	Weight []float64
}

// Dims implements [Matrix].
func (s *Sparse) Dims() (snapshots, links int) { return len(s.Start) - 1, s.Links }

// Count implements [Matrix].
func (s *Sparse) Count(t int) int { return s.Start[t+1] - s.Start[t] }

// Row implements [Matrix].
func (s *Sparse) Row(t int, buf *Buffer) (index []int32, weight []float64) {
	index = s.Index[s.Start[t]:s.Start[t+1]]
	if s.Weight == nil {
		return index, buf.unit(len(index))
	}
	return index, s.Weight[s.Start[t]:s.Start[t+1]]
}

// Bits holds binary snapshots: link j of snapshot t is bit j%64 of
// Words(t)[j/64]. Bits past the last link are zero.
type Bits struct {
	Snapshots, Links int
	Data             []uint64
}

// NewBits returns an all-zero matrix.
func NewBits(snapshots, links int) *Bits {
	return &Bits{snapshots, links, make([]uint64, snapshots*((links+63)/64))}
}

// Words returns the bit set of snapshot t.
func (b *Bits) Words(t int) []uint64 {
	stride := (b.Links + 63) / 64
	return b.Data[t*stride : (t+1)*stride]
}

// Dims implements [Matrix].
func (b *Bits) Dims() (snapshots, links int) { return b.Snapshots, b.Links }

// Count implements [Matrix].
func (b *Bits) Count(t int) int {
	count := 0
	for _, word := range b.Words(t) {
		count += bits.OnesCount64(word)
	}
	return count
}

// Row implements [Matrix].
func (b *Bits) Row(t int, buf *Buffer) (index []int32, weight []float64) {
	index = buf.index[:0]
	for i, word := range b.Words(t) {
		for ; word != 0; word &= word - 1 {
			index = append(index, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	buf.index = index
	return index, buf.unit(len(index))
}

// Dense holds every weight, row by row. A zero is an absent link.
type Dense struct {
	Snapshots, Links int
	Data             []float64
}

// NewDense returns an all-zero matrix.
func NewDense(snapshots, links int) *Dense {
	return &Dense{snapshots, links, huge.Make[float64](snapshots * links)}
}

// Values returns all weights of snapshot t, zeros included.
func (d *Dense) Values(t int) []float64 { return d.Data[t*d.Links : (t+1)*d.Links] }

// Dims implements [Matrix].
func (d *Dense) Dims() (snapshots, links int) { return d.Snapshots, d.Links }

// Count implements [Matrix].
func (d *Dense) Count(t int) int {
	count := 0
	for _, w := range d.Values(t) {
		if w != 0 {
			count++
		}
	}
	return count
}

// Row implements [Matrix].
func (d *Dense) Row(t int, buf *Buffer) (index []int32, weight []float64) {
	index, weight = slices.Grow(buf.index[:0], d.Links), slices.Grow(buf.weight[:0], d.Links)
	for j, w := range d.Values(t) {
		if w != 0 {
			index, weight = append(index, int32(j)), append(weight, w)
		}
	}
	buf.index, buf.weight = index, weight
	return index, weight
}

// Active returns the numbers of the snapshots that have a link, ascending.
func Active(m Matrix) (active []int) {
	snapshots, _ := m.Dims()
	for t := range snapshots {
		if m.Count(t) > 0 {
			active = append(active, t)
		}
	}
	return active
}
