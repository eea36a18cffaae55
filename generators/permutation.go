package generators

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// PermutationOptions configures [Permutation]. The defaults are those of Figure 4.
type PermutationOptions struct {
	Nodes     int // 10, or the sum of Cycles
	Snapshots int // 50
	// Cycles are the lengths of the cycles of P. Without them, P is drawn from
	// all permutations.
	Cycles []int
	Seed   uint64
}

// Permutation returns A(t + 1) = P A(t) from a random matrix of zeros and ones.
// P moves the rows alone; it does not relabel the nodes.
func Permutation(opts PermutationOptions) (*temporal.Network, error) {
	p, source, err := opts.draw()
	if err != nil {
		return nil, err
	}
	n := p.nodes
	return p.binary(func(b *snap.Bits, t int) {
		if t == 0 {
			randomGraph(rng.New(opts.Seed, 1), b, t, 0.5)
			return
		}
		before, words := b.Words(t-1), b.Words(t)
		for i, from := range source {
			copyBits(words, i*n, before, from*n, n)
		}
	})
}

// Operator returns P and its eigenvalues: for each cycle, the roots of unity of
// that order.
func (o PermutationOptions) Operator() (p *mat.Dense, eigenvalues []complex128, err error) {
	shape, source, err := o.draw()
	if err == nil {
		const entryBytes = 8 // P has an entry for each pair of nodes
		err = shape.check(entryBytes, 0)
	}
	if err != nil {
		return nil, nil, err
	}
	p, seen := mat.NewDense(len(source), len(source), nil), make([]bool, len(source))
	for i, from := range source {
		p.Set(i, from, 1)
		length := 0
		for k := i; !seen[k]; k = source[k] {
			seen[k], length = true, length+1
		}
		for k := range length {
			eigenvalues = append(eigenvalues, cmplx.Rect(1, 2*math.Pi*float64(k)/float64(length)))
		}
	}
	return p, eigenvalues, nil
}

// draw returns, for each row, the row that it takes the place of.
func (o PermutationOptions) draw() (p pairs, source []int, err error) {
	total := 0
	for _, length := range o.Cycles {
		if length < 1 || length > temporal.MaxNodes {
			return p, nil, fmt.Errorf("a cycle needs 1 to %d nodes, not %d", temporal.MaxNodes, length)
		}
		total += length
	}
	p = pairs{nodes: cmp.Or(o.Nodes, total, 10), snapshots: cmp.Or(o.Snapshots, 50), loops: true}
	if total > 0 && total != p.nodes {
		return p, nil, fmt.Errorf("the cycles hold %d nodes, not %d", total, p.nodes)
	}
	if err := p.checkBinary(); err != nil {
		return p, nil, err
	}
	order := rng.New(o.Seed, 0).Perm(p.nodes)
	if total == 0 {
		return p, order, nil
	}
	source = make([]int, p.nodes)
	for _, length := range o.Cycles {
		for k, row := range order[:length] {
			source[row] = order[(k+1)%length]
		}
		order = order[length:]
	}
	return p, source, nil
}
