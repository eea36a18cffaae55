package graph

import (
	"cmp"
	"math"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/thin"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// spring pulls two nodes together.
type spring struct {
	a, b     int32
	strength float64
}

// springSet collects edges, which pull their ends together.
type springSet []spring

// mostSprings is enough to show the shape of any graph that can be drawn.
const mostSprings = 200_000

// add takes the edges, or a random sample of so many.
func (s *springSet) add(edges []Edge, most int) {
	random, n := rng.New(0, uint64(len(*s))), min(len(edges), most)
	for k := range n {
		from, to := k*len(edges)/n, (k+1)*len(edges)/n
		e := edges[from+random.IntN(to-from)]
		// The square root of the weight keeps a few heavy edges from pulling their ends into
		// one spot.
		strength := math.Sqrt(cmp.Or(math.Abs(e.Weight), 1)) * float64(to-from)
		*s = append(*s, spring{int32(min(e.From, e.To)), int32(max(e.From, e.To)), strength})
	}
}

// among returns one spring for each pair of drawn nodes, in their numbering.
func (s springSet) among(number []int) (kept []spring) {
	position := map[[2]int32]int{}
	for _, p := range s {
		pair := [2]int32{int32(number[p.a]), int32(number[p.b])}
		if p.a == p.b || min(pair[0], pair[1]) < 0 {
			continue
		}
		if k, known := position[pair]; known {
			kept[k].strength += p.strength
		} else {
			position[pair], kept = len(kept), append(kept, spring{pair[0], pair[1], p.strength})
		}
	}
	return kept
}

// balance returns positions for a connected graph, with about a unit of area for
// each of its n nodes. It is a force-directed layout that starts from a spectral
// one, which untangles the graph. In large graphs each round samples the
// repulsion, so the cost is linear in nodes and springs.
func balance(n int, springs []spring) []canvas.Point {
	if n <= 2 {
		return []canvas.Point{canvas.Pt(0, 0), canvas.Pt(1.2, 0)}[:n]
	}
	const gravity = 0.01 // the pull towards the centre
	total := make([]float64, n)
	for _, s := range springs {
		total[s.a] += s.strength
		total[s.b] += s.strength
	}
	pull := make([]float64, n)
	for k, s := range springs { // normalised by degree, so that hubs and leaves feel like forces
		springs[k].strength /= math.Sqrt(total[s.a]) * math.Sqrt(total[s.b])
		pull[s.a] += springs[k].strength
		pull[s.b] += springs[k].strength
	}
	random := rng.New(0, 1)
	at, force := make([]canvas.Point, n), make([]canvas.Point, n)
	for i := range at {
		at[i] = canvas.Pt(random.NormFloat64(), random.NormFloat64())
	}
	attract := func() {
		clear(force)
		for _, s := range springs {
			d := at[s.b].Minus(at[s.a])
			force[s.a], force[s.b] = force[s.a].Along(d, s.strength), force[s.b].Along(d, -s.strength)
		}
	}
	const fewestRounds, mostRounds = 100, 400
	const mostForces = 20_000_000 // over all rounds, which is about a tenth of a second
	rounds := min(mostRounds, 25*n, max(fewestRounds, mostForces/(n*40+len(springs))))
	// Subspace iteration with the lazy random walk leaves its two slowest modes as the coordinates.
	for range rounds / 2 {
		attract()
		for i := range at {
			at[i] = at[i].Along(force[i], 0.7/(pull[i]+1e-9))
		}
		whiten(at)
	}
	for i := range at { // nodes with the same neighbours must not start in one spot
		at[i] = at[i].Along(canvas.Pt(random.NormFloat64(), random.NormFloat64()), 0.05)
	}

	// Each node is repelled by the nodes at a random sample of offsets from its own number.
	offsets := thin.Indices(n)[1:]
	sampled := min(n-1, max(24, 100_000/n))
	soft := 0.05 / float64(sampled+1) // keeps the repulsion finite at distance zero
	for round := range rounds {
		for k := range sampled {
			j := k + random.IntN(n-1-k)
			offsets[k], offsets[j] = offsets[j], offsets[k]
		}
		attract()
		const block = 512
		parallel.Each((n+block-1)/block, func(_, b int) {
			for i := b * block; i < min(n, (b+1)*block); i++ {
				var push canvas.Point
				for _, offset := range offsets[:sampled] {
					j := i + offset
					if j >= n {
						j -= n
					}
					d := at[i].Minus(at[j])
					push = push.Along(d, 1/(d.X*d.X+d.Y*d.Y+soft))
				}
				force[i] = force[i].Along(push, 1/float64(sampled+1)).Along(at[i], -gravity)
			}
		})
		step := 0.9 * (1 - float64(round)/float64(rounds))
		for i := range at {
			at[i] = at[i].Along(force[i], step/(pull[i]+gravity+0.1))
		}
	}
	turnLevel(at)
	// A few outlying nodes would shrink the rest of the drawing, so they are moved inwards.
	xx, _, yy := moments(at)
	for i, p := range at {
		far := p.X*p.X/xx + p.Y*p.Y/max(yy, xx/4) // the squared Mahalanobis distance, about 2 on average
		at[i] = canvas.Point{}.Along(p, 0.5*math.Sqrt(float64(n)/(xx+yy))/math.Pow(1+far*far/40, 0.25))
	}
	return at
}

// moments centres the points and returns their second moments.
func moments(at []canvas.Point) (xx, xy, yy float64) {
	var mean canvas.Point
	share := 1 / float64(len(at))
	for _, p := range at {
		mean = mean.Along(p, share)
	}
	for i := range at {
		p := at[i].Minus(mean)
		at[i], xx, xy, yy = p, xx+share*p.X*p.X, xy+share*p.X*p.Y, yy+share*p.Y*p.Y
	}
	return xx, xy, yy
}

// whiten makes the two coordinates uncorrelated and of unit variance.
func whiten(at []canvas.Point) {
	const tiny = 1e-12
	xx, xy, yy := moments(at)
	slope := xy / (xx + tiny)
	sx, sy := math.Sqrt(xx+tiny), math.Sqrt(math.Abs(yy-slope*xy)+tiny)
	for i, p := range at {
		at[i] = canvas.Pt(p.X/sx, (p.Y-slope*p.X)/sy)
	}
}

// turnLevel turns the points so that their longest direction is level.
func turnLevel(at []canvas.Point) {
	xx, xy, yy := moments(at)
	sin, cos := math.Sincos(math.Atan2(2*xy, xx-yy) / 2)
	for i, p := range at {
		at[i] = canvas.Pt(cos*p.X+sin*p.Y, cos*p.Y-sin*p.X)
	}
}

// separate moves points within b until they are about gap apart.
func separate(at []canvas.Point, gap float64, b canvas.Box) {
	for round, moved := 0, true; round < 30 && moved; round++ {
		moved = false
		for i := range at {
			for j := range i {
				d := at[i].Minus(at[j])
				if d.X*d.X+d.Y*d.Y >= 0.9*gap*gap {
					continue
				}
				d = d.Along(canvas.Pt(math.Cos(float64(i)), math.Sin(float64(i))), 0.01)
				by := (gap/d.Length() - 1) / 2
				at[i], at[j], moved = b.Clamp(at[i].Along(d, by)), b.Clamp(at[j].Along(d, -by)), true
			}
		}
	}
}
