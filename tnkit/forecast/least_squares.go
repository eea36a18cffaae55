package forecast

import "gonum.org/v1/gonum/floats"

// leastSquares is the problem of minimising ‖A·x − y‖² over the weights x of an average.
type leastSquares struct {
	// normal is the lower triangle of Aᵀ·A, stored as a square; target is Aᵀ·y; total is yᵀ·y.
	normal, target []float64
	total          float64
}

func newLeastSquares(size int) *leastSquares {
	return &leastSquares{normal: make([]float64, size*size), target: make([]float64, size)}
}

// add adds the equations of another problem, with a weight.
func (p *leastSquares) add(weight float64, other *leastSquares) {
	floats.AddScaled(p.normal, weight, other.normal)
	floats.AddScaled(p.target, weight, other.target)
	p.total += weight * other.total
}

// product returns entry k of Aᵀ·A·x.
func (p *leastSquares) product(k int, x []float64) (sum float64) {
	for l, value := range x {
		sum += p.normal[max(k, l)*len(x)+min(k, l)] * value
	}
	return sum
}

func (p *leastSquares) loss(x []float64) float64 {
	loss := p.total
	for k, value := range x {
		loss += value * (p.product(k, x) - 2*p.target[k])
	}
	return max(0, loss)
}

// solve returns the best x that is not negative and adds up to 1, or to at most 1
// if it may shrink. It moves weight between two unknowns at a time (sequential
// minimal optimisation), which is quick enough for a handful of them.
func (p *leastSquares) solve(shrink bool) []float64 {
	const sweeps = 200
	size := len(p.target)
	if shrink { // one more unknown, of a column of zeros, takes what is left
		wider := newLeastSquares(size + 1)
		for k := range size {
			copy(wider.normal[(k+1)*(size+1)+1:], p.normal[k*size:(k+1)*size])
		}
		copy(wider.target[1:], p.target)
		return wider.solve(false)[1:]
	}
	x := make([]float64, size)
	x[size-1] = 1 // of equally good averages, the one with the longest memory wins
	for range sweeps {
		for k := range size {
			for l := range k {
				curvature := p.normal[k*size+k] + p.normal[l*size+l] - 2*p.normal[k*size+l]
				if curvature > 1e-12*p.normal[k*size+k] && x[k]+x[l] > 0 { // the columns differ by more than rounding
					slope := p.target[k] - p.product(k, x) - p.target[l] + p.product(l, x)
					move := max(-x[k], min(x[l], slope/curvature))
					x[k], x[l] = x[k]+move, x[l]-move
				}
			}
		}
	}
	return x
}

// scale returns the size of the values and of their forecasts together.
func (p *leastSquares) scale() float64 {
	size, sum := len(p.target), 0.0
	for k := range size {
		sum += p.normal[k*size+k]
	}
	return p.total + sum/float64(size)
}
