package local

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/tnkit/local/internal/sparse"
	"github.com/tnkit/tnkit/tnkit/local/internal/stream"
)

// Unit holds the parameters of one nonlinear unit of a [Coupled] system.
type Unit struct{ Alpha, Beta, Gamma float64 }

// Coupled is the network of nonlinear units of Example 3.13. Unit i has the
// state (x, y), which the paper calls x_{i,1} and x_{i,2}, and steps to
//
//	x' = α x + β (y³ − y) + ε Σ S_ij x_j,    y' = γ y.
//
// The whole state lists x and y for each unit in turn.
type Coupled struct {
	units    []Unit
	epsilon  float64
	coupling *System
}

// NewCoupled couples the units through the matrix S with strength epsilon.
func NewCoupled(units []Unit, coupling *System, epsilon float64) (*Coupled, error) {
	if coupling == nil || coupling.Len() != len(units) {
		return nil, fmt.Errorf("%d units need a coupling matrix of %[1]d × %[1]d", len(units))
	}
	return &Coupled{append([]Unit(nil), units...), epsilon, coupling}, nil
}

// RandomCoupled returns the paper's four units and coupling, with ε = 0.1, α and
// γ drawn from [−1, 0] and β from [1, 2].
func RandomCoupled(seed uint64) *Coupled {
	random := rng.New(seed, stream.Parameter)
	units := make([]Unit, 4)
	for i := range units {
		units[i] = Unit{-random.Float64(), 1 + random.Float64(), -random.Float64()}
	}
	coupling := &System{a: &sparse.Matrix{
		Start:  []int{0, 1, 3, 4, 5},
		Column: []int32{1, 2, 3, 3, 0},
		Value:  []float64{1, 1, 1, 1, 1},
	}}
	return &Coupled{units, 0.1, coupling}
}

// Coupling returns S.
func (c *Coupled) Coupling() *System { return c.coupling }

// Dimension returns the length of a state: twice the number of units.
func (c *Coupled) Dimension() int { return 2 * len(c.units) }

// Step returns the next state, or nil for a state of the wrong length. Pass it
// to [Iterate] or [Lift].
func (c *Coupled) Step(state []float64) []float64 {
	if len(state) != c.Dimension() {
		return nil
	}
	next := make([]float64, len(state))
	c.coupling.DoNonZero(func(i, j int, s float64) { next[2*i] += s * state[2*j] })
	floats.Scale(c.epsilon, next)
	for i, unit := range c.units {
		x, y := state[2*i], state[2*i+1]
		next[2*i] += unit.Alpha*x + unit.Beta*(y*y*y-y)
		next[2*i+1] = unit.Gamma * y
	}
	return next
}

// Dictionary returns x, y and y³ of each unit in turn, in which the system is
// linear. They carry the paper's names: x1,1, x1,2, x1,3, x2,1, …
func (c *Coupled) Dictionary() Dictionary {
	var d Dictionary
	for i := range c.units {
		name := func(k int) string { return fmt.Sprintf("x%d,%d", i+1, k) }
		d = append(d,
			Observable{name(1), func(s []float64) float64 { return s[2*i] }},
			Observable{name(2), func(s []float64) float64 { return s[2*i+1] }},
			Observable{name(3), func(s []float64) float64 { y := s[2*i+1]; return y * y * y }})
	}
	return d
}
