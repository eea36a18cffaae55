package local

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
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
	defaultSpeed = 1.4
	// minSamples and maxSamples bound the record of a vertex.
	minSamples, maxSamples = 4, 4000
	// maxCount is the largest number of clusters that a vertex finds unaided.
	maxCount = 20
	// slow is the eigenvalue of L under which a mode shows that the graph has a narrow cut.
	slow = 0.2
	// lookAhead is the number of roots found beyond those that are used, as they
	// may turn up out of order.
	lookAhead = 3
	// roundoff is the cutoff on the windows of a series without noise.
	roundoff = 2e-14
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
	case !(p.Noise >= 0 && finite(p.Noise)):
		return fmt.Errorf("the noise is a standard deviation and cannot be %g", p.Noise)
	case samples < minSamples || samples > maxSamples:
		return fmt.Errorf("a vertex takes %d to %d samples, not %d", minSamples, maxSamples, samples)
	case p.Clusters < 0 || p.Clusters > samples/2:
		return fmt.Errorf("%d samples can show 1 to %d clusters, not %d", samples, samples/2, p.Clusters)
	}
	return nil
}

func (p Protocol) speed() float64 { return cmp.Or(p.Speed, defaultSpeed) }

// laplacian returns the eigenvalue of L behind an eigenvalue of the pencil.
func (p Protocol) laplacian(x float64) float64 {
	switch p.Dynamics {
	case Wave:
		return (2 - 2*x) / (p.speed() * p.speed())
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

// Listen is the whole work of one vertex in [Cluster]. It receives that
// vertex's samples and nothing about the graph.
//
// It does not need 2n samples. A truncated matrix pencil separates the few slow
// modes from a summary of all the others, so the record depends on the spectral
// gap and not on the size of the graph. The cost is O(samples³).
func Listen(samples []float64, protocol Protocol) (Vertex, error) {
	if err := protocol.check(len(samples)); err != nil {
		return Vertex{}, err
	}
	if err := checkFinite("the series", samples); err != nil {
		return Vertex{}, err
	}
	return newListener(len(samples), protocol).listen(samples)
}

// listener holds the scratch space of [Listen].
type listener struct {
	Protocol
	pencil *pencil
	scaled []float64
	modes  []slowMode
}

// slowMode is an eigenvalue of L that a vertex has found.
type slowMode struct {
	eigenvalue, component float64
	sure                  bool // told apart from its neighbours
}

func newListener(samples int, protocol Protocol) *listener {
	return &listener{Protocol: protocol, pencil: newPencil(samples, protocol.Dynamics == Wave), scaled: make([]float64, samples)}
}

func (l *listener) listen(samples []float64) (Vertex, error) {
	scale := cmp.Or(largest(samples), 1)
	copy(l.scaled, samples)
	divide(l.scaled, scale)
	noise := l.Noise / scale
	window := math.Sqrt(float64(l.pencil.length))
	l.pencil.fit(l.scaled, window*max(roundoff, 2*noise))
	for roots := cmp.Or(l.Clusters, 8) + 2 + lookAhead; ; roots += roots / 2 {
		if err := l.pencil.solve(roots); err != nil {
			return Vertex{}, err
		}
		if unread := l.findSlowModes(window, noise); unread >= lookAhead || len(l.pencil.roots) >= l.pencil.rank {
			break
		}
	}

	count := cmp.Or(l.Clusters, gapCount(l.modes))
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
	v.Label = signs(v.Components)
	return v, nil
}

// findSlowModes lists the modes from the slowest up. It leaves out the roots
// that the pencil invents to fit rounding or noise, which are weak and quiet.
// It returns the number of known roots that it had no need to read.
func (l *listener) findSlowModes(window, noise float64) (unread int) {
	p := l.pencil
	slices.SortFunc(p.roots, func(a, b complex128) int { return cmp.Compare(l.laplacian(real(a)), l.laplacian(real(b))) })

	floor := window * max(l.doubt()*roundoff, 2*noise)
	l.modes = append(l.modes[:0], slowMode{sure: true}) // L always has the eigenvalue 0
	seenZero := false
	for i, root := range p.roots {
		if imag(root) < 0 {
			continue
		}
		value, strength := p.mode(root)
		m := slowMode{l.laplacian(real(root)), real(value), imag(root) == 0 && strength > floor}
		if !m.sure && !(cmplx.Abs(value) > max(1e-4, noise)) {
			continue
		}
		slack := min(1e-7+10*window*max(roundoff, noise)/strength, 0.03)
		switch {
		case m.eigenvalue < -slack:
		case m.eigenvalue < slack && !seenZero && len(l.modes) == 1:
			l.modes[0].component, seenZero = m.component, true
		default:
			l.modes = append(l.modes, m)
			if len(l.modes) > cmp.Or(l.Clusters, maxCount) || l.Clusters == 0 && (!m.sure || m.eigenvalue > 1-1e-6) {
				return len(p.roots) - 1 - i
			}
		}
	}
	return 0
}

// doubt is the factor by which a mode must stand out from rounding.
func (l *listener) doubt() float64 {
	if l.Dynamics == Printed {
		return 1 // the wanted modes are the faintest of all
	}
	return 1e3
}

// gapCount returns the number of modes before the largest gap. Even a graph
// with clusters has a gap after 0, so that one counts a third, and not at all
// before a slow mode.
func gapCount(modes []slowMode) int {
	count, widest := 1, 0.0
	for k := 1; k < len(modes); k++ {
		gap := modes[k].eigenvalue - modes[k-1].eigenvalue
		if k == 1 && gap < slow {
			continue
		} else if k == 1 {
			gap /= 3
		}
		if gap > widest {
			count, widest = k, gap
		}
	}
	return count
}

// signs returns the label of a vertex with the given components.
func signs(components []float64) string {
	label := make([]byte, 0, 32)
	for _, c := range components[1:] {
		switch {
		case c >= 0:
			label = append(label, '+')
		case c < 0:
			label = append(label, '-')
		default:
			label = append(label, '?')
		}
	}
	return string(label)
}
