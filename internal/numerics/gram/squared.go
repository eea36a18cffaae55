package gram

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// route is a way to decompose H.
type route int

const (
	direct      route = iota + 1 // orthogonal factorisations of the data
	bySnapshots                  // eigenvectors of H·Hᵀ
	byLinks                      // eigenvectors of Hᵀ·H, without delays
	byProducts                   // iteration on products with H and Hᵀ
	roughly                      // a few steps of that iteration
)

// The model by which a route is chosen. Times are in nanoseconds, from benchmarks on
// one core with AVX-512. A poor estimate costs time and never accuracy.
const (
	// tinyWork is the number of multiplications below which no route takes a millisecond.
	tinyWork = 1e6
	// An iteration for k directions multiplies about firstVectors + vectorsPerDirection·k vectors.
	firstVectors, vectorsPerDirection = 100, 20
	// iterationShare is the part of a matrix's order below which k directions are worth iterating for.
	iterationShare = 0.1
	// largestSide is the order from which a square matrix takes more than 500 MB.
	largestSide = 8000
	// entryTime is that of filling and centring one entry of a Gram matrix.
	entryTime = 5
	// An eigendecomposition takes eigenTime, and an SVD svdTime, times the cube of the order.
	eigenTime, svdTime = 0.25, 10
	// Dense products with few vectors wait for memory, and so take these multiples of fmaCost
	// for each entry: with a Gram matrix, in orthogonalising, and in a QR factorisation.
	gramProducts, orthogonalProducts, qrProducts = 3, 4, 8
)

// route returns the cheapest way to k directions.
func (e embedding) route(k int) route {
	if e.forced != 0 {
		return e.forced
	}
	n, w := float64(e.used), float64(e.width)
	if n*w*min(n, w) < tinyWork {
		return direct
	}
	vectors := firstVectors + vectorsPerDirection*float64(k)
	eigen := func(side float64) float64 {
		if side > largestSide && float64(k) < iterationShare*side {
			return math.Inf(1)
		}
		return side * side * (entryTime + min(gramProducts*fmaCost*vectors, eigenTime*side))
	}
	c := e.layout.costs()
	if e.gram != nil {
		c.gram = 0
	}
	best, least := bySnapshots, c.gram+eigen(float64(e.rows))
	consider := func(way route, cost float64) {
		if cost < least {
			best, least = way, cost
		}
	}
	if e.Delays == 0 {
		consider(byLinks, c.covariance+eigen(w)+c.product*float64(k))
	}
	if float64(k) < iterationShare*min(n, w) {
		product, order := 2*c.product*float64(e.Delays+1), n
		if s, ok := e.layout.(*sparse); ok {
			product, order = s.outerCost(e.Delays)
		}
		consider(byProducts, vectors*(product+order*vectors*fmaCost*orthogonalProducts))
	}
	if w < n {
		consider(direct, w*w*(qrProducts*fmaCost*n+svdTime*w))
	}
	return best
}

// squared finds up to k directions as eigenvectors. It also returns the number
// to which the rounding errors of the eigenvalues are relative.
func (e embedding) squared(ctx context.Context, way route, k int) (*Basis, float64, error) {
	side := float64(e.rows)
	if way == byLinks {
		side = float64(e.links)
	}
	// The scores exist in up to four copies, and the square matrix in two.
	runs := min(e.rows, (e.Delays+1)*len(e.ends))
	bytes := 4 * 8 * float64(runs) * float64(k)
	if way == bySnapshots || way == byLinks {
		bytes += 2 * 8 * side * side
	}
	what := fmt.Sprintf("%d modes of %d snapshots and %d links", k, e.rows, e.links)
	err := limit.Memory(bytes, what, "ask for fewer modes or use wider bins")
	if err == nil && way == bySnapshots {
		_, err = e.Gram(ctx)
	}
	if err == nil {
		_, err = e.floor(0)
	}
	if err != nil {
		return nil, 0, err
	}

	b := &Basis{Norms: make([]float64, e.used), Free: e.free()}
	for s := range e.Delays + 1 {
		floats.Add(b.Norms, e.Norms()[s:s+e.used])
	}
	shift := 0.0 // the energy in the mean of the decomposed rows
	if e.recentres() {
		average := mat.NewDense(e.used, 1, slices.Repeat([]float64{1 / float64(e.used)}, e.used))
		withMean := mat.Col(nil, 0, e.square(average))[:e.used]
		shift = floats.Sum(withMean)
		floats.AddScaled(b.Norms, -2, withMean)
		floats.AddConst(shift/float64(e.used), b.Norms)
	}
	b.Total = floats.Sum(b.Norms)

	var vectors *Runs
	switch way {
	case bySnapshots:
		b.Values, vectors, err = e.snapshotEigen(ctx, k)
	case byLinks:
		b.Values, vectors, err = e.linkEigen(ctx, k)
	case roughly:
		b.Values, vectors, err = rough(ctx, e.short(), k, k)
	default:
		b.Values, vectors, err = e.iterate(ctx, k)
	}
	if err != nil {
		return nil, 0, err
	}
	scale := max(b.Values[0], shift, e.layout.costs().cancelled*float64(e.Delays+1))
	floor, _ := e.floor(b.Values[0]) // checked above
	found := b.above(max(floor, gramFloor*scale))
	if b.Values, b.Complete = b.Values[:found], found < k; found > 0 {
		b.Scores = e.scores(way, b.Values, vectors.Columns(0, found))
	}
	return b, scale, nil
}

// short is H·Hᵀ as an operator in which one row stands for all the empty ones.
type short interface {
	order() int
	// apply is a [linalg.Operator], and leading returns its first k eigenpairs.
	apply(dst, src *mat.Dense)
	leading(ctx context.Context, k int) ([]float64, *mat.Dense, error)
	// expanded returns vectors with a row for every decomposed row of H.
	expanded(*mat.Dense) *Runs
}

func (e embedding) short() short {
	if s, ok := e.layout.(*sparse); ok {
		// If H is all of a centred Y, then centring it again takes the shift off.
		centred := e.Centre || e.used == e.rows && e.mean != nil
		return s.outerSum(s.byLink.index, e.Delays, e.used, centred)
	}
	return e.merged()
}

// iterate returns up to k eigenpairs of H·Hᵀ from products alone.
func (e embedding) iterate(ctx context.Context, k int) ([]float64, *Runs, error) {
	op := e.short()
	values, vectors, err := op.leading(ctx, min(k, op.order()))
	if err != nil {
		return nil, nil, err
	}
	return values, op.expanded(vectors), nil
}

// recentres reports whether the decomposed rows have a mean left to take off.
func (e embedding) recentres() bool { return e.Centre && (e.mean == nil || e.used < e.rows) }

// square returns H·Hᵀ·c, without centring, for a c with a row per decomposed row.
func (e embedding) square(c *mat.Dense) *mat.Dense {
	_, k := c.Dims()
	out := mat.NewDense(e.all, k, nil)
	// One pass over the data is at full speed with passColumns, but holds at most passSize numbers.
	const passColumns, passSize = 128, 1 << 22
	group := max(1, min(passColumns, passSize/e.rows)/k)
	for first := 0; first <= e.Delays; first += group {
		n := min(group, e.Delays+1-first)
		block := func(a *mat.Dense, i, rows int) *mat.Dense {
			return Rows(Columns(a, i*k, (i+1)*k), first+i, first+i+rows)
		}
		shifted := mat.NewDense(e.rows, n*k, nil)
		for i := range n {
			block(shifted, i, e.used).Copy(c)
		}
		shifted = e.Data.square(EveryRow(shifted)).Dense()
		for i := range n {
			out.Add(out, block(shifted, i, e.all))
		}
	}
	return out
}

func (e embedding) operator(dst, src *mat.Dense) {
	dst.Copy(src)
	if e.Centre {
		Centre(dst, e.used)
	}
	dst.Copy(e.square(dst))
	if e.Centre {
		Centre(dst, e.used)
	}
}

// snapshotGram returns H·Hᵀ over the decomposed rows: a sum of blocks along the
// diagonal of Y·Yᵀ.
func (e embedding) snapshotGram() *mat.Dense {
	if e.used == e.rows && !e.recentres() {
		return e.gram
	}
	g := mat.NewDense(e.used, e.used, nil)
	parallel.Each(e.used, func(_, t int) {
		for s := range e.Delays + 1 {
			linalg.Axpy(g.RawRowView(t), 1, e.gram.RawRowView(t + s)[s:s+e.used])
		}
	})
	if e.Centre {
		centreGram(g)
	}
	return g
}

// snapshotEigen returns up to k eigenpairs of H·Hᵀ. Nights and weekends leave
// many empty rows, for which one row, √n times as long, can stand.
func (e embedding) snapshotEigen(ctx context.Context, k int) ([]float64, *Runs, error) {
	g := e.snapshotGram()
	m := e.merged()
	const worthMerging = 0.1 // the share of empty rows from which a smaller copy saves time
	if float64(len(m.empty)) > worthMerging*float64(e.used) {
		g = m.shortened(g)
	} else {
		m.empty = nil
	}
	values, vectors, err := linalg.SymLeading(ctx, g, min(k, g.RawMatrix().Rows))
	if err != nil {
		return nil, nil, err
	}
	return values, m.expanded(vectors), nil
}

// linkEigen returns up to k eigenvalues of Hᵀ·H, and the products of Y with its eigenvectors.
func (e embedding) linkEigen(ctx context.Context, k int) ([]float64, *Runs, error) {
	g, err := e.layout.covariance(ctx, e.used)
	if err != nil {
		return nil, nil, err
	}
	if e.recentres() {
		// The window is 1 in the decomposed rows, and 0 in the one that is left out.
		window := (&Runs{mat.NewDense(1, 1, []float64{1}), []int{e.used}}).Placed(0, e.rows)
		sums := e.runs.combine(window.sumsOver(e.ends))
		linalg.MulAdd(g, -1/float64(e.used), sums, sums.T())
	}
	values, vectors, err := linalg.SymLeading(ctx, g, k)
	if err != nil {
		return nil, nil, err
	}
	return values, &Runs{e.runs.apply(vectors), e.ends}, nil
}

// scores returns the coordinates of all rows of H, given what a route found.
func (e embedding) scores(way route, values []float64, vectors *Runs) *Runs {
	if e.Centre {
		vectors.Centre(e.used)
	}
	if way == byLinks {
		return vectors
	}
	scores := vectors
	if e.SkipLast {
		scores = vectors.Placed(0, e.all)
		floats.DivTo(scores.Row(e.used), vectors.Inner(EveryRow(e.withLast())).RawMatrix().Data, values)
	}
	ScaleColumns(scores.Stored, func(k int) float64 { return math.Sqrt(values[k]) })
	return scores
}

// withLast returns the inner products of the decomposed rows with the row that is left
// out, less their mean if they are centred.
func (e embedding) withLast() *mat.Dense {
	last := make([]float64, e.all)
	if e.Centre {
		floats.AddConst(-1/float64(e.used), last)
	}
	last[e.used] = 1
	whole := e
	whole.used = e.all
	return Rows(whole.square(mat.NewDense(e.all, 1, last)), 0, e.used)
}
