// Package gram is the inner-product layer under POD and DMD.
//
// It sees a network as a matrix Y with a row per snapshot and a column per
// link, centred on the time mean if asked. The column of an undirected link is
// scaled by √2, so that inner products are those of whole adjacency matrices.
// Y is never built: each storage layout has its own products.
//
// [Data.Decompose] finds the leading singular directions of Y or of its delay
// embedding. It works on the Gram matrix of the snapshots, on that of the links
// or on products with Y alone, whichever costs least, and turns to orthogonal
// factorisations when squaring would lose a singular value that is wanted.
package gram

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// layout holds the products with Y that depend on how snapshots are stored.
type layout interface {
	// combine returns Yᵀ·c, and apply returns Y·b.
	combine(c *mat.Dense) *mat.Dense
	apply(b *mat.Dense) *mat.Dense
	// gram returns Y·Yᵀ, and covariance Yᵀ·Y over the first rows of Y.
	gram(ctx context.Context) (*mat.Dense, error)
	covariance(ctx context.Context, rows int) (*mat.Dense, error)
	// columns returns the columns lo to hi of Y.
	columns(lo, hi int) mat.Matrix
	// norms returns the squared length of each row of Y.
	norms() []float64
	// energies returns the squared length of each column of Y.
	energies() []float64
	costs() costs
}

// costs are rough times in nanoseconds, by which a route is chosen.
type costs struct {
	gram, covariance float64
	product          float64 // of Y or Yᵀ with one vector of a block
	// cancelled is the energy that centring removes after the products are
	// rounded. Their rounding errors are relative to it.
	cancelled float64
}

// shape is what every layout knows of Y.
type shape struct {
	rows, links int
	mean        []float64 // nil if Y is not centred
	scale       []float64 // nil if every link counts once
}

func (s *shape) scaleOf(j int) float64 {
	if s.scale == nil {
		return 1
	}
	return s.scale[j]
}

// meanOf returns what centring takes off link j.
func (s *shape) meanOf(j int) float64 {
	if s.mean == nil {
		return 0
	}
	return s.mean[j]
}

// Data is the matrix Y of one network. Decompose keeps what later calls can use
// again, so it must not run beside any other method.
type Data struct {
	shape
	layout  layout
	storage snap.Matrix
	average []float64
	// runs has the products with one row of Y for each run of empty snapshots, and one for
	// each other snapshot. It is the layout itself unless most snapshots repeat an empty one.
	runs interface {
		combine(c *mat.Dense) *mat.Dense
		apply(b *mat.Dense) *mat.Dense
	}
	ends []int // of those runs

	gram   *mat.Dense // Y·Yᵀ, once a route has needed it
	factor *mat.Dense // Y in an orthonormal basis of its rows, likewise
	norm   []float64
	forced route // for tests
}

// link is a pair of node numbers.
type link = struct{ From, To int32 }

// Network is what this package needs of a temporal network with links of type L.
type Network[L ~link] interface {
	snap.Holder
	Links() []L
	Directed() bool
}

// New returns the matrix of the first rows snapshots of a network that has links.
func New[L ~link](net Network[L], rows int, centred bool) (*Data, error) {
	links := net.Links()
	if len(links) == 0 {
		return nil, ErrNoVariation
	}
	var scale []float64
	if !net.Directed() {
		scale = make([]float64, len(links))
		for j, l := range links {
			scale[j] = math.Sqrt2
			if ends := link(l); ends.From == ends.To {
				scale[j] = 1
			}
		}
	}
	return newData(snap.Of(net), shape{rows: rows, links: len(links), scale: scale}, centred), nil
}

// Of returns m as the matrix Y, with no centring and every link counted once.
func Of(m snap.Matrix) *Data {
	rows, links := m.Dims()
	return newData(m, shape{rows: rows, links: links}, false)
}

func newData(storage snap.Matrix, sh shape, centred bool) *Data {
	d, rows := &Data{shape: sh, storage: storage}, sh.rows
	withMean := func(mean []float64) shape {
		d.average = mean
		if centred {
			d.mean = mean
		}
		return d.shape
	}
	switch s := d.storage.(type) {
	case *snap.Dense:
		d.layout = dense{withMean(denseMean(s, rows)), mat.NewDense(rows, d.links, s.Data[:rows*d.links])}
	case *snap.Bits:
		byLink := transposed(s, rows)
		d.layout = bitSets{withMean(bitMean(byLink)), s, byLink}
	case *snap.Sparse:
		byTime, byLink := sparseLists(s, rows)
		layout := newSparse(withMean(sparseMean(byLink, rows)), byTime, byLink)
		d.layout = layout
		// Runs save time and memory only if they are far fewer than the snapshots.
		if ends := runEnds(rows, func(t int) bool { return s.Start[t-1] == s.Start[t+1] }); len(ends) < rows/2 {
			d.runs, d.ends = layout.squeezed(ends), ends
			return d
		}
	}
	d.runs, d.ends = d.layout, singleRows(rows)
	return d
}

// Dims returns the numbers of snapshots and of links.
func (d *Data) Dims() (snapshots, links int) { return d.rows, d.links }

// Mean returns each link's mean weight, whether or not Y is centred. The slice
// must not be changed.
func (d *Data) Mean() []float64 { return d.average }

// Multiplicity returns how many entries of the adjacency matrix link j fills.
func (d *Data) Multiplicity(j int) float64 {
	if d.scale == nil || d.scale[j] == 1 {
		return 1
	}
	return 2
}

// Combine returns sums of snapshots as link weights: column k of the result is
// Σₜ c[t][k]·(snapshot t, less the mean if Y is centred).
func (d *Data) Combine(c *Runs) *mat.Dense {
	sums := d.runs.combine(c.sumsOver(d.ends))
	for j, s := range d.scale {
		floats.Scale(1/s, sums.RawRowView(j))
	}
	return sums
}

// Products returns the inner products of the sums that Combine would give: with
// each snapshot, Y·Yᵀ·c, and with each other, cᵀ·Y·Yᵀ·c.
func (d *Data) Products(c *Runs) (snapshots *Runs, mutual *mat.Dense) {
	if d.factor != nil {
		sums := linalg.Mul(d.factor.T(), c.Dense())
		return EveryRow(linalg.Mul(d.factor, sums)), linalg.Mul(sums.T(), sums)
	}
	snapshots = d.square(c)
	return snapshots, c.Inner(snapshots)
}

// Gram returns Y·Yᵀ, which must not be changed.
func (d *Data) Gram(ctx context.Context) (g *mat.Dense, err error) {
	if d.gram == nil {
		if g, err = d.layout.gram(ctx); err != nil {
			return nil, err
		}
		d.gram = g
	}
	return d.gram, nil
}

// square returns Y·Yᵀ·c.
func (d *Data) square(c *Runs) *Runs {
	if d.gram != nil {
		return EveryRow(linalg.Mul(d.gram, c.Dense()))
	}
	_, k := c.Dims()
	sums := c.sumsOver(d.ends)
	if k <= d.Batch() {
		return &Runs{d.runs.apply(d.runs.combine(sums)), d.ends}
	}
	out := mat.NewDense(len(d.ends), k, nil)
	for lo := 0; lo < k; lo += d.Batch() {
		hi := min(lo+d.Batch(), k)
		Columns(out, lo, hi).Copy(d.runs.apply(d.runs.combine(Columns(sums, lo, hi))))
	}
	return &Runs{out, d.ends}
}

// Batch returns how many vectors of link weights to hold at a time.
func (d *Data) Batch() int {
	// A batch has about batchWeights numbers, or 128 MB. Products are slow with fewer
	// vectors than fewest, and no faster with more than most.
	const batchWeights, fewest, most = 1 << 24, 4, 256
	return min(max(batchWeights/d.links, fewest), most)
}

// Norms returns the squared length of each row of Y. The slice must not be changed.
func (d *Data) Norms() []float64 {
	switch {
	case d.norm != nil:
	case d.gram != nil:
		d.norm = make([]float64, d.rows)
		for t := range d.norm {
			d.norm[t] = d.gram.At(t, t)
		}
	default:
		d.norm = d.layout.norms()
	}
	return d.norm
}

// LinkEnergies returns the squared length of each column of Y.
func (d *Data) LinkEnergies() []float64 { return d.layout.energies() }

// MeanNorm returns the squared length of the mean snapshot.
func (d *Data) MeanNorm() float64 {
	sum := 0.0
	for j, w := range d.average {
		sum += d.Multiplicity(j) * w * w
	}
	return sum
}

// empty reports whether snapshot t has no link.
func (d *Data) empty(t int) bool {
	if s, ok := d.storage.(*snap.Dense); ok {
		return !slices.ContainsFunc(s.Values(t), func(w float64) bool { return w != 0 })
	}
	return d.storage.Count(t) == 0
}

// Row returns the links of snapshot t and their weights, as stored.
func (d *Data) Row(t int, buf *snap.Buffer) ([]int32, []float64) { return d.storage.Row(t, buf) }

// periodic reports whether each snapshot is the same as the one a period before.
func (d *Data) periodic(period int) bool {
	var before, buf snap.Buffer
	for t := period; t < d.rows; t++ {
		links, weights := d.Row(t-period, &before)
		if index, weight := d.Row(t, &buf); !slices.Equal(index, links) || !slices.Equal(weight, weights) {
			return false
		}
	}
	return true
}

// Repeats reports whether the snapshots have an exact period.
func (d *Data) Repeats() bool {
	for period := 1; period < d.rows; period++ {
		if d.periodic(period) {
			return true
		}
	}
	return false
}

// Release frees what Decompose kept.
func (d *Data) Release() { d.gram, d.factor = nil, nil }

// Tie is the relative difference within which two entries of a mode count as
// equally large, so that rounding does not decide which fixes its sign.
const Tie = 1e-7
