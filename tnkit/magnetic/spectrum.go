package magnetic

import (
	"context"
	"math"
	"math/cmplx"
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

// solvers are reused, because goodness of fit calls Fit for thousands of small networks.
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

// spectrum is the part of a [Result] that belongs to one snapshot.
type spectrum struct {
	values       []float64
	zeros, nodes int
}

// spectrum solves snapshot t. The options have no defaults left to fill in.
func (s *solver) spectrum(ctx context.Context, net *temporal.Network, t int, opts Options) (spectrum, error) {
	if err := s.read(net, t, opts); err != nil {
		return spectrum{}, err
	}
	day := spectrum{nodes: len(s.nodes)}
	if opts.AllNodes {
		day.nodes, day.zeros = net.Nodes(), net.Nodes()-len(s.nodes)
	}
	s.hermitian.Tolerance = max(opts.Tolerance, linalg.LeastTolerance)
	wanted := min(opts.K, len(s.nodes))
	s.values = s.values[:0]
	for range min(s.mergeLeaves(), wanted) {
		s.values = append(s.values, 1)
	}
	s.findComponents(*opts.Charge)
	s.fillEntries(*opts.Charge)
	for _, c := range s.components {
		hasZero, err := s.solve(ctx, c, wanted)
		if err != nil {
			return spectrum{}, err
		}
		if hasZero {
			day.zeros++
		}
	}
	slices.Sort(s.values)
	shown := 0
	if opts.KeepZeros {
		shown = min(day.zeros, opts.K)
	}
	day.values = make([]float64, min(opts.K, shown+len(s.values)))
	copy(day.values[shown:], s.values)
	return day, nil
}

const (
	// roundingError is the error of the direct solver, and of a quotient of weights.
	roundingError = 1e-14
	// An eigenvalue of more than nearZero times the solver's tolerance is not 0.
	nearZero = 100
)

// solve appends to s.values the smallest eigenvalues of c that are not zero, at
// least as many as are wanted if it has them. A connected graph has at most one
// eigenvalue 0, and solve reports whether c has it.
func (s *solver) solve(ctx context.Context, c component, wanted int) (hasZero bool, err error) {
	if c.nodes == 2 && c.pairs == 1 { // most pieces of a sparse snapshot are one pair or a star
		s.values = append(s.values, 2)
		return true, nil
	}
	start, count := len(s.values), min(wanted+1, c.nodes)
	s.values = slices.Grow(s.values, count)[:start+count]
	found, entries := s.values[start:], s.entries[c.end-c.pairs:c.end]
	if err := s.hermitian.Largest(ctx, found, c.nodes, entries); err != nil {
		return false, err
	}
	for i, value := range found {
		// The values 1 and 2 come from the shape of a graph. Left with their
		// rounding errors, equal spectra would rank as different.
		if whole := math.Round(value); whole < 1 && math.Abs(value-whole) < roundingError {
			value = whole
		}
		found[i] = min(max(1-value, 0), 2)
	}
	hasZero = c.flat() || found[0] < nearZero*s.hermitian.Tolerance && phasesCancel(c.nodes, entries)
	if hasZero {
		s.values = slices.Delete(s.values, start, start+1)
	}
	return hasZero, nil
}

// phasesCancel reports whether the phases of a connected graph add up to whole
// turns around every cycle, which is when its Laplacian has the eigenvalue 0. The
// size of an eigenvalue cannot tell: a long cycle has very small ones.
//
// It gives each node a phase along a spanning tree, which a union-find builds, and
// compares every other entry with the phases of its ends.
func phasesCancel(nodes int, entries []linalg.Entry) bool {
	// In radians, this is above the rounding error along a path of a million links.
	const tolerance = 1e-9
	parent, phase := make([]int32, nodes), make([]float64, nodes) // the phase is relative to the parent's
	for i := range parent {
		parent[i] = int32(i)
	}
	root := func(i int32) (_ int32, fromRoot float64) {
		for ; parent[i] != i; i = parent[i] {
			up := parent[i]
			parent[i], phase[i] = parent[up], math.Remainder(phase[i]+phase[up], 2*math.Pi)
			fromRoot = math.Remainder(fromRoot+phase[i], 2*math.Pi)
		}
		return i, fromRoot
	}
	for _, e := range entries {
		a, rowPhase := root(e.Row)
		b, columnPhase := root(e.Column)
		mismatch := math.Remainder(cmplx.Phase(e.Value)-rowPhase+columnPhase, 2*math.Pi)
		if a != b {
			parent[a], phase[a] = b, mismatch
		} else if math.Abs(mismatch) > tolerance {
			return false
		}
	}
	return true
}

// findComponents fills s.members and s.components.
func (s *solver) findComponents(charge float64) {
	s.members, s.components = resize(s.members, len(s.nodes)), s.components[:0]
	members := s.members
	for i := range members {
		members[i].parent = int32(i)
	}
	root := func(i int32) int32 {
		// The root is nearly always within two steps, and taking them without a test is quicker.
		for i = members[members[i].parent].parent; members[i].parent != i; {
			members[i].parent = members[members[i].parent].parent
			i = members[i].parent
		}
		return i
	}
	for _, p := range s.pairs {
		a, b := root(p.u), root(p.v)
		low := min(a, b)
		members[a].parent, members[b].parent = low, low
		members[p.u].parent, members[p.v].parent = low, low
	}
	for i, n := range s.nodes {
		if n.neighbours == 0 {
			continue
		}
		m := &members[i]
		m.component = members[m.parent].component // a parent has a lower number, so it has been labelled
		if m.parent == int32(i) {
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
