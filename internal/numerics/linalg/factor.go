package linalg

import (
	"context"
	"math/cmplx"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/buckets"
	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// factor is the decomposition pole·I − A = L·D·Lᴴ of a sparse Hermitian matrix A, for
// one pole after another. L has ones on its diagonal.
//
// It is found by the multifrontal method of Duff and Reid: each step of the ordering is
// carried out on a dense [front], and passes what it changes in later rows to its parent.
type factor struct {
	*ordering // with below holding places in order, ascending
	n         int
	entries   []Entry       // in the lower triangle, numbered by their places in order
	ofStep    buckets.Index // the entries in the columns of each step
	postorder []int32       // the steps, each straight after those below it in the tree
	children  []int32       // how many each step has

	// The row operations that multiply by L⁻¹, and then by (D·Lᴴ)⁻¹.
	forward, backward simd.Sparse

	front   front
	place   []int32      // of each row in the front
	pending []int32      // the steps whose parents have yet to come
	changes []complex128 // the lower triangles that those steps pass on, end to end
}

// factorBytes is the memory for each entry of L: twice in the row operations, and
// about a quarter as much for the pattern and the fronts.
const factorBytes = 2*20 + 10

// factorCycles estimates the processor cycles of finding a factor of the given size.
func factorCycles(size, updates float64) float64 { return 60*size + updates/2 }

// solveCycles estimates those of solving for a strip with it.
func solveCycles(n int, size float64) float64 { return 40*float64(n) + 8*size }

// cycles estimates those of finding f and of so many solves.
func (f *factor) cycles(solves int) float64 {
	return factorCycles(f.size, f.updates) + float64(solves)*solveCycles(f.n, f.size)
}

// newFactor takes the ordering over.
func newFactor(o *ordering, entries []Entry) *factor {
	n, steps := len(o.order), len(o.steps)-1
	f := &factor{ordering: o, n: n, entries: make([]Entry, len(entries)), place: make([]int32, n)}
	place, stepAt := make([]int32, n), make([]int32, n)
	for step := range steps {
		for k := o.steps[step].order; k < o.steps[step+1].order; k++ {
			place[o.order[k]], stepAt[k] = int32(k), int32(step)
		}
	}
	for k, e := range entries {
		if e.Row, e.Column = place[e.Row], place[e.Column]; e.Row < e.Column {
			e = Entry{e.Column, e.Row, cmplx.Conj(e.Value)}
		}
		f.entries[k] = e
	}
	f.ofStep = buckets.New(steps, len(entries), func(k int) int32 { return stepAt[f.entries[k].Column] })
	for k, i := range o.below {
		o.below[k] = place[i]
	}
	// The parent of a step is the first that it changes. The roots hang from one more step.
	parent := make([]int32, steps)
	for step := range int32(steps) {
		rows := o.rowsBelow(step)
		slices.Sort(rows)
		if parent[step] = int32(steps); len(rows) > 0 {
			parent[step] = stepAt[rows[0]]
		}
	}
	f.postorder, f.children = postorder(parent)
	return f
}

// postorder lists the nodes of a tree so that each comes straight after its descendants, and
// counts their children. A parent has a higher number, and the root is the unlisted len(parent).
func postorder(parent []int32) (order, children []int32) {
	n := len(parent)
	order, children = make([]int32, n), make([]int32, n+1)
	descendants, end := make([]int32, n+1), make([]int32, n+1) // end is that of the room for them
	for i, up := range parent {
		descendants[up] += descendants[i] + 1
		children[up]++
	}
	end[n] = int32(n)
	for i, up := range slices.Backward(parent) {
		end[i] = end[up] - 1
		order[end[i]] = int32(i)
		end[up] -= descendants[i] + 1
	}
	return order, children
}

// at computes the factor for a pole, without pivoting. It returns the number of
// eigenvalues of A above the pole, which by Sylvester's law of inertia is that of the
// negative entries of D. It stops once there are more than most.
func (f *factor) at(ctx context.Context, pole float64, most int) (above int) {
	f.forward.Reset(f.n, f.n+len(f.below), int(f.size))
	f.backward.Reset(f.n, f.n, f.n+int(f.size))
	f.pending, f.changes = f.pending[:0], f.changes[:0]
	var rows []int32 // of the front, as the matrix numbers them
	for k, step := range f.postorder {
		rows = f.assemble(step, pole, rows[:0])
		pivots := len(rows) - len(f.rowsBelow(step))
		above += f.front.eliminate(pivots)
		if above > most || (k%1024 == 0 || pivots > panel) && ctx.Err() != nil {
			return most + 1
		}
		f.record(rows, pivots)
		for i := pivots; i < len(rows); i++ {
			f.changes = append(f.changes, f.front.row(i)[pivots:]...)
		}
		f.pending = append(f.pending, step)
	}
	f.backward.Reverse()
	return above
}

// assemble fills the front of a step from the matrix and from its children's changes,
// and appends its rows.
func (f *factor) assemble(step int32, pole float64, rows []int32) []int32 {
	first, end := f.steps[step].order, f.steps[step+1].order
	f.front.reset(end - first + len(f.rowsBelow(step)))
	for k := first; k < end; k++ {
		f.front.row(len(rows))[len(rows)] = complex(pole, 0)
		f.place[k], rows = int32(len(rows)), append(rows, f.order[k])
	}
	for _, k := range f.rowsBelow(step) {
		f.place[k], rows = int32(len(rows)), append(rows, f.order[k])
	}
	for _, k := range f.ofStep.Of(step) {
		e := f.entries[k]
		f.front.row(int(f.place[e.Row]))[f.place[e.Column]] -= e.Value
	}
	for range f.children[step] {
		changed := f.rowsBelow(f.pending[len(f.pending)-1])
		start := len(f.changes) - len(changed)*(len(changed)+1)/2
		changes := f.changes[start:]
		for i, k := range changed {
			row := f.front.row(int(f.place[k]))
			for j, change := range changes[:i+1] {
				row[f.place[changed[j]]] += change
			}
			changes = changes[i+1:]
		}
		f.pending, f.changes = f.pending[:len(f.pending)-1], f.changes[:start]
	}
	return rows
}

// record turns the first columns of the front into row operations. The backward ones
// are listed in reverse.
func (f *factor) record(rows []int32, pivots int) {
	for i := 1; i < len(rows); i++ {
		left := f.front.row(i)[:min(i, pivots)]
		first := f.forward.Row(rows[i], len(left))
		for k, value := range left {
			f.forward.Set(first+k, rows[k], value)
		}
	}
	for k := range pivots {
		first := f.backward.Row(rows[k], len(rows)-k) - k
		f.backward.Set(first+k, rows[k], complex(-1/real(f.front.row(k)[k]), 0))
		for i := k + 1; i < len(rows); i++ {
			f.backward.Set(first+i, rows[i], cmplx.Conj(f.front.row(i)[k]))
		}
	}
}

// solve multiplies a strip by (pole·I − A)⁻¹, in place.
func (f *factor) solve(x []float64) {
	f.forward.Apply(x, x, -1, 1, 0)
	f.backward.Apply(x, x, -1, 0, 0)
}
