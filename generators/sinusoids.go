package generators

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// SinusoidsOptions configures [Sinusoids]. The defaults are those of Figure 1 A–C;
// panels D–F have the periods 6 and 4.
type SinusoidsOptions struct {
	Nodes      int       // 50
	Snapshots  int       // 100
	Periods    []float64 // 20 and 10
	Spread     *float64  // phases are uniform between 0 and this many radians, 1
	Noise      *float64  // the standard deviation σ, 0.5
	Undirected bool
	Seed       uint64
}

// Sinusoids returns weighted snapshots whose links oscillate out of step:
//
//	Aᵢⱼ(t) = Σₖ cos(2πt/Tₖ + ηᵢⱼ) + ξ,  t = 0, 1, …
//
// Each entry, the diagonal included, keeps one phase η for all periods, so the
// noiseless signal has rank 2. The Gaussian noise ξ is new for every entry and time.
func Sinusoids(opts SinusoidsOptions) (*temporal.Network, error) {
	p := pairs{nodes: cmp.Or(opts.Nodes, 50), snapshots: cmp.Or(opts.Snapshots, 100)}
	p.undirected, p.loops = opts.Undirected, true
	periods, spread, noise := opts.Periods, *cmp.Or(opts.Spread, new(1.0)), *cmp.Or(opts.Noise, new(0.5))
	if len(periods) == 0 {
		periods = []float64{20, 10}
	}
	const largest = 1e100 // far above any use, and low enough that every weight is finite
	for _, period := range periods {
		if !(period >= 1/largest) {
			return nil, fmt.Errorf("a period must be positive, not %g", period)
		}
	}
	if !(spread >= 0 && spread <= largest && noise >= 0 && noise <= largest) {
		return nil, fmt.Errorf("the spread and the noise must lie in [0, %g], not %g and %g", largest, spread, noise)
	}
	const linkBytes, entryBytes = 8 + 16, 8 // a link with its phase, and a weight
	if err := p.check(linkBytes, entryBytes); err != nil {
		return nil, err
	}
	r, phases := rng.New(opts.Seed, 0), make([]complex128, p.count())
	for k := range phases {
		sin, cos := math.Sincos(spread * r.Float64())
		phases[k] = complex(cos, sin)
	}
	d := snap.NewDense(p.snapshots, p.count())
	parallel.Each(p.snapshots, func(_, t int) {
		var wave complex128
		for _, period := range periods {
			sin, cos := math.Sincos(2 * math.Pi * math.Mod(float64(t), period) / period)
			wave += complex(cos, sin)
		}
		r, values := rng.New(opts.Seed, uint64(t+1)), d.Values(t)
		for k, phase := range phases {
			values[k] = real(wave*phase) + noise*r.NormFloat64()
		}
	})
	return p.network(d)
}

// NoisySinusoidOptions configures [NoisySinusoid]. The paper gives no size for
// Figure 5; the defaults show its effect.
type NoisySinusoidOptions struct {
	Nodes     int      // 10
	Snapshots int      // 50
	Period    float64  // 10
	Noise     *float64 // the standard deviation, 0.1
	Seed      uint64
}

// NoisySinusoid returns Aᵢⱼ(t) = cos(2πt/T) + ξ. All entries move in step, so
// the signal has rank 1 and DMD finds its period only with delays.
func NoisySinusoid(opts NoisySinusoidOptions) (*temporal.Network, error) {
	return Sinusoids(SinusoidsOptions{
		Nodes: cmp.Or(opts.Nodes, 10), Snapshots: cmp.Or(opts.Snapshots, 50),
		Periods: []float64{
			cmp.Or(opts.Period, 10),
		}, Spread: new(0.0), Noise: cmp.Or(opts.Noise, new(0.1)), Seed: opts.Seed,
	})
}
