package gram

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/limit"
)

func gaussian(rows, columns int) *mat.Dense {
	random := rng.New(0, 0)
	values := huge.Make[float64](rows * columns)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return mat.NewDense(rows, columns, values)
}

// hasMore reports whether H has more than rounding errors outside the basis. It
// measures that on the data, along random directions that the basis lacks.
func (e embedding) hasMore(b *Basis) bool {
	const probes = 4
	vectors := b.Scores.Rows(0, e.used).Clone()
	ScaleColumns(vectors.Stored, func(k int) float64 { return 1 / math.Sqrt(b.Values[k]) })
	c := gaussian(e.used, probes)
	for range 2 { // the second projection removes the rounding errors of the first
		if e.Centre {
			Centre(c, e.used)
		}
		c.Sub(c, vectors.Mul(vectors.Inner(EveryRow(c))).Dense())
	}
	energy := 0.0
	for s := range e.Delays + 1 {
		sums := e.layout.combine(Placed(c, s, e.rows)).RawMatrix().Data
		energy += linalg.Dot(sums, sums) / probes
	}
	floor, _ := e.floor(b.Values[0]) // checked before b was found
	return energy > floor
}

// affordable reports whether factorising Y and then H takes a few seconds at
// most, if Y is cut to so many directions.
func (e embedding) affordable(directions int) bool {
	// mostWork multiplications take a few seconds, and an SVD has svdWork times those of a QR.
	const mostWork, svdWork = 3e10, 20
	qr := func(rows, columns int) float64 {
		return float64(rows) * float64(columns) * float64(min(rows, columns))
	}
	width := directions * (e.Delays + 1)
	side := min(e.used, width)
	return qr(e.rows, e.links)+qr(e.used, width)+svdWork*qr(side, side) < mostWork
}

// factorise finds directions without squaring anything. It rewrites Y in an
// orthonormal basis of its rows, so with no more columns than rows, and takes
// the singular value decomposition of that matrix's delay embedding.
func (e embedding) factorise(ctx context.Context, k int) (*Basis, error) {
	if _, err := e.floor(0); err != nil {
		return nil, err
	}
	full := min(e.rows, e.links)
	directions := full
	if !e.affordable(full) && e.route(k) != direct {
		const spare = 20 // directions beyond twice those wanted, which make subspace iteration converge
		directions = min(2*k+spare, full)
	}
	side := min(e.all, directions*(e.Delays+1))
	// The factor and its transpose need three copies, and the SVD of the embedding six.
	bytes := 8 * (3*float64(directions)*float64(e.rows+e.links) + 6*float64(e.all)*float64(side))
	what := fmt.Sprintf("the accurate decomposition of %d snapshots and %d links", e.rows, e.links)
	err := limit.Memory(bytes, what, "ask for fewer modes or delays")
	if err == nil {
		err = e.compress(ctx, directions)
	}
	if err != nil {
		return nil, err
	}
	h, err := narrow(ctx, e.all, e.Delays+1, func(s int) mat.Matrix { return Rows(e.factor, s, s+e.all) })
	if err != nil {
		return nil, err
	}
	if e.Centre {
		Centre(h, e.used)
	}
	u, singular, v, err := linalg.SVD(Rows(h, 0, e.used))
	if err != nil {
		return nil, err
	}
	scores := Placed(u, 0, e.all)
	b := &Basis{Scores: EveryRow(scores), Free: e.free()}
	ScaleColumns(scores, func(k int) float64 { return singular[k] })
	if e.SkipLast {
		linalg.MulAdd(Rows(scores, e.used, e.all), 1, Rows(h, e.used, e.all), v)
	}
	for t := range e.used {
		b.Norms = append(b.Norms, linalg.Dot(h.RawRowView(t), h.RawRowView(t)))
	}
	for _, s := range singular {
		b.Values = append(b.Values, s*s)
		b.Total += s * s
	}
	floor, _ := e.floor(b.Values[0]) // checked above
	found := b.above(floor)
	if directions < full && found > k {
		return b.Head(k), nil
	}
	b = b.Head(found)
	b.Complete = true
	return b, nil
}

// compress makes sure that d.factor holds so many leading directions of Y. All
// of them are found exactly. Fewer are found by subspace iteration, which is
// exact if Y has no more and otherwise blurs only the weakest.
func (d *Data) compress(ctx context.Context, directions int) (err error) {
	if d.factor != nil && d.factor.RawMatrix().Cols >= directions {
		return nil
	}
	if directions == min(d.rows, d.links) {
		const leastWidth = 1024 // narrower blocks spend their time on overheads
		width := max(narrowAt*d.rows, leastWidth)
		d.factor, err = narrow(ctx, d.rows, (d.links+width-1)/width, func(i int) mat.Matrix {
			return d.layout.columns(i*width, min((i+1)*width, d.links))
		})
		return err
	}
	factor := gaussian(d.rows, directions)
	const iterations = 4 // each damps a direction that is left out by the square of its singular value
	for range iterations {
		if err := ctx.Err(); err != nil {
			return err
		}
		q, _ := linalg.QR(factor)
		q, _ = linalg.QR(d.layout.combine(q))
		factor = d.layout.apply(q)
	}
	d.factor = factor
	return nil
}

// narrowAt is how many times wider than high the blocks may grow before they are
// factorised. Wider ones take more memory, and narrower ones repeat more work.
const narrowAt = 4

// narrow returns a matrix with no more columns than rows whose rows have the
// lengths and angles of those of the blocks set side by side. It is the L of their LQ
// factorisation, taken a few blocks at a time.
func narrow(ctx context.Context, rows, blocks int, block func(i int) mat.Matrix) (*mat.Dense, error) {
	var held []mat.Matrix
	var joined *mat.Dense
	width := 0
	for i := range blocks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		held = append(held, block(i))
		_, columns := held[len(held)-1].Dims()
		if width += columns; width < narrowAt*rows && i < blocks-1 {
			continue
		}
		joined, width = mat.NewDense(rows, width, nil), 0
		for _, part := range held {
			_, columns := part.Dims()
			Columns(joined, width, width+columns).Copy(part)
			width += columns
		}
		if width > rows {
			joined, width = mat.DenseCopyOf(linalg.R(joined.T()).T()), rows
		}
		held = []mat.Matrix{joined}
	}
	return joined, nil
}
