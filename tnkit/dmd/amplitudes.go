package dmd

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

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

// fitAmplitudes fits the sum of the modes' terms to all snapshots. The normal
// equations need only inner products of shapes and of powers. The modes must
// still be in the order of their columns.
func (r *Result) fitAmplitudes() {
	rank, total := r.Rank(), floats.Sum(r.data.Norms())
	withSnapshots, shapes := r.data.Products(r.shapes)
	// The shape of a zero eigenvalue may be nothing but the rounding error of its sum of
	// snapshots. A ridge well above that error keeps the fit from magnifying it into a term.
	const aboveRounding = 1e-13
	squares := make([]float64, rank) // of the coefficients of each sum
	for run, row := range r.shapes.All() {
		for k, c := range row {
			squares[k] += float64(run.Len()) * c * c
		}
	}
	for k, square := range squares {
		shapes.Set(k, k, shapes.At(k, k)+aboveRounding*aboveRounding*total*square)
	}
	times, overlap := r.powerProducts(withSnapshots)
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

	start := r.powers(0, 1).RawRowView(0)
	r.RelativeError = math.Sqrt(max(0, total-2*mat.Dot(x, target)+mat.Inner(x, normal, x)) / total)
	for i, mode := range r.Modes {
		lo, hi := mode.column, mode.column+mode.width()
		own := x.SliceVec(lo, hi)
		norm := math.Sqrt(max(0, mat.Trace(shapes.Slice(lo, hi, lo, hi))))
		r.Modes[i].Energy = max(0, mat.Inner(own, normal.SliceSym(lo, hi), own)/total)
		r.Modes[i].factor = mode.at(x.RawVector().Data)
		r.Modes[i].Amplitude = mat.Norm(own, 2) * norm * cmplx.Abs(mode.at(start))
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
