package gram

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/linalg"
	"github.com/tnkit/tnkit/internal/parallel"
	"github.com/tnkit/tnkit/internal/snap"
)

// sparse holds Y as a sparse matrix less one row, shift, that is taken off each
// of its rows after a product. Links that are always present are centred
// beforehand, since only their mean can dwarf their variation.
type sparse struct {
	shape
	byTime, byLink lists
	shift          []float64
}

// lists is a matrix in compressed rows.
type lists struct {
	start  []int
	index  []int32
	weight []float64
}

func (l lists) len() int { return len(l.start) - 1 }

func (l lists) row(i int) ([]int32, []float64) {
	return l.index[l.start[i]:l.start[i+1]], l.weight[l.start[i]:l.start[i+1]]
}

// sparseMean adds up differences from the first snapshot, as denseMean does.
func sparseMean(s *snap.Sparse, rows int) []float64 {
	type total struct{ first, sum, count float64 }
	totals := make([]total, s.Links)
	var buf snap.Buffer
	for t := range rows {
		index, weight := s.Row(t, &buf)
		for e, j := range index {
			link := &totals[j]
			if t == 0 {
				link.first = weight[e]
			}
			link.sum += weight[e] - link.first
			link.count++
		}
	}
	mean := make([]float64, s.Links)
	for j, link := range totals {
		mean[j] = link.first*(link.count/float64(rows)) + link.sum/float64(rows)
	}
	return mean
}

func newSparse(sh shape, storage *snap.Sparse) sparse {
	entries := storage.Start[sh.rows]
	s := sparse{shape: sh, shift: make([]float64, sh.links)}
	s.byTime = lists{storage.Start[:sh.rows+1], storage.Index[:entries], make([]float64, entries)}
	s.byLink = lists{make([]int, sh.links+1), make([]int32, entries), make([]float64, entries)}
	for _, j := range s.byTime.index {
		s.byLink.start[j+1]++
	}
	full := make([]bool, sh.links)
	for j := range sh.links {
		full[j] = sh.mean != nil && s.byLink.start[j+1] == sh.rows
		s.byLink.start[j+1] += s.byLink.start[j]
		if sh.mean != nil && !full[j] {
			s.shift[j] = sh.mean[j] * sh.scaleOf(j)
		}
	}
	next := slices.Clone(s.byLink.start)
	for t := range sh.rows {
		for k := storage.Start[t]; k < storage.Start[t+1]; k++ {
			j, w := int(storage.Index[k]), 1.0
			if storage.Weight != nil {
				w = storage.Weight[k]
			}
			if full[j] {
				w -= sh.mean[j]
			}
			w *= sh.scaleOf(j)
			s.byTime.weight[k] = w
			s.byLink.index[next[j]], s.byLink.weight[next[j]] = int32(t), w
			next[j]++
		}
	}
	return s
}

// four holds a row of four columns. As a struct it stays in registers.
type four struct{ a, b, c, d float64 }

func (x four) plus(y four) four { return four{x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d} }

func scaled(w float64, x []float64) four {
	_ = x[3]
	return four{w * x[0], w * x[1], w * x[2], w * x[3]}
}

// mul returns l·x, with by(i)·offset added to row i.
func (l lists) mul(x *mat.Dense, offset []float64, by func(i int) float64) *mat.Dense {
	const wide = 32 // from so many columns on, a call to a vector kernel pays
	raw := x.RawMatrix()
	n, k := l.len(), raw.Cols
	out := make([]float64, n*k)
	jobs := min(n, 1+len(l.index)*k>>16, 64)
	parallel.Each(jobs, func(_, job int) {
		for i := n * job / jobs; i < n*(job+1)/jobs; i++ {
			sum := out[i*k : (i+1)*k]
			index, weight := l.row(i)
			share, c := by(i), 0
			if k >= wide {
				floats.ScaleTo(sum, share, offset)
				for e, j := range index {
					linalg.Axpy(sum, weight[e], raw.Data[int(j)*raw.Stride:][:k])
				}
				continue
			}
			for ; c+4 <= k; c += 4 {
				total := scaled(share, offset[c:])
				for e, j := range index {
					total = total.plus(scaled(weight[e], raw.Data[int(j)*raw.Stride+c:]))
				}
				sum[c], sum[c+1], sum[c+2], sum[c+3] = total.a, total.b, total.c, total.d
			}
			for ; c < k; c++ {
				total := share * offset[c]
				for e, j := range index {
					total += weight[e] * raw.Data[int(j)*raw.Stride+c]
				}
				sum[c] = total
			}
		}
	})
	return mat.NewDense(n, k, out)
}

func (s sparse) combine(c *mat.Dense) *mat.Dense {
	return s.byLink.mul(c, columnSums(c, s.rows), func(j int) float64 { return -s.shift[j] })
}

func (s sparse) apply(b *mat.Dense) *mat.Dense {
	shifted := linalg.Mul(mat.NewDense(1, s.links, s.shift), b)
	return s.byTime.mul(b, shifted.RawRowView(0), func(int) float64 { return -1 })
}

// delayedSquare is [embedding.square], link by link. The rows of c that meet one
// entry of Y through the delays lie end to end, so an entry costs one long
// addition on the way in and one on the way out.
func (s sparse) delayedSquare(c *mat.Dense, delays int) *mat.Dense {
	_, columns := c.Dims()
	group := max(4, 32/(delays+1))
	out := mat.NewDense(s.rows-delays, columns, nil)
	parallel.Each((columns+group-1)/group, func(_, job int) {
		lo, hi := job*group, min((job+1)*group, columns)
		k := hi - lo
		padded, images := Placed(Columns(c, lo, hi), delays, s.rows+delays), mat.NewDense(s.rows+delays, k, nil)
		from, to := padded.RawMatrix().Data, images.RawMatrix().Data
		totals := slices.Repeat(columnSums(padded, s.rows), delays+1)
		sums, shifted := make([]float64, len(totals)), make([]float64, len(totals))
		for j, shift := range s.shift {
			times, weight := s.byLink.row(j)
			floats.ScaleTo(sums, -shift, totals)
			for e, t := range times {
				linalg.Axpy(sums, weight[e], from[int(t)*k:][:len(sums)])
			}
			for e, t := range times {
				linalg.Axpy(to[int(t)*k:][:len(sums)], weight[e], sums)
			}
			linalg.Axpy(shifted, shift, sums)
		}
		offset := columnSums(mat.NewDense(delays+1, k, shifted), delays+1)
		for t := range s.rows - delays {
			floats.SubTo(out.RawRowView(t)[lo:hi], images.RawRowView(t+delays), offset)
		}
	})
	return out
}

// products returns the inner products of the rows of l over its first columns,
// given its transpose.
func (l lists) products(ctx context.Context, transpose lists, columns int) (*mat.Dense, error) {
	n := l.len()
	g := mat.NewDense(n, n, nil)
	err := parallel.For(ctx, n, func(_, i int) error {
		sums := g.RawRowView(i)
		clear(sums) // a fresh page that is read first faults twice
		index, weight := l.row(i)
		for e, j := range index {
			if int(j) >= columns {
				break
			}
			w := weight[e]
			others, weights := transpose.row(int(j))
			weights = weights[:len(others)]
			for f, other := range others {
				if int(other) > i {
					break
				}
				sums[other] += w * weights[f]
			}
		}
		return nil
	})
	data := g.RawMatrix().Data
	parallel.Each((n+7)/8, func(_, band int) { // eight rows share each cache line that is read
		for j := 8*band + 1; j < n; j++ {
			for i := 8 * band; i < min(8*band+8, j); i++ {
				data[i*n+j] = data[j*n+i]
			}
		}
	})
	return g, err
}

func (s sparse) gram(ctx context.Context) (*mat.Dense, error) {
	g, err := s.byTime.products(ctx, s.byLink, s.links)
	if err == nil && s.mean != nil {
		centreGram(g)
	}
	return g, err
}

func (s sparse) covariance(ctx context.Context, rows int) (*mat.Dense, error) {
	g, err := s.byLink.products(ctx, s.byTime, rows)
	if err != nil {
		return nil, err
	}
	sums := make([]float64, s.links)
	for e, j := range s.byTime.index[:s.byTime.start[rows]] {
		sums[j] += s.byTime.weight[e]
	}
	for i, shift := range s.shift {
		row := g.RawRowView(i)
		for j := range row {
			row[j] += float64(rows)*(shift*s.shift[j]) - (sums[i]*s.shift[j] + shift*sums[j])
		}
	}
	return g, nil
}

func (s sparse) columns(lo, hi int) mat.Matrix {
	out := mat.NewDense(s.rows, hi-lo, nil)
	for j := lo; j < hi; j++ {
		times, weight := s.byLink.row(j)
		for e, t := range times {
			out.Set(int(t), j-lo, weight[e])
		}
	}
	return linalg.Centred{Data: out, Mean: s.shift[lo:hi]}
}

func (s sparse) norms() []float64 {
	empty := linalg.Dot(s.shift, s.shift)
	norms := make([]float64, s.rows)
	for t := range norms {
		index, weight := s.byTime.row(t)
		for e, j := range index {
			norms[t] += weight[e] * (weight[e] - 2*s.shift[j])
		}
		norms[t] += empty
	}
	return norms
}

func (s sparse) costs() costs {
	pairs := func(l lists) (sum float64) {
		for i := range l.len() {
			n := float64(l.start[i+1] - l.start[i])
			sum += n * n / 2
		}
		return sum
	}
	return costs{
		gram: pairs(s.byLink) / 2, covariance: pairs(s.byTime) / 2,
		product:   0.3 * float64(len(s.byTime.index)+2*s.links),
		cancelled: float64(s.rows) * linalg.Dot(s.shift, s.shift),
	}
}
