package generators

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// LifeOptions configures [Life]. The defaults are those of Figure 3.
type LifeOptions struct {
	Nodes     int      // the side of the grid, 50
	Snapshots int      // 300, the start included
	Border    bool     // cells beyond the edge are dead; otherwise the grid is a torus
	Density   *float64 // the probability that a cell of the random start lives, 0.5
	// Pattern replaces the random start and is placed in the middle of the grid.
	// Its rows have O for a live cell and a dot for a dead one.
	Pattern []string
	Seed    uint64
}

// Life plays Conway's Game of Life and reads each grid as an adjacency matrix:
// the cell in row i and column j is the link from i to j.
func Life(opts LifeOptions) (*temporal.Network, error) {
	n := cmp.Or(opts.Nodes, 50)
	p := pairs{nodes: n, snapshots: cmp.Or(opts.Snapshots, 300), loops: true}
	if err := p.checkBinary(); err != nil {
		return nil, err
	}
	// The grids hold the cells inside a frame one cell wide.
	now, next := snap.NewBits(n+2, n+2), snap.NewBits(n+2, n+2)
	if err := opts.start(n, func(i, j int) { toggle(now.Words(i+1), j+1) }); err != nil {
		return nil, err
	}
	return p.binary(func(b *snap.Bits, t int) {
		if !opts.Border {
			for i := 1; i <= n; i++ {
				copyBits(now.Words(i), 0, now.Words(i), n, 1)
				copyBits(now.Words(i), n+1, now.Words(i), 1, 1)
			}
			copy(now.Words(0), now.Words(n))
			copy(now.Words(n+1), now.Words(1))
		}
		after := make([]uint64, len(now.Words(0)))
		for i := 1; i <= n; i++ {
			copyBits(b.Words(t), (i-1)*n, now.Words(i), 1, n)
			lifeRule(after, now.Words(i-1), now.Words(i), now.Words(i+1))
			copyBits(next.Words(i), 1, after, 1, n)
		}
		now, next = next, now
	})
}

// lifeRule finds the next state of a row, 64 cells at a time.
func lifeRule(after, above, row, below []uint64) {
	for w := range row {
		var ones, twos, many uint64 // the count of neighbours in binary, and whether it passed 3
		count := func(neighbours uint64) {
			carry := ones & neighbours
			ones, twos, many = ones^neighbours, twos^carry, many|twos&carry
		}
		for _, cells := range [...][]uint64{above, row, below} {
			left, right := cells[w]<<1, cells[w]>>1
			if w > 0 {
				left |= cells[w-1] >> 63
			}
			if w+1 < len(cells) {
				right |= cells[w+1] << 63
			}
			count(left)
			count(right)
		}
		count(above[w])
		count(below[w])
		after[w] = twos &^ many & (ones | row[w])
	}
}

// start calls live for each cell that lives at the start.
func (o LifeOptions) start(n int, live func(i, j int)) error {
	if len(o.Pattern) == 0 {
		density, err := probability("Density", o.Density, 0.5)
		for k := range rng.Successes(rng.New(o.Seed, 0), n*n, density) {
			live(k/n, k%n)
		}
		return err
	}
	if o.Density != nil {
		return errors.New("give a Pattern or a Density for the start, not both")
	}
	height, width := len(o.Pattern), 0
	for _, row := range o.Pattern {
		width = max(width, len(row))
	}
	if height > n || width > n {
		return fmt.Errorf("a pattern of %d × %d cells does not fit a grid of %d × %d", height, width, n, n)
	}
	for i, row := range o.Pattern {
		for j, cell := range row {
			switch cell {
			case 'O', 'o':
				live((n-height)/2+i, (n-width)/2+j)
			case '.', ' ':
			default:
				return fmt.Errorf("row %d of the pattern holds %q; write O for a live cell and a dot for a dead one",
					i+1, cell)
			}
		}
	}
	return nil
}
