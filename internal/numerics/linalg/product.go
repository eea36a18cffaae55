package linalg

import (
	"context"
	"sync"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
)

// Dot returns the inner product of x and y.
func Dot(x, y []float64) float64 { return simd.Dot(x, y) }

// Axpy adds alpha·x to dst.
func Axpy(dst []float64, alpha float64, x []float64) { simd.Axpy(dst, alpha, x) }

// Mul returns a·b. Dense and [Centred] matrices and their transposes are read
// in place; other kinds are copied first.
func Mul(a, b mat.Matrix) *mat.Dense {
	m, k := a.Dims()
	_, n := b.Dims()
	if _, turned := a.(mat.Transpose); turned && n < unit && m > breadth && k > depth {
		// So thin a product waits for memory, and a right factor is read in longer runs.
		return copyOf(Mul(b.T(), a.T()).T())
	}
	c := written(m, n)
	MulAdd(c, 1, a, b)
	return c
}

// MulAdd adds alpha·a·b to dst, which shares no entry with a or b.
func MulAdd(dst *mat.Dense, alpha float64, a, b mat.Matrix) {
	p := product{a: operandOf(a), b: operandOf(b), alpha: alpha}
	_ = p.addTo(context.Background(), dst.RawMatrix()) // only the context can fail it
}

// Gram returns x·xᵀ with both triangles filled.
func Gram(ctx context.Context, x mat.Matrix) (*mat.Dense, error) {
	m, _ := x.Dims()
	g, a := written(m, m), operandOf(x)
	p := product{a: a, b: a.transpose(), alpha: 1, lower: true}
	if err := p.addTo(ctx, g.RawMatrix()); err != nil {
		return nil, err
	}
	mirror(g.RawMatrix())
	return g, nil
}

// written returns a zero matrix that is to be added to. Fresh memory that is read
// before it is written faults twice, so each page is written first.
func written(m, n int) *mat.Dense {
	data := make([]float64, m*n)
	const page = 4096 / 8
	for i := 0; i < len(data); i += page {
		data[i] = 0
	}
	return mat.NewDense(m, n, data)
}

// mirror copies the lower triangle of g to the upper.
func mirror(g blas64.General) {
	const band = 16
	for first := 0; first < g.Rows; first += band {
		end := min(first+band, g.Rows)
		for j := range end {
			row := g.Data[j*g.Stride:][:end]
			for i := max(first, j+1); i < end; i++ {
				row[i] = g.Data[i*g.Stride+j]
			}
		}
	}
}

// A product goes through b in blocks of depth × breadth, which stay in the
// second-level cache while a few rows of a at a time, in the first, pass by.
const (
	depth    = 128
	breadth  = 22 * unit
	unit     = 24        // every tile's sides divide it
	leftRows = 10 * unit // of a transposed left factor, packed at once
	jobWork  = 1 << 22   // the multiplications that are worth a goroutine
)

// product is alpha·a·b. If lower is set, b is aᵀ and only the lower triangle
// is wanted.
type product struct {
	a, b  operand
	alpha float64
	lower bool
}

// split cuts n indices into about the given number of spans, at multiples of step.
func split(n, parts, step int) []span {
	size := roundUp(ceilDiv(n, max(parts, 1)), step)
	spans := make([]span, 0, parts)
	for first := 0; first < n; first += size {
		spans = append(spans, span{first, min(size, n-first)})
	}
	return spans
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
func roundUp(a, b int) int { return ceilDiv(a, b) * b }

// addTo shares the work out by blocks of c. If c is small and the sums are long,
// those are cut as well, at places that depend on the shapes alone.
func (p *product) addTo(ctx context.Context, c blas64.General) error {
	m, k := p.a.dims()
	if inner, n := p.b.dims(); inner != k || c.Rows != m || c.Cols != n {
		panic(mat.ErrShape)
	}
	n := c.Cols
	jobs := min(16, m*max(n, unit)*k/jobWork)
	if jobs < 2 && n <= breadth {
		return p.block(ctx, c, span{0, m}, span{0, n}, span{0, k})
	}
	columns := split(n, ceilDiv(n, breadth), unit)
	rows, sums := columns, []span{{0, k}}
	if parts := min(jobs, k/(4*depth), 1<<21/(m*n)); parts > 1 {
		sums = split(k, parts&^1, depth)
	}
	if !p.lower {
		rows = split(m, max(ceilDiv(m, 4*breadth), min(jobs/len(columns)/len(sums), m/(4*unit))&^1), unit)
	}
	targets := make([]blas64.General, len(sums))
	targets[0] = c
	parallel.Each(len(sums)-1, func(_, i int) { targets[i+1] = written(m, n).RawMatrix() })
	total := len(rows) * len(columns) * len(sums)
	ctx, meter := progress.Start(ctx, total)
	err := parallel.For(ctx, total, func(_, job int) error {
		defer meter.Add(1)
		part, at := job%len(sums), job/len(sums)
		return p.block(ctx, targets[part], rows[at/len(columns)], columns[at%len(columns)], sums[part])
	})
	const addedPerJob = 1 << 17 // numbers
	parallel.Runs(m, 1+addedPerJob/(1+n*len(targets[1:])), func(first, end int) {
		for i := first; i < end; i++ {
			used := n
			if p.lower {
				used = i + 1
			}
			for _, t := range targets[1:] {
				Axpy(c.Data[i*c.Stride:], 1, t.Data[i*n:][:used])
			}
		}
	})
	return err
}

// packed is the scratch space of one job.
type packed struct{ a, b, c []float64 }

var packedPool = sync.Pool{New: func() any {
	return &packed{simd.Floats(depth * leftRows), simd.Floats(depth * breadth), simd.Floats(unit * unit)}
}}

// block adds the given terms of the sums to a block of c.
func (p *product) block(ctx context.Context, c blas64.General, rows, columns, terms span) error {
	if p.lower && columns.first > rows.first {
		return nil
	}
	buf := packedPool.Get().(*packed)
	defer packedPool.Put(buf)
	height, width := simd.TileSize()
	third := width / 3
	width = min(width, roundUp(columns.n, third))
	diagonal := p.lower && rows == columns
	for done := 0; done < terms.n; done += depth {
		if err := ctx.Err(); err != nil {
			return err
		}
		k := span{terms.first + done, min(depth, terms.n-done)}
		p.b.pack(buf.b, k, columns, width)
		// Each tile leaves time to load one stored row of the next block of b.
		ahead, part := span{k.first + k.n, min(depth, terms.n-done-k.n)}, columns
		if p.b.transposed {
			ahead, part = part, ahead
		}
		for i := 0; i < rows.n; i += height {
			h, end := min(height, rows.n-i), columns.n
			var a sliver
			if diagonal {
				a, end = sliver{buf.b[i/width*width*k.n+i%width:], 1, width}, i+h
			} else {
				a = p.a.sliver(buf.a, rows, i, k, columns.n > 2*width)
			}
			for j := 0; j < end; j += width {
				if ahead.n > 0 {
					p.b.prefetch(ahead.first, part)
					ahead = span{ahead.first + 1, ahead.n - 1}
				}
				w := min(width, end-j)
				to, b := c.Data[(rows.first+i)*c.Stride+columns.first+j:], buf.b[j*k.n:]
				if h%4 == 0 && w%third == 0 {
					simd.Tile(h, w, k.n, p.alpha, a.data, a.row, a.step, b, width, to, c.Stride)
					continue
				}
				clear(buf.c[:height*unit])
				simd.Tile(roundUp(h, 4), roundUp(w, third), k.n, p.alpha, a.data, a.row, a.step, b, width, buf.c, unit)
				for r := range h {
					Axpy(to[r*c.Stride:], 1, buf.c[r*unit:][:w])
				}
			}
		}
	}
	return nil
}

// sliver is a few rows of a left factor: entry (i, p) is data[i·row + p·step].
type sliver struct {
	data      []float64
	row, step int
}

// sliver returns a tile's height of a block of o, from its row i on, made up to
// a multiple of 4 rows. It is in place if that is possible and kind to the cache.
// The slivers of a block are asked for in order.
func (o *operand) sliver(buf []float64, rows span, i int, columns span, reused bool) sliver {
	height, _ := simd.TileSize()
	first, n := rows.first+i, min(height, rows.n-i)
	switch {
	case !o.transposed && o.plain() && n%4 == 0:
		return sliver{o.Data[first*o.Stride+columns.first:], o.Stride, 1}
	case !o.transposed:
		mean, scale := o.terms(columns)
		for r := range n {
			simd.Spread(buf[r*depth:], o.stored(first+r, columns), mean, scale, 8, 8)
		}
		clear(buf[n*depth : height*depth])
		return sliver{buf, depth, 1}
	case o.plain() && rows.n%4 == 0 && !reused && o.Stride < breadth:
		return sliver{o.Data[columns.first*o.Stride+first:], 1, o.Stride}
	}
	if i%leftRows == 0 { // long runs of the stored rows are the quickest to read
		stored := o.transpose()
		stored.pack(buf, columns, span{first, min(leftRows, rows.n-i)}, height)
	}
	return sliver{buf[i%leftRows*columns.n:], 1, height}
}
