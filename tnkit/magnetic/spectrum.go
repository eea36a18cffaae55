package magnetic

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// solver is the space in which one snapshot after another is solved.
type solver struct {
	graph
	members    []member // for each node
	components []component
	entries    []linalg.Entry
	values     []float64
	hermitian  linalg.HermitianSolver
}

// Goodness of fit calls Fit for thousands of small networks.
var solvers = sync.Pool{New: func() any { return new(solver) }}

// member says where a node is in the Laplacian of its component.
type member struct {
	parent, component, row int32
	scale                  float64 // 1/√degree
}

// component is a connected part of the graph. The Laplacian has a block for each.
type component struct {
	nodes, pairs int
	end          int  // of its entries
	turns        bool // whether any pair has a phase
}

// flat reports whether the phases can be taken away without changing the
// spectrum, because there are none or no cycles. Then it starts with 0.
func (c component) flat() bool { return !c.turns || c.pairs < c.nodes }

// spectrum returns the smallest eigenvalues of snapshot t and the order of its
// Laplacian. The options have no defaults left to fill in.
func (s *solver) spectrum(ctx context.Context, net *temporal.Network, t int, opts Options) (values []float64, nodes int, err error) {
	if err := s.read(net, t, opts); err != nil {
		return nil, 0, err
	}
	if nodes = len(s.nodes); opts.AllNodes {
		nodes = net.Nodes()
	}
	ones, zeros := s.mergeLeaves(), nodes-len(s.nodes)
	s.findComponents(*opts.Charge)
	for _, c := range s.components {
		if c.flat() {
			zeros++
		}
	}
	values = make([]float64, min(opts.K, nodes))
	wanted := len(values) - zeros
	if wanted <= 0 {
		return values, nodes, nil
	}
	s.fillEntries(*opts.Charge)
	s.values = s.values[:0]
	for range min(ones, wanted) {
		s.values = append(s.values, 1)
	}
	for _, c := range s.components {
		if err := s.solve(ctx, c, wanted); err != nil {
			return nil, 0, err
		}
	}
	slices.Sort(s.values)
	copy(values[zeros:], s.values)
	return values, nodes, nil
}

// solve appends up to wanted eigenvalues of c to s.values, after the 0 of a flat
// component.
func (s *solver) solve(ctx context.Context, c component, wanted int) error {
	known := 0
	if c.flat() {
		known = 1
	}
	start, count := len(s.values), min(known+wanted, c.nodes)
	s.values = slices.Grow(s.values, count)[:start+count]
	found := s.values[start:]
	if err := s.hermitian.Largest(ctx, found, c.nodes, s.entries[c.end-c.pairs:c.end]); err != nil {
		return err
	}
	for i, value := range found {
		// The values 0, 1 and 2 come from the shape of a graph. Left with their
		// rounding errors, equal spectra would rank as different.
		if found[i] = min(max(1-value, 0), 2); math.Abs(value-math.Round(value)) < 1e-14 {
			found[i] = 1 - math.Round(value)
		}
	}
	s.values = slices.Delete(s.values, start, start+known)
	return nil
}

// findComponents fills s.members and s.components.
func (s *solver) findComponents(charge float64) {
	s.members, s.components = resize(s.members, len(s.nodes)), s.components[:0]
	members := s.members
	for i := range members {
		members[i].parent = int32(i)
	}
	root := func(i int32) int32 {
		for i = members[members[i].parent].parent; members[i].parent != i; { // two steps nearly always do
			members[i].parent = members[members[i].parent].parent
			i = members[i].parent
		}
		return i
	}
	for _, p := range s.pairs {
		a, b := root(p.u), root(p.v)
		low := min(a, b)
		members[a].parent, members[b].parent, members[p.u].parent, members[p.v].parent = low, low, low, low
	}
	for i, n := range s.nodes {
		if n.neighbours == 0 {
			continue
		}
		m := &members[i]
		if m.component = members[m.parent].component; m.parent == int32(i) { // parents come first
			m.component = int32(len(s.components))
			s.components = append(s.components, component{})
		}
		c := &s.components[m.component]
		m.row, m.scale = int32(c.nodes), 1/math.Sqrt(n.degree)
		c.nodes++
	}
	for _, p := range s.pairs {
		c := &s.components[members[p.u].component]
		c.pairs++
		c.turns = c.turns || p.turn*charge != 0
	}
}

// fillEntries lists the entries of I − L, component by component.
func (s *solver) fillEntries(charge float64) {
	s.entries = resize(s.entries, len(s.pairs))
	start := 0
	for i := range s.components {
		s.components[i].end = start
		start += s.components[i].pairs
	}
	oneWaySin, oneWayCos := math.Sincos(2 * math.Pi * charge)
	for _, p := range s.pairs {
		u, v := s.members[p.u], s.members[p.v]
		c, sin, cos := &s.components[u.component], oneWaySin, oneWayCos
		if c.flat() {
			sin, cos = 0, 1
		} else if p.turn != 1 {
			sin, cos = math.Sincos(2 * math.Pi * charge * p.turn)
		}
		size := p.weight * u.scale * v.scale
		s.entries[c.end] = linalg.Entry{Row: u.row, Column: v.row, Value: complex(size*cos, size*sin)}
		c.end++
	}
}
