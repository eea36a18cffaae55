package local

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/gap"
	"github.com/tnkit/tnkit/tnkit/local/internal/pencil"
)

// Dynamics is the linear system that runs on a graph while its vertices listen.
// L is the normalised Laplacian I − D^(−½) W D^(−½).
type Dynamics int

const (
	// Wave is x(k+1) = (2I − c²L) x(k) − x(k−1), from rest. No mode fades.
	Wave Dynamics = iota
	// Diffusion is x(k+1) = (I − L) x(k). The wanted modes fade most slowly,
	// but they fade, so it bears little noise.
	Diffusion
	// Printed is x(k+1) = L x(k), as in Example 3.12. The wanted modes fade
	// first, so it works up to about nine vertices.
	Printed
)

// String returns the name of the dynamics.
func (d Dynamics) String() string {
	switch d {
	case Wave:
		return "wave equation"
	case Diffusion:
		return "I − L"
	case Printed:
		return "L"
	}
	return fmt.Sprintf("Dynamics(%d)", int(d))
}

const (
	// defaultSpeed is just under the limit of stability, where the slow modes lie farthest apart.
	defaultSpeed = 1.4
	// minSamples and maxSamples bound the record of a vertex.
	minSamples, maxSamples = 4, 4000
	// usualCount is the number of clusters for which roots are found first.
	usualCount = 8
	// lookAhead is the number of roots found beyond those that are used, as they
	// may turn up out of order.
	lookAhead = 3
)

// The thresholds of [Listen], for samples scaled to at most 1. They were set on
// block models of 9 to 10,000 vertices, against the exact eigenvectors.
const (
	// roundoff is the error of a sample after a few hundred steps without noise.
	roundoff = 2e-14
	// roundoffMargin is the factor by which a sure mode stands out from roundoff.
	roundoffMargin = 1e3
	// faintAmplitude is the amplitude under which a mode that is not sure is dropped.
	faintAmplitude = 1e-4
	// An eigenvalue is taken for 0 if it lies within zeroErrors times its error of
	// it. That distance is kept between minZero and maxZero.
	zeroErrors, minZero, maxZero = 10, 1e-7, 0.03
)

// Protocol is what all vertices agree on beforehand.
type Protocol struct {
	Dynamics Dynamics
	// Speed is the wave's c, between 0 and √2. The default is 1.4.
	Speed float64
	// Clusters is the number of clusters. By default each vertex reads it off
	// the largest gap among its 21 slowest eigenvalues.
	Clusters int
	// Noise is the standard deviation of the error in a sample.
	Noise float64
}

func (p Protocol) check(samples int) error {
	switch {
	case p.Dynamics < Wave || p.Dynamics > Printed:
		return fmt.Errorf("the dynamics must be Wave, Diffusion or Printed, not %v", p.Dynamics)
	case !(p.Speed >= 0 && p.Speed < math.Sqrt2):
		return fmt.Errorf("the wave speed must lie between 0 and √2, not at %g", p.Speed)
	case !(p.Noise >= 0 && dense.Finite(p.Noise)):
		return fmt.Errorf("the noise is a standard deviation and cannot be %g", p.Noise)
	case samples < minSamples || samples > maxSamples:
		return fmt.Errorf("a vertex takes %d to %d samples, not %d", minSamples, maxSamples, samples)
	case p.Clusters < 0 || p.Clusters > samples/2:
		return fmt.Errorf("%d samples can show 1 to %d clusters, not %d", samples, samples/2, p.Clusters)
	}
	return nil
}

// WaveSpeed returns Speed, or its default.
func (p Protocol) WaveSpeed() float64 { return cmp.Or(p.Speed, defaultSpeed) }

// laplacian returns the eigenvalue of L behind an eigenvalue of the pencil.
func (p Protocol) laplacian(x float64) float64 {
	switch p.Dynamics {
	case Wave:
		return (2 - 2*x) / (p.WaveSpeed() * p.WaveSpeed())
	case Diffusion:
		return 1 - x
	}
	return x
}

// Vertex is what one vertex learns from its own samples.
type Vertex struct {
	// Eigenvalues are the smallest eigenvalues of L, one for each cluster,
	// ascending from 0.
	Eigenvalues []float64
	// Components are the vertex's entries in their eigenvectors ξ, each scaled
	// by the weight ξ·x(0), which is the same at all vertices.
	Components []float64
	// Next is about where the rest of the spectrum begins, or NaN.
	Next float64
	// Label has the sign, + or -, of each component after the first. A
	// question mark stands for a mode that was asked for and not found.
	Label string
}

// Listen is the whole work of one vertex in decentralised clustering. It receives that
// vertex's samples and nothing about the graph.
//
// It does not need 2n samples. A truncated matrix pencil separates the few slow
// modes from a summary of all the others, so the record depends on the spectral
// gap and not on the size of the graph. The cost is O(samples³).
func Listen(samples []float64, protocol Protocol) (Vertex, error) {
	l, err := NewListener(len(samples), protocol)
	if err != nil {
		return Vertex{}, err
	}
	return l.Listen(samples)
}

// Listener does the work of [Listen] for one vertex after another, in the same
// scratch space. It is not safe for concurrent use.
type Listener struct {
	protocol Protocol
	pencil   *pencil.Pencil
	scaled   []float64
	modes    []slowMode
}

// slowMode is an eigenvalue of L that a vertex has found.
type slowMode struct {
	eigenvalue, component float64
	sure                  bool // told apart from its neighbours
}

// NewListener returns a listener for records of so many samples.
func NewListener(samples int, protocol Protocol) (*Listener, error) {
	if err := protocol.check(samples); err != nil {
		return nil, err
	}
	return &Listener{
		protocol: protocol,
		pencil:   pencil.New(samples, protocol.Dynamics == Wave),
		scaled:   make([]float64, samples),
	}, nil
}

// Listen is like the function [Listen].
func (l *Listener) Listen(samples []float64) (Vertex, error) {
	if len(samples) != len(l.scaled) {
		return Vertex{}, fmt.Errorf("the listener takes %d samples, not %d", len(l.scaled), len(samples))
	}
	if err := dense.CheckFinite("the series", samples); err != nil {
		return Vertex{}, err
	}
	scale := cmp.Or(dense.Largest(samples), 1)
	copy(l.scaled, samples)
	dense.Divide(l.scaled, scale)
	noise := l.protocol.Noise / scale
	// An error of size e in each sample changes the norm of a window of samples by window·e.
	window := math.Sqrt(float64(l.pencil.Length))
	l.pencil.Fit(l.scaled, window*max(roundoff, 2*noise))
	for roots := cmp.Or(l.protocol.Clusters, usualCount) + 2 + lookAhead; ; roots += roots / 2 {
		if err := l.pencil.Solve(roots); err != nil {
			return Vertex{}, err
		}
		unread := l.findSlowModes(window, noise)
		if unread >= lookAhead || len(l.pencil.Roots) >= l.pencil.Rank {
			return l.vertex(scale), nil
		}
	}
}

// vertex reports the modes that were found in samples divided by scale.
func (l *Listener) vertex(scale float64) Vertex {
	count := l.protocol.Clusters
	if count == 0 {
		count, _ = gap.Count(len(l.modes), func(i int) float64 { return l.modes[i].eigenvalue })
	}
	values := make([]float64, 2*count)
	v := Vertex{Eigenvalues: values[:count:count], Components: values[count:], Next: math.NaN()}
	for i := range count {
		v.Eigenvalues[i], v.Components[i] = math.NaN(), math.NaN()
		if i < len(l.modes) {
			v.Eigenvalues[i], v.Components[i] = l.modes[i].eigenvalue, scale*l.modes[i].component
		}
	}
	if count < len(l.modes) {
		v.Next = l.modes[count].eigenvalue
	}
	v.Label = gap.Signs(v.Components)
	return v
}

// findSlowModes lists the modes from the slowest up, until it has one more than
// the clusters can need. It leaves out the roots that the pencil invents to fit
// rounding or noise: those that are both easy to remove and of small amplitude.
// It returns the number of known roots that it had no need to read.
func (l *Listener) findSlowModes(window, noise float64) (unread int) {
	p, protocol := l.pencil, l.protocol
	slices.SortFunc(p.Roots, func(a, b complex128) int {
		return cmp.Compare(protocol.laplacian(real(a)), protocol.laplacian(real(b)))
	})
	rounding := roundoffMargin * roundoff
	if protocol.Dynamics == Printed { // the wanted modes are the faintest of all, so there is no room for a margin
		rounding = roundoff
	}
	leastStrength := window * max(rounding, 2*noise)

	l.modes = append(l.modes[:0], slowMode{sure: true}) // L always has the eigenvalue 0
	seenZero := false
	for i, root := range p.Roots {
		if imag(root) < 0 {
			continue
		}
		value, strength := p.Mode(root)
		m := slowMode{protocol.laplacian(real(root)), real(value), imag(root) == 0 && strength > leastStrength}
		if !m.sure && !(cmplx.Abs(value) > max(faintAmplitude, noise)) {
			continue
		}
		// The error of an eigenvalue is about the error of a window over the mode's strength.
		zero := min(minZero+zeroErrors*window*max(roundoff, noise)/strength, maxZero)
		switch {
		case m.eigenvalue < -zero: // L has no negative eigenvalue
		case m.eigenvalue < zero && !seenZero && len(l.modes) == 1:
			l.modes[0].component, seenZero = m.component, true
		default:
			l.modes = append(l.modes, m)
			// If the number of clusters is open, the list ends at the first mode that is not
			// resolved, since it is a blend of the remaining eigenvalues, or at an eigenvalue
			// of about 1, which is too large for a cluster.
			pastClusters := protocol.Clusters == 0 && (!m.sure || m.eigenvalue > 1-10*minZero)
			if pastClusters || len(l.modes) > cmp.Or(protocol.Clusters, gap.MaxCount) {
				return len(p.Roots) - 1 - i
			}
		}
	}
	return 0
}
