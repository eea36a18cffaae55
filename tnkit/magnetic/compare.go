package magnetic

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/system/limit"
)

// Distance returns the root mean square difference between two ascending
// spectra, over as many of the smallest eigenvalues as both have. It is NaN if
// either is empty.
func Distance(a, b []float64) float64 {
	n := min(len(a), len(b))
	if n == 0 {
		return math.NaN()
	}
	return floats.Distance(a[:n], b[:n], 2) / math.Sqrt(float64(n))
}

// Distances returns the [Distance] between r and other in each snapshot.
func (r *Result) Distances(other *Result) ([]float64, error) {
	if err := r.checkComparable(other); err != nil {
		return nil, err
	}
	distances := make([]float64, len(r.Values))
	for t := range distances {
		distances[t] = Distance(r.Values[t], other.Values[t])
	}
	return distances, nil
}

// DensityDistances returns, for each snapshot, half the area between the
// densities of r and other: 0 if they are the same and 1 if they do not overlap.
// Unlike [Result.Distances], it suits whole spectra of networks of unequal size.
func (r *Result) DensityDistances(other *Result, opts DensityOptions) ([]float64, error) {
	if err := r.checkComparable(other); err != nil {
		return nil, err
	}
	points, ours, err := r.Density(opts)
	if err != nil {
		return nil, err
	}
	_, theirs, err := other.Density(opts)
	if err != nil {
		return nil, err
	}
	distances, last := make([]float64, len(r.Values)), len(points)-1
	for t := range distances {
		a, b := ours.RawRowView(t), theirs.RawRowView(t)
		ends := math.Abs(a[0]-b[0]) + math.Abs(a[last]-b[last]) // they count half, by the trapezoid rule
		distances[t] = min(1, (floats.Distance(a, b, 1)-ends/2)*points[1]/2)
	}
	return distances, nil
}

func (r *Result) checkComparable(other *Result) error {
	if other == nil {
		return errors.New("distances need other spectra to compare with")
	}
	if len(r.Values) != len(other.Values) {
		return fmt.Errorf("spectra of %d snapshots cannot be compared with spectra of %d",
			len(r.Values), len(other.Values))
	}
	return nil
}

// DensityOptions sets the resolution of [Result.Density].
type DensityOptions struct {
	// Points is the number of evenly spaced points from 0 to 2. Zero means 201.
	Points int
	// Bandwidth is the standard deviation of the Gaussian around each
	// eigenvalue, from the spacing of the points to 0.5. Zero means 0.05.
	Bandwidth float64
}

const defaultPoints, defaultBandwidth = 201, 0.05

// Density returns points from 0 to 2 and the smoothed density of eigenvalues at
// them, with a row per snapshot. The Gaussians are reflected at both ends, so a
// row integrates to 1; that of an empty snapshot is NaN. It describes the
// eigenvalues that were kept: fit with K = [All] for the whole spectrum.
func (r *Result) Density(opts DensityOptions) (points []float64, density *mat.Dense, err error) {
	n := cmp.Or(opts.Points, defaultPoints)
	if n < 5 {
		return nil, nil, fmt.Errorf("a density needs at least 5 points, not %d", n)
	}
	step := 2 / float64(n-1)
	width := cmp.Or(opts.Bandwidth, max(defaultBandwidth, step))
	if !(width >= step && width <= 0.5) {
		return nil, nil, fmt.Errorf("with %d points the bandwidth must lie between %g and 0.5, not %g", n, step, width)
	}
	if err := limit.Memory(8*float64(n)*float64(len(r.Values)), "the densities", "ask for fewer points"); err != nil {
		return nil, nil, err
	}
	points, density = floats.Span(make([]float64, n), 0, 2), mat.NewDense(len(r.Values), n, nil)
	for t, values := range r.Values {
		row := density.RawRowView(t)
		for _, v := range values {
			for _, centre := range [...]float64{v, -v, 4 - v} {
				addGaussian(row, centre/step, width/step)
			}
		}
		floats.Scale(1/(float64(len(values))*width*math.Sqrt(2*math.Pi)), row) // 0·∞ is NaN
	}
	return points, density, nil
}

// addGaussian adds exp(−(j − centre)²/2width²) to row[j], out to eight widths.
// The ratio of neighbouring terms changes by a constant factor.
func addGaussian(row []float64, centre, width float64) {
	first, last := max(0, int(math.Ceil(centre-8*width))), min(len(row)-1, int(math.Floor(centre+8*width)))
	if first > last {
		return
	}
	x, c := float64(first)-centre, -0.5/(width*width)
	term, ratio, factor := math.Exp(c*x*x), math.Exp(c*(2*x+1)), math.Exp(2*c)
	for j := first; j <= last; j++ {
		row[j] += term
		term, ratio = term*ratio, ratio*factor
	}
}
