package generators

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tnkit/tnkit/internal/rng"
	"github.com/tnkit/tnkit/internal/snap"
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
	now, next := newGrid(n), newGrid(n)
	if err := opts.start(now); err != nil {
		return nil, err
	}
	return p.binary(func(b *snap.Bits, t int) {
		words := b.Words(t)
		if !opts.Border {
			now.wrap()
		}
		for i := range n {
			above, row, below, after := now[i], now[i+1], now[i+2], next[i+1]
			left, middle := above[0]+row[0]+below[0], above[1]+row[1]+below[1]
			for j := 1; j <= n; j++ {
				right, k := above[j+1]+row[j+1]+below[j+1], i*n+j-1
				words[k>>6] |= uint64(row[j]) << (k & 63)
				// A cell lives on if its 3 × 3 block holds three, or four with itself.
				after[j] = (1<<3 | row[j]<<4) >> (left + middle + right) & 1
				left, middle = middle, right
			}
		}
		now, next = next, now
	})
}

// grid holds the cells inside a frame one cell wide.
type grid [][]uint8

func newGrid(n int) grid {
	g := make(grid, n+2)
	for i := range g {
		g[i] = make([]uint8, n+2)
	}
	return g
}

// wrap copies each edge into the frame at the opposite side.
func (g grid) wrap() {
	n := len(g) - 2
	copy(g[0], g[n])
	copy(g[n+1], g[1])
	for _, row := range g {
		row[0], row[n+1] = row[n], row[1]
	}
}

func (o LifeOptions) start(g grid) error {
	n := len(g) - 2
	if len(o.Pattern) == 0 {
		density, err := probability("Density", o.Density, 0.5)
		for k := range rng.Successes(rng.New(o.Seed, 0), n*n, density) {
			g[1+k/n][1+k%n] = 1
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
				g[1+(n-height)/2+i][1+(n-width)/2+j] = 1
			case '.', ' ':
			default:
				return fmt.Errorf("row %d of the pattern holds %q; write O for a live cell and a dot for a dead one", i+1, cell)
			}
		}
	}
	return nil
}
