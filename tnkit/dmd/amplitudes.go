package dmd

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// negligible is the power of an eigenvalue from which later powers count as zero,
// which keeps the arithmetic clear of slow subnormal numbers.
const negligible = 1e-100

// A product is sign times a column of the shapes times a column of the powers.
type product struct {
	sign         float64
	shape, power int
}

// products spells out, for each real unknown, what it multiplies. The term of a
// pair is Re((x + iy)·φ·λᵗ), with the unknowns x and y.
func (r *Result) products() (unknowns [][]product) {
	for _, mode := range r.Modes {
		re, im := mode.column, mode.column+1
		if mode.width() == 1 {
			unknowns = append(unknowns, []product{{1, re, re}})
		} else {
			x, y := []product{{1, re, re}, {-1, im, im}}, []product{{-1, re, im}, {-1, im, re}}
			unknowns = append(unknowns, x, y)
		}
	}
	return unknowns
}

// trend reports whether a mode stands for a steady drift: an affine rule with
// λ = 1 adds the same at every step.
func (r *Result) trend(mode Mode) bool {
	return r.Options.Centering == Affine && mode.width() == 1 && math.Abs(real(mode.Eigenvalue)-1) < unitTolerance
}

// powers returns λᵗ in real form, scaled so that none overflows, and each
// mode's magnitude at t = 0. An affine fit has a free constant, so its powers
// lose their mean as the snapshots have.
func (r *Result) powers() (powers *mat.Dense, start []float64) {
	m, rank := r.shapes.Dims()
	powers, start = mat.NewDense(m, rank, nil), make([]float64, len(r.Modes))
	for i, mode := range r.Modes {
		t, step, factor := 0, 1, mode.Eigenvalue
		if cmplx.Abs(factor) > 1 {
			t, step, factor = m-1, -1, 1/factor
		}
		for z := complex(1, 0); t >= 0 && t < m && abs2(z) > negligible*negligible; t, z = t+step, z*factor {
			mode.set(powers.RawRowView(t), z)
			if r.trend(mode) {
				powers.Set(t, mode.column, float64(t))
			}
		}
		start[i] = cmplx.Abs(mode.at(powers.RawRowView(0)))
	}
	if r.Options.Centering == Affine {
		gram.Centre(powers, m)
	}
	return powers, start
}

// fitAmplitudes fits the sum of the modes' terms to all snapshots. The normal
// equations need only inner products of shapes and of powers. The modes must
// still be in the order of their columns.
func (r *Result) fitAmplitudes() {
	m, rank := r.shapes.Dims()
	powers, start := r.powers()
	withSnapshots, shapes := r.data.Products(r.shapes)
	times, overlap := linalg.Mul(powers.T(), powers), linalg.Mul(withSnapshots.T(), powers)
	unknowns := r.products()
	normal, target := mat.NewSymDense(rank, nil), mat.NewVecDense(rank, nil)
	for i, unknown := range unknowns {
		for _, p := range unknown {
			target.SetVec(i, target.AtVec(i)+p.sign*overlap.At(p.shape, p.power))
			for j, other := range unknowns[:i+1] {
				for _, q := range other {
					inner := p.sign * q.sign * shapes.At(p.shape, q.shape) * times.At(p.power, q.power)
					normal.SetSym(i, j, normal.At(i, j)+inner)
				}
			}
		}
	}
	x := solveNormal(normal, target)

	r.dynamics = powers // each row of which is replaced in turn
	power := make([]float64, rank)
	for t := range m {
		row := r.dynamics.RawRowView(t)
		copy(power, row)
		clear(row)
		for i, unknown := range unknowns {
			for _, p := range unknown {
				row[p.shape] += x.AtVec(i) * p.sign * power[p.power]
			}
		}
	}
	total := floats.Sum(r.data.Norms())
	r.RelativeError = math.Sqrt(max(0, total-2*mat.Dot(x, target)+mat.Inner(x, normal, x)) / total)
	for i, mode := range r.Modes {
		lo, hi := mode.column, mode.column+mode.width()
		own := x.SliceVec(lo, hi)
		norm := math.Sqrt(max(0, mat.Trace(shapes.Slice(lo, hi, lo, hi))))
		r.Modes[i].Energy = max(0, mat.Inner(own, normal.SliceSym(lo, hi), own)/total)
		r.Modes[i].Amplitude = mat.Norm(own, 2) * norm * start[i]
		if r.trend(mode) {
			r.Modes[i].Amplitude = math.NaN()
		}
	}
	r.shareEnergy()
}

// shareEnergy scales the modes' energies down if they add up to more than the reconstruction explains.
func (r *Result) shareEnergy() {
	sum, explained := 0.0, max(0, 1-r.RelativeError*r.RelativeError)
	for _, mode := range r.Modes {
		sum += mode.Energy
		r.largestTerm = max(r.largestTerm, mode.Energy)
	}
	for i := 0; i < len(r.Modes) && sum > explained; i++ {
		r.Modes[i].Energy *= explained / sum
	}
}

// solveNormal solves normal equations with the least ridge that rounding allows,
// so that modes that vanish or coincide get small amplitudes and not infinite ones.
func solveNormal(normal *mat.SymDense, target *mat.VecDense) *mat.VecDense {
	n := target.Len()
	scale := mat.NewVecDense(n, nil)
	for i := range n {
		if d := normal.At(i, i); d > 0 {
			scale.SetVec(i, 1/math.Sqrt(d))
		}
	}
	scaled, x := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	const leastRidge, ridgeGrowth = 1e-14, 100
	for ridge := leastRidge; ridge < 1; ridge *= ridgeGrowth {
		for i := range n {
			for j := range i {
				scaled.SetSym(i, j, normal.At(i, j)*scale.AtVec(i)*scale.AtVec(j))
			}
			scaled.SetSym(i, i, 1+ridge)
		}
		var cholesky mat.Cholesky
		if cholesky.Factorize(scaled) {
			x.MulElemVec(target, scale)
			_ = cholesky.SolveVecTo(x, x) // its only error is a warning about the condition
			x.MulElemVec(x, scale)
			break
		}
	}
	return x
}
