package gram

import (
	"context"
	"errors"
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// ErrNoVariation is returned when there is nothing to decompose.
var ErrNoVariation = errors.New("no variation: the snapshots are all the same, so there is nothing to decompose")

var errLastOnly = errors.New("no variation before the last snapshot, so there is no step to learn a rule from")

var errRange = errors.New("the weights are too large or too small to be squared; give them in another unit")

// Shares of the largest eigenvalue, that is, squares of shares of the largest
// singular value.
const (
	// A Gram matrix has rounding errors of about 10⁻¹⁶ of its largest eigenvalue. So it gives
	// eigenvalues above trusted to ten digits, and those above usable to five.
	trusted, usable = 1e-6, 1e-11
	// gramFloor is the share below which a Gram matrix cannot tell an eigenvalue from zero.
	gramFloor = 1e-13
	// zero is the share below which an eigenvalue is a rounding error on any route.
	zero = 1e-22
)

// Sums of squared weights must lie between these, so that products with the counts
// and shares above neither overflow nor underflow.
const leastSquares, mostSquares = 1e-270, 1e290

// Request describes a matrix H and how much of its decomposition is wanted.
// Row t of H joins the rows t to t+Delays of Y.
type Request struct {
	Delays int
	// SkipLast leaves the last row of H out of the decomposition. It still gets scores.
	SkipLast bool
	// Centre takes the mean of the decomposed rows off every row.
	Centre bool
	// Count is how many directions to find at first.
	Count int
	// Keep, if not nil, is given some leading directions and returns how many are
	// wanted. As long as it wants all that it is given, more are found.
	Keep func(*Basis) int
	// Screen lets Keep decide on rough directions when H is large. That suits a Keep
	// that wants only singular values well above the noise, since the close values of
	// the noise take long to resolve.
	Screen bool
}

// Basis holds leading singular directions of H. None has a singular value that
// could be a rounding error.
type Basis struct {
	// Values are the squared singular values, descending.
	Values []float64
	// Scores has the coordinates of each row of H on the directions. It is nil
	// if there is none.
	Scores *Runs
	// Total is the sum of all squared singular values.
	Total float64
	// Complete reports that H has no further directions.
	Complete bool
	// Screened reports that the number of directions is decided on rough ones.
	Screened bool
	// Norms has the squared length of each decomposed row.
	Norms []float64
	// Free is the most directions that those rows could have, however wide they were.
	Free int
}

// Reaching returns how many directions hold the given share of the total. If these
// hold less and H has more, it is the fewest that could.
func (b *Basis) Reaching(share float64) int {
	const rounding = 1e-12 // a share that is reached exactly must not be missed by an error in the last digits
	sum := 0.0
	for k, value := range b.Values {
		if sum += value; share < 1 && sum >= share*b.Total*(1-rounding) {
			return k + 1
		}
	}
	if b.Complete {
		return len(b.Values)
	}
	further := max(0, share*b.Total-sum) / b.Values[len(b.Values)-1]
	return len(b.Values) + int(min(further, float64(b.Free)))
}

// Head returns the basis of the first k directions, or of all if there are fewer.
func (b *Basis) Head(k int) *Basis {
	if k >= len(b.Values) {
		return b
	}
	head := &Basis{Values: b.Values[:k:k], Total: b.Total, Screened: b.Screened, Norms: b.Norms, Free: b.Free}
	if k > 0 {
		head.Scores = b.Scores.Columns(0, k)
	}
	return head
}

// above returns how many values exceed floor.
func (b *Basis) above(floor float64) int {
	return sort.Search(len(b.Values), func(k int) bool { return b.Values[k] <= floor })
}

// embedding is the matrix H of a request.
type embedding struct {
	*Data
	Request
	all, used int // the rows of H, and those that are decomposed
	width     int
}

// Decompose returns the directions that the request keeps, or all if H has fewer.
// It needs at least one row to decompose.
func (d *Data) Decompose(ctx context.Context, req Request) (*Basis, error) {
	if d.periodic(1) {
		return nil, ErrNoVariation
	}
	e := embedding{Data: d, Request: req, all: d.rows - req.Delays, width: d.links * (req.Delays + 1)}
	e.used = e.all
	if req.SkipLast {
		e.used--
	}
	most, accurate, screened := min(e.used, e.width), false, false
	if req.Screen && e.large() && e.route(req.Count) != direct {
		b, sure, err := e.screen(ctx)
		if err != nil || sure && len(b.Values) == 0 {
			return b, err
		}
		if screened = sure; sure {
			req.Count, req.Keep = len(b.Values), nil
		}
	}
	if req.Keep == nil {
		e.Keep = func(*Basis) int { return req.Count }
	}
	for k := min(req.Count, most); ; {
		var b *Basis
		var scale float64
		var err error
		way := e.route(k)
		if accurate = accurate || way == direct; accurate {
			b, err = e.factorise(ctx, k)
		} else {
			b, scale, err = e.squared(ctx, way, k)
		}
		if err != nil {
			return nil, err
		}
		b.Complete, b.Screened = b.Complete || k == most, screened
		keep := 0
		if len(b.Values) > 0 {
			keep = e.Keep(b)
		}
		switch {
		case !accurate && e.doubtful(b, keep, k, scale):
			accurate = true
		case len(b.Values) == 0 && req.SkipLast:
			return nil, errLastOnly
		case len(b.Values) == 0:
			return nil, ErrNoVariation
		case req.Keep != nil && keep >= len(b.Values) && !b.Complete && k < most:
			k = min(e.nextCount(k, keep), most)
		default:
			return b.Head(keep), nil
		}
	}
}

// nextCount returns how many directions to find after k, when at least keep are wanted.
func (e embedding) nextCount(k, keep int) int {
	// The cost of an iteration rises steeply with the count, so it aims only a little above keep.
	const growth = 3
	next := max(growth*k, keep+keep/4)
	if e.route(next) != byProducts { // the other routes cost nearly the same for any count, so they grow faster
		next *= growth
	}
	return next
}

// distinct returns the decomposed rows of H that have a link, and then the others,
// which are all the same.
func (e embedding) distinct() (filled, empty []int) {
	run := 0
	for t := range e.used + e.Delays {
		if run++; !e.empty(t) {
			run = 0
		}
		if run > e.Delays {
			empty = append(empty, t-e.Delays)
		} else if t >= e.Delays {
			filled = append(filled, t-e.Delays)
		}
	}
	return filled, empty
}

// free returns the highest rank that the decomposed rows can have. All empty rows are
// equal and count as one, and centring takes one away.
func (e embedding) free() int {
	filled, empty := e.distinct()
	rows := len(filled) + min(len(empty), 1)
	if e.Centre {
		rows--
	}
	return rows
}

// floor returns the eigenvalue of H that rounding, of the weights themselves or
// in the arithmetic, can account for.
func (e embedding) floor(largest float64) (float64, error) {
	const epsilon = 0x1p-52
	raw := floats.Sum(e.Norms()) + float64(e.rows)*e.MeanNorm()
	if !(raw < mostSquares) || raw < leastSquares && floats.Norm(e.average, math.Inf(1)) > 0 {
		return 0, errRange
	}
	return max(zero*largest, 4*epsilon*epsilon*raw*float64(e.Delays+1)), nil
}

// doubtful reports whether the decomposition must be repeated without squaring: if a
// wanted eigenvalue is too small to be accurate, or if fewer than k were found and the
// data hold more. Rounding errors are relative to scale.
func (e embedding) doubtful(b *Basis, keep, k int, scale float64) bool {
	found := len(b.Values)
	if found == 0 {
		return true
	}
	least := trusted
	if !e.affordable(min(e.rows, e.links)) {
		least = usable
	}
	if b.above(least*scale) < min(keep, found) {
		return true
	}
	return found < min(k, b.Free, e.width) && keep >= found && e.hasMore(b)
}

// FirstCount returns the Count with which to start when Keep decides: every
// direction if that costs little, and otherwise a few.
func FirstCount(snapshots int) int {
	// A full decomposition of shortRecord snapshots takes some tens of milliseconds.
	const shortRecord, few = 400, 24
	if snapshots <= shortRecord {
		return snapshots
	}
	return few
}
